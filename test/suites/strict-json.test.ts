import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "../../src/base/json.ts";
import { jsonLocator } from "../../src/files/positions.ts";
import { parseStrictJson } from "../../src/files/strict-json.ts";

const SEEDED = { seed: 451, numRuns: 400 };
const space = fc.constantFrom("", " ", "\n\t");
const key = fc.constantFrom('"a"', '"b"', '"\\":"', '"c\\\\"', '" :"');
const scalar = fc.constantFrom("1", "1.0", "1.5", "-0", "1E2", "9007199254740993", "null", '":1.0,"', '"x\\\\"');

test("a repeated key is always found, and otherwise every number keeps its text", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(key, scalar), { maxLength: 3 }), space, (members, gap) => {
      const write = (around: string) =>
        `[{${members.map(([name, value]) => `${name}${around}:${around}${value}${around}`)}}]`;
      const isRepeated = new Set(members.map(([name]) => name)).size < members.length;
      const parsed = parseStrictJson(write(gap));
      expect(parsed && stringify(parsed.value)).toBe(isRepeated ? undefined : write(""));
    }),
    SEEDED,
  );
});

test.each([
  ['[\n  {},\n  {\n    "a": {}\n  },\n\n  {}\n]', [2, 3, 7]],
  ["[\r\n  {}, {},\r\n  {}\r\n]", [2, 2, 3]],
  ["[{},\n{}]", [1, 2]],
])("the items of %j are on the lines %j", (text, lines) => {
  expect(parseStrictJson(text).itemLines()).toEqual(lines);
});

test("nesting is allowed up to the limit, and not past it", () => {
  const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
  expect([parseStrictJson(nested(500)) !== undefined, parseStrictJson(nested(501))]).toEqual([true, undefined]);
});

test("every part of a value is found on the line where it is written", () => {
  const pathsOf = (value, path = []) =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([key, part]) =>
          pathsOf(part, [...path, Array.isArray(value) ? Number(key) : key]),
        )
      : [path];
  const withMark = (value, [key, ...rest]) =>
    key === undefined
      ? "MARK"
      : Array.isArray(value)
        ? value.with(key, withMark(value[key], rest))
        : { ...value, [key]: withMark(value[key], rest) };
  fc.assert(
    fc.property(fc.array(fc.jsonValue()), fc.constantFrom(0, 2, "\t"), (value, indent) => {
      for (const path of pathsOf(value)) {
        const text = JSON.stringify(withMark(value, path), null, indent);
        expect(jsonLocator(text)(path)).toBe(text.split("\n").findIndex((line) => line.includes('"MARK"')) + 1);
      }
    }),
    { ...SEEDED, numRuns: 80 },
  );
});
