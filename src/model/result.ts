import type { Source } from "../base/problem.ts";
import type { Call, ErrorReason } from "./adapter.ts";
import type { CaseInfo, Mismatch } from "./case.ts";
import type { GateReason } from "./claim.ts";
import { LEVELS, type Level } from "./rule.ts";

export type SkipReason = GateReason | { kind: "unavailable" | "set-aside" | "revision"; message: string };

/** One call to a server or a peer. It has an `answer`, or else `unanswered` says why not. */
export interface TranscriptEntry extends Call {
  /** Which of the case's calls it was, from 1. A long transcript keeps only its end. */
  number: number;
  answer?: unknown;
  unanswered?: string;
}

interface ResultBase {
  id: string;
  answer?: unknown;
  mismatches?: Mismatch[];
  ms?: number;
  /** Of a case of several steps that did not pass: the one at which it stopped, from 1. */
  step?: number;
  /** Of a script that did not pass: the line at which it stopped. */
  source?: Source;
  /** Of a protocol suite's case that did not pass: what was sent and what came back. */
  transcript?: TranscriptEntry[];
  /** In a run of this case alone, where it is no pass and no error: the end of what the implementation printed. */
  stderr?: string;
  /** Parts of a huge answer were left out, so it cannot be judged again. */
  cut?: true;
  /** Secrets were taken out of the answer, so it cannot be judged again. */
  redacted?: true;
  /** The reason given for a known failure or a known skip. It changes the exit code and nothing else. */
  known?: string;
  /** A pass that the known-failure list expected to fail. */
  stale?: true;
}

export type Result = ResultBase &
  (
    | { status: "pass"; reason?: undefined }
    // A failure has a reason only where `--no-skip` made it out of a skip.
    | { status: "fail"; reason?: SkipReason }
    | { status: "error"; reason: ErrorReason }
    | { status: "skip"; reason: SkipReason }
  );

export type Status = Result["status"];

export interface StatusCounts {
  total: number;
  pass: number;
  fail: number;
  error: number;
  skip: number;
  /** How many of the failures and errors are known. */
  known: number;
}

export interface Summary extends StatusCounts {
  /** Only where the suite has levels. */
  levels?: Record<Level, StatusCounts>;
}

export interface Verdict {
  kind: "profile" | "capability";
  name: string;
  verdict: "upheld" | "broken" | "incomplete" | "untested";
}

export function stderrOf(result: Result): string | undefined {
  return result.status === "error" ? result.reason.stderr : result.stderr;
}

export function isFailing(result: Result): boolean {
  return result.status === "fail" || result.status === "error";
}

/**
 * A wrong answer below the required level. It stays a `fail`, and changes neither the exit code nor a verdict. A skip that
 * `--no-skip` fails is none, or that flag would make a run of nothing but skips green.
 */
export function isTolerated(
  { status, reason }: Pick<Result, "status" | "reason">,
  { level = "must" }: Pick<CaseInfo, "level">,
  required: Level = "must",
): boolean {
  return status === "fail" && !reason && LEVELS.indexOf(level) > LEVELS.indexOf(required);
}

/** Whether a result keeps its run from being green. */
export function countsAgainstRun(result: Result, testCase: Pick<CaseInfo, "level">, required?: Level): boolean {
  return isFailing(result) && result.known === undefined && !isTolerated(result, testCase, required);
}

/** A skip that the suite asks for says nothing of the implementation, so it changes no verdict, even under `--no-skip`. */
export function isSuiteSkip(reason: Result["reason"]): boolean {
  return reason?.kind === "set-aside" || reason?.kind === "revision";
}

/** The causes under which a skip is counted: one for each capability that it lacks. */
export function skipCauses(reason: SkipReason): string[] {
  if (!("missing" in reason)) return [reason.message];
  return reason.kind === "capability" ? reason.missing : [reason.missing.join(" or ")];
}
