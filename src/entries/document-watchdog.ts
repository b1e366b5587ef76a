// The thread that stops a document's busy code: see documents/watchdog.ts.
import { setTimeout as sleep } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import { OVERDUE_KEY } from "../documents/watchdog.ts";

const PATIENCE_MS = 200;

const heartbeat: Int32Array = workerData;

async function staysSilent(beat: number): Promise<boolean> {
  await sleep(PATIENCE_MS);
  return Atomics.load(heartbeat, 0) === beat;
}

async function stopIfOverdue(beat: number): Promise<void> {
  const { Session } = await import("node:inspector/promises");
  // Connected only for the moment, since an open session makes Node print a line when it exits.
  const session = new Session();
  session.connectToMainThread();
  const isOverdue = async (willStop: boolean): Promise<boolean> => {
    const expression = `globalThis[Symbol.for("${OVERDUE_KEY}")](${willStop})`;
    return (await session.post("Runtime.evaluate", { expression })).result.value === true;
  };
  // A thread that was only starved of time reaches its timers soon after its first answer. Busy code does not.
  if ((await isOverdue(false)) && (await staysSilent(beat)) && (await isOverdue(true)))
    await session.post("Runtime.terminateExecution");
  session.disconnect();
}

// Waiting for the inspector does not keep a thread alive.
setInterval(() => {}, 2 ** 30);
for (;;) {
  const beat = Atomics.load(heartbeat, 0);
  if (await staysSilent(beat)) await stopIfOverdue(beat);
}
