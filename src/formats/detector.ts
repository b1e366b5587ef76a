import type { ReporterLoader } from "../model/reporter.ts";

/** A flag of one format, as shorthand for options that every format has. */
export interface FormatFlag {
  /** Such as `--tier <list>`. */
  flags: string;
  description: string;
  expand(value: string): { tag?: string[]; reporter?: string[] };
}

/** The light half of a built-in format: all detectors load on every run, and only one format does. */
export interface FormatDetector {
  name: string;
  /** `path` is absolute, and exists. */
  recognises?(path: string): boolean;
  /** For a suite that may be named by any of several folders: the one that holds its cases. */
  casesFolder?(path: string): string;
  /** For a format whose suites are scripts: tells one by its default export. */
  recognisesExport?(value: unknown): boolean;
  /** Finds a suite that was named by something other than a path. */
  locate?(name: string): string | undefined;
  /** Its suites have an `env` or a `drive` of their own, so no implementation can start before they are loaded. */
  setsUpImplementation?: true;
  flags?: readonly FormatFlag[];
  /** Its options that choose code to run, which a report may therefore not set. */
  codeOptions?: readonly string[];
  /** Reporters for the format's own result files, by name. */
  reporters?: Readonly<Record<string, ReporterLoader>>;
}
