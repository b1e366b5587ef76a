import { basename, join } from "node:path";
import { type DataFile, flawedFile, readDataFile } from "../files/data-file.ts";
import { namesIn } from "../files/find.ts";
import { isFolder, isScript } from "../files/paths.ts";
import { fileError } from "../files/read.ts";
import type { FileFault } from "../model/errors.ts";
import { isRecord, type JsonObject } from "../model/json.ts";
import type { SuiteSettings } from "../model/schemas/suite-file.ts";
import type { SuiteTraits } from "../model/suite.ts";

export interface SuiteFile {
  path: string;
  data: DataFile;
  settings: SuiteSettings;
  /** The settings that override the format's own. */
  traits: SuiteTraits;
  /** Faults that leave enough of the file to go on with. */
  faults: readonly FileFault[];
}

export function isSuiteFileName(name: string): boolean {
  return /^suite\.(ya?ml|json|[cm]?[jt]s)$/i.test(name);
}

export function findSuiteFile(path: string): string | undefined {
  if (!isFolder(path)) return isScript(path) || /(^|\.)suite\.(ya?ml|json)$/i.test(basename(path)) ? path : undefined;
  const names = namesIn(path).filter(isSuiteFileName);
  if (names.length > 1) throw fileError(path, `holds ${names.join(" and ")}. Keep one, or name the one to run.`);
  return names[0] && join(path, names[0]);
}

export async function readSuiteFile(path: string): Promise<SuiteFile> {
  const [data, { validate }, { suiteFileSchema, formatSettings }] = await Promise.all([
    readDataFile(path),
    import("../model/schemas/common.ts"),
    import("../model/schemas/suite-file.ts"),
  ]);
  const written = data.value ?? {};
  if (!isRecord(written))
    throw fileError(
      path,
      "must hold the suite's settings, such as `name` and `cases`. Put a list of cases under `cases`.",
      1,
    );
  const without = (record: JsonObject, isDropped: (key: string) => boolean): JsonObject =>
    Object.fromEntries(Object.entries(record).filter(([key, value]) => value !== undefined && !isDropped(key)));
  const first = validate(suiteFileSchema, written);
  const flaws = first.ok ? [] : first.flaws;
  const error = await flawedFile(data, flaws);
  const isFlawed = (key: string): boolean => flaws.some((flaw) => flaw.path[0] === key);
  const sound = first.ok ? first : validate(suiteFileSchema, without(written, isFlawed));
  // Without these keys the cases cannot be found or read, and all further faults would be echoes.
  if (
    !sound.ok ||
    Object.keys(formatSettings).some(isFlawed) ||
    (flaws.length > 0 && written.cases === undefined && flaws.some(({ message }) => message.includes('mean "cases"')))
  )
    throw error;
  return {
    path,
    data,
    settings: sound.value,
    traits: without(sound.value, (key) => key in formatSettings),
    faults: error.faults,
  };
}
