import { dirname, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { displayPath } from "../../base/paths.ts";
import type { Source } from "../../base/problem.ts";

const OWN_FOLDER = dirname(fileURLToPath(import.meta.url)) + sep;
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?$/gm;

/** The innermost line of the suite's own code in an error's stack. A package counts only where the suite is part of it. */
export function placeInSuite(error: unknown, root: string): Source | undefined {
  for (const [, name = "", line] of String((error as Error | undefined)?.stack).matchAll(FRAME)) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    const rest = file.startsWith(root + sep) ? file.slice(root.length) : file;
    if (isAbsolute(file) && !file.startsWith(OWN_FOLDER) && !rest.split(sep).includes("node_modules"))
      return { file: displayPath(file), line: Number(line) };
  }
  return undefined;
}
