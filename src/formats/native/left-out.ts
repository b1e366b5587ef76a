import { realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { displayPath, isFile, isScript } from "../../base/paths.ts";
import { isDataFile } from "../../files/data-file.ts";
import { isExclusion, surveyFiles } from "../../files/find.ts";
import { withImports } from "../../files/imports.ts";
import { filesReadBy } from "../../files/module-reads.ts";
import { isOwnFile, isToolFile } from "../../files/own-files.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { LoadContext } from "../../model/format.ts";
import { casesIn, unreadFiles } from "../stray-cases.ts";
import { isDefaultSuiteFile, isSuiteFileName } from "../suite-file.ts";
import type { SuiteContext } from "./build-context.ts";

/** Endings that name one kind of file. */
const SAME_KIND = [
  ["yaml", "yml"],
  ["jsonl", "ndjson"],
];

async function survey(globs: readonly string[], root: string): Promise<string[]> {
  return (await surveyFiles(globs, root)).map((name) => resolve(root, name));
}

/** The globs with other endings in place of their own. */
function withEndings(globs: readonly string[], endingsFor: (ending: string) => string[]): string[] {
  return globs.flatMap((glob) => {
    const ending = /\.(\w+|\{[\w,]+\})$/.exec(glob)?.[1];
    if (isExclusion(glob)) return glob;
    return ending ? endingsFor(ending).map((other) => `${glob.slice(0, -ending.length)}${other}`) : [];
  });
}

/** The suite's data files, without the folders of other suites. Where suites share the folder, nothing tells whose a file is. */
async function ownDataFiles(root: string, exclusions: readonly string[], suiteFile: string): Promise<string[]> {
  if (!isDefaultSuiteFile(basename(suiteFile))) return [];
  const names = await survey(["**", "**/.*", ...exclusions], root);
  const shared = new Set(names.filter((path) => path !== suiteFile && isSuiteFileName(basename(path))).map(dirname));
  const isShared = (folder: string): boolean =>
    shared.has(folder) || (folder !== root && folder !== dirname(folder) && isShared(dirname(folder)));
  return names.filter((path) => (isDataFile(path) || dirname(path) === root) && !isShared(dirname(path)));
}

/** Each file is refused once, so it counts as read from here on. */
async function refuse(
  paths: Iterable<string>,
  { files, fault }: LoadContext,
  isTest: (path: string) => unknown,
  message: string,
): Promise<void> {
  for (const path of await unreadFiles(paths, files, isTest)) {
    fault({ file: displayPath(path) }, message);
    files.add(path);
  }
}

/** Whether a file can be a test at all: it is no tool's, and none of ours. */
async function mayBeTest(path: string): Promise<boolean> {
  return !isToolFile(path) && !isSuiteFileName(basename(path)) && !(await isOwnFile(path));
}

/** For a suite that takes every data file: files of cases that are hidden or have another ending. */
export async function refuseMisnamed(context: LoadContext, suite: SuiteContext): Promise<void> {
  await refuse(
    await survey(["**", "**/.*"], context.path),
    context,
    (path) => casesIn(path, suite),
    "holds cases, and is not run: the name of a case file ends in .json, .jsonl or .yaml, and begins with no dot. Rename it, or move it out of the suite.",
  );
}

/** Whatever it holds, a file that misses a glob only by the spelling of its ending. */
export async function refuseOtherEndings(
  globs: readonly string[],
  context: LoadContext,
  usedOtherwise: readonly string[] = [],
): Promise<void> {
  const spellings = (ending: string): string[] => [
    `${ending}.txt`,
    ...(SAME_KIND.find((kind) => kind.includes(ending)) ?? []),
  ];
  await refuse(
    await survey(withEndings(globs, spellings), context.path),
    context,
    (path) => !usedOtherwise.includes(path) && mayBeTest(path),
    'misses the globs under `cases` only by its ending. Rename it, widen the globs, or leave it out there with "!PATH".',
  );
}

/**
 * For a suite that lists its case files or its cases: files of cases that it passes over. A module uses the files that it imports
 * or reads as it loads. It has got one by other means when one of the file's ids is, or ends, an id of `inline`, the cases that it gave.
 */
export async function refuseUnlisted(
  globs: readonly string[],
  suiteFile: string,
  context: LoadContext,
  suite: SuiteContext,
  inline: readonly CaseInfo[] = [],
): Promise<void> {
  const { path: root } = context;
  const imported = withImports([suiteFile]);
  const ranIds = new Set(
    (isScript(suiteFile) ? inline : []).flatMap(({ id }) => [
      id,
      ...Array.from(id.matchAll(/\W/g), ({ index }) => id.slice(index + 1)),
    ]),
  );
  const read = new Set(filesReadBy(suiteFile));
  const hasRun = (written: unknown): boolean => ranIds.has(String((written as { id?: unknown }).id));
  const isStray = async (path: string): Promise<boolean> => {
    const isUsed = imported.has(path) || (read.size > 0 && isFile(path) && read.has(realpathSync(path)));
    const cases = isUsed ? undefined : await casesIn(path, suite);
    return cases !== undefined && !cases.some(hasRun);
  };
  const anyEnding = globs.map((glob) => (isExclusion(glob) ? glob : glob.replace(/\.(\w+|\{[\w,]+\})$/, "*")));
  const beside = globs.map((glob) => (isExclusion(glob) ? glob : glob.replace(/[^/]*$/, "*")));
  const paths = [
    ...(await survey(anyEnding, root)),
    ...(await survey(beside, root)).filter((path) => !basename(path).includes(".")),
    ...(await ownDataFiles(root, globs.filter(isExclusion), suiteFile)),
  ];
  const advice =
    globs.length > 0
      ? 'Widen the globs under `cases`, or leave it out there with "!PATH".'
      : 'Move its cases to `cases`, or leave it out there with "!PATH".';
  await refuse(paths, context, isStray, `holds cases, and the suite file does not name it. ${advice}`);
}
