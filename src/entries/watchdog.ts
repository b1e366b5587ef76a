// The thread that hears an interrupt when the main one is busy: see process/watchdog.ts.
import { rmSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { runInThisContext } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";
import { onInterrupts, UNFINISHED } from "../process/signals.ts";
import type { PathChange } from "../process/temporary-paths.ts";
import type { WatchdogData } from "../process/watchdog.ts";

const POLL_MS = 200;
/** After an interrupt, work that is only slow gets this long to reach the next turn and write its reports. */
const BUSY_MS = 3000;

const { isReady, heartbeat, wasInterrupted }: WatchdogData = workerData;
const temporaryPaths = new Set<string>();

async function staysSilent(ms: number): Promise<boolean> {
  const beat = Atomics.load(heartbeat, 0);
  // In steps, so that a suspension of the whole process counts as one.
  for (let waited = 0; waited < ms && Atomics.load(heartbeat, 0) === beat; waited += POLL_MS) await sleep(POLL_MS);
  return Atomics.load(heartbeat, 0) === beat;
}

/** A shell reports the end by SIGINT as 130. The orphan killer then ends our children. */
async function endIfSilent(ms: number): Promise<void> {
  if (!(await staysSilent(ms))) return;
  const removals = [...temporaryPaths].map((path) => () => rmSync(path, { recursive: true, force: true }));
  for (const step of [...removals, () => writeSync(2, UNFINISHED)]) {
    try {
      step();
    } catch {
      // The process is ending, and the other steps are still due.
    }
  }
  // Running a script this way gives SIGINT its default effect back.
  runInThisContext("", { breakOnSigint: true });
  process.kill(process.pid, "SIGINT");
}

async function watchInterrupts(): Promise<never> {
  let isHeard = false;
  try {
    // Node has no public way for a second thread to hear a signal. Without this one, only the main thread hears them.
    process.on("newListener", createRequire(import.meta.url)("internal/process/signal").startListeningIfSignal);
    onInterrupts(
      () => (isHeard = true),
      () => void endIfSilent(POLL_MS),
    );
  } catch {}
  for (;;) await (isHeard || Atomics.load(wasInterrupted, 0) ? endIfSilent(BUSY_MS) : sleep(POLL_MS));
}

parentPort?.on("message", ({ path, isTemporary }: PathChange) => temporaryPaths[isTemporary ? "add" : "delete"](path));
void watchInterrupts();
Atomics.store(isReady, 0, 1);
Atomics.notify(isReady, 0);
