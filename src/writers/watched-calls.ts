import { limits } from "../base/limits.ts";
import { preview } from "../base/text.ts";
import { formatDuration } from "../base/units.ts";
import { WatchedPromise } from "../base/watched-promise.ts";
import { unlessStalled } from "../match/stall-guard.ts";

type Call<T> = (argv: readonly string[], input?: string) => Promise<T>;

/** The calls of `read`, `git` and `host` that one function of a contract makes. A promise that is taken for its value checks nothing. */
export class WatchedCalls {
  readonly #misuses = new Set<{ message: string }>();
  #begun = 0;
  #ended = 0;

  /** Ask once the function has ended. */
  get misuse(): string | undefined {
    return [...this.#misuses][0]?.message;
  }

  /** Awaits what the function returned. A stall is a misuse, but a wait for a call is no stall, since a call has its own limit. */
  async settle<T>(returned: T): Promise<Awaited<T>> {
    const settled = Promise.allSettled([returned]);
    for (;;) {
      const endedBefore = this.#ended;
      if (await unlessStalled(settled).catch(() => false)) return await returned;
      if (this.#begun > endedBefore) continue;
      const message = `did not end within ${formatDuration(limits.assertionMs)}. Look for a promise that never settles.`;
      this.#misuses.add({ message });
      throw new Error(message);
    }
  }

  watch<T>(name: string, call: Call<T>): Call<T> {
    return (argv, input) => {
      const isList = Array.isArray(argv);
      const misuse = {
        message: isList
          ? `did not wait for ${name}(${preview(argv)}). Put await before it.`
          : `gave ${name}() ${preview(argv ?? null)}, where it takes a list of strings.`,
      };
      this.#misuses.add(misuse);
      if (!isList) throw new TypeError(misuse.message);
      this.#begun++;
      const watched = new WatchedPromise<T>((resolve, reject) =>
        call(argv, input)
          .finally(() => this.#ended++)
          .then(resolve, reject),
      );
      watched.catch(() => {});
      watched.onWait = () => this.#misuses.delete(misuse);
      return watched;
    };
  }
}
