import { expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { adding, auditJson, CASES, expectOneFinding, SETTINGS, soundSuite } from "./sound-suite.ts";

const withOperation = (...expectations: object[]) =>
  soundSuite({
    settings: { operations: { ...SETTINGS.operations, other: [] } },
    cases: expectations.map((expect, a) => adding(`other/${a}`, a, 0, { operation: "other", expect })),
  });

const withStub = (stub: string) =>
  folder({ "suite.mjs": `export default { cases: ${JSON.stringify(CASES.slice(0, 2))}, stubs: { own: ${stub} } };` });

test("each stub lists the cases that it passes, and a part of an operation is no finding", async () => {
  const { stubs, findings } = await auditJson(
    withOperation({ ok: false, error: "invalid" }, { ok: true }, { ok: true, result: null }, { result: { a: 3 } }),
  );
  expect(stubs).toEqual([
    { name: "reject", passed: 1, total: 9, cases: ["other/0"] },
    { name: "accept", passed: 1, total: 9, cases: ["other/1"] },
    { name: "null", passed: 2, total: 9, cases: ["other/1", "other/2"] },
    { name: "echo", passed: 2, total: 9, cases: ["other/1", "other/3"] },
  ]);
  expect(findings).toEqual([]);
});

test("stubs that pass a whole operation are one finding", () =>
  expectOneFinding(withOperation({ ok: true }, { ok: true }), "stubs", "warning", {
    kind: "stub-passes-operation",
    says: "the stubs accept, null and echo pass the whole operation other",
    cases: ["other/0", "other/1"],
  }));

test("a stub that passes a whole profile is a finding", () =>
  expectOneFinding(
    soundSuite({
      settings: { profiles: { ...SETTINGS.profiles, lax: { implies: ["core"] } } },
      cases: [adding("lax/1", 8, 8, { profile: "lax", expect: { ok: true, result: { a: 8 } } })],
    }),
    "stubs",
    "warning",
    { kind: "stub-passes-profile", says: "the stub echo passes the whole profile lax", cases: ["lax/1"] },
  ));

test("a case that every stub passes is a finding, with its file and line", async () => {
  const lax = adding("lax", 7, 7, { expect: { ok: { $type: "boolean" } } });
  const { findings } = await auditJson(
    folder({ "cases.jsonl": [CASES[0], lax].map((one) => JSON.stringify(one)).join("\n") }),
  );
  expect(findings.filter(({ check }) => check === "stubs")).toMatchObject([
    { kind: "stubs-pass-case", level: "warning", cases: ["lax"], source: { file: "cases.jsonl", line: 2 } },
  ]);
});

test("an operation that only ever rejects is no finding", async () => {
  expect((await auditJson(withOperation({ ok: false }, { error: { $regex: "invalid" } }))).findings).toEqual([]);
});

test("a stub that passes the suite breaks the gate, even with rejections alone, and claims everything", () =>
  expectOneFinding(
    folder({
      "suite.json": { emptyClaim: "none", cases: [adding("a", 1, 1, { requires: "x", expect: { ok: false } })] },
    }),
    "stubs",
    "error",
    { kind: "stub-passes-suite", says: "the stub reject passes the whole suite", cases: ["a"] },
  ));

test("the suite's own stub is run beside the others, and cannot change a case", async () => {
  const { stubs, findings } = await auditJson(
    withStub("async (_, input) => ({ ok: true, result: { sum: (input.a += 2) } })"),
  );
  expect(stubs.map(({ name }) => name)).toEqual(["reject", "accept", "null", "echo", "own"]);
  expect(stubs.at(-1).cases).toEqual(["add/small"]);
  expect(findings).toEqual([]);
});

test.each([
  ["() => { throw new Error('oops'); }", "oops"],
  ["() => 3", "never gave a usable answer"],
])("the stub %s does not count as one that the suite fails", (stub, says) =>
  expectOneFinding(withStub(stub), "stubs", "warning", { kind: "broken-stub", says }),
);
