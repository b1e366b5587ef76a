import { expect, test } from "vitest";
import { AGREEMENT } from "../../src/formats/rules/agreement.ts";

const same = (operation, a, b, testCase?) => {
  const compare = (first, second) =>
    AGREEMENT.sameAnswer(
      { ok: true, result: first },
      { ok: true, result: second },
      { operation, input: { phase: "pre" } },
      testCase,
    );
  expect(compare(a, b)).toBe(compare(b, a));
  return compare(a, b);
};
const file = (verdict, more = {}) => ({ verdicts: { "a.ts": verdict }, ...more });
const RUNS = { kind: "run", rule: "F-A", reason: "one" };
const FOUND = { rule: "R", severity: "error", subject: "x", message: "one" };

test.each([
  ["foldExport", { ok: false, rule: "F-A", line: 1, message: "one" }, { ok: false, line: 1, message: "two" }, true],
  ["foldExport", { ok: false, rule: "F-A" }, { ok: false, rule: "F-B" }, false],
  ["foldExport", { ok: false, column: 1 }, { ok: false, column: 2 }, false],
  ["foldExport", { ok: true, value: 1 }, { ok: false }, false],
  ["foldExport", { ok: true, value: { a: 1, b: 2 } }, { ok: true, value: { b: 2, a: 1 } }, false],
  [
    "foldExport",
    { ok: true, value: [{ $tsad: "function" }] },
    { ok: true, value: [{ $tsad: "function", name: "f" }] },
    true,
  ],
  ["foldExport", {}, {}, false],
  ["shape", { accepted: true }, { accepted: false }, false],
  ["shape", { accepted: false, message: "one" }, { accepted: false, message: "two" }, true],
  ["foldProject", file(RUNS), file({ kind: "run", reason: "two" }, { taintedBy: { "a.ts": "b.ts" } }), true],
  ["foldProject", file(RUNS), file({ ...RUNS, rule: "F-B" }), false],
  ["foldProject", file(RUNS), { verdicts: {} }, false],
  ["foldProject", file(RUNS, { tentative: { "a.ts": "run" } }), file(RUNS, { tentative: { "a.ts": "fold" } }), false],
  [
    "foldProject",
    file({ kind: "fold", exports: { a: 1, b: 2 } }),
    file({ kind: "fold", exports: { b: 2, a: 1 } }),
    true,
  ],
  ["foldProject", file({ kind: "fold", exports: { a: 1 } }), file({ kind: "fold", exports: { a: 2 } }), false],
  ["rules", { findings: [FOUND] }, { findings: [{ ...FOUND, message: "two" }] }, true],
  ["rules", { findings: [FOUND] }, { findings: [] }, false],
  ["generate", { source: "one" }, { source: "two" }, true],
])("%s: %j against %j is %s", (operation, a, b, expected) => {
  expect(same(operation, a, b)).toBe(expected);
});

test("a fixture can let the reasons differ, and not the verdicts", () => {
  const lenient = { detail: { reasonsMayDiffer: true } };
  expect(same("foldProject", file(RUNS), file({ ...RUNS, rule: "F-B" }), lenient)).toBe(true);
  expect(same("foldProject", file(RUNS), file({ kind: "fold", exports: {} }), lenient)).toBe(false);
});
