import { preview } from "../base/text.ts";
import { WatchedPromise } from "../base/watched-promise.ts";

type Call<T> = (argv: readonly string[], input?: string) => Promise<T>;

/** The calls of `read`, `git` and `host` that one function of a contract makes. A promise that is taken for its value checks nothing. */
export class WatchedCalls {
  readonly #misuses = new Set<{ message: string }>();

  /** Ask once the function has ended. */
  get misuse(): string | undefined {
    return [...this.#misuses][0]?.message;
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
      const watched = new WatchedPromise<T>((resolve, reject) => call(argv, input).then(resolve, reject));
      watched.catch(() => {});
      watched.onWait = () => this.#misuses.delete(misuse);
      return watched;
    };
  }
}
