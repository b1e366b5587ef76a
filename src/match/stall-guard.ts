import { startDeadline } from "../base/deadline.ts";
import { limits } from "../base/limits.ts";
import { formatDuration } from "../base/units.ts";
import { Undecided } from "./guarded-regex.ts";

/** Thousands of assertions may share one slow resource, so their one clock restarts whenever any of them begins or ends. */
export function stallGuard(startClock: typeof startDeadline): (work: unknown) => Promise<unknown> {
  const waiting = new Set<(error: Undecided) => void>();
  let stopClock: (() => void) | undefined;
  const giveUp = (): void => {
    const message = `the assertion did not end within ${formatDuration(limits.assertionMs)}; look for a promise that never settles`;
    for (const reject of waiting) reject(new Undecided(message));
    waiting.clear();
  };
  const restartClock = (): void => {
    stopClock?.();
    stopClock = waiting.size > 0 ? startClock(limits.assertionMs, giveUp) : undefined;
  };
  return (work) =>
    new Promise((resolve, reject) => {
      waiting.add(reject);
      restartClock();
      void Promise.resolve(work)
        .then(resolve, reject)
        .then(() => waiting.delete(reject) && restartClock());
    });
}

export const unlessStalled = stallGuard(startDeadline);
