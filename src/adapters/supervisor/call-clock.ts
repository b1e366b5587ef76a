import { performance } from "node:perf_hooks";
import { startDeadline } from "../../base/deadline.ts";

const LONGEST_TICK_MS = 50;
const TICKS_IN_A_TIMEOUT = 20;

/** Where the supervisor gets its time. */
export interface Clock {
  now(): number;
  startDeadline: typeof startDeadline;
}

export const SYSTEM_CLOCK: Clock = { now: () => performance.now(), startDeadline };

/**
 * Times the open calls of a connection, whose ids count up by one. A call may be queued until those before it are answered,
 * or a later one is, so its time starts then. Time goes in ticks, so that an answer costs no timer, and a pause of ours
 * counts as one tick.
 */
export class CallClock {
  /** The longest among the open calls. */
  timeoutMs = 0;
  readonly #clock: Clock;
  readonly #expire: (isSilent: boolean) => void;
  readonly #skippedAt = new Map<number, number>();
  #highestAnswered = 0;
  #now = 0;
  #oldestSince = 0;
  #quietSince = 0;
  #open = 0;
  #cancelTick: (() => void) | undefined;

  /** `expire` is told when a call has had its time, and whether no other was answered in that time either. */
  constructor(clock: Clock, expire: (isSilent: boolean) => void) {
    this.#clock = clock;
    this.#expire = expire;
  }

  sent(id: number, timeoutMs: number): void {
    if (this.#open === 0 || timeoutMs > this.timeoutMs) this.timeoutMs = timeoutMs;
    if (this.#open++ > 0) return;
    this.#oldestSince = this.#quietSince = this.#now;
    this.#highestAnswered = id - 1;
    if (!this.#cancelTick) this.#awaitTick();
  }

  answered(id: number, wasOldest: boolean): void {
    this.#open--;
    this.#quietSince = this.#now;
    if (wasOldest) this.#oldestSince = this.#now;
    if (id < this.#highestAnswered) this.#skippedAt.delete(id);
    else while (++this.#highestAnswered < id) this.#skippedAt.set(this.#highestAnswered, this.#now);
  }

  stop(): void {
    this.#cancelTick?.();
    this.#cancelTick = undefined;
    this.#open = 0;
    this.#skippedAt.clear();
  }

  #awaitTick(): void {
    const ms = Math.min(Math.ceil(this.timeoutMs / TICKS_IN_A_TIMEOUT), LONGEST_TICK_MS);
    // A tick may have begun before the time that it is compared with, so it counts only once it has been looked at.
    this.#cancelTick = this.#clock.startDeadline(ms, () => {
      this.#cancelTick = undefined;
      if (this.#open === 0) return;
      const dueSince = this.#now - this.timeoutMs;
      this.#now += ms;
      this.#awaitTick();
      const [firstSkippedAt = Infinity] = this.#skippedAt.values();
      if (Math.min(this.#oldestSince, firstSkippedAt) > dueSince) return;
      this.#oldestSince = this.#quietSince;
      this.#skippedAt.clear();
      this.#expire(this.#quietSince <= dueSince);
    });
  }
}
