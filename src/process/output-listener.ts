import { AsyncLocalStorage } from "node:async_hooks";

export type OutputListener = (output: Uint8Array | string) => void;

const listeners = new AsyncLocalStorage<OutputListener>();

/** Has `listener` told what is logged by each process that `work` starts, now or later. Without one it costs nothing. */
export function withOutputListener<T>(listener: OutputListener | undefined, work: () => T): T {
  return listener ? listeners.run(listener, work) : work();
}

export function currentOutputListener(): OutputListener | undefined {
  return listeners.getStore();
}
