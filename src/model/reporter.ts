import type { CaseInfo } from "./case.ts";
import type { CaseRecord, ExitCode, ReportHead, RunHead, RunTotals } from "./report.ts";
import type { Result } from "./result.ts";

export interface ReportStart {
  /** Reading `head.suite.digest` hashes every case, so read it only when it is wanted. */
  head: ReportHead;
  runNames: readonly string[];
  caseCount: number;
  /** The suite's, in a live run. */
  protocol?: string;
  /** The selected cases with their hashes, made as they are read. */
  cases(): Iterable<CaseRecord>;
}

export interface ReportEnd {
  complete: boolean;
  exitCode: ExitCode;
  runs: readonly RunTotals[];
}

/** Receives a live run or a stored report alike: the runs one after another, each with its results in suite order. */
export interface Reporter {
  begin?(start: ReportStart): void;
  beginRun?(run: RunHead): void;
  result?(result: Result, testCase: CaseInfo): void;
  /** For showing progress: a case has ended, and its `result` comes only at the end of the run. */
  held?(status: Result["status"]): void;
  endRun?(run: RunTotals): void;
  /** May throw `UsageError`: its own file is then left as it was, and the other reporters still finish. */
  end?(end: ReportEnd): void | Promise<void>;
}

/** A reporter whose file CI takes for the verdict, and which must therefore not keep an older one. */
export interface VerdictReporter extends Reporter {
  /** In place of all the other events, where nothing could be judged. */
  noResult?(message: string): void;
}

export interface Stream {
  write(text: string, done?: () => void): unknown;
  fd?: number;
  isTTY?: boolean;
  columns?: number;
}

/** Where a command prints. `process` is one such pair. */
export interface Streams {
  stdout: Stream;
  stderr: Stream;
  /** Where the process is the command's own, it is given the secrets to hide in what a suite's code prints. */
  hideInConsole?(secrets: () => { hideInLog(text: string): string; isLearning: boolean }): void;
}

/** Where a reporter writes. A file appears whole, once the reporter has ended. */
export interface Output {
  /** Undefined for standard output. */
  readonly file?: string;
  /** The streams of the command that opened it. */
  readonly io: Streams;
  /** Shows what has been written so far, before something else writes to the terminal. */
  flush?(): void;
  /** On a standard stream, text that a CI service would take for a command is escaped. */
  write(text: string): void;
  /** For such a command, when it is meant. */
  writeVerbatim(text: string): void;
}

export type ReporterFactory = (output: Output) => VerdictReporter;

export type ReporterLoader = () => Promise<{ default: ReporterFactory }>;
