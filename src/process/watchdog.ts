import { setInterval } from "node:timers";
import { builtFile } from "../base/paths.ts";
import { isInterrupted, isListeningForInterrupts } from "./signals.ts";
import { watchTemporaryPaths } from "./temporary-paths.ts";

// No signal is heard while a suite's code keeps this thread busy. So a second thread, entries/watchdog.ts, listens too,
// and ends the process when an interrupt has come and this thread's heartbeat has stopped.

/** Each array has one number, which both threads see. */
export interface WatchdogData {
  isReady: Int32Array;
  heartbeat: Int32Array;
  wasInterrupted: Int32Array;
}

const HEARTBEAT_MS = 50;
const LONGEST_START_MS = 10_000;

let isStarted = false;

/** Call this before work that may keep the thread for ever, such as a user's code. Only the command line pays for it. */
export function hearInterruptsWhileBusy(): void {
  if (isStarted || !isListeningForInterrupts()) return;
  isStarted = true;
  const shared = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
  const workerData: WatchdogData = { isReady: shared(), heartbeat: shared(), wasInterrupted: shared() };
  const beat = (): void => {
    Atomics.add(workerData.heartbeat, 0, 1);
    Atomics.store(workerData.wasInterrupted, 0, Number(isInterrupted()));
  };
  setInterval(beat, HEARTBEAT_MS).unref();
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const thread = new Worker(builtFile("watchdog.js"), { workerData, execArgv: ["--expose-internals"], env: {} });
  // A machine that has no room for the thread still runs the suite.
  thread.on("error", () => {}).unref();
  watchTemporaryPaths((change) => thread.postMessage(change));
  // A signal that came before the thread listens, to code that is busy already, would be lost.
  Atomics.wait(workerData.isReady, 0, 0, LONGEST_START_MS);
}
