import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { limits } from "../base/limits.ts";
import { displayPath, isFile } from "../base/paths.ts";
import { findFiles, namesIn } from "../files/find.ts";
import { isOwnFile } from "../files/own-files.ts";
import { readHead } from "../files/read.ts";
import { withReadLog } from "../files/read-log.ts";
import type { LoadContext } from "../model/format.ts";
import type { SuiteContext } from "./native/build-context.ts";
import type { IsCase } from "./native/recognise-cases.ts";

/** After any comments, a list or an object, and its first key. A page or a script that shows a case begins otherwise. */
const BEGINS_AS_DATA = /^(?:[-\s[{]|(?:[#%&]|\/\/)[^\n]*\n)*(?:"[^"\n]*"|'[^'\n]*'|[\w$-]+)\s*:/;
/** What editors and merges leave beside a file. */
const BACKUP_ENDING = /(~|\.(bak|orig))$/i;

/** Keys are ASCII, and this shows them in a file that was saved as UTF-16 too. */
function asciiOf(text: string): string {
  return text.replace(/[\0\ufffd]/g, "");
}

/** The cases that the suite's loader finds in a file, whatever its name. Undefined when it has none. */
export async function casesIn(path: string, suite?: SuiteContext, isCase?: IsCase): Promise<unknown[] | undefined> {
  const head = asciiOf(readHead(path));
  if (!BEGINS_AS_DATA.test(head) || (await isOwnFile(path))) return undefined;
  const text = statSync(path).size > limits.fileBytes ? head : asciiOf(readFileSync(path, "utf8"));
  // Only a suite's own loader can tell a case that has no id.
  if (!suite && !/\bid["']?\s*:/.test(text)) return undefined;
  const { recogniseCases } = await import("./native/recognise-cases.ts");
  // In a log of its own, since a file that is only looked at is not the suite's.
  return withReadLog(() => recogniseCases(path, text, suite, isCase));
}

/** Those of the files that were not read, and of which `isTest` holds. A backup of a file that was read, or a link to it, is none. */
export async function unreadFiles(
  paths: Iterable<string>,
  read: ReadonlySet<string>,
  isTest: (path: string) => unknown,
): Promise<string[]> {
  const unread: string[] = [];
  for (const path of new Set(paths))
    if (!read.has(path) && !read.has(path.replace(BACKUP_ENDING, "")) && (await isTest(path))) unread.push(path);
  const real = new Set(unread.length > 0 ? [...read].filter(isFile).map((path) => realpathSync(path)) : []);
  return unread.filter((path) => !isFile(path) || !real.has(realpathSync(path)));
}

/** Where a format's cases lie. */
interface CasePlace {
  folder: string;
  extension: string;
  isCase?: IsCase;
  /** Tells the format's files where its cases have no ids, or by their names. */
  holdsCases?(path: string): boolean;
  /** More files to look at. */
  elsewhere?: readonly string[];
}

/** Refuses each unread file that holds cases, below their folder or one level too high. */
export async function refuseMisplacedCases(
  { path: root, files, fault }: LoadContext,
  { folder, extension, isCase, holdsCases, elsewhere = [] }: CasePlace,
): Promise<void> {
  if (isFile(root)) return;
  const tooHigh = folder === root ? [] : namesIn(dirname(folder)).map((name) => join(dirname(folder), name));
  // Most such folders are flat, and need not wait for the glob library.
  const names = namesIn(folder);
  const isFlat = names.every((name) => isFile(join(folder, name)));
  const below = (isFlat ? names : await findFiles(["**", "!**/node_modules/**"], folder)).map((name) =>
    resolve(folder, name),
  );
  const isTest = (path: string): unknown => isFile(path) && (holdsCases?.(path) || casesIn(path, undefined, isCase));
  const message = `is not part of any case. Cases belong in ${extension} files in ${displayPath(folder)}.`;
  for (const path of await unreadFiles([...tooHigh, ...below, ...elsewhere], files, isTest))
    fault({ file: displayPath(path) }, message);
}
