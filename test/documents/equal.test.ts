import { expect, test } from "vitest";
import { equal } from "../../src/documents/testing/equal.ts";

class Hidden {
  #value;
  constructor(value) {
    this.#value = value;
  }
  get value() {
    return this.#value;
  }
}

const ring = (value) => {
  const node = { value, next: null };
  node.next = node;
  return node;
};
const chain = (last) => Array.from({ length: 20_000 }).reduce((next) => ({ next }), last);
const KEY = Symbol("key");

test.each([
  ["zeros", [0, new Float64Array([0])], [-0, new Float64Array([-0])]],
  ["NaN", Number.NaN, Number.NaN],
  ["no prototype", Object.create(null), {}],
  ["invalid dates", new Date(Number.NaN), new Date(Number.NaN)],
  ["dates with other keys", Object.assign(new Date(1), { a: 1 }), new Date(1)],
  ["a pattern's lastIndex", Object.assign(/a/g, { lastIndex: 1 }), /a/g],
  ["a hidden key of a plain object", Object.defineProperty({}, "a", { value: 1 }), {}],
  ["members in another order", new Set([{ a: 1 }, 2, { a: 3 }]), new Set([{ a: 3 }, { a: 1 }, 2])],
  ["maps with object keys", new Map([[{ k: 1 }, [1]]]), new Map([[{ k: 1 }, [1]]])],
  ["addresses", new URL("https://example.com"), new URL("https://example.com/")],
  ["getters", new Hidden({ a: 1 }), new Hidden({ a: 1 })],
  ["cycles", ring(1), ring(1)],
  ["long chains", chain(1), chain(1)],
])("equal: %s", (_, a, b) => expect([equal(a, b), equal(b, a)]).toEqual([true, true]));

test.each([
  ["types", 1, "1"],
  ["an undefined key", { a: undefined }, {}],
  ["other undefined keys", { a: undefined }, { b: undefined }],
  ["a hole", new Array(1), [undefined]],
  ["lengths", new Array(1), []],
  ["prototypes", [], {}],
  ["symbol keys", { [KEY]: 1 }, { [KEY]: 2 }],
  ["functions", () => 1, () => 1],
  ["boxed numbers", Object(1), Object(2)],
  ["a member matched twice", new Set([{ a: 1 }, { a: 1 }]), new Set([{ a: 1 }, { a: 2 }])],
  ["a map's values", new Map([[1, 1]]), new Map([[1, 2]])],
  ["getters", new Hidden(1), new Hidden(2)],
  ["errors from two places", new Error("a"), new Error("a")],
  ["search parameters", new URLSearchParams("a=1"), new URLSearchParams("a=2")],
  ["weak references", new WeakRef(Object), new WeakRef(Array)],
  ["buffers", new Uint8Array([1]).buffer, new Uint8Array([2]).buffer],
  ["cycles", ring(1), ring(2)],
  ["long chains", chain(1), chain(2)],
])("different: %s", (_, a, b) => expect([equal(a, b), equal(b, a)]).toEqual([false, false]));

test("weak maps cannot be compared", () => expect(() => equal(new WeakMap(), new WeakMap())).toThrow(TypeError));

test("large sets in opposite orders are equal", () => {
  const members = () => Array.from({ length: 5000 }, (_, n) => ({ at: { n } }));
  expect(equal(new Set(members()), new Set(members().reverse()))).toBe(true);
});
