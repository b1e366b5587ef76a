import { basename, dirname, join, resolve } from "node:path";
import { listOf, repeatNumberer } from "../base/collections.ts";
import { FileError, isUsageError, messageOf, UsageError } from "../base/errors.ts";
import { isRecord, mapValues } from "../base/json.ts";
import { displayPath, isFile, isFolder } from "../base/paths.ts";
import type { FileProblem } from "../base/problem.ts";
import { unknownName } from "../base/suggest.ts";
import { compareStrings } from "../base/text.ts";
import { errorInFile, isDataFile } from "../files/data-file.ts";
import { findFiles, namesIn, surveyFiles } from "../files/find.ts";
import { isOwnFile } from "../files/own-files.ts";
import { fileError } from "../files/read.ts";
import type { ReadLog } from "../files/read-log.ts";
import { checkPattern } from "../match/check-pattern.ts";
import type { SpecText } from "../model/audit-settings.ts";
import type { Case } from "../model/case.ts";
import type { SuiteOptions } from "../model/config.ts";
import { toTagged } from "../model/extended-values.ts";
import type { Format, LoadContext, LoadedSuite, PatternCase, WrittenSettings } from "../model/format.ts";
import { paramDefaults, paramNames } from "../model/params.ts";
import type { Revision, Suite, SuiteSettings } from "../model/suite.ts";
import { CallCase, matchesTagged } from "./call-case.ts";
import { checkCases, checkSettings, checksNothing, NO_EXPECTATION } from "./check-suite.ts";
import { digestsOfCode } from "./code-digest.ts";
import { hooksOf } from "./hooks.ts";
import type { LocatedSuite } from "./locate-suite.ts";
import { mergeSettings } from "./merge-settings.ts";
import { DEFAULT_FORMAT, isBuiltIn, loadFormat } from "./registry.ts";
import { readRevisions } from "./revisions.ts";
import { casesIn, unreadFiles } from "./stray-cases.ts";
import { isDefaultSuiteFile, isSuiteFileName } from "./suite-file.ts";

export interface LoadOptions extends SuiteOptions {
  /** The run's lists of known failures, so that an empty one among the suite's files is not taken for a case file. */
  known?: string | readonly string[];
  /** Stops the fetching of an `upstream`. */
  signal?: AbortSignal;
}

/** One format loading one suite, and the problems found on the way. */
class Loading implements LoadContext {
  readonly path: string;
  readonly options: Readonly<Record<string, string>>;
  readonly suiteFile: LocatedSuite["suiteFile"];
  readonly files: Set<string>;
  readonly knownLists: readonly string[];
  readonly problems: FileProblem[];
  /** What the cases of `mapFiles` mean for the suite, unless the format says otherwise. */
  implied: WrittenSettings = {};
  readonly #distinctId = repeatNumberer("#");
  /** The keys of the suite file that the format has declared or asked for. */
  readonly keysRead: Set<string | symbol>;

  constructor(
    { path, suiteFile, set: pinned }: LocatedSuite,
    format: Format,
    { set = {}, known }: LoadOptions,
    files: Set<string>,
  ) {
    this.path = path;
    this.options = { ...suiteFile?.settings.set, ...pinned, ...mapValues(set, String) };
    this.files = files;
    this.knownLists = listOf(known).map((file) => resolve(file));
    this.problems = [...(suiteFile?.problems ?? [])];
    this.keysRead = new Set(format.suiteKeys);
    const get = (settings: object, key: string | symbol): unknown => {
      if (!format.suiteKeys) this.keysRead.add(key);
      return Reflect.get(settings, key);
    };
    this.suiteFile = suiteFile && { ...suiteFile, settings: new Proxy(suiteFile.settings, { get }) };
    const defaults = paramDefaults(suiteFile?.settings);
    const accepted = [...Object.keys(format.options ?? {}), ...paramNames(defaults)];
    const unknown = Object.keys(this.options).find((name) => !accepted.includes(name));
    if (unknown !== undefined)
      throw new UsageError(
        defaults
          ? `--set: ${unknownName("parameter", unknown, accepted)}`
          : `--set: for the format ${format.name}, ${unknownName("option", unknown, accepted)}`,
      );
  }

  // Formats take these out of the context, so they are bound.
  readonly fault: LoadContext["fault"] = (source, message) => void this.problems.push({ source, message });

  readonly attempt: LoadContext["attempt"] = async (work) => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      for (const { source, message } of error.problems) this.fault(source, message);
      return undefined;
    }
  };

  readonly mapFiles: LoadContext["mapFiles"] = async (how, folder) => {
    const { mapFiles } = await import("./native/for-formats.ts");
    const { cases, implied } = await mapFiles(this, { ...how, distinctId: this.#distinctId }, folder);
    this.implied = implied;
    return cases;
  };

  readonly refuseUnused: LoadContext["refuseUnused"] = async (folder, globs, advice) => {
    for (const file of (await findFiles(globs, folder)).map((name) => resolve(folder, name)))
      if (!this.files.has(file) && !(await isOwnFile(file)))
        this.fault({ file: displayPath(file) }, `is not part of any case. ${advice}`);
  };
}

async function runFormat(format: Format, context: LoadContext): Promise<LoadedSuite> {
  try {
    const loaded = (await context.attempt(() => format.load(context))) ?? { cases: [] };
    if (!Array.isArray(loaded.cases)) throw new Error("its `load` must return { cases: […] }");
    return loaded;
  } catch (error) {
    if (isUsageError(error)) throw error;
    throw fileError(context.path, `the format ${format.name} could not load this: ${messageOf(error)}`);
  }
}

function isWhole(written: Case | PatternCase): boolean {
  return "check" in written && Boolean(written.gates && written.source);
}

function toCase(written: Case | PatternCase, context: LoadContext, { values }: SuiteSettings): Case {
  if (isWhole(written)) return written as Case;
  const given =
    values && !("check" in written)
      ? { ...written, input: toTagged(written.input), expect: toTagged(written.expect) }
      : written;
  const info = { ...given, gates: given.gates ?? {}, source: given.source ?? { file: displayPath(context.path) } };
  if (typeof info.id !== "string") context.fault(info.source, "a case needs an `id`, as text");
  if ("check" in given) return { ...info, check: (ask) => given.check(ask) };
  if (!isRecord(given.expect) || typeof given.operation !== "string")
    context.fault(info.source, `${info.id}: a case needs \`operation\` and \`expect\`, or \`check\``);
  else if (checksNothing(info)) context.fault(info.source, `${info.id}: ${NO_EXPECTATION}`);
  else
    for (const { message } of checkPattern(given.expect, ["expect"], { input: given.input ?? {} }))
      context.fault(info.source, `${info.id}: ${message}`);
  return new CallCase({ ...info, operation: given.operation }, values && matchesTagged);
}

/** Problems in the suite file that show only once its format has loaded. */
function checkSuiteFile(
  { suiteFile, keysRead }: Loading,
  format: Format,
  settings: WrittenSettings,
): readonly FileProblem[] {
  if (!suiteFile) return [];
  const unread = suiteFile.formatKeys
    .filter((key) => !keysRead.has(key))
    .map((key) => ({
      path: [key],
      message: `the format ${format.name} does not read \`${key}\`. Remove it, or give it a suite of its own.`,
    }));
  return errorInFile(suiteFile.data, [...unread, ...checkSettings(settings)]).problems;
}

/** A suite has one format, so files of cases that lie where the default format would look for them first would never run. */
async function refuseOtherCases({ path, suiteFile, files, fault }: LoadContext, format: Format): Promise<void> {
  const folders = [
    path,
    ...listOf(suiteFile && isDefaultSuiteFile(basename(suiteFile.path)) ? dirname(suiteFile.path) : undefined),
  ];
  const holdsOtherSuite = (folder: string): boolean =>
    namesIn(folder).some((name) => isSuiteFileName(name) && join(folder, name) !== suiteFile?.path);
  const candidates = folders
    .flatMap((folder) => (holdsOtherSuite(folder) ? [] : [folder, join(folder, "cases")]))
    .flatMap((folder) =>
      holdsOtherSuite(folder)
        ? []
        : namesIn(folder)
            .filter(isDataFile)
            .map((name) => join(folder, name)),
    );
  for (const file of await unreadFiles(candidates, files, casesIn))
    fault(
      { file: displayPath(file) },
      `holds cases that the format ${format.name} does not run. Move it to a suite of its own.`,
    );
}

async function specFiles({ files = [], uncovered, root: from }: SpecText, root: string): Promise<string[]> {
  const texts = (await surveyFiles(files, from ?? root)).map((file) => resolve(from ?? root, file));
  return uncovered === undefined ? texts : [...texts, resolve(root, uncovered)];
}

function bySource({ source: a }: FileProblem, { source: b }: FileProblem): number {
  return compareStrings(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0);
}

/** `name` is what the user called the suite. */
export async function readSuite(
  name: string,
  located: LocatedSuite,
  options: LoadOptions,
  log: ReadLog,
): Promise<Suite> {
  const { path, suiteFile } = located;
  const format = await loadFormat(located.formatName, located.formatFrom ?? ".");
  const loading = new Loading(located, format, options, log.files);
  const { cases: given, codeTexts = [], baseEnv, ...loaded } = await runFormat(format, loading);
  const expectsPatterns = given.length > 0 && given.every((testCase) => !("check" in testCase));
  const merged = await mergeSettings({ expectsPatterns, ...loading.implied, ...loaded }, suiteFile);
  const cases = given.every(isWhole)
    ? (given as readonly Case[])
    : given.map((testCase) => toCase(testCase, loading, merged));
  const root = suiteFile ? dirname(suiteFile.path) : (merged.root ?? (isFolder(path) ? path : dirname(path)));
  const code = digestsOfCode(log.modules, root, merged, codeTexts);
  // A format in a module reads by its own means, so only its cases tell which files it used.
  if (!isBuiltIn(format))
    for (const file of new Set(cases.map(({ source }) => source.file))) log.files.add(resolve(file));
  else if (format.name !== DEFAULT_FORMAT && loading.problems.length === 0) await refuseOtherCases(loading, format);
  else if (suiteFile?.settings.upstream) await refuseOtherCases({ ...loading, path: dirname(suiteFile.path) }, format);
  // A built-in format knows some capabilities of other people's suites, and only the suite itself can list them all.
  const declared = isBuiltIn(format) ? { ...merged, capabilities: suiteFile?.settings.capabilities } : merged;
  const revisions = (await loading.attempt(() => readRevisions(merged, cases, root))) ?? [];
  const problems = [...loading.problems, ...checkSuiteFile(loading, format, declared), ...checkCases(cases, declared)];
  if (problems.length > 0) throw new FileError(problems.sort(bySource));
  if (cases.length === 0 && !merged.discover)
    throw fileError(
      path,
      `holds no cases of the format ${format.name}. Check the path, or name the format with --format. For tests in another form, \`concordat init DIR --adopt FOLDER\` writes a suite.mjs that maps them.`,
    );
  const { discover: _discover, drive: _drive, command: _command, fresh: _fresh, ...settings } = merged;
  const newest = revisions.at(-1) as Revision;
  const specs = await Promise.all(revisions.map(({ spec = {} }) => specFiles(spec, root)));
  for (const file of [path, ...specs.flat()].filter(isFile)) log.files.add(file);
  const ofFormat = Object.entries(options.set ?? {}).filter(
    ([key]) => !paramNames(settings.params?.defaults).includes(key),
  );
  const set = ofFormat.length > 0 ? mapValues(Object.fromEntries(ofFormat), String) : undefined;
  return {
    ...settings,
    ...(await hooksOf(merged, suiteFile?.settings.sameAnswer !== undefined, cases)),
    version: merged.revisions ? newest.name : settings.version,
    spec: newest.spec,
    kind: newest.kind,
    cases: newest.cases,
    revisions: merged.revisions && revisions,
    name: settings.name ?? basename(path),
    root,
    format: format.name,
    invocation: { suite: name, format: options.format, set },
    files: [...log.files],
    env: baseEnv ? { ...baseEnv, ...merged.env } : merged.env,
    ...code,
    upstream: located.upstream,
    partOf: located.partOf,
  };
}
