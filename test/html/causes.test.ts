import { expect, test } from "vitest";
import { Causes } from "../../src/report/causes.ts";

const testCase = (id, more = {}) => ({ id, operation: "validate", gates: {}, source: { file: "c.yaml" }, ...more });
const wrong = (id) => ({ id, status: "fail", mismatches: [{ path: "result.valid", expected: true, actual: false }] });
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const headings = (causes) => causes.map(({ count, title }) => `${count} ${title}`);
const causesOf = (cases) =>
  Causes.placed(
    cases.map(({ id }) => wrong(id)),
    cases,
  );
const under = (counts) =>
  Object.entries(counts).flatMap(([part, count]) => times(count, (n) => testCase(`${part}/${n}`)));

test.each([
  [{ parse: "Unsupported operation: parse" }, "Unsupported operation: parse"],
  [{ parse: "Unsupported operation: parse", format: "Unsupported operation: format" }, "Unsupported operation: …"],
  [{ a: `"x" has none of "ok" and 'error'`, b: `"y" has none of "ok" and 'error'` }, `… has none of "ok" and 'error'`],
  [{ a: "code 404 on 2026-01-01\nat one", b: "code 404 on 2026-01-02\nat two" }, "code 404 on …"],
])("a title leaves out only what differs among its cases: %j", (messages, title) => {
  const causes = new Causes();
  for (const [operation, message] of [...Object.entries(messages), ...Object.entries(messages)])
    causes.add({ id: operation, status: "error", reason: { kind: "threw", message } }, testCase("id", { operation }));
  expect(causes.ranked().map((cause) => cause.title)).toEqual([`threw: ${title}`]);
});

test.each([
  ["folders", under({ a: 1, format: 15, ref: 18, b: 2 }), ["18 in ref", "15 in format", "3 elsewhere"]],
  ["folders below a shared one", under({ "valid/array": 4, "valid/key": 3 }), ["4 in valid/array", "3 in valid/key"]],
  ["rules", times(7, (n) => testCase(`${n}`, { gates: { rules: [`R${n % 2}`] } })), ["4 in R0", "3 in R1"]],
  [
    "files",
    times(4, (n) => testCase(`${n}`, { source: { file: `${n > 0}.yaml` } })),
    ["3 in true.yaml", "1 elsewhere"],
  ],
  ["nothing, where all are in one part", under({ "a/b": 9 }), ["9"]],
  ["nothing, where it shows everywhere", times(60, (n) => testCase(`part${n % 6}/${n}`)), ["60"]],
  ["nothing, among very many parts", times(5000, (n) => testCase(`${n}/x`)), ["5000"]],
])("a cause that names only a place is split by %s", (_, cases, wanted) => {
  const shortened = headings(causesOf(cases)).map((heading) => heading.replace(" validate: result.valid differs", ""));
  expect(shortened).toEqual(wanted);
});

test("a cause that is made of several parts keeps its cases in the suite's order", () => {
  const ids = ["a/1", "big/1", "b/1", "big/2", "a/2", "big/3"];
  expect(causesOf(ids.map((id) => testCase(id)))).toMatchObject([
    { places: [1, 3, 5] },
    { places: [0, 2, 4], ids: ["a/1", "b/1", "a/2"], example: { result: { id: "a/1" } } },
  ]);
});
