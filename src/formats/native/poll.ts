import { performance } from "node:perf_hooks";
import { startDeadline } from "../../base/deadline.ts";
import type { Ask } from "../../model/case.ts";
import { RETRY_OPERATION, type RetryInput } from "../../model/own-calls.ts";

/** The time of a `within`. Whether there is another attempt is an answer, so that a replay makes the same ones. */
export class Poll {
  /** Call it once the poll is over. */
  readonly stop: () => void;
  /** What was left when the present attempt began. */
  leftMs: number;
  readonly #endsAt: number;
  #attempt = 0;
  #isOver = false;

  constructor(ms: number) {
    this.leftMs = ms;
    this.#endsAt = performance.now() + ms;
    this.stop = startDeadline(ms, () => void (this.#isOver = true));
  }

  /** Pauses after an attempt of so many calls, and tells whether another may follow. */
  async again(ask: Ask, calls: number, step?: number): Promise<boolean> {
    const input: RetryInput = { attempt: ++this.#attempt, calls };
    const timeoutMs = this.#isOver ? 0 : Math.max(1, Math.ceil(this.#endsAt - performance.now()));
    const { ok, result } = await ask(RETRY_OPERATION, input, { step, timeoutMs });
    if (ok) this.leftMs = Number(result);
    return ok;
  }
}
