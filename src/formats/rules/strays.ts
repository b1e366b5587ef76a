import { join } from "node:path";
import { namesIn } from "../../files/find.ts";
import { deadLinkError } from "../../files/read.ts";
import type { LoadContext } from "../../model/format.ts";

function below(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

/** What was meant as a fixture and would not run: a dead link, and a fixture's files at another depth or beside another kind's. */
export async function refuseLooseFixtures(fixtures: string, context: LoadContext): Promise<void> {
  const groups = below(fixtures);
  for (const path of [...groups, ...groups.flatMap(below)])
    for (const { source, message } of deadLinkError(path)?.problems ?? []) context.fault(source, message);
  await context.refuseUnused(
    fixtures,
    ["**/{expect.json,input.ts}", "{*,*/*}/value.json", "{*,*/*}/project/**/*.ts"],
    "A fixture is GROUP/NAME/expect.json, with the one input of its kind. Make it one, or move it out.",
  );
}
