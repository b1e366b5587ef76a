import { AsyncLocalStorage } from "node:async_hooks";
import { resolve } from "node:path";

/** The absolute paths of the users' files that some work read, and of those that it ran as modules. */
export interface ReadLog {
  files: Set<string>;
  modules: Set<string>;
}

const current = new AsyncLocalStorage<ReadLog>();
let openLogs = 0;

export function noteRead(path: string, as: keyof ReadLog): void {
  current.getStore()?.[as].add(resolve(path));
}

export function isLoggingReads(): boolean {
  return current.getStore() !== undefined;
}

export async function withReadLog<T>(work: (log: ReadLog) => Promise<T>): Promise<T> {
  const log: ReadLog = { files: new Set(), modules: new Set() };
  openLogs++;
  try {
    return await current.run(log, work, log);
  } finally {
    // While it is on, every promise of the process is slower.
    if (--openLogs === 0) current.disable();
  }
}
