import { executionAsyncId } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMainThread, Worker } from "node:worker_threads";
import { builtFile } from "../files/paths.ts";
import { type DocumentError, Halted, toDocumentError } from "./errors.ts";
import type { Scope } from "./scope.ts";

// A timer cannot fire while a document's code keeps the thread busy. So a second thread listens for a heartbeat, and
// when that stops it asks `isOverdue` through the inspector, which can also end the running code and nothing else.

export const OVERDUE_KEY = "concordat.documents.isOverdue";

const HEARTBEAT_MS = 50;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STRAY_EVENTS = ["uncaughtException", "unhandledRejection"] as const;
const UNWIND = new Error("busy code is being stopped");

/** The moment by which each timed scope must end, innermost last. */
const deadlines = new Map<Scope, number>();
const guarded: Scope[] = [];
let isWatching = false;
let restoreSignals: (() => void) | undefined;

/** With no deadline nothing will end the loop, and Ctrl-C only works if it needs no listener to run. */
function releaseSignals(): void {
  if (restoreSignals) return;
  const saved = SIGNALS.map((name) => ({ name, listeners: process.listeners(name) }));
  for (const name of SIGNALS) process.removeAllListeners(name);
  restoreSignals = () => {
    for (const { name, listeners } of saved) for (const listener of listeners) process.on(name, listener);
    restoreSignals = undefined;
  };
}

function isOverdue(): boolean {
  if (guarded.length === 0) return false;
  if (deadlines.size === 0) releaseSignals();
  if (![...deadlines.values()].some((deadline) => deadline < performance.now())) return false;
  // Node aborts if a callback ends with its async id still on the stack, and only this path takes the id off.
  if (executionAsyncId() !== 0) (process as unknown as { _fatalException(error: Error): void })._fatalException(UNWIND);
  return true;
}

/** Call this before running code that a document brought. Most documents never pay for the thread. */
export function watchBusyCode(): void {
  if (isWatching || guarded.length === 0 || !isMainThread || !process.features.inspector) return;
  isWatching = true;
  const heartbeat = new Int32Array(new SharedArrayBuffer(4));
  setInterval(() => {
    Atomics.add(heartbeat, 0, 1);
    restoreSignals?.();
  }, HEARTBEAT_MS).unref();
  Object.defineProperty(globalThis, Symbol.for(OVERDUE_KEY), { value: isOverdue, configurable: true });
  new Worker(builtFile("document-watchdog.js"), { workerData: heartbeat, execArgv: [] }).unref();
}

function blameInnermost(error: unknown): void {
  if (error === UNWIND || error instanceof Halted) return;
  const scope = [...guarded, ...deadlines.keys()].findLast((candidate) => !candidate.isHalted);
  scope?.halt(toDocumentError(error, undefined, "uncaught error in code that was left running: "));
}

/** While `scope` lasts, deadlines stop busy code, and an uncaught error fails the work at hand and not the process. */
export function guardProcess(scope: Scope): void {
  if (guarded.push(scope) === 1) for (const event of STRAY_EVENTS) process.on(event, blameInnermost);
  scope.defer(() => {
    guarded.splice(guarded.indexOf(scope), 1);
    if (guarded.length === 0) for (const event of STRAY_EVENTS) process.off(event, blameInnermost);
  });
}

/** Halts `scope` with the error from `overrun` unless `work` ends within `ms`. */
export async function withDeadline<T>(
  scope: Scope,
  ms: number,
  overrun: () => DocumentError,
  work: () => Promise<T>,
): Promise<T> {
  const deadline = performance.now() + ms;
  const timer = setTimeout(() => scope.halt(overrun()), ms);
  deadlines.set(scope, deadline);
  try {
    // Stopping busy code drops its whole stack and every queued microtask, so the work gets a turn to itself.
    const value = await scope.race(nextTurn().then(work));
    if (performance.now() > deadline) throw overrun();
    // A rejection that the work left unhandled is only reported at the end of the turn.
    if (isWatching) await scope.race(nextTurn());
    return value;
  } finally {
    clearTimeout(timer);
    deadlines.delete(scope);
  }
}
