import { nextTick } from "node:process";
import { yieldIfDue } from "../../base/deadline.ts";

type Job = () => Promise<void>;

/** First in, first out, at a constant cost for each. */
class Line {
  #jobs: (Job | undefined)[] = [];
  #next = 0;

  get length(): number {
    return this.#jobs.length - this.#next;
  }

  push(job: Job): void {
    this.#jobs.push(job);
  }

  take(): Job | undefined {
    if (this.length === 0) return undefined;
    const job = this.#jobs[this.#next];
    this.#jobs[this.#next++] = undefined;
    return job;
  }
}

/**
 * Makes a script's calls one at a time, in an order that depends on the script and its answers alone. A call that only
 * waits goes after all others, since a script may begin to wait before it sends what is to be answered.
 */
export class CallQueue {
  /** Resolves once the call that is being made has ended. */
  current: Promise<void> | undefined;
  readonly #acts = new Line();
  readonly #waits = new Line();
  #isClosed = false;
  #isLooking = false;

  get hasOpenCalls(): boolean {
    return this.current !== undefined || this.#acts.length + this.#waits.length > 0;
  }

  /** Once the queue is closed, no promise settles, so that no more of the script runs. */
  add<T>(call: () => Promise<T>, onlyWaits: boolean): Promise<T> {
    return new Promise((resolve, reject) => {
      const ending =
        <V>(settle: (value: V) => void) =>
        (value: V): void => {
          this.current = undefined;
          if (!this.#isClosed) settle(value);
          this.#advance();
        };
      // Answers that come at once would otherwise keep the script's deadline, and any signal, from being heard.
      const job: Job = () => (yieldIfDue()?.then(call) ?? call()).then(ending(resolve), ending(reject));
      (onlyWaits ? this.#waits : this.#acts).push(job);
      this.#advance();
    });
  }

  close(): Promise<void> | undefined {
    this.#isClosed = true;
    return this.current;
  }

  #advance(hasScriptRested = false): void {
    if (this.current || this.#isClosed) return;
    this.current = (this.#acts.take() ?? (hasScriptRested ? this.#waits.take() : undefined))?.();
    if (this.current || this.#waits.length === 0 || this.#isLooking) return;
    this.#isLooking = true;
    // A tick that a microtask asks for comes after all microtasks, and so after all that the script does at once.
    queueMicrotask(() =>
      nextTick(() => {
        this.#isLooking = false;
        this.#advance(true);
      }),
    );
  }
}
