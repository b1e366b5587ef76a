// The thread that stops a document's busy code: see documents/watchdog.ts.
import { workerData } from "node:worker_threads";
import { OVERDUE_KEY } from "../documents/watchdog.ts";

const PATIENCE_MS = 250;

const heartbeat: Int32Array = workerData;
let lastBeat = -1;
let isAsking = false;

async function stopIfOverdue(beat: number): Promise<void> {
  const { Session } = await import("node:inspector/promises");
  // Connected only for the moment, since an open session makes Node print a line when it exits.
  const session = new Session();
  session.connectToMainThread();
  const expression = `globalThis[Symbol.for("${OVERDUE_KEY}")]()`;
  const { result } = await session.post("Runtime.evaluate", { expression });
  if (result.value === true && Atomics.load(heartbeat, 0) === beat) await session.post("Runtime.terminateExecution");
  session.disconnect();
}

setInterval(async () => {
  const beat = Atomics.load(heartbeat, 0);
  const isStalled = beat === lastBeat;
  lastBeat = beat;
  if (!isStalled || isAsking) return;
  isAsking = true;
  await stopIfOverdue(beat);
  isAsking = false;
}, PATIENCE_MS);
