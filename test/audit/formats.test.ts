import { expect, test } from "vitest";
import { folder, ROOT } from "../support/cli.ts";
import { auditJson, expectOneFinding } from "./sound-suite.ts";

const ruleSuite = (fixtures: Record<string, unknown>) =>
  folder({
    "spec/rules.md": "# 1. Folding\n## F-Number\n",
    "spec/fixtures/F-Number/one/input.ts": "export const x = 1;\n",
    "spec/fixtures/F-Number/one/expect.json": expression({ fold: "fold", value: 1 }),
    ...fixtures,
  });

const expression = (more: object) => ({ rules: ["F-Number"], export: "x", shape: "accept", ...more });

test("rules: project fixtures that `run` for every file passes are a finding", () =>
  expectOneFinding(
    ruleSuite({
      "spec/fixtures/F-Number/call/project/a.ts": "export const x = f();\n",
      "spec/fixtures/F-Number/call/expect.json": { rules: ["F-Number"], project: true, verdicts: { "a.ts": "run" } },
    }),
    "stubs",
    "warning",
    { kind: "stub-passes-operation", says: "always-run passes", cases: ["F-Number/call"] },
  ));

test("rules: one source that both folds and runs is a contradiction", () =>
  expectOneFinding(
    ruleSuite({
      "spec/fixtures/F-Number/two/input.ts": "export const x = 1;\n",
      "spec/fixtures/F-Number/two/expect.json": expression({ fold: "run" }),
    }),
    "lint",
    "warning",
    { kind: "contradiction", says: "at fold", cases: ["F-Number/one", "F-Number/two"] },
  ));

test("commands: a case that asks only for an exit code is passed by a stub", async () => {
  const exitOnly = (id: string, exit_code: number) => ({
    id,
    command: "check",
    args: [id],
    expect: { kind: "exit-only", exit_code },
  });
  const cwd = folder({ "cases/good.case.json": exitOnly("good", 0), "cases/bad.case.json": exitOnly("bad", 1) });
  expect((await auditJson(cwd)).stubs.slice(0, 2)).toMatchObject([
    { name: "reject", cases: ["bad"] },
    { name: "accept", cases: ["good"] },
  ]);
});

test("json-schema: valid instances alone are passed by a stub, and key order makes another case", () => {
  const tests = [
    { a: 1, b: 2 },
    { b: 2, a: 1 },
  ].map((data, index) => ({ description: `${index}`, data, valid: true }));
  const cwd = folder({ "tests/draft2020-12/const.json": [{ description: "g", schema: {}, tests }] });
  return expectOneFinding(cwd, "stubs", "error", {
    kind: "stub-passes-suite",
    says: "always-valid",
    cases: ["const/g/0", "const/g/1"],
  });
});

test("contract: stubs and mutants are not run, and that is said", async () => {
  const { stubs, notRun } = await auditJson(ROOT, "examples/git/contract.ts", "--impl", "examples/git/writer.ts");
  expect(stubs).toEqual([]);
  const reason = expect.stringContaining("judged while its implementation runs");
  expect(notRun).toEqual(
    expect.arrayContaining([
      { check: "stubs", reason },
      { check: "mutants", reason },
    ]),
  );
});
