import { firstOf, plural } from "../../base/text.ts";
import { type ErrorReason, failureFrom, type Reply } from "../../model/adapter.ts";
import type { Job } from "./job.ts";

const MOST_NAMED = 5;

/** Two faults are taken for the same when they have one kind and one cause. */
function signature({ kind, cause }: ErrorReason): string {
  return JSON.stringify([kind, cause]);
}

function nameOf(job: Job): string {
  return job.caseId ?? job.call.operation;
}

/** Finds the call that broke a connection, by having the unanswered ones sent again one at a time. */
export class CrashIsolator {
  /** While this holds, the connection takes one of `callsToRetry` at a time, and no other call. */
  isOn = false;
  callsToRetry: Job[] = [];
  /** Faults that no single call has repeated yet, by signature. */
  readonly #unexplained = new Map<string, string>();
  readonly #problem: (kind: string, message: string) => void;

  constructor(problem: (kind: string, message: string) => void) {
    this.#problem = problem;
  }

  /** Gives the call to blame, if that is certain. A process that has served others may have died of what they left behind. */
  faulted(unanswered: readonly Job[], reason: ErrorReason, hadServed: boolean): Job[] {
    const only = unanswered.length === 1 ? unanswered[0] : undefined;
    this.isOn = true;
    if (only && (only.stateful || reason.kind === "timeout" || (!hadServed && !only.neverArrived))) {
      this.#unexplained.delete(signature(reason));
      return [only];
    }
    if (only) only.unconfirmedFault = reason;
    else if (unanswered.length === 0) this.#blameNobody(`${reason.message} between calls`);
    else
      this.#unexplained.set(
        signature(reason),
        `${reason.message} with ${plural(unanswered.length, "call")} unanswered, and none of them fails alone in that way`,
      );
    this.callsToRetry = [...unanswered, ...this.callsToRetry];
    return [];
  }

  retryAlone(job: Job): void {
    this.isOn = true;
    this.callsToRetry.push(job);
  }

  /** Where each call has its own connection, a call that breaks it is answered with that crash. */
  answered(job: Job, reply: Reply): void {
    if (reply.kind === "error" && reply.reason.kind === "crash") this.#unexplained.delete(signature(reply.reason));
    else if (job.unconfirmedFault) {
      const when = job.neverArrived ? "between calls" : `during ${nameOf(job)}, which does not fail alone`;
      this.#blameNobody(`${job.unconfirmedFault.message} ${when}`);
    }
  }

  /** Without a new connection nothing can be tried alone, so the evidence so far has to do. */
  cannotRestart(): void {
    const [first] = this.callsToRetry;
    if (first?.neverArrived) return;
    if (first?.unconfirmedFault) this.callsToRetry.shift()?.settle(failureFrom(first.unconfirmedFault));
    else if (first && this.#unexplained.size > 0) {
      const names = firstOf(this.callsToRetry.map(nameOf), MOST_NAMED).join(", ");
      this.#problem("unstable-adapter", `it failed while it was handling ${names}. Try each with --filter.`);
    }
  }

  end(): void {
    for (const what of this.#unexplained.values()) this.#blameNobody(what);
    this.#unexplained.clear();
    this.isOn = false;
  }

  #blameNobody(what: string): void {
    this.#problem("unstable-adapter", `${what}. Check whether one call changes state that a later call uses.`);
  }
}
