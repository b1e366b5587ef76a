import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { yieldIfDue } from "../base/deadline.ts";
import { type Caller, failure, type Reply } from "../model/adapter.ts";

/** How long after an interrupt the answers that have already come are still judged. */
const GRACE_MS = 500;
const INTERRUPTED = failure("not-run", "the run was interrupted");

/**
 * Replies come in batches, and judging one may take long. The callers made by the function given let them
 * through one at a time, so that a signal is heard in between.
 */
export function takingTurns(signal: AbortSignal): (send: Caller) => Caller {
  const waiting: { reply: Reply; pass(reply: Reply): void }[] = [];
  let heardAt: number | undefined;
  const admit = (reply: Reply): Reply => {
    if (!signal.aborted) return reply;
    heardAt ??= performance.now();
    return performance.now() - heardAt > GRACE_MS ? INTERRUPTED : reply;
  };
  let wasSlow = false;
  // A reply is judged a few microtasks after it is let through, so slow judging shows only one reply later.
  const pause = (): Promise<void> | undefined => {
    const due = yieldIfDue();
    const turn = due ?? (wasSlow ? nextTurn() : undefined);
    wasSlow = due !== undefined;
    return turn;
  };
  let isLettingThrough = false;
  const letThrough = async (): Promise<void> => {
    isLettingThrough = true;
    while (waiting.length > 0) {
      for (const { reply, pass } of waiting.splice(0)) {
        await pause();
        pass(admit(reply));
      }
    }
    isLettingThrough = false;
  };
  return (send) => (operation, input, caseId, timeoutMs, step) =>
    new Promise((pass, fail) => {
      send(operation, input, caseId, timeoutMs, step).then((reply) => {
        waiting.push({ reply, pass });
        if (!isLettingThrough) void letThrough();
      }, fail);
    });
}
