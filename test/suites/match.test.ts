import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { equalityKey } from "../../src/base/json.ts";
import { parseJson } from "../../src/base/parse-json.ts";
import { checkPattern } from "../../src/match/check-pattern.ts";
import { DIRECTIVES } from "../../src/match/directives.ts";
import { match, matchExactly, matchSubset } from "../../src/match/match.ts";

const fits = (actual, pattern, input?) => match(actual, pattern, input).length === 0;

test.each([
  [1, "1", false],
  [true, 1, false],
  [{}, { a: null }, false],
  [{ a: 1, b: 2 }, { a: 1 }, true],
  [[], {}, false],
  [[1, 2], [1], false],
  [{}, { constructor: { $absent: true } }, true],
  [{ a: null }, { a: { $absent: true } }, false],
  ["abc", { $regex: "b" }, true],
  [1, { $regex: "1" }, false],
  [2, { $oneOf: [1, { $type: "integer" }] }, true],
  [[1], { $contains: [1, 1] }, true],
  [{}, { $contains: [] }, false],
  [{ a: 1, b: 2 }, { $contains: { a: 1 } }, true],
  [7, { $ref: "input.a.0" }, true],
  [{}, { x: { $ref: "input.nothing" } }, true],
  ["#/a", { $ref: "#/a" }, false],
  [{ $ref: "#/a" }, { $ref: "#/a" }, true],
  [{ a: 1, b: 2 }, { $exact: { a: 1 } }, false],
  ["x", { $exact: { $regex: "x" } }, false],
  [["ab", "a"], { $unordered: [{ $regex: "a" }, "ab"] }, true],
  [[1, 2], { $unordered: [1, 1] }, false],
  [1.1, { $approx: { value: 1, abs: 0.1 } }, true],
  [1.2, { $approx: { value: 1, abs: 0.1 } }, false],
  [105, { $approx: { value: 100, rel: 0.05 } }, true],
  ["1", { $approx: { value: 1, abs: 1 } }, false],
  [1, { $approx: { value: parseJson("1e400") } }, false],
  [parseJson("9007199254740993"), { $approx: { value: 2 ** 53, abs: 0 } }, false],
  [null, { $type: "object" }, false],
  [1.5, { $type: ["integer", "string"] }, false],
  ["", { $type: "string", $regex: "." }, false],
])("%j against %j: %s", (actual, pattern, expected) => {
  expect(fits(actual, pattern, { a: [7] })).toBe(expected);
});

test("every mismatch is data: path, expected and actual", () => {
  expect(match({ a: [1, { "b.c": 2 }] }, { a: [0, { "b.c": 3 }], d: 4 })).toEqual([
    { path: "a[0]", expected: 0, actual: 1 },
    { path: 'a[1]["b.c"]', expected: 3, actual: 2 },
    { path: "d", expected: 4 },
  ]);
});

test.each([
  ["1.0", "1", true],
  ["-0", "0.0", true],
  ["1e400", "10E399", true],
  ["1e400", "1e401", false],
  ["0.1", "0.10000000000000000001", false],
  ["9007199254740993", "9007199254740992", false],
])("%s and %s are equal: %s", (a, b, expected) => {
  expect(fits(parseJson(a), parseJson(b))).toBe(expected);
});

test("a runaway regex and a circular $ref are undecided", () => {
  expect(match(`${"a".repeat(60)}!`, { $oneOf: [{ $regex: "^(a+)+$" }] })).toMatchObject([{ undecided: true }]);
  expect(match(1, { $ref: "input.a" }, { a: { $ref: "input.a" } })).toMatchObject([{ undecided: true }]);
});

describe("properties", () => {
  const holds = (property) => fc.assert(property, { seed: 1729, numRuns: 200 });
  const small = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, "a", "", null, true),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b", "__proto__"), tie("value")),
    ),
  })).value;

  test("a value matches itself", () => {
    holds(
      fc.property(fc.jsonValue(), (value) => fits(value, { $exact: value }) && matchSubset(value, value).length === 0),
    );
  });

  test("exact matching is equality", () => {
    holds(
      fc.property(small, small, (a, b) => (matchExactly(a, b).length === 0) === (equalityKey(a) === equalityKey(b))),
    );
  });

  test("$oneOf is the or of its patterns", () => {
    holds(
      fc.property(
        small,
        small,
        small,
        (value, a, b) => fits(value, { $oneOf: [a, b] }) === (fits(value, a) || fits(value, b)),
      ),
    );
  });

  test("$unordered agrees with trying every order", () => {
    const orders = (list) =>
      list.length === 0
        ? [[]]
        : list.flatMap((item, index) => orders(list.toSpliced(index, 1)).map((rest) => [item, ...rest]));
    const four = (item) => fc.array(item, { minLength: 4, maxLength: 4 });
    const pattern = fc.subarray([0, 1, 2, 3], { minLength: 1 }).map((options) => ({ $oneOf: options }));
    holds(
      fc.property(
        four(fc.nat(3)),
        four(pattern),
        (items, patterns) =>
          fits(items, { $unordered: patterns }) === orders(items).some((order) => fits(order, patterns)),
      ),
    );
  });

  test("long lists, which are indexed, pair off and contain as short ones do", () => {
    const padding = Array.from({ length: 20 }, (_, n) => ({ pad: n }));
    const pattern = fc.oneof(
      small,
      small.map(($exact) => ({ $exact })),
      fc.constant({ a: { $absent: true }, pad: { $absent: true } }),
    );
    const unpadded = pattern.filter((one) => !fits(padding[0], one));
    const pair = (item) => fc.array(item, { minLength: 2, maxLength: 2 });
    holds(
      fc.property(
        pair(small),
        pair(unpadded),
        fc.boolean(),
        fc.constantFrom("$unordered", "$contains"),
        (items, others, isSame, key) => {
          const patterns = isSame ? items.toReversed().map(($exact) => ({ $exact })) : others;
          return (
            fits([...padding, ...items], { [key]: [...patterns, ...padding] }) === fits(items, { [key]: patterns })
          );
        },
      ),
    );
  });

  test("a pattern that passes its check always has an outcome", () => {
    const operand = fc.oneof(small, fc.constantFrom("string", "input.a", { value: 1 }));
    holds(
      fc.property(small, fc.constantFrom(...DIRECTIVES), operand, (value, key, part) => {
        fc.pre(checkPattern({ [key]: part }, []).length === 0);
        return match(value, { [key]: part }, value).every(({ undecided }) => !undecided);
      }),
    );
  });
});

test("a long shuffled list is read a few times over, and not once for each pattern", () => {
  let reads = 0;
  const ids = Array.from({ length: 2000 }, (_, n) => n);
  const items = ids.map((n) => ({
    kind: "item",
    get id() {
      reads++;
      return (n * 7) % ids.length;
    },
  }));
  expect(match(items, { $unordered: ids.map((id) => ({ kind: "item", id })) })).toEqual([]);
  expect(reads).toBeLessThan(4 * ids.length);
});

test("a $ key that is none of the given directives is data, and its mismatch says so", () => {
  expect(match({ $type: "string" }, { $type: "string" }, {}, [], ["$regex"])).toEqual([]);
  expect(match(200, { $min: 200 })[0].message).toContain('unknown directive "$min"');
});
