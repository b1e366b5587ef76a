import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { yieldIfDue } from "../base/deadline.ts";
import { type Caller, failure, type Reply } from "../model/adapter.ts";

/** How long after an interrupt the answers that have already come are still judged. */
const GRACE_MS = 500;
const INTERRUPTED = failure("not-run", "the run was interrupted");

/** Replies come in batches, and judging one may take long. They take turns here, so that a signal is heard in between. */
export class Turns {
  readonly #signal: AbortSignal;
  readonly #waiting: { reply: Reply; pass(reply: Reply): void }[] = [];
  #heardAt: number | undefined;
  #isLettingThrough = false;
  #wasSlow = false;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** For a reply that `judge` deals with at once, so that the clock has the time of those before it. */
  take<T>(reply: Reply, judge: (reply: Reply) => T | Promise<T>): T | Promise<T> {
    const due = yieldIfDue();
    return due ? due.then(() => this.take(reply, judge)) : judge(this.#admit(reply));
  }

  /** For a check that awaits its replies. */
  around(send: Caller): Caller {
    return (operation, input, caseId, timeoutMs, step) =>
      new Promise((pass, fail) => {
        send(operation, input, caseId, timeoutMs, step).then((reply) => {
          this.#waiting.push({ reply, pass });
          if (!this.#isLettingThrough) void this.#letThrough();
        }, fail);
      });
  }

  #admit(reply: Reply): Reply {
    if (!this.#signal.aborted) return reply;
    this.#heardAt ??= performance.now();
    return performance.now() - this.#heardAt > GRACE_MS ? INTERRUPTED : reply;
  }

  async #letThrough(): Promise<void> {
    this.#isLettingThrough = true;
    while (this.#waiting.length > 0) {
      for (const { reply, pass } of this.#waiting.splice(0)) {
        // A reply is judged a few microtasks after it is let through, so slow judging shows only one reply later.
        const due = yieldIfDue();
        await (due ?? (this.#wasSlow ? nextTurn() : undefined));
        this.#wasSlow = due !== undefined;
        pass(this.#admit(reply));
      }
    }
    this.#isLettingThrough = false;
  }
}
