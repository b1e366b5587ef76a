import type { JsonObject } from "../base/json.ts";
import type { Call, Reply } from "./adapter.ts";

// A check must depend on its answers alone. So it gets the time and the facts of its run through calls that Concordat
// answers itself. No implementation sees them, and a recording replays them as it does any others.

/** Asks whether a poll may try again. Its limit is the time that is left, and `result` that which is left after a pause. */
export const RETRY_OPERATION = "concordat.retry";
/** Asks for the `RunFacts`. */
export const RUN_OPERATION = "concordat.run";

export interface RunFacts {
  /** `run`, and each parameter that is secret. A replay then has those as they were hidden, and needs no secret. */
  params: JsonObject;
  /** Nothing has a time limit, since a debugger may be attached. */
  isUntimed?: boolean;
}

export interface RetryInput {
  /** Of the attempt that missed, from 1. */
  attempt: number;
  /** How many calls it made. */
  calls: number;
}

/** Whether a call is Concordat's own affair, and no question to the implementation. */
export function isOwnCall(operation: string): boolean {
  return operation.startsWith("concordat.");
}

/** How many of the calls before this one are replaced by a new attempt. */
export function callsReplacedBy({ operation, input }: Call, reply: Reply | undefined): number {
  return operation === RETRY_OPERATION && reply?.kind === "answer" && reply.envelope.ok
    ? (input as RetryInput).calls
    : 0;
}

/** The calls that went to the implementation, without those of a poll's earlier attempts. */
export function countedCalls<T extends Call & { reply?: Reply }>(calls: readonly T[]): T[] {
  const counted: T[] = [];
  for (const call of calls) {
    if (isOwnCall(call.operation)) counted.length = Math.max(0, counted.length - callsReplacedBy(call, call.reply));
    else counted.push(call);
  }
  return counted;
}
