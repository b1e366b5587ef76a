import { types } from "node:util";
import { groupBy } from "../../base/collections.ts";
import { ExactNumber, isNumber, sameNumber } from "../../base/exact-number.ts";
import { formatCount } from "../../base/text.ts";

type Pair = readonly [unknown, unknown];
/** The pairs that are taken for equal while they are being compared, which is what ends a cycle. */
type Assumed = readonly Map<object, Set<object>>[];

/** A getter that makes a new object each time would never let a comparison end. */
const MOST_PAIRS = 2_000_000;
const FINGERPRINT_DEPTH = 4;
const BASIC_PROTOTYPES: readonly unknown[] = [null, Object.prototype, Array.prototype];

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isExact(value: unknown): value is ExactNumber {
  return !types.isProxy(value) && value instanceof ExactNumber;
}

/** `Object.is`, but a number of an answer that no double can hold is the number that it spells. */
export function isSame(a: unknown, b: unknown): boolean {
  return Object.is(a, b) || ((isExact(a) || isExact(b)) && isNumber(a) && isNumber(b) && sameNumber(a, b));
}

function sameValueZero(a: unknown, b: unknown): boolean {
  return a === b || isSame(a, b);
}

function samePrototype(a: object, b: object): boolean {
  return (Object.getPrototypeOf(a) ?? Object.prototype) === (Object.getPrototypeOf(b) ?? Object.prototype);
}

/** Of a plain object or array, its own enumerable keys. Of an instance, also the hidden and inherited ones. */
function keysOf(value: object): PropertyKey[] {
  if (BASIC_PROTOTYPES.includes(Object.getPrototypeOf(value))) {
    const keys = Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
    return Array.isArray(value) ? ["length", ...keys] : keys;
  }
  const keys = new Set<PropertyKey>();
  for (let holder = value; !BASIC_PROTOTYPES.includes(holder); holder = Object.getPrototypeOf(holder))
    for (const key of Reflect.ownKeys(holder)) keys.add(key);
  return [...keys];
}

function propertyPairs(a: object, b: object): Pair[] | false {
  const [keys, others] = [keysOf(a), new Set(keysOf(b))];
  if (keys.length !== others.size || !keys.every((key) => others.has(key))) return false;
  return keys.map((key) => [Reflect.get(a, key), Reflect.get(b, key)]);
}

function sameElements(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  return a.length === b.length && Array.prototype.every.call(a, (item, index) => sameValueZero(item, b[index]));
}

function bytesOf(value: ArrayBufferLike | DataView): Uint8Array {
  return types.isDataView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** The same for equal values, and mostly different for other plain ones. */
function fingerprint(value: unknown, depth = FINGERPRINT_DEPTH): string {
  if (isExact(value)) return String(Number(value));
  if (!isObject(value)) return String(typeof value === "bigint" ? Number(value) : value);
  if (types.isDate(value)) return String(value.getTime());
  if (depth === 0 || !BASIC_PROTOTYPES.includes(Object.getPrototypeOf(value))) return "";
  return Object.keys(value)
    .sort()
    .map((key) => `${key}:${fingerprint(Reflect.get(value, key), depth - 1)}`)
    .join();
}

class DeepEquality {
  #pairs = 0;

  /** Iterative, so that a long chain cannot overflow the stack. Only the members of sets and maps need a trial. */
  equal(first: Pair, outer: Assumed): boolean {
    const own = new Map<object, Set<object>>();
    const assumed = [own, ...outer];
    const pending = [first];
    for (let pair = pending.pop(); pair; pair = pending.pop()) {
      const [a, b] = pair;
      if (sameValueZero(a, b)) continue;
      if (types.isPromise(a) || types.isPromise(b))
        throw new TypeError("the value of a promise cannot be read. Await it");
      if (!isObject(a) || !isObject(b)) return false;
      if (assumed.some((pairs) => pairs.get(a)?.has(b))) continue;
      if (++this.#pairs > MOST_PAIRS)
        throw new RangeError(`they hold more objects than the limit of ${formatCount(MOST_PAIRS)}`);
      own.set(a, (own.get(a) ?? new Set<object>()).add(b));
      const parts = this.#partsOf(a, b, assumed);
      if (parts === false) return false;
      for (const part of parts === true ? [] : parts.reverse()) pending.push(part);
    }
    return true;
  }

  /** The verdict on two objects, or the pairs within them on which it depends. */
  #partsOf(a: object, b: object, assumed: Assumed): Pair[] | boolean {
    if (types.isDate(a) && types.isDate(b)) return Object.is(a.getTime(), b.getTime());
    if (!samePrototype(a, b)) return false;
    if (types.isWeakMap(a) || types.isWeakSet(a))
      throw new TypeError("the members of a WeakMap or WeakSet cannot be listed");
    const kind = Object.prototype.toString.call(a);
    if (/Generator|Iterator/.test(kind))
      throw new TypeError("reading an iterator would use it up. Spread it into a list");
    if (/Headers|FormData/.test(kind)) return [[[...(a as Iterable<unknown>)], [...(b as Iterable<unknown>)]]];
    if (a instanceof WeakRef) return [[a.deref(), (b as typeof a).deref()]];
    if (types.isRegExp(a) || a instanceof URL || a instanceof URLSearchParams) return String(a) === String(b);
    if (types.isBoxedPrimitive(a)) return sameValueZero(a.valueOf(), b.valueOf());
    if (types.isTypedArray(a)) return sameElements(a, b as typeof a);
    if (types.isAnyArrayBuffer(a) || types.isDataView(a)) return sameElements(bytesOf(a), bytesOf(b as typeof a));
    if (types.isSet(a) || types.isMap(a))
      return this.#memberPairs(new Map(a.entries()), new Map((b as typeof a).entries()), assumed);
    return propertyPairs(a, b);
  }

  /** Each member is matched once. Those with a primitive key are found by it, and the others by trial. */
  #memberPairs(a: Map<unknown, unknown>, b: Map<unknown, unknown>, assumed: Assumed): Pair[] | false {
    if (a.size !== b.size) return false;
    const groups = groupBy(
      [...b].filter(([key]) => isObject(key)),
      ([key]) => fingerprint(key),
    );
    const pairs: Pair[] = [];
    for (const entry of a) {
      const [key, value] = entry;
      if (isObject(key)) {
        const unmatched = groups.get(fingerprint(key)) ?? [];
        const match = unmatched.findIndex((other) => this.equal([entry, other], assumed));
        if (match < 0) return false;
        unmatched.splice(match, 1);
      } else if (b.has(key)) pairs.push([value, b.get(key)]);
      else return false;
    }
    return pairs;
  }
}

/** Deep equality without coercion. It reads getters, and throws what they throw. */
export function equal(a: unknown, b: unknown): boolean {
  return new DeepEquality().equal([a, b], []);
}
