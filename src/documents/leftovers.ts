// The timers, requests and processes that a document's code has started without Concordat's operations.
import { performance } from "node:perf_hooks";
import { clearTimeout } from "node:timers";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { sendSignal } from "../process/descendants.ts";
import { documentLimits } from "./limits.ts";

/** Node's names for what ends by itself, and then calls back. A server that listens does not end. */
const ENDING_TYPES = new Set([
  "Timeout",
  "Immediate",
  "FSREQCALLBACK",
  "FSREQPROMISE",
  "FILEHANDLECLOSEREQ",
  "GETADDRINFOREQWRAP",
  "TCPCONNECTWRAP",
  "PIPECONNECTWRAP",
  "TCPWRAP",
  "HTTPCLIENTREQUEST",
  "PROCESSWRAP",
  "WORKER",
  "ZLIB",
]);
const CRYPTO_JOB = /^(?:CHECKPRIME|CIPHER|DERIVEBITS|HASH|KEY\w+|PBKDF2|RANDOM\w+|SCRYPT|SIGN|VERIFY)REQUEST$/;
const LOOK_MS = 2;

interface Resource {
  hasRef?(): boolean;
  unref?(): void;
  pid?: number;
  ondone?: unknown;
  buffer?: unknown;
}

interface Leftover {
  type: string;
  resource: Resource;
}

/** Node does not tell when a timer is due, so this is known only for those that a block sets itself. */
const dueTimes = new WeakMap<object, number>();

type SetTimer = (callback: unknown, ms?: unknown, ...rest: unknown[]) => unknown;

function notingDueTime(set: SetTimer, repeats: boolean): SetTimer {
  return new Proxy(set, {
    apply(_, __, [callback, ms, ...rest]) {
      function round(this: unknown, ...args: unknown[]): unknown {
        note(Infinity);
        return callback.apply(this, args);
      }
      const timer = set(repeats && typeof callback === "function" ? round : callback, ms, ...rest);
      const note = (at: number): unknown => timer instanceof Object && dueTimes.set(timer, at);
      note(performance.now() + (Number(ms) || 0));
      return timer;
    },
  });
}

/** A block's `setTimeout` and `setInterval`. An interval never ends, so only its first round is waited for. */
export function timerNames(): object {
  return {
    setTimeout: notingDueTime(globalThis.setTimeout as SetTimer, false),
    setInterval: notingDueTime(globalThis.setInterval as SetTimer, true),
  };
}

/** Node keeps a zlib handle, and a crypto job that ran synchronously, until they are collected. */
function isRunning({ type, resource }: Leftover): boolean {
  if (CRYPTO_JOB.test(type)) return resource.ondone !== undefined;
  if (type !== "ZLIB") return !resource.hasRef || resource.hasRef();
  // The handle holds the chunk that it is working on, also after that has failed and destroyed its stream.
  const isDestroyed = Object.getOwnPropertySymbols(resource).some((key) => Reflect.get(resource, key)?.destroyed);
  return Boolean(resource.buffer) && !isDestroyed;
}

function stop({ type, resource }: Leftover): void {
  if (type === "Timeout") clearTimeout(resource as NodeJS.Timeout);
  else if (type === "PROCESSWRAP" && resource.pid) sendSignal(resource.pid, "SIGKILL");
  else if (type === "TCPWRAP") resource.unref?.();
}

/** What one test, or the document outside its tests, has running. What it marked with `unref` does not count. */
export class Leftovers {
  readonly #byId = new Map<number | object, Leftover>();

  static counts(type: string): boolean {
    return ENDING_TYPES.has(type) || CRYPTO_JOB.test(type);
  }

  add(id: number | object, type: string, resource: object): void {
    this.#byId.set(id, { type, resource });
  }

  delete(id: number | object): void {
    this.#byId.delete(id);
  }

  #running(): Leftover[] {
    return [...this.#byId.values()].filter(isRunning);
  }

  /** Waits for the timers that are due within `timersMs`, and for anything else as long as for a cleanup. */
  async end(timersMs: number, isCancelled: () => boolean): Promise<void> {
    const now = performance.now();
    const dueOf = ({ resource }: Leftover): number => dueTimes.get(resource) ?? now;
    const isNear = (leftover: Leftover): boolean => dueOf(leftover) <= now + timersMs;
    const lastDue = this.#running().reduce((last, one) => (isNear(one) ? Math.max(last, dueOf(one)) : last), now);
    const isOver = (): boolean => isCancelled() || performance.now() > lastDue + documentLimits.cleanupMs;
    do {
      while (this.#running().some(isNear) && !isOver()) await sleep(LOOK_MS);
      // A halted operation rejects one turn later, and a rejection that nothing handles is reported at the end of that.
      await nextTurn();
      await nextTurn();
    } while (this.#running().some(isNear) && !isOver());
  }

  stopAll(): void {
    this.#running().forEach(stop);
    this.#byId.clear();
  }
}
