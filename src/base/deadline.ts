// The timers are imported, since a test runner's fake timers replace the global ones.
import { performance } from "node:perf_hooks";
import { clearImmediate, clearTimeout, setImmediate, setTimeout } from "node:timers";
import type { Context, Script } from "node:vm";

export type Timed<T> = { kind: "done"; value: T } | { kind: "timeout" };

/** The most of one pause that counts against a deadline. */
const SLICE_MS = 250;
const LONGEST_BUSY_MS = 50;

/**
 * Calls `expire` after `ms`, and gives the function that cancels that. Time in which this process was suspended or busy
 * hardly counts, and input that came meanwhile is read first, so that nobody is blamed for a pause of ours.
 */
export function startDeadline(ms: number, expire: () => void): () => void {
  let timer: NodeJS.Timeout;
  let lastTurn: NodeJS.Immediate | undefined;
  const wait = (left: number): void => {
    timer = setTimeout(
      () => (left > SLICE_MS ? wait(left - SLICE_MS) : (lastTurn = setImmediate(expire))),
      Math.min(left, SLICE_MS),
    );
  };
  wait(ms);
  return () => {
    clearTimeout(timer);
    clearImmediate(lastTurn);
  };
}

/** Waits for `work` under a deadline. Rejects when `work` does, and with the signal's reason when that aborts. */
export function withTimeout<T>(ms: number, work: PromiseLike<T>, signal?: AbortSignal): Promise<Timed<T>> {
  let release: () => void;
  return new Promise<Timed<T>>((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    const cancel = startDeadline(ms, () => resolve({ kind: "timeout" }));
    release = () => {
      cancel();
      signal?.removeEventListener("abort", abort);
    };
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    work.then((value) => resolve({ kind: "done", value }), reject);
  }).finally(() => release());
}

let sandbox: { script: Script; context: Context } | undefined;

/** Stops `work` even in a busy loop or a regex, which only a script's timeout can. Each call costs a thread. */
export function runSyncWithTimeout<T>(ms: number, work: () => T): Timed<T> {
  if (!sandbox) {
    const vm = process.getBuiltinModule("node:vm");
    sandbox = { script: new vm.Script("work()"), context: vm.createContext({}) };
  }
  sandbox.context.work = work;
  try {
    return { kind: "done", value: sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(ms) }) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT")
      return { kind: "timeout" };
    throw error;
  } finally {
    sandbox.context.work = undefined;
  }
}

let yieldedAt = 0;
/** All who wait share one turn, or each would have the time of the others forgotten. */
let turn: Promise<void> | undefined;

/** Await this in a long loop, so that signals and timers are heard. It gives a promise only once in a while. */
export function yieldIfDue(): Promise<void> | undefined {
  // A test in this process may have moved the clock forward, and back again.
  if (Math.abs(performance.now() - yieldedAt) < LONGEST_BUSY_MS) return undefined;
  turn ??= new Promise((resolve) =>
    setImmediate(() => {
      yieldedAt = performance.now();
      turn = undefined;
      resolve();
    }),
  );
  return turn;
}
