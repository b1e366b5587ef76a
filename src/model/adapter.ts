import type { JsonObject } from "../base/json.ts";
import type { Problem } from "../base/problem.ts";

/** An answer: `result` on success; `error`, and optionally `error_details`, on a rejection. */
export interface Envelope {
  ok: boolean;
  result?: unknown;
  error?: unknown;
  error_details?: unknown;
  [key: string]: unknown;
}

export interface Call {
  operation: string;
  input: unknown;
}

export type ErrorKind = "threw" | "crash" | "timeout" | "protocol" | "limit" | "not-run";

/** What lay behind an error, where its kind does not say enough. Logic reads this, and never the message. */
export type ErrorCause =
  | { kind: "exit"; code: number }
  | { kind: "signal"; signal: string }
  | { kind: "http-status"; status: number }
  | { kind: "unstarted" | "connection" | "wrong-id" };

export interface ErrorReason {
  kind: ErrorKind;
  message: string;
  cause?: ErrorCause;
  /** The last of what the implementation logged: evidence, never a verdict. */
  stderr?: string;
}

/** How one call ended. `ms` leaves out the time spent queued. */
export type Reply =
  | { kind: "answer"; envelope: Envelope; ms?: number }
  | { kind: "unavailable"; message: string; ms?: number }
  | { kind: "error"; reason: ErrorReason; ms?: number };

/**
 * Never rejects: every misbehaviour is a `Reply`. `caseId` is for recordings, and reaches no implementation.
 * `timeoutMs` replaces the limit for this call. `step`, from 0, is for those who watch a case's calls.
 */
export type Caller = (
  operation: string,
  input: unknown,
  caseId?: string,
  timeoutMs?: number,
  step?: number,
) => Promise<Reply>;

export interface RunProblems {
  /** Each makes the run exit 1. */
  problems: Problem[];
  warnings: Problem[];
}

export interface Adapter {
  /** Starts the implementation. Undefined means unidentified. Throws `UsageError` when it will not start. */
  claim(): Promise<JsonObject | undefined>;
  call: Caller;
  /** Gives `work` one process to itself, for calls that share state. A `fresh` one serves no other case, before or after. */
  exclusive?<T>(work: (call: Caller) => Promise<T>, needs?: { fresh?: boolean }): Promise<T>;
  /** Stops the implementation, and tells what went wrong that no single case is to blame for. */
  close(): Promise<RunProblems>;
}

export const CLAIM_OPERATION = "meta.claim";

/** Follows the last step of a conversation that has passed so far. It is an error if the peer has misbehaved since. */
export const END_OPERATION = "concordat.end";

/** Stands where a secret stood, in whatever is stored or shown. */
export const REDACTED = "[redacted]";

export function answer(envelope: Envelope): Reply {
  return { kind: "answer", envelope };
}

export function failure(kind: ErrorKind, message: string, stderr?: string): Reply {
  return failureFrom({ kind, message }, stderr);
}

/** The reply for a reason, with the implementation's log as evidence. */
export function failureFrom(reason: ErrorReason, stderr?: string): Reply {
  return { kind: "error", reason: stderr ? { ...reason, stderr } : reason };
}

export function exitedWith(code: number): ErrorReason {
  return { kind: "crash", message: `the process exited with code ${code}`, cause: { kind: "exit", code } };
}

/** Whether a call was never made because we had run out of descriptors, processes or ports. */
export function isOurShortage(reply: Reply): boolean {
  return reply.kind === "error" && reply.reason.kind === "not-run" && reply.reason.cause?.kind === "unstarted";
}
