import { dirname, resolve } from "node:path";
import { filesOf } from "../../adapters/target.ts";
import { listOf } from "../../base/collections.ts";
import { isFolder, isScript } from "../../base/paths.ts";
import { findSuiteFile } from "../../formats/suite-file.ts";
import { knownFilesOf } from "../../run/known-files.ts";
import { reporterDestinations } from "../../run/reporters.ts";
import type { RunRequest } from "../../run/run-options.ts";
import { implementationsOf } from "../../run/session.ts";

/** What a run reads and writes, as absolute paths. */
export interface WatchTargets {
  /** Watched with all that is in them. */
  folders: string[];
  files: string[];
  /** Never a reason to run again. */
  outputs: string[];
}

/** From the options alone, so that a suite that is broken now is still watched. */
export function watchTargets(suite: string, options: RunRequest): WatchTargets {
  const implementations = implementationsOf(options);
  const knownLists = implementations.map((implementation) => knownFilesOf(implementation, options));
  const reports = reporterDestinations(listOf(options.reporter)).map(({ file }) => file);
  const absolute = (paths: readonly (string | undefined)[]): string[] =>
    paths.flatMap((path) => (path === undefined ? [] : resolve(path)));
  const folder = isFolder(suite) ? suite : findSuiteFile(suite) && dirname(suite);
  return {
    folders: absolute([folder]),
    files: absolute([
      suite,
      ...listOf(options.inputs),
      options.format !== undefined && isScript(options.format) ? options.format : undefined,
      ...implementations.flatMap(filesOf),
      ...knownLists.flat(),
    ]),
    outputs: absolute([
      ...reports,
      options.record,
      process.env.GITHUB_STEP_SUMMARY,
      ...(options.updateKnown ? knownLists.map((lists) => lists.at(-1)) : []),
    ]),
  };
}
