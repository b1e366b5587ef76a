import { performance } from "node:perf_hooks";
import { clearTimeout, setTimeout } from "node:timers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { unknownName } from "../../base/suggest.ts";
import { formatDuration } from "../../base/units.ts";
import { findFreePort } from "../../process/free-port.ts";
import type { Position } from "../errors.ts";
import { runCode } from "../owners.ts";
import { Runtime } from "../runtime.ts";
import type { Scope } from "../scope.ts";
import { begin, type Operation, perform, Task, toOperation, until, type Work } from "./tasks.ts";
import { mustBeWaitedFor } from "./unwaited.ts";

const BODY_READERS = ["text", "json", "arrayBuffer", "blob"] as const;

/** The predefined names of a document's code. All that they start belongs to one scope. */
export class Operations {
  readonly #scopeNow: () => Scope;
  /** Of the block or the tag that they were made for. */
  readonly #position: Position | undefined;

  constructor(scopeNow: () => Scope, position?: Position) {
    this.#scopeNow = scopeNow;
    this.#position = position;
  }

  get scope(): Scope {
    return this.#scopeNow();
  }

  /** Lets `yield*` wait for a promise, and fails the scope if nothing does. */
  watched<T>(name: string, promise: Promise<T>): Operation<T> {
    return mustBeWaitedFor(promise, name, this.#scopeNow(), this.#position);
  }

  /** As `watched`, for a promise that does not end with the scope by itself. */
  of<T>(name: string, promise: Promise<T>): Operation<T> {
    return this.watched(name, until(this.#scopeNow(), promise));
  }

  /** Runs the code that these names were made for. */
  main(work: Work): Promise<unknown> {
    return begin(work, this.#scopeNow());
  }

  names(): object {
    return {
      sleep: (ms: number) => this.#sleep(ms),
      suspend: () => this.#suspend(),
      call: (work: Work) => this.watched("call", perform(work, this.#scopeNow())),
      spawn: (work: Work) => toOperation(Promise.resolve(new Task(work, this.#scopeNow()))),
      ensure: (cleanup: Work) => this.#ensure(cleanup),
      resource: (work: (provide: (value: unknown) => unknown) => unknown) => this.#resource(work),
      when: (attempt: Work, options = {}) => this.watched("when", this.#when(attempt, options)),
      fetch: (address: string | URL, init?: RequestInit) => this.fetch(address, init),
      findFreePort: () =>
        this.of(
          "findFreePort",
          findFreePort().then(({ port }) => port),
        ),
      useScope: () => this.#useScope(),
      Runtime,
    };
  }

  #sleep(ms: number): Operation<void> {
    const scope = this.#scopeNow();
    return this.of(
      "sleep",
      new Promise((resolve) => {
        const timer = setTimeout(() => {
          forget?.();
          resolve();
        }, ms);
        const forget = scope.isHalted ? undefined : scope.onHalt(() => clearTimeout(timer));
      }),
    );
  }

  #suspend(): Operation<never> {
    return this.of("suspend", new Promise(() => {}));
  }

  #useScope(): Operation<Scope> {
    return toOperation(Promise.resolve(this.#scopeNow()));
  }

  #ensure(cleanup: Work): Operation<void> {
    const scope = this.#scopeNow();
    scope.defer(() => nextTurn().then(() => runCode(scope, () => perform(cleanup, scope))));
    return toOperation(Promise.resolve());
  }

  #resource(work: (provide: (value: unknown) => unknown) => unknown): Operation<unknown> {
    return this.of(
      "resource",
      new Promise((resolve) => {
        const provide = (value: unknown): Operation<never> => {
          resolve(value);
          return toOperation(until(this.#scopeNow(), new Promise<never>(() => {})));
        };
        new Task(() => work(provide), this.#scopeNow());
      }),
    );
  }

  async #when(attempt: Work, { timeout = 2000, interval = 10, ...rest }): Promise<unknown> {
    const [unknown] = Object.keys(rest);
    if (unknown) throw new Error(`when(): ${unknownName("option", unknown, ["timeout", "interval"])}`);
    if (!Number.isFinite(interval) || typeof timeout !== "number" || Number.isNaN(timeout))
      throw new Error("when() takes its timeout and interval as numbers of milliseconds");
    if (typeof attempt !== "function")
      throw new Error("when() takes a function, which it can call again, as in when(() => isReady)");
    const scope = this.#scopeNow();
    const wasHalted = scope.isHalted;
    for (const deadline = performance.now() + timeout; ; await this.#sleep(interval)) {
      try {
        const value = await perform(attempt, scope);
        if (value !== false) return value;
        throw new Error(`the check of when() still returned false after ${formatDuration(timeout)}`);
      } catch (error) {
        if (performance.now() >= deadline || scope.isHalted !== wasHalted) throw error;
      }
    }
  }

  fetch(address: string | URL, init: RequestInit | undefined): Operation<Response> {
    const scope = this.#scopeNow();
    const answered = fetch(address, { signal: scope.isHalted ? undefined : scope.signal, ...init }).then(
      (response) => {
        for (const name of BODY_READERS) {
          const read: () => Promise<unknown> = response[name].bind(response);
          Object.defineProperty(response, name, { value: () => this.of(name, read()) });
        }
        return response;
      },
      (error) => {
        // Node's own message is only "fetch failed".
        if (error instanceof TypeError && error.cause instanceof Error)
          error.message += `: ${address}: ${error.cause.message || (error.cause as NodeJS.ErrnoException).code}`;
        throw error;
      },
    );
    return this.#request(answered, address);
  }

  /** A response to wait for, which can also be checked or read without waiting for it first. */
  #request(answered: Promise<Response>, address: string | URL): Operation<Response> {
    const request = this.of("fetch", answered);
    const expectSuccess = (response: Response): Response => {
      if (response.ok) return response;
      throw new Error(`${address} answered with the status ${response.status}`);
    };
    return Object.assign(request, {
      expect: () => this.#request(request.then(expectSuccess), address),
      text: () =>
        this.of(
          "text",
          request.then((response) => response.text()),
        ),
      json: () =>
        this.of(
          "json",
          request.then((response) => response.json()),
        ),
    });
  }
}
