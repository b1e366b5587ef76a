import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { FileError } from "../base/errors.ts";
import { isFolder, isScript } from "../base/paths.ts";
import { errorInFile } from "../files/data-file.ts";
import { importUserModule } from "../files/import-module.ts";
import { findInstalled, resolvePackage } from "../files/packages.ts";
import { fileError } from "../files/read.ts";
import type { Upstream } from "../model/report.ts";
import type { Suite } from "../model/suite.ts";
import { DEFAULT_FORMAT, DETECTORS } from "./registry.ts";
import { findSuiteFile, isSuiteFileName, readSuiteFile, readSuiteFileNearby, type SuiteFile } from "./suite-file.ts";
import { suiteAround } from "./suite-part.ts";

export interface LocatedSuite {
  /** The absolute path of the folder or file that holds the cases. */
  path: string;
  /** The name of a built-in format, or the path of a module from `formatFrom`, which by default is the working directory. */
  formatName: string;
  formatFrom?: string;
  suiteFile?: SuiteFile;
  upstream?: Upstream;
  partOf?: Suite["partOf"];
  /** The options of a file that pins the suite, which lie over the suite's own. */
  set?: Readonly<Record<string, string>>;
}

/** What the name would import. A package's main module is mostly its library, so a package that is itself a suite comes before that. */
function findPackage(name: string, from: string): string | undefined {
  const [exported, installed] = [resolvePackage(name, from), findInstalled(name, from)];
  if (exported === undefined || installed === undefined || !isFolder(installed)) return exported ?? installed;
  const isSuite =
    findSuiteFile(installed) !== undefined || DETECTORS.some((detector) => detector.recognises?.(installed));
  return isSuite && !isSuiteFileName(basename(exported)) ? installed : exported;
}

function findPath(name: string, from = "."): string {
  if (existsSync(resolve(from, name))) return resolve(from, name);
  for (const detector of DETECTORS) {
    const found = detector.locate?.(name);
    if (found) return found;
  }
  const found = findPackage(name, from);
  if (found) return found;
  throw fileError(
    resolve(from, name),
    "there is no such folder or file, and no such package is installed. Name a suite, or start one with `concordat init`.",
  );
}

/** An upstream that has a suite file of its own is run as that file says, and the local one only pins it. */
async function locatePinned(
  { data, settings, overrides, formatKeys, problems }: SuiteFile,
  path: string,
  formatName: string | undefined,
  signal?: AbortSignal,
): Promise<LocatedSuite> {
  const unused = [...Object.keys(overrides), ...formatKeys].map((key) => ({
    path: [key],
    message: `the upstream has a suite file of its own, so \`${key}\` cannot be set here. Remove it, or name the files under \`cases\`.`,
  }));
  const faults = [...problems, ...errorInFile(data, unused).problems];
  if (faults.length > 0) throw new FileError(faults);
  const located = await locateSuite(path, formatName ?? settings.format, signal);
  return { ...located, set: { ...located.set, ...settings.set } };
}

/** Finds a suite's cases, its format and its suite file, from the name that a user gave. */
export async function locateSuite(
  name: string,
  formatName: string | undefined,
  signal?: AbortSignal,
): Promise<LocatedSuite> {
  const given = findPath(name);
  if (isScript(given) && !isFolder(given)) {
    const exported = (await importUserModule(given)).default;
    const detector = DETECTORS.find((candidate) => candidate.recognisesExport?.(exported));
    if (detector) return { path: given, formatName: formatName ?? detector.name };
  }
  const found = findSuiteFile(given);
  if (found === undefined) {
    const detector = DETECTORS.find((one) =>
      formatName === undefined ? one.recognises?.(given) : one.name === formatName,
    );
    const suiteFile = detector && (await readSuiteFileNearby(given, detector));
    const format = formatName ?? detector?.name ?? DEFAULT_FORMAT;
    const partOf = format === DEFAULT_FORMAT ? await suiteAround(given) : undefined;
    return { path: given, suiteFile, formatName: format, partOf };
  }
  const suiteFile = await readSuiteFile(found);
  const folder = dirname(suiteFile.path);
  const { format, path: casesPath, cases, upstream: pin } = suiteFile.settings;
  const { path, upstream } = pin
    ? await (await import("./upstream/open.ts")).openUpstream(suiteFile, pin, signal)
    : { path: casesPath === undefined ? folder : findPath(casesPath, folder), upstream: undefined };
  if (upstream && cases === undefined && findSuiteFile(path) !== undefined)
    return { ...(await locatePinned(suiteFile, path, formatName, signal)), upstream };
  if (formatName !== undefined) return { path, suiteFile, upstream, formatName };
  const recognised =
    format ?? (cases === undefined ? DETECTORS.find((detector) => detector.recognises?.(path))?.name : undefined);
  return { path, suiteFile, upstream, formatName: recognised ?? DEFAULT_FORMAT, formatFrom: folder };
}

/**
 * Whether it is known already that a module is an adapter, and that the suite file gives all its variables. Under a
 * `protocol` a module is a program, and a format of the user's may say anything.
 */
export function takesPlainAdapter({ formatName, suiteFile }: LocatedSuite): boolean {
  const detector = DETECTORS.find(({ name }) => name === formatName);
  if (!detector || detector.setsUpImplementation) return false;
  return !suiteFile || (suiteFile.problems.length === 0 && suiteFile.settings.protocol === undefined);
}
