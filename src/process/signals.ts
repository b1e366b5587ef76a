import { performance } from "node:perf_hooks";
import { startDeadline } from "../base/deadline.ts";
import { INTERRUPTS } from "./exit.ts";

export const INTERRUPTED = 130;
export const UNFINISHED = "concordat: interrupted while code was busy or waiting, so no report could be finished.\n";

/** A terminal and a wrapper such as npm may each deliver the same Ctrl-C. */
const ECHO_MS = 500;
const WIND_UP_MS = 5000;

const controller = new AbortController();
let isListening = false;
let isHandedOut = false;
let hasAdvanced = false;

/** Calls `first` at the first interrupt, and `again` at each later one. */
export function onInterrupts(first: () => void, again: () => void): void {
  let firstAt: number | undefined;
  const listener = (): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      first();
    } else if (performance.now() - firstAt > ECHO_MS) again();
  };
  for (const name of INTERRUPTS) process.on(name, listener);
}

function exitOnceStalled(): void {
  hasAdvanced = false;
  startDeadline(WIND_UP_MS, () => (hasAdvanced ? exitOnceStalled() : exitUnfinished()));
}

/** Call this at each step of writing a report, which for a large suite takes longer than the time to wind up. */
export function extendWindUp(): void {
  hasAdvanced = true;
}

/** For the command line alone. A command that took `interruptSignal` gets a while to wind up, and any other ends at once. */
export function listenForInterrupts(): void {
  const exit = (): never => process.exit(INTERRUPTED);
  isListening = true;
  onInterrupts(() => {
    controller.abort();
    if (!isHandedOut) exit();
    exitOnceStalled();
  }, exit);
}

export function isListeningForInterrupts(): boolean {
  return isListening;
}

export function isInterrupted(): boolean {
  return controller.signal.aborted;
}

/** Aborts at the first interrupt, so that the command can wind up and write its reports. */
export function interruptSignal(): AbortSignal {
  isHandedOut = true;
  return controller.signal;
}

/** Ends an interrupted command that cannot wind up, from wherever it is. */
function exitUnfinished(): never {
  controller.abort();
  process.stderr.write(UNFINISHED);
  process.exit(INTERRUPTED);
}
