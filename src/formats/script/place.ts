import { dirname, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { displayPath } from "../../base/paths.ts";
import { formatSource, type Source } from "../../base/problem.ts";

const OWN_FOLDER = dirname(fileURLToPath(import.meta.url)) + sep;
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;

/** The lines of the suite's own code in an error's stack, from the innermost. A package counts only where the suite is part of it. */
export function placesInSuite(error: unknown, root: string): Source[] {
  const places: Source[] = [];
  for (const [frame, name = "", line] of String((error as Error | undefined)?.stack).matchAll(FRAME)) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    const rest = file.startsWith(root + sep) ? file.slice(root.length) : file;
    const isOurs = file.startsWith(OWN_FOLDER);
    // Beyond the frame in which we called the script lies the program that called us.
    if (isOurs && frame.includes("ScriptRun.run ")) break;
    if (isAbsolute(file) && !isOurs && !rest.split(sep).includes("node_modules"))
      places.push({ file: displayPath(file), line: Number(line) });
  }
  return places;
}

/** Many scripts may share a helper, so its line alone does not tell how far this one got. */
export function describePlaces(places: readonly Source[], source: Source): string {
  const inner = formatSource(places[0] ?? source);
  const outer = formatSource(places.at(-1) ?? source);
  return inner === outer ? inner : `${inner}, reached from ${outer}`;
}
