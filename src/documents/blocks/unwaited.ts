// An operation starts when it is made and ends with its scope, so one that nothing waits for would check nothing.
import { type Position, UnwaitedError } from "../errors.ts";
import type { Scope } from "../scope.ts";
import { type Operation, toOperation } from "./tasks.ts";

/** `await` calls the `then` of a subclass, as it does not that of a plain promise. */
class Watched<T> extends Promise<T> {
  onWait: (() => void) | undefined;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.onWait?.();
    return super.then(fulfilled, rejected);
  }
}

/** Gives an operation that fails `scope`, when that ends, unless something has waited for it. */
export function mustBeWaitedFor<T>(promise: Promise<T>, name: string, scope: Scope, position?: Position): Operation<T> {
  const watched = new Watched<T>((resolve, reject) => promise.then(resolve, reject));
  // Once the scope has ended, the rejection is all that can tell of it.
  if (scope.isHalted) return toOperation(watched);
  watched.catch(() => {});
  watched.onWait = scope.defer(() => {
    throw new UnwaitedError(`nothing waited for ${name}(). Put await or yield* before it.`, position);
  });
  return toOperation(watched);
}
