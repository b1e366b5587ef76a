import { noteTemporaryPath } from "./temporary-paths.ts";

export const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const cleanups = new Set<{ run: () => void }>();

function cleanUp(): void {
  for (const cleanup of [...cleanups].reverse()) {
    forget(cleanup);
    try {
      cleanup.run();
    } catch {
      // The process is ending, and the other cleanups are still due.
    }
  }
}

/** Listening takes away a signal's default effect, so it is raised again, unless the program listens too and so decides. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) {
    cleanUp();
    process.kill(process.pid, signal);
    return;
  }
  // Another library may also raise the signal only when it is alone. It gets to be, and we are back before it raises.
  const listenAgain = (): void => {
    process.off("removeListener", listenIfLast);
    if (cleanups.size > 0 && !process.listeners(signal).includes(onSignal)) process.prependListener(signal, onSignal);
  };
  const listenIfLast = (): void => void (process.listenerCount(signal) === 0 && listenAgain());
  process.off(signal, onSignal).on("removeListener", listenIfLast).nextTick(listenAgain);
}

function forget(cleanup: { run: () => void }): void {
  if (!cleanups.delete(cleanup) || cleanups.size > 0) return;
  process.off("exit", cleanUp);
  for (const signal of INTERRUPTS) process.off(signal, onSignal);
}

/**
 * Calls `run`, which must be synchronous, should the process exit or a signal end it. The newest cleanup goes first.
 * Gives the function that cancels this. `temporaryPath`, which `run` removes, also goes when the process is too busy to call it.
 */
export function onExit(run: () => void, temporaryPath?: string): () => void {
  const forgetPath = temporaryPath === undefined ? undefined : noteTemporaryPath(temporaryPath);
  const cleanup = { run };
  if (cleanups.size === 0) {
    process.on("exit", cleanUp);
    for (const signal of INTERRUPTS) process.prependListener(signal, onSignal);
  }
  cleanups.add(cleanup);
  return () => {
    forgetPath?.();
    forget(cleanup);
  };
}
