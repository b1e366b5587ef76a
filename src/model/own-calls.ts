import type { Call, Reply } from "./adapter.ts";

// A check must depend on its answers alone. So it gets the time and the run's name through calls that Concordat
// answers itself. No implementation sees them, and a recording replays them as it does any others.

/** Asks whether a poll may try again. Its limit is the time that is left, and `result` that which is left after a pause. */
export const RETRY_OPERATION = "concordat.retry";
/** Asks for the parameter `run`. */
export const RUN_OPERATION = "concordat.run";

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
