import { messageOf } from "../base/errors.ts";
import { isNumber, sameNumber } from "../base/exact-number.ts";
import {
  equalityKey,
  formatPath,
  getOwn,
  isRecord,
  type JsonObject,
  type Path,
  parsePath,
  valueAt,
} from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { misspelledDirective } from "../base/near-miss.ts";
import { unknownName } from "../base/suggest.ts";
import type { Mismatch } from "../model/case.ts";
import { fromTagged, isTag } from "../model/extended-values.ts";
import {
  DIRECTIVES,
  type Directive,
  IS_TESTS,
  isApproximately,
  isAtMost,
  isDirective,
  lengthOf,
  TYPES,
} from "./directives.ts";
import { testRegex, Undecided } from "./guarded-regex.ts";
import { candidatesFor, canPairOff } from "./pairing.ts";

/** `pattern` reads directives and leaves other keys free; `subset` reads none; `exact` also refuses other keys. */
type Mode = "pattern" | "subset" | "exact";

/** Without `type` and `ref`, which are common keys. */
const BARE_DIRECTIVE = /^(?:regex|oneOf|contains|exact|unordered|approx)$/;

/** `{includes: "a"}` is an object's pattern, and so never matches text. */
function explainBareTest([key = "", ...others]: readonly string[]): string | undefined {
  const meant = (one: string): string | undefined =>
    IS_TESTS.some((test) => test === one) ? `{$is: {${one}: …}}` : BARE_DIRECTIVE.test(one) ? `$${one}` : undefined;
  return meant(key) && others.every(meant) ? `${key} was matched as a key; did you mean ${meant(key)}?` : undefined;
}

class Matcher {
  readonly #input: unknown;
  readonly #directives: readonly Directive[];
  readonly #readsTags: boolean;
  readonly #path: (string | number)[];
  /** Undefined while trying an alternative, when the first difference settles it. */
  #found: Mismatch[] | undefined = [];
  #references = 0;
  #negations = 0;

  constructor(input: unknown, at: Path, directives: readonly Directive[] = DIRECTIVES, readsTags = false) {
    this.#readsTags = readsTags;
    this.#directives = directives;
    this.#input = input;
    this.#path = at.slice();
  }

  run(actual: unknown, expected: unknown, mode: Mode): Mismatch[] {
    const found = this.#found ?? [];
    try {
      this.#value(actual, expected, mode);
    } catch (error) {
      found.push({ path: formatPath(this.#path), message: messageOf(error), undecided: true });
    }
    return found;
  }

  #differ(actual: unknown, expected: unknown, message?: string): false {
    if (!this.#found) return false;
    const mismatch: Mismatch = { path: formatPath(this.#path), expected, actual };
    if (message) mismatch.message = message;
    this.#found.push(mismatch);
    return false;
  }

  #fits(actual: unknown, pattern: unknown): boolean {
    const found = this.#found;
    this.#found = undefined;
    const fits = this.#value(actual, pattern, "pattern");
    this.#found = found;
    return fits;
  }

  #misses(actual: unknown, pattern: unknown): boolean {
    this.#negations++;
    const fits = this.#fits(actual, pattern);
    this.#negations--;
    return !fits;
  }

  #child(key: string | number, actual: unknown, expected: unknown, mode: Mode): boolean {
    if (actual === expected && typeof expected !== "object") return true;
    this.#path.push(key);
    const fits = this.#value(actual, expected, mode);
    this.#path.pop();
    return fits;
  }

  #value(actual: unknown, expected: unknown, mode: Mode): boolean {
    if (Array.isArray(expected)) return this.#list(actual, expected, mode);
    if (!isRecord(expected)) {
      return (
        actual === expected ||
        (isNumber(actual) && isNumber(expected) && sameNumber(actual, expected)) ||
        this.#differ(actual, expected)
      );
    }
    if (this.#readsTags && isTag(expected))
      return (isTag(actual) && equalityKey(actual) === equalityKey(expected)) || this.#differ(actual, expected);
    const keys = Object.keys(expected);
    if (mode !== "pattern" || !keys.some(isDirective) || !keys.some((key) => this.#isDirective(key)))
      return this.#object(actual, expected, keys, mode);
    return keys.every((key) => !this.#isDirective(key) || this.#directive(actual, key, expected));
  }

  #untagged(value: unknown): unknown {
    return this.#readsTags && isTag(value) ? fromTagged(value) : value;
  }

  #isDirective(key: string): key is Directive {
    return isDirective(key) && this.#directives.includes(key);
  }

  /** An invented directive cannot be told from a key such as `$schema` until an answer has no such key. */
  #explainDollarKey(keys: readonly string[]): string | undefined {
    const key = keys.find((one) => one[0] === "$");
    return key && `${key} was matched as a key: ${unknownName("directive", key, this.#directives)}`;
  }

  #list(actual: unknown, expected: unknown[], mode: Mode): boolean {
    if (!Array.isArray(actual)) return this.#differ(actual, expected);
    if (actual.length !== expected.length)
      return this.#differ(actual, expected, `expected a length of ${expected.length}, got ${actual.length}`);
    let fits = true;
    for (let index = 0; index < expected.length && (fits || this.#found); index++) {
      fits = this.#child(index, actual[index], expected[index], mode) && fits;
    }
    return fits;
  }

  #object(actual: unknown, expected: JsonObject, keys: string[], mode: Mode): boolean {
    const explains = mode === "pattern" && (this.#found !== undefined || this.#negations > 0);
    if (!isRecord(actual) || (this.#readsTags && isTag(actual))) {
      const why = explains ? (this.#explainDollarKey(keys) ?? explainBareTest(keys)) : undefined;
      // Under `not`, an invented directive would hold for every number, text and list.
      if (why && this.#negations > 0 && actual != null && typeof actual !== "boolean") throw new Undecided(why);
      return this.#differ(actual, expected, why);
    }
    const all =
      mode === "exact" ? keys.concat(Object.keys(actual).filter((key) => !Object.hasOwn(expected, key))) : keys;
    let fits = true;
    for (let index = 0; index < all.length && (fits || this.#found); index++) {
      const key = all[index] as string;
      const part = getOwn(actual, key);
      if (!this.#child(key, part, index < keys.length ? expected[key] : undefined, mode)) {
        const last = explains && key[0] === "$" && part === undefined ? this.#found?.at(-1) : undefined;
        if (last && misspelledDirective(key, this.#directives)) last.message ??= this.#explainDollarKey([key]);
        fits = false;
      }
    }
    return fits;
  }

  #directive(actual: unknown, directive: Directive, pattern: JsonObject): boolean {
    const operand = pattern[directive];
    if (directive === "$exact") return this.#value(actual, operand, "exact");
    if (directive === "$ref") return this.#reference(actual, operand);
    if (directive === "$contains" && isRecord(operand))
      return this.#object(actual, operand, Object.keys(operand), "pattern");
    if (directive === "$is" && isRecord(operand)) return this.#is(actual, operand);
    if (this.#holds(actual, directive, operand)) return true;
    const nearest = directive === "$oneOf" && this.#found && this.#nearestOption(actual, operand);
    if (!nearest) return this.#differ(actual, pattern);
    for (const mismatch of nearest) this.#found?.push(mismatch);
    return false;
  }

  /** The differences from the one alternative that agrees with `actual` to a greater depth than all others, if there is one. */
  #nearestOption(actual: unknown, options: unknown): Mismatch[] | undefined {
    if (!Array.isArray(options) || options.length < 2 || !(isRecord(actual) || Array.isArray(actual))) return undefined;
    const tried = options.map((option, index) => {
      const found = new Matcher(this.#input, this.#path, this.#directives, this.#readsTags).run(
        actual,
        option,
        "pattern",
      );
      const depth = found.reduce((least, { path }) => Math.min(least, parsePath(path)?.length ?? 0), Infinity);
      return { index, found, depth };
    });
    const [best, second] = tried.sort((a, b) => b.depth - a.depth);
    if (!best || best.depth === second?.depth || tried.some(({ found }) => found.some((one) => one.undecided)))
      return undefined;
    const which = `no alternative of $oneOf matches, and number ${best.index + 1} is the nearest`;
    return best.found.map((one) => ({ ...one, message: one.message ? `${which}: ${one.message}` : which }));
  }

  #is(actual: unknown, tests: JsonObject): boolean {
    const { min, max, length, includes, each, not } = tests;
    const value = this.#untagged(actual);
    const size = length === undefined ? undefined : lengthOf(value);
    const holds =
      (min === undefined || isAtMost(this.#untagged(min), value)) &&
      (max === undefined || isAtMost(value, this.#untagged(max))) &&
      (length === undefined || (size !== undefined && this.#fits(size, length))) &&
      (includes === undefined || (typeof value === "string" && value.includes(String(includes)))) &&
      (not === undefined || this.#misses(actual, not));
    if (!holds || (each !== undefined && !Array.isArray(actual))) return this.#differ(actual, { $is: tests });
    return (
      each === undefined ||
      this.#list(
        actual,
        (actual as unknown[]).map(() => each),
        "pattern",
      )
    );
  }

  #holds(actual: unknown, directive: Directive, operand: unknown): boolean {
    if (directive === "$absent") return actual === undefined;
    if (directive === "$regex")
      return typeof actual === "string" && typeof operand === "string" && testRegex(operand, actual);
    if (directive === "$approx") return isRecord(operand) && isApproximately(this.#untagged(actual), operand);
    if (directive === "$type")
      return [operand].flat().some((type) => getOwn(TYPES, String(type))?.(this.#untagged(actual)));
    if (!Array.isArray(operand)) return false;
    if (directive === "$oneOf") return operand.some((option) => this.#fits(actual, option));
    if (!Array.isArray(actual)) return false;
    if (directive === "$unordered" && actual.length !== operand.length) return false;
    const candidates = candidatesFor(operand, actual);
    const fits = (wanted: number, item: number): boolean => this.#fits(actual[item], operand[wanted]);
    if (directive === "$unordered") return canPairOff(candidates, fits);
    return candidates.every((items, wanted) => items.some((item) => fits(wanted, item)));
  }

  #reference(actual: unknown, path: unknown): boolean {
    // Only tasknotes lets such a path stand for itself.
    if (typeof path !== "string" || !path.startsWith("input."))
      return this.#directives === DIRECTIVES
        ? this.#value(actual, { $ref: path }, "subset")
        : this.#value(actual, path, "exact");
    if (++this.#references > limits.nesting) throw new Undecided(`{$ref: "${path}"} leads back to itself`);
    const fits = this.#value(actual, valueAt(this.#input, path.slice("input.".length)), "pattern");
    this.#references--;
    return fits;
  }
}

/** Every place where `actual` misses `pattern`. `$ref` reads `input`, and paths start from `at`. Any `$` key but `directives` is data. */
export function match(
  actual: unknown,
  pattern: unknown,
  input?: unknown,
  at: Path = [],
  directives: readonly Directive[] = DIRECTIVES,
): Mismatch[] {
  return new Matcher(input, at, directives).run(actual, pattern, "pattern");
}

/** As `match`, under `values: extended`: a tag is the number or the bytes that it stands for, and no object. */
export function matchTagged(actual: unknown, pattern: unknown, input?: unknown): Mismatch[] {
  return new Matcher(input, [], DIRECTIVES, true).run(actual, pattern, "pattern");
}

/** Deep equality, with numbers compared by exact value. */
export function matchExactly(actual: unknown, expected: unknown, at: Path = []): Mismatch[] {
  return new Matcher(undefined, at).run(actual, expected, "exact");
}

/** As `match`, for other people's data: no key is a directive. */
export function matchSubset(actual: unknown, expected: unknown, at: Path = []): Mismatch[] {
  return new Matcher(undefined, at).run(actual, expected, "subset");
}
