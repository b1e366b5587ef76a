import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { displayPath, isScript } from "../base/paths.ts";
import { liesWithin, surveyFiles } from "../files/find.ts";
import { withReadLog } from "../files/read-log.ts";
import type { Suite } from "../model/suite.ts";
import { isDefaultSuiteFile, readSuiteFile, type SuiteFile } from "./suite-file.ts";

/** A case that ran without one of these could pass where the suite's own run of it fails. */
const CONDITIONS = ["before", "params", "env", "fresh", "values", "protocol", "command"] as const;

/** A folder above the user's own may not be theirs to list. */
function namesOrNone(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** A module is code, so one outside the working directory is not run only to look at it. */
function suiteFileAbove(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const name = namesOrNone(folder).find(isDefaultSuiteFile);
  if (name === undefined) return suiteFileAbove(folder);
  const found = join(folder, name);
  return !isScript(found) || liesWithin(found, [process.cwd()]) ? found : undefined;
}

async function runsCasesIn({ path: file, settings }: SuiteFile, part: string): Promise<boolean> {
  const { cases, path, upstream } = settings;
  if (path !== undefined || upstream) return false;
  if (cases === undefined) return !/[\\/]\./.test(part.slice(dirname(file).length));
  const globs = Array.isArray(cases) ? cases : cases.files;
  const names = await surveyFiles(
    globs.filter((item) => typeof item === "string"),
    dirname(file),
  );
  return names.some((name) => liesWithin(resolve(dirname(file), name), [part]));
}

/** For a file or a folder that is named by itself: the larger suite that runs its cases too, if there is one. */
export async function suiteAround(part: string): Promise<Suite["partOf"]> {
  const file = suiteFileAbove(part);
  // In a log of its own, since this file is not the suite's. Its mistakes are for its own runs to explain.
  const whole = file && (await withReadLog(() => readSuiteFile(file)).catch(() => undefined));
  if (!whole || !(await runsCasesIn(whole, part))) return undefined;
  return { file: displayPath(whole.path), condition: CONDITIONS.find((key) => whole.settings[key]) };
}
