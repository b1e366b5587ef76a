import { mkdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { startDeadline } from "../base/deadline.ts";
import { systemCause, UsageError } from "../base/errors.ts";
import { realDestination } from "../files/destinations.ts";
import { onExit } from "../process/exit.ts";

const RETRY_MS = 20;
/** Nobody holds a lock this long, so its owner was killed. */
const ABANDONED_MS = 30_000;

function tryToTake(lock: string, file: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST")
      throw new UsageError(`Cannot update ${file}: ${systemCause(error)}. Name another file.`);
    const takenAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > ABANDONED_MS) rmSync(lock, { recursive: true, force: true });
    return false;
  }
}

/** Lets one process at a time read a file and write it back. The lock is a hidden folder beside it. */
export async function withFileLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const target = realDestination(file);
  const lock = join(dirname(target), `.${basename(target)}.lock`);
  while (!tryToTake(lock, file)) await new Promise<void>((retry) => startDeadline(RETRY_MS, retry));
  const release = (): void => rmSync(lock, { recursive: true, force: true });
  const cancelCleanup = onExit(release, lock);
  try {
    return await work();
  } finally {
    cancelCleanup();
    release();
  }
}
