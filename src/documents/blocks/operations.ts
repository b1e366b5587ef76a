import { performance } from "node:perf_hooks";
import { clearTimeout, setTimeout } from "node:timers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { findFreePort } from "../../process/free-port.ts";
import { Runtime } from "../runtime.ts";
import type { Scope } from "../scope.ts";
import { begin, type Operation, perform, Task, toOperation, until, type Work } from "./tasks.ts";

const BODY_READERS = ["text", "json", "arrayBuffer", "blob"] as const;

/** The predefined names of a document's code. All that they start belongs to one scope. */
export class Operations {
  readonly #scopeNow: () => Scope;

  constructor(scopeNow: () => Scope) {
    this.#scopeNow = scopeNow;
  }

  get scope(): Scope {
    return this.#scopeNow();
  }

  /** Makes a promise end with the scope, and lets `yield*` wait for it. */
  of<T>(promise: Promise<T>): Operation<T> {
    return toOperation(until(this.#scopeNow(), promise));
  }

  /** Runs the code that these names were made for. */
  main(work: Work): Promise<unknown> {
    return begin(work, this.#scopeNow());
  }

  names(): object {
    return {
      sleep: (ms: number) => this.#sleep(ms),
      suspend: () => this.#suspend(),
      call: (work: Work) => toOperation(perform(work, this.#scopeNow())),
      spawn: (work: Work) => toOperation(Promise.resolve(new Task(work, this.#scopeNow()))),
      ensure: (cleanup: Work) => this.#ensure(cleanup),
      resource: (work: (provide: (value: unknown) => unknown) => unknown) => this.#resource(work),
      when: (attempt: Work, options = {}) => toOperation(this.#when(attempt, options)),
      fetch: (address: string | URL, init?: RequestInit) => this.fetch(address, init),
      findFreePort: () => this.of(findFreePort().then(({ port }) => port)),
      useScope: () => this.#useScope(),
      Runtime,
    };
  }

  #sleep(ms: number): Operation<void> {
    const scope = this.#scopeNow();
    return this.of(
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
    return this.of(new Promise(() => {}));
  }

  #useScope(): Operation<Scope> {
    return toOperation(Promise.resolve(this.#scopeNow()));
  }

  #ensure(cleanup: Work): Operation<void> {
    const scope = this.#scopeNow();
    scope.defer(() => nextTurn().then(() => perform(cleanup, scope)));
    return toOperation(Promise.resolve());
  }

  #resource(work: (provide: (value: unknown) => unknown) => unknown): Operation<unknown> {
    return this.of(
      new Promise((resolve) => {
        const provide = (value: unknown): Operation<never> => {
          resolve(value);
          return this.#suspend();
        };
        new Task(() => work(provide), this.#scopeNow());
      }),
    );
  }

  async #when(attempt: Work, { timeout = 2000, interval = 10 }): Promise<unknown> {
    const scope = this.#scopeNow();
    const wasHalted = scope.isHalted;
    for (const deadline = performance.now() + timeout; ; await this.#sleep(interval)) {
      try {
        return await perform(attempt, scope);
      } catch (error) {
        if (performance.now() >= deadline || scope.isHalted !== wasHalted) throw error;
      }
    }
  }

  fetch(address: string | URL, init: RequestInit | undefined): Operation<Response> {
    const scope = this.#scopeNow();
    const answered = fetch(address, { signal: scope.isHalted ? undefined : scope.signal, ...init }).then((response) => {
      for (const name of BODY_READERS) {
        const read: () => Promise<unknown> = response[name].bind(response);
        Object.defineProperty(response, name, { value: () => this.of(read()) });
      }
      return response;
    });
    return this.#request(answered, address);
  }

  /** A response to wait for, which can also be checked or read without waiting for it first. */
  #request(answered: Promise<Response>, address: string | URL): Operation<Response> {
    const request = this.of(answered);
    const expectSuccess = (response: Response): Response => {
      if (response.ok) return response;
      throw new Error(`${address} answered with the status ${response.status}`);
    };
    return Object.assign(request, {
      expect: () => this.#request(request.then(expectSuccess), address),
      text: () => this.of(request.then((response) => response.text())),
      json: () => this.of(request.then((response) => response.json())),
    });
  }
}
