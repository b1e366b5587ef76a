import type { JsonObject } from "../base/json.ts";
import type { Source } from "../base/problem.ts";
import type { Case, CaseInfo } from "./case.ts";
import type { SuiteSettings } from "./suite.ts";
import type { CaseFiles, CaseSettings, CommandDefinition, RevisionDefinition } from "./suite-definition.ts";

/** A case of one call whose envelope must match the pattern `expect`. */
export interface PatternCase extends Omit<CaseInfo, "gates" | "source"> {
  readonly operation: string;
  readonly expect: unknown;
  readonly source?: Source;
  readonly gates?: CaseInfo["gates"];
}

export interface LoadContext {
  /** The absolute path of the folder or file to load. */
  path: string;
  /** From `--set`. Only names that the format lists arrive here. */
  options: Readonly<Record<string, string>>;
  /** The suite file that goes with the suite, already validated. */
  suiteFile?: { path: string; settings: JsonObject };
  /** The absolute paths of the suite's files. What Concordat's readers read is here already; add any other that the cases use. */
  files: Set<string>;
  /** The absolute paths of the lists of known failures that the run names. They may lie among the suite's files. */
  knownLists: readonly string[];
  /** Once all is read: a fault for each file that the globs match below `folder` and that is not among `files`. */
  refuseUnused(folder: string, globs: readonly string[], advice: string): Promise<void>;
  /** The cases that a suite file's `cases: {files, map}` would give. Globs start from `folder`, by default the suite's, and may match nothing. */
  mapFiles(how: CaseFiles & CaseSettings, folder?: string): Promise<Case[]>;
  /** Marks the suite as broken. Go on loading, so that all its problems are shown at once. */
  fault(source: Source, message: string): void;
  /** Runs `work`, and turns a `FileError` from it into faults. */
  attempt<T>(work: () => T | Promise<T>): Promise<T | undefined>;
}

/** Settings as a format or a suite file gives them. Loading turns the further keys into parts of the suite. */
export interface WrittenSettings extends SuiteSettings {
  command?: CommandDefinition;
  /** Every case gets a new process. */
  fresh?: boolean;
  revisions?: readonly RevisionDefinition[];
}

export interface LoadedSuite extends WrittenSettings {
  cases: readonly (Case | PatternCase)[];
  /** Code of the suite that is in no module. The digest of its code covers it. */
  codeTexts?: readonly string[];
  /** Variables that even out the machine's own settings. `env` lies over them, and no digest covers them. */
  baseEnv?: Readonly<Record<string, string>>;
}

export interface Format {
  name: string;
  /** The names that `--set` accepts, each with a line of help. */
  options?: Readonly<Record<string, string>>;
  /** The keys of a suite file that it reads from `suiteFile.settings`, beyond those that every suite has. Others are refused. */
  suiteKeys?: readonly string[];
  load(context: LoadContext): LoadedSuite | Promise<LoadedSuite>;
}

export function defineFormat(format: Format): Format {
  return format;
}
