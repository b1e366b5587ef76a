/** Tells when something waits for it: `await` calls the `then` of a subclass, as it does not that of a plain promise. */
export class WatchedPromise<T> extends Promise<T> {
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
