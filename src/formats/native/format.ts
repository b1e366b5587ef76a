import { basename, dirname, resolve } from "node:path";
import { repeatNumberer } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { isFolder } from "../../base/paths.ts";
import type { Problem } from "../../base/problem.ts";
import { sourceAt } from "../../files/data-file.ts";
import { findFiles, matchGlobs } from "../../files/find.ts";
import { withImports } from "../../files/imports.ts";
import { isKnownListName, isToolFile } from "../../files/own-files.ts";
import { defineFormat, type LoadContext } from "../../model/format.ts";
import { paramDefaults } from "../../model/params.ts";
import { DOCUMENT_OPTIONS, isDocument } from "../document/detector.ts";
import { requirementFiles } from "../revisions.ts";
import { casesIn } from "../stray-cases.ts";
import { isDefaultSuiteFile, type SuiteFile } from "../suite-file.ts";
import type { SuiteContext } from "./build-context.ts";
import { CaseReader, collectCases, readFiles } from "./case-reader.ts";
import { refuseMisnamed, refuseOtherEndings, refuseUnlisted } from "./left-out.ts";
import { paramsOf } from "./params.ts";
import { suiteContextOf } from "./suite-context.ts";
import { UndefinedInputs } from "./undefined-inputs.ts";
import { checkPairs } from "./unpaired.ts";

const EVERY_CASE_FILE = ["**/*.{json,jsonl,ndjson,yaml,yml}", "!**/node_modules/**"];

interface Found {
  readers: CaseReader[];
  /** Absolute paths. */
  documents?: string[];
  unpaired?: Problem[];
}

const isGlob = (item: unknown): item is string => typeof item === "string";

/** The suite file and its requirements may lie among the cases. */
function withoutSettingsFiles(names: readonly string[], { path, suiteFile }: LoadContext): string[] {
  const own = suiteFile ? [suiteFile.path, ...requirementFiles(suiteFile.settings, dirname(suiteFile.path))] : [];
  return names.filter((name) => !isDefaultSuiteFile(name) && !own.includes(resolve(path, name)));
}

/** Reads data files as cases, but for those whose content shows them to be something else. */
async function readCaseFiles(
  names: readonly string[],
  context: LoadContext,
  suite: SuiteContext,
): Promise<CaseReader[]> {
  const { path: root, files, knownLists } = context;
  const candidates: string[] = [];
  for (const name of names) if (!isToolFile(name) || (await casesIn(resolve(root, name), suite))) candidates.push(name);
  const readers: CaseReader[] = [];
  for (const reader of await readFiles(candidates, root, suite)) {
    const { path, content } = reader;
    const isEmptyKnownList =
      content !== "cases" && (knownLists.includes(path) || (content === "empty-list" && isKnownListName(path)));
    if (suite.textFiles.has(path)) {
      if (await casesIn(path, suite)) readers.push(reader);
    } else if (content === "other" || isEmptyKnownList) files.delete(path);
    else readers.push(reader);
  }
  return readers;
}

async function readListed(
  { settings, data, path }: SuiteFile,
  context: LoadContext,
  suite: SuiteContext,
): Promise<Found> {
  const listed = settings.cases ?? [];
  const flag = (key: string, message: string): void => context.fault(sourceAt(data, [key]), message);
  const from = Array.isArray(listed) ? { files: listed.filter(isGlob) } : listed;
  const inline: CaseReader[] = [];
  if (Array.isArray(listed) && (listed.length === 0 || !listed.every(isGlob))) {
    const reader = new CaseReader(path, suite);
    await reader.readData(data, ["cases"], listed, isGlob);
    inline.push(reader);
    if (from.files.length === 0) {
      if (settings.path !== undefined) flag("path", "`path` cannot be used with a list of cases. Keep one of them.");
      await refuseUnlisted([], path, context, suite, reader.cases);
      return { readers: inline };
    }
  }
  const { files, unmatched } = await matchGlobs(from.files, context.path);
  for (const glob of unmatched) flag("cases", `no file matches "${glob}". Globs start from the suite file's folder.`);
  const names = withoutSettingsFiles(files, context);
  const { map, as } = from;
  if (map) {
    const readers = await readFiles(names, context.path, suite, {
      map,
      as,
      distinctId: repeatNumberer("#"),
      isUsers: true,
    });
    await refuseOtherEndings(from.files, context);
    return { readers, unpaired: await checkPairs(from.files, readers, context) };
  }
  if (as) flag("cases", "`as` says what `map` is given, and there is no `map`.");
  const readers = await readCaseFiles(
    names.filter((name) => !isDocument(name)),
    context,
    suite,
  );
  await refuseUnlisted(from.files, path, context, suite, inline[0]?.cases);
  const settingsFiles = [...requirementFiles(settings, dirname(path)), ...context.knownLists];
  await refuseOtherEndings(from.files, context, [...settingsFiles, ...withImports([path])]);
  const documents = names.filter(isDocument).map((name) => resolve(context.path, name));
  return { readers: [...readers, ...inline], documents: documents.filter((file) => !suite.textFiles.has(file)) };
}

async function readAll(context: LoadContext, suite: SuiteContext): Promise<Found> {
  const { path } = context;
  const suiteFile = context.suiteFile as SuiteFile | undefined;
  if (suiteFile?.settings.cases !== undefined) return readListed(suiteFile, context, suite);
  if (!isFolder(path)) return { readers: await readFiles([basename(path)], dirname(path), suite) };
  const names = withoutSettingsFiles(await findFiles(EVERY_CASE_FILE, path), context);
  const readers = await readCaseFiles(names, context, suite);
  await refuseMisnamed(context, suite);
  return { readers };
}

export default defineFormat({
  name: "native",
  options: DOCUMENT_OPTIONS,
  suiteKeys: ["cases", "before", "params", "request", "assertions", "masks", "projections"],
  async load(context) {
    const suite = await suiteContextOf(context);
    const { readers, documents = [], unpaired = [] } = await readAll(context, suite);
    const { cases, warnings } = collectCases(readers, context.fault);
    if (context.suiteFile) suite.textFiles.protect(context.suiteFile.path);
    for (const { path, isMapped } of readers) if (!isMapped) suite.textFiles.protect(path);
    for (const { source, message } of UndefinedInputs.problemsOf(readers.flatMap(({ inputs }) => inputs ?? [])))
      context.fault(source, message);
    const defaults = paramDefaults(context.suiteFile?.settings);
    const params = defaults && paramsOf(defaults, context.options);
    const loaded = { cases, warnings: [...warnings, ...unpaired], ...suite.implied, params };
    if (documents.length > 0)
      return { ...loaded, ...(await (await import("../document/format.ts")).loadDocuments(context, documents, cases)) };
    if (context.options["component-dir"] !== undefined)
      throw new UsageError("component-dir: this suite has no documents. Remove the option.");
    return loaded;
  },
});
