import { basename, dirname, join, resolve } from "node:path";
import { isRecord } from "../base/json.ts";
import { isFolder, isScript } from "../base/paths.ts";
import type { FileProblem, ValueProblem } from "../base/problem.ts";
import { nearest } from "../base/suggest.ts";
import { type DataFile, errorInFile, readDataFile } from "../files/data-file.ts";
import { namesIn } from "../files/find.ts";
import { fileError } from "../files/read.ts";
import { tagScalar } from "../model/extended-values.ts";
import type { WrittenSettings } from "../model/format.ts";
import { NOT_PLAIN } from "../model/schemas/plain.ts";
import type { FormatDetector } from "./detector.ts";
import { mentions } from "./mentions.ts";
import { FORMAT_KEYS, LOADING_KEYS, plainSuiteFile } from "./plain-suite.ts";
import type { SuiteFileSettings } from "./suite-schema.ts";

export interface SuiteFile {
  path: string;
  data: DataFile;
  settings: SuiteFileSettings;
  /** The settings that override the format's own. */
  overrides: WrittenSettings;
  /** Those of its keys that only a format can read. */
  formatKeys: readonly string[];
  /** Problems that leave enough of the file to go on with. */
  problems: readonly FileProblem[];
}

/** The name by which a folder's suite file is found. */
export function isDefaultSuiteFile(name: string): boolean {
  return /^suite\.(ya?ml|json|[cm]?[jt]s)$/i.test(name);
}

/** Also `NAME.suite.yaml`, which counts only where it is named. */
export function isSuiteFileName(name: string): boolean {
  return isDefaultSuiteFile(name.replace(/^.*\.(?=suite\.)/i, ""));
}

export function findSuiteFile(path: string): string | undefined {
  if (!isFolder(path)) return isScript(path) || isSuiteFileName(basename(path)) ? path : undefined;
  const all = namesIn(path);
  const names = all.filter(isDefaultSuiteFile);
  if (names.length > 1) throw fileError(path, `holds ${names.join(" and ")}. Keep one, or name the one to run.`);
  const misnamed = all.find((name) => /^suite\.(toml|json[5c]|(ya?ml|json|[cm]?[jt]s)\.txt)$/i.test(name));
  if (names.length === 0 && misnamed)
    throw fileError(
      join(path, misnamed),
      "is not read. A suite file is suite.yaml, suite.json, suite.mjs or suite.ts.",
    );
  return names[0] && join(path, names[0]);
}

async function checkSettings(written: unknown, problems: ValueProblem[]): Promise<SuiteFileSettings | undefined> {
  const settings = plainSuiteFile(written);
  if (settings !== NOT_PLAIN) return settings;
  const [{ checkFields }, { suiteFileSchema }] = await Promise.all([
    import("../model/schemas/common.ts"),
    import("./suite-schema.ts"),
  ]);
  return checkFields(suiteFileSchema, written, [], problems);
}

export async function readSuiteFile(path: string): Promise<SuiteFile> {
  const beyondJson = mentions(path, /\bvalues["']?:\s*["']?extended/) ? tagScalar : undefined;
  const data = await readDataFile(path, { beyondJson });
  const written = data.value ?? {};
  if (!isRecord(written))
    throw fileError(
      path,
      "must hold the suite's settings, such as `name` and `cases`. Put a list of cases under `cases`.",
      1,
    );
  const problems: ValueProblem[] = [];
  const settings = await checkSettings(written, problems);
  const error = errorInFile(data, problems);
  const isForLoading = (key: string): boolean => Object.hasOwn(LOADING_KEYS, key) || Object.hasOwn(FORMAT_KEYS, key);
  // Without these keys the cases cannot be found or read, and all further problems would be echoes.
  const isFatal = (key: string): boolean =>
    isForLoading(key) ||
    key === "protocol" ||
    key === "values" ||
    (written.cases === undefined && nearest(key, ["cases"]) !== undefined);
  if (!settings || problems.some((problem) => isFatal(String(problem.path[0])))) throw error;
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return {
    path,
    data,
    settings,
    overrides: Object.fromEntries(given.filter(([key]) => !isForLoading(key))),
    formatKeys: given.map(([key]) => key).filter((key) => Object.hasOwn(FORMAT_KEYS, key)),
    problems: error.problems,
  };
}

/** The most folders that lie between a format's cases and its repository. */
const DEEPEST_CASES = 3;

/** The suite file in another folder that names the same cases. Without it, pins and hosts would depend on which was named. */
export async function readSuiteFileNearby(
  given: string,
  { name, casesFolder }: FormatDetector,
): Promise<SuiteFile | undefined> {
  if (!casesFolder || !isFolder(given)) return undefined;
  const wanted = casesFolder(given);
  for (let folder = wanted, up = 0; up <= DEEPEST_CASES; folder = dirname(folder), up++) {
    const found = casesFolder(folder) === wanted ? findSuiteFile(folder) : undefined;
    if (found === undefined) continue;
    const suiteFile = await readSuiteFile(found);
    const { cases, format = name, path = "." } = suiteFile.settings;
    if (cases === undefined && format === name && casesFolder(resolve(folder, path)) === wanted) return suiteFile;
  }
  return undefined;
}
