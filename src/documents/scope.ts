import { setMaxListeners } from "node:events";
import { formatDuration } from "../base/units.ts";
import { endsInTime } from "./deadlines.ts";
import { DocumentError, Halted, toDocumentError } from "./errors.ts";
import { documentLimits } from "./limits.ts";

type Cleanup = () => unknown;

const ENDED = new Halted("the run was halted");

/** A lifetime. The middleware, tasks, processes and scopes that are started in it end with it. */
export class Scope {
  readonly parent: Scope | undefined;
  readonly #children = new Set<Scope>();
  readonly #cleanups = new Set<Cleanup>();
  readonly #haltListeners = new Set<(reason: DocumentError) => void>();
  #controller: AbortController | undefined;
  #reason: DocumentError | undefined;
  #closing: Promise<void> | undefined;

  constructor(parent?: Scope) {
    this.parent = parent;
    if (!parent) return;
    parent.#children.add(this);
    this.#reason = parent.#reason;
  }

  get isHalted(): boolean {
    return this.#reason !== undefined;
  }

  /** Whether it was closed, and not halted by an error. @internal */
  get endedInOrder(): boolean {
    return this.#reason === ENDED;
  }

  /** Aborts when the scope is halted or closed. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      const controller = new AbortController();
      setMaxListeners(0, controller.signal);
      this.onHalt((reason) => controller.abort(reason));
      this.#controller = controller;
    }
    return this.#controller.signal;
  }

  throwIfHalted(): void {
    if (this.#reason) throw this.#reason;
  }

  /** Returns a function that takes the listener off again. */
  onHalt(listener: (reason: DocumentError) => void): () => void {
    if (this.#reason) listener(this.#reason);
    else this.#haltListeners.add(listener);
    return () => this.#haltListeners.delete(listener);
  }

  /** Stops all that waits in this scope and those within it. Only the first reason counts. */
  halt(reason: DocumentError = ENDED): void {
    if (this.#reason) return;
    this.#reason = reason;
    for (const child of this.#children) child.halt(reason);
    for (const listener of this.#haltListeners) listener(reason);
  }

  /** Waits for `value`, but no longer than the scope lasts. */
  race<T>(value: T | PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const forget = this.onHalt(reject);
      Promise.resolve(value).then(resolve, reject).finally(forget);
    });
  }

  /** Cleanups run in reverse order when the scope closes. Returns a function that cancels this one. */
  defer(cleanup: Cleanup): () => void {
    this.#cleanups.add(cleanup);
    return () => this.#cleanups.delete(cleanup);
  }

  /** Halts the scope and runs every cleanup. Rejects with the first of their errors. */
  close(): Promise<void> {
    this.halt();
    this.#closing ??= this.#tearDown();
    return this.#closing;
  }

  async #tearDown(): Promise<void> {
    const errors: unknown[] = [];
    for (const child of [...this.#children].reverse()) await child.close().catch((error) => errors.push(error));
    for (const cleanup of [...this.#cleanups].reverse()) await runCleanup(cleanup).catch((error) => errors.push(error));
    if (this.parent) this.parent.#children.delete(this);
    if (errors.length > 0) throw toDocumentError(errors[0], undefined, "cleanup failed: ");
  }
}

async function runCleanup(cleanup: Cleanup): Promise<void> {
  const pending = cleanup();
  if (!(pending instanceof Promise)) return;
  if (!(await endsInTime(documentLimits.cleanupMs, () => pending)))
    throw new DocumentError(`cleanup did not finish within ${formatDuration(documentLimits.cleanupMs)}`);
}

/** Runs `work` in a scope of its own, and closes that afterwards. An error of the work outranks one of the cleanup. */
export async function scoped<T>(work: (scope: Scope) => T | PromiseLike<T>, parent?: Scope): Promise<T> {
  const scope = new Scope(parent);
  let value: T;
  try {
    value = await scope.race(work(scope));
  } catch (error) {
    await scope.close().catch(() => {});
    throw error;
  }
  await scope.close();
  return value;
}
