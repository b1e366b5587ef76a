import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { runSyncWithTimeout, startDeadline } from "../base/deadline.ts";
import type { DocumentError } from "./errors.ts";

/** What this file needs of a `Scope`, whose own cleanups have deadlines from here. */
interface Haltable {
  readonly parent: Haltable | undefined;
  halt(reason: DocumentError): void;
  race<T>(value: PromiseLike<T>): Promise<T>;
}

/** What a deadline ends, and why. A cleanup's has none. */
interface Subject {
  scope: Haltable;
  overrun(): DocumentError;
}

interface Deadline {
  readonly ms: number;
  readonly subject?: Subject;
  at: number;
  /** While its clock is stopped. */
  pause?: { since: number; holders: number };
}

/** The nearest deadline: its whole length, and what is left of that. */
export interface TimeLimit {
  ms: number;
  leftMs: number;
}

const STEP_MS = 50;

const deadlines = new Set<Deadline>();
let watcher: ((limit: TimeLimit | undefined) => void) | undefined;

function timeLeft({ at, pause }: Deadline): number {
  return pause ? Infinity : at - performance.now();
}

function nearest(among: Iterable<Deadline>): Deadline | undefined {
  let found: Deadline | undefined;
  for (const deadline of among) if (!deadline.pause && deadline.at < (found?.at ?? Infinity)) found = deadline;
  return found;
}

function tellWatcher(): void {
  const deadline = watcher && nearest(deadlines);
  watcher?.(deadline && { ms: deadline.ms, leftMs: timeLeft(deadline) });
}

/** No timer fires while code keeps the thread busy, so a process that can be killed tells its parent of each deadline. */
export function watchDeadlines(listener: NonNullable<typeof watcher>): void {
  watcher = listener;
}

/** Nobody is to blame for the time in which the process was suspended. */
export function restartDeadlines(): void {
  for (const deadline of deadlines) if (!deadline.pause) deadline.at = performance.now() + deadline.ms;
  tellWatcher();
}

/** Nor for the time in which it waited for the reader of its output. */
export function postponeDeadlines(ms: number): void {
  for (const deadline of deadlines) if (!deadline.pause) deadline.at += ms;
}

/** Whether `work` ends within `ms`, in which the time that code keeps the thread busy counts too. */
export async function endsInTime(ms: number, work: () => Promise<unknown>, subject?: Subject): Promise<boolean> {
  const deadline: Deadline = { at: performance.now() + ms, ms, subject };
  let cancel = (): void => {};
  const expiry = new Promise<void>((expire) => {
    const look = (): void => {
      const left = timeLeft(deadline);
      if (left < 0) expire();
      else cancel = startDeadline(Math.min(left, STEP_MS), look);
    };
    look();
  });
  deadlines.add(deadline);
  tellWatcher();
  try {
    const isDone = await Promise.race([work().then(() => true), expiry]);
    // The news of a suspension may be a turn behind.
    if (isDone && timeLeft(deadline) < 0) await nextTurn();
    return isDone === true && timeLeft(deadline) >= 0;
  } finally {
    cancel();
    deadlines.delete(deadline);
    tellWatcher();
  }
}

function halt({ scope, overrun }: Subject): never {
  const error = overrun();
  scope.halt(error);
  throw error;
}

/** Halts `scope` with the error from `overrun` unless `work` ends within `ms`. */
export async function withDeadline<T>(
  scope: Haltable,
  ms: number,
  overrun: () => DocumentError,
  work: () => Promise<T>,
): Promise<T> {
  let value: T | undefined;
  const subject = { scope, overrun };
  const isInTime = await endsInTime(ms, async () => (value = await scope.race(work())), subject);
  return isInTime ? (value as T) : halt(subject);
}

function isWithin(inner: Haltable | undefined, outer: Haltable | undefined): boolean {
  return inner !== undefined && (inner === outer || isWithin(inner.parent, outer));
}

function deadlinesAround(scope: Haltable): Deadline[] {
  return [...deadlines].filter(({ subject }) => isWithin(scope, subject?.scope));
}

/** Stops `work` at the nearest deadline around `scope`, even in a loop or a regex. That lasts only until it first waits. */
export function stopWhenOverdue<T>(scope: Haltable, work: () => T): T {
  const deadline = nearest(deadlinesAround(scope));
  if (!deadline?.subject) return work();
  const ran = runSyncWithTimeout(Math.max(timeLeft(deadline), 1), work);
  return ran.kind === "done" ? ran.value : halt(deadline.subject);
}

/** For work that has a limit of its own. The deadlines around `scope` stand still meanwhile. */
export async function offTheClock<T>(scope: Haltable, work: () => Promise<T>): Promise<T> {
  const paused = deadlinesAround(scope);
  for (const deadline of paused) (deadline.pause ??= { since: performance.now(), holders: 0 }).holders++;
  try {
    return await scope.race(work());
  } finally {
    for (const deadline of paused) {
      if (!deadline.pause || --deadline.pause.holders > 0) continue;
      deadline.at += performance.now() - deadline.pause.since;
      deadline.pause = undefined;
    }
    tellWatcher();
  }
}
