import { expect, test } from "vitest";
import { parseJson } from "../../src/base/parse-json.ts";
import { checkPattern } from "../../src/match/check-pattern.ts";
import { match } from "../../src/match/match.ts";

test.each([
  ['{"min":200,"max":299}', "[200, 299.0]", '[199.5, 300, "250", null]'],
  ['{"max":9007199254740992}', "[9007199254740992, -1e999]", "[9007199254740993, 1e999]"],
  ['{"min":-9007199254740992}', "[-9007199254740992]", "[-9007199254740993]"],
  ['{"min":0}', "[0, 1e-999]", "[-1e-999]"],
  ['{"length":2}', '["a😀", [0, 0]]', '["😀", {"a":1,"b":2}, 2]'],
  ['{"length":{"$is":{"min":1}},"each":{"$type":"integer"}}', "[[1, 2]]", '[[], [1, "2"], "1"]'],
  ['{"includes":"."}', '["a.b"]', '["ab", ["."], 1.5]'],
  ['{"not":null}', "[0, false]", "[null]"],
])("$is %s holds for %s, and not for %s", (tests, good, bad) => {
  const holds = (value) => match(value, { $is: parseJson(tests) }).length === 0;
  expect(checkPattern({ $is: parseJson(tests) }, [])).toEqual([]);
  expect([parseJson(good).filter((value) => !holds(value)), parseJson(bad).filter(holds)]).toEqual([[], []]);
});

test("`each` names the item that misses", () => {
  expect(match([1, "x"], { $is: { each: 1 } })).toEqual([{ path: "[1]", expected: 1, actual: "x" }]);
});

test.each([
  {},
  3,
  { lenght: 1 },
  { min: "1" },
  { min: 2, max: 1 },
  { includes: 1 },
  { not: { $regexp: "a" } },
  { min: undefined },
])("$is %j is refused", ($is) => expect(checkPattern({ $is }, [])).toHaveLength(1));

test.each([
  [{ includes: "a" }, "a", "{$is: {includes: …}}"],
  [{ length: 0 }, [], "{$is: {length: …}}"],
  [{ regex: "a" }, "a", "$regex"],
])("`not` %j decides nothing about %j, and is still a pattern for an object", (not, value, meant) => {
  expect(match(value, { $is: { not } })).toMatchObject([{ undecided: true, message: expect.stringContaining(meant) }]);
  expect([{}, not].map((object) => match(object, { $is: { not } }).length)).toEqual([0, 1]);
});

test.each(["\bword\b", "/word/i", "/^word$/", "[[:space:]]", String.raw`\Aword\z`, String.raw`\p{L}`])(
  "the regex %j, in another language's syntax, is refused only where a miss would pass",
  ($regex) => {
    const places = [
      [{ $is: { not: { $regex } } }, []],
      [{ $regex }, ["where"]],
      [{ $regex }, []],
    ];
    expect(places.map(([pattern, at]) => checkPattern(pattern, at).length)).toEqual([1, 1, 0]);
  },
);

test.each([String.raw`\bword\b`, "/items/", "^/a/i$", String.raw`C:\\Apps`, "[:a-z]"])(
  "the regex %j is taken under `not`",
  ($regex) => expect(checkPattern({ $is: { not: { $regex } } }, [])).toEqual([]),
);
