// All that a document's code starts has an owner: its test, or else the document. An error that nothing catches is the owner's.
import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { messageOf } from "../base/errors.ts";
import { onUncaught } from "../process/uncaught.ts";
import { endsInTime, restartDeadlines, stopWhenOverdue } from "./deadlines.ts";
import { DocumentError, Halted, LateError, type Position, toDocumentError, UnwaitedError } from "./errors.ts";
import { Leftovers } from "./leftovers.ts";
import { documentLimits } from "./limits.ts";
import { type Scope, scoped } from "./scope.ts";

interface Guard {
  /** The errors that came when their owner could no longer be failed, or while another's test was running. */
  readonly lateErrors: string[];
  runningTests: number;
}

interface Owner {
  readonly guard: Guard;
  readonly scope: Scope;
  readonly leftovers: Leftovers;
  /** Undefined for the document. */
  readonly test: Position | undefined;
  state: "idle" | "ran code" | "passed" | "failed";
}

const REQUEST_BEGINS = "undici:request:create";
const REQUEST_CHANNELS = [REQUEST_BEGINS, "undici:request:trailers", "undici:request:error"];

const owners = new WeakMap<Scope, Owner>();
const documents: Owner[] = [];
const current = new AsyncLocalStorage<Owner>();
const leftoversById = new Map<number, Leftovers>();

const tracking = createHook({
  init(id, type, _, resource) {
    const leftovers = Leftovers.counts(type) ? current.getStore()?.leftovers : undefined;
    if (!leftovers) return;
    leftovers.add(id, type, resource);
    leftoversById.set(id, leftovers);
  },
  destroy(id) {
    leftoversById.get(id)?.delete(id);
    leftoversById.delete(id);
  },
});

/** A `fetch` may go over a connection that an earlier owner opened, so only the request itself shows whose it is. */
const leftoversByRequest = new WeakMap<object, Leftovers>();

function onRequest(message: unknown, channel: string | symbol): void {
  const { request } = message as { request: object };
  const leftovers = current.getStore()?.leftovers;
  if (channel !== REQUEST_BEGINS) leftoversByRequest.get(request)?.delete(request);
  else if (leftovers) {
    leftovers.add(request, "request", {});
    leftoversByRequest.set(request, leftovers);
  }
}

function ownerOf(scope: Scope | undefined): Owner | undefined {
  return scope && (owners.get(scope) ?? ownerOf(scope.parent));
}

/** Every call into a document's own code goes through this. A document without any never pays for the tracking. */
export function runCode<T>(scope: Scope, work: () => T): T {
  const owner = ownerOf(scope);
  if (!owner) return work();
  if (owner.state === "idle") owner.state = "ran code";
  tracking.enable();
  return current.run(owner, () => stopWhenOverdue(scope, work));
}

function describeUncaught(error: unknown): string {
  return toDocumentError(error) instanceof Halted
    ? "code that nothing waited for was cut off when its block ended. Wait for it, as with await, or start it with spawn."
    : `uncaught error in code that was left running: ${messageOf(error)}`;
}

function blameOwner(error: unknown): void {
  const owner = current.getStore() ?? documents.at(-1);
  if (!owner || owner.state === "failed") return;
  const { guard, scope, test, state } = owner;
  const blame = new UnwaitedError(describeUncaught(error), test, { cause: error });
  if (state === "passed" || (!test && guard.runningTests > 0))
    guard.lateErrors.push(test ? blame.message : `outside the tests: ${blame.message}`);
  else scope.halt(blame);
}

function haltStranded(): void {
  documents.at(-1)?.scope.halt(new DocumentError("the document's code waits for something that can never happen"));
}

/** Runs `work`, and then waits for what its code left running. What is still there after that, or after a failure, is stopped. */
async function own(owner: Owner, timersMs: number, work: (scope: Scope) => Promise<void>): Promise<void> {
  const { scope, leftovers } = owner;
  owners.set(scope, owner);
  try {
    await scoped(work, scope);
    // The deadline is only for a callback that never returns.
    if (owner.state === "ran code")
      await endsInTime(timersMs + documentLimits.cleanupMs, () => leftovers.end(timersMs, () => scope.isHalted));
    scope.throwIfHalted();
    owner.state = "passed";
  } catch (error) {
    owner.state = "failed";
    throw error;
  } finally {
    leftovers.stopAll();
  }
}

function newOwner(guard: Guard, scope: Scope, test?: Position): Owner {
  return { guard, scope, test, leftovers: new Leftovers(), state: "idle" };
}

/** Runs the test at `position` as the owner of all that it starts. Timers that are due after `timersMs` are not waited for. */
export async function asTest(
  parent: Scope,
  position: Position,
  timersMs: number,
  work: (scope: Scope) => Promise<void>,
): Promise<void> {
  const guard = ownerOf(parent)?.guard;
  if (!guard) return scoped(work, parent);
  guard.runningTests++;
  let owning: Promise<void> | undefined;
  try {
    await scoped((scope) => (owning = own(newOwner(guard, scope, position), timersMs, work)), parent);
  } finally {
    await owning?.catch(() => {});
    guard.runningTests--;
  }
}

function startGuarding(owner: Owner): () => void {
  if (documents.push(owner) === 1) {
    process.on("beforeExit", haltStranded).on("SIGCONT", restartDeadlines);
    for (const channel of REQUEST_CHANNELS) subscribe(channel, onRequest);
  }
  const release = onUncaught(blameOwner);
  return () => {
    release();
    documents.splice(documents.indexOf(owner), 1);
    if (documents.length > 0) return;
    process.off("beforeExit", haltStranded).off("SIGCONT", restartDeadlines);
    for (const channel of REQUEST_CHANNELS) unsubscribe(channel, onRequest);
    tracking.disable();
    current.disable();
    leftoversById.clear();
  };
}

/** Runs a document whose uncaught errors fail their owners, and not the process. `linger` waits for the last of them. */
export async function asGuardedDocument(
  parent: Scope,
  work: (scope: Scope) => Promise<void>,
  linger?: () => Promise<void>,
): Promise<void> {
  const guard: Guard = { lateErrors: [], runningTests: 0 };
  const lateErrors = (): string[] => [...new Set(guard.lateErrors)];
  try {
    await scoped((scope) => {
      const owner = newOwner(guard, scope);
      parent.defer(startGuarding(owner));
      return own(owner, documentLimits.cleanupMs, work);
    }, parent);
  } catch (thrown) {
    const error = toDocumentError(thrown);
    if (!(error instanceof Halted)) error.message = [...lateErrors(), error.message].join("\n");
    throw error;
  }
  await linger?.();
  if (guard.lateErrors.length > 0) throw new LateError(lateErrors().join("\n"));
}
