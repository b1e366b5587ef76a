import { clearTimeout, setTimeout } from "node:timers";
import { limits } from "../model/limits.ts";

export const STALLED = Symbol("stalled");

const waiting = new Set<(outcome: unknown) => void>();
let clock: NodeJS.Timeout | undefined;

function giveUp(): void {
  for (const resolve of waiting) resolve(STALLED);
  waiting.clear();
}

function restartClock(): void {
  clearTimeout(clock);
  if (waiting.size > 0) clock = setTimeout(giveUp, limits.assertionMs);
}

/** Thousands of assertions may share one slow resource, so their one clock restarts whenever any of them begins or ends. */
export function unlessStalled(work: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    waiting.add(resolve);
    restartClock();
    void Promise.resolve(work)
      .then(resolve, reject)
      .then(() => waiting.delete(resolve) && restartClock());
  });
}
