// An operation starts when it is made and ends with its scope, so one that nothing waits for would check nothing.
import { WatchedPromise } from "../../base/watched-promise.ts";
import { type Position, UnwaitedError } from "../errors.ts";
import type { Scope } from "../scope.ts";
import { type Operation, toOperation } from "./tasks.ts";

/** Gives an operation that fails `scope`, when that ends, unless something has waited for it. */
export function mustBeWaitedFor<T>(promise: Promise<T>, name: string, scope: Scope, position?: Position): Operation<T> {
  const watched = new WatchedPromise<T>((resolve, reject) => promise.then(resolve, reject));
  // Once the scope has ended, the rejection is all that can tell of it.
  if (scope.isHalted) return toOperation(watched);
  watched.catch(() => {});
  watched.onWait = scope.defer(() => {
    throw new UnwaitedError(`nothing waited for ${name}(). Put await or yield* before it.`, position);
  });
  return toOperation(watched);
}
