import { audit } from "concordat";
import { expect, test } from "vitest";
import { folder, read } from "../support/cli.ts";
import { echoModule } from "../support/suites.ts";
import { adding, auditJson, expectOneFinding, soundSuite, WITH_REFERENCE } from "./sound-suite.ts";

const echoing = (cases: object[], settings: object = {}) =>
  auditJson(folder({ "suite.json": { cases, ...settings }, "reference.mjs": echoModule() }), ...WITH_REFERENCE);

const one = (input: unknown, expect: unknown, operation = "echo") => [{ id: "only", operation, input, expect }];
const missed = ({ mutants }) => mutants.survivors.map(({ path, mutation }) => `${path} ${mutation}`).sort();

const RICH = { flag: true, count: 2, name: "ab", list: [1, 2] };

test("an exact expectation catches every mutant", async () => {
  const { mutants } = await echoing(one(RICH, { ok: true, result: { $exact: RICH } }));
  // ok, result, four keys, a boolean, three numbers, both ends of a string, two items and a swap.
  expect(mutants).toMatchObject({ total: 15, caught: 15, survivors: [] });
});

test("each kind of damage survives where nothing looks, and is no finding", async () => {
  const audit = await echoing([
    ...one(RICH, { ok: true, result: { $type: "object" } }),
    ...one({}, { ok: true, result: 1 }).map((c) => ({ ...c, id: "failing", input: 2 })),
  ]);
  expect(missed(audit)).toEqual([
    "result.count change-number",
    "result.count drop-key",
    "result.flag drop-key",
    "result.flag flip-boolean",
    "result.list drop-item",
    "result.list drop-key",
    "result.list swap-items",
    "result.list[*] change-number",
    "result.name change-string",
    "result.name drop-key",
  ]);
  expect(audit.mutants).toMatchObject({ total: 15, caught: 2, damaged: 1 });
  expect(audit.mutants.survivors[0]).toMatchObject({ operation: "echo", cases: ["only"] });
  expect(audit.notRun).toContainEqual({
    check: "mutants",
    partly: true,
    reason: expect.stringContaining("failed 1 case"),
  });
  expect(audit.findings).toEqual([]);
});

test.each([
  ["nothing of it", { ok: false }, 1, []],
  ["a word of its text", { ok: false, error: { $regex: "eject" } }, 3, []],
  ["some text", { ok: false, error: { $regex: ".+" } }, 3, ["error change-string"]],
  ["its code", { ok: false, error_details: { code: "E-1" } }, 5, []],
  [
    "a kind of code",
    { error_details: { code: { $regex: "^E-" } } },
    5,
    ["error_details.code change-string", "ok flip-boolean"],
  ],
])("an error is damaged only as far as a case expects %s", async (_, expectation, total, survivors) => {
  const audit = await echoing(one({}, expectation, "reject"));
  expect(missed(audit)).toEqual(survivors);
  expect(audit.mutants.total).toBe(total);
});

test("no mutant equals its answer", async () => {
  const value = '{"twins":["a","a"],"big":9007199254740993,"huge":1e300,"one":1.0,"empty":"","__proto__":{"é":"→"}}';
  const cwd = folder({
    "cases.json": `[{"id":"a","operation":"echo","input":${value},"expect":{"ok":true,"result":{"$exact":${value}}}}]`,
    "raw.mjs": `import { createInterface } from "node:readline";
      for await (const line of createInterface({ input: process.stdin }))
        console.log(line.replace(/"operation":"[^"]*","input"/, '"ok":true,"result"'));`,
  });
  const { mutants } = await auditJson(cwd, "cases.json", "--impl", `stdio:"${process.execPath}" raw.mjs`);
  expect(mutants).toMatchObject({ total: 18, caught: 18 });
});

test("the answer of every step is damaged, and no further call is made", async () => {
  const steps = [
    { name: "first", operation: "one", input: { a: 1, loose: 1 }, expect: { ok: true } },
    { operation: "two", input: { b: { $from: "first.result.a" }, c: null }, expect: { ok: true, result: { b: 1 } } },
  ];
  const cwd = folder({
    "suite.json": { cases: [{ id: "steps", steps }] },
    "reference.mjs": `import { appendFileSync } from "node:fs";
      export const execute = (operation, result) => (appendFileSync("calls", operation + " "), { ok: true, result });`,
  });
  const { mutants } = await auditJson(cwd, ...WITH_REFERENCE);
  expect(mutants.survivors.map(({ operation, path, mutation }) => `${operation} ${path} ${mutation}`)).toEqual([
    "one result.loose drop-key",
    "one result.loose change-number",
    "two result.c drop-key",
  ]);
  expect(read(cwd, "calls")).toBe("meta.claim one two ");
});

test("a case that asks twice does not catch a mutant by the difference alone", async () => {
  const cwd = folder({
    "reference.mjs": echoModule(),
    "format.mjs": `export default { name: "twice", load: () => ({ cases: [{ id: "pure", async check(ask) {
      const [a, b] = [await ask("echo", { n: 1 }), await ask("echo", { n: 1 })];
      return a.ok && a.result && JSON.stringify(a) === JSON.stringify(b) ? [] : [{ path: "result" }];
    } }] }) };`,
  });
  const audit = await auditJson(cwd, "--format", "./format.mjs", ...WITH_REFERENCE);
  expect(missed(audit)).toEqual(["result.n change-number", "result.n drop-key"]);
});

test("a check that does not depend on its answers alone is left out, and that is said", async () => {
  const cwd = folder({
    "reference.mjs": echoModule(),
    "suite.mjs": `let calls = 0;
      export default { assertions: { once: () => ++calls === 1 }, cases: [{ id: "a", operation: "echo", assertion: "once" }] };`,
  });
  const { mutants, notRun } = await auditJson(cwd, ...WITH_REFERENCE);
  expect(mutants.total).toBe(0);
  expect(JSON.stringify(notRun)).toContain("did not pass twice");
});

test("a free path is left whole, in every operation or in one", async () => {
  const input = { id: { a: 1 }, idea: null, at: null, rows: [{ seen: null }] };
  const audit = await echoing(one(input, { ok: true, result: { rows: [{ $type: "object" }] } }), {
    mutants: { free: ["result.id", "echo:result.rows[].seen", "other:result.at"] },
  });
  expect(missed(audit)).toEqual(["result.at drop-key", "result.idea drop-key"]);
  expect(audit.mutants.free).toBe(4);
});

test("a large answer gets a bounded number of mutants, and that is said", async () => {
  const input = { k0: 0, grid: Array(20).fill(Array.from({ length: 30 }, (_, index) => index)) };
  const { mutants, notRun } = await echoing(one(input, { ok: true, result: { k0: 0 } }));
  expect(mutants.total).toBe(1000);
  expect(JSON.stringify(notRun)).toContain("1 large answer got only");
});

const loose = [adding("add/loose", 3, 4, { expect: { ok: true, result: { sum: { $type: "number" } } } })];

test("survivors are a finding below the minimum", () =>
  expectOneFinding(
    soundSuite({ settings: { mutants: { minimum: "100%" } }, cases: loose }),
    "mutants",
    "error",
    {
      kind: "minimum-missed",
      says: "25 of 26 caught (96.1%), below the suite's minimum of 100%",
      cases: ["add/loose"],
    },
    ...WITH_REFERENCE,
  ));

test("above the minimum they are only shown", async () => {
  const audit = await auditJson(
    soundSuite({ settings: { mutants: { minimum: 0.95 } }, cases: loose }),
    "--strict",
    ...WITH_REFERENCE,
  );
  expect(missed(audit)).toEqual(["result.sum change-number"]);
  expect(audit.code).toBe(0);
});

test("an implementation that passes nothing does not meet a minimum", async () => {
  const { mutants, code } = await echoing(one({}, { ok: true, result: 1 }), { mutants: { minimum: 0.5 } });
  expect(mutants.notRun).toContain("passed no case");
  expect(code).toBe(1);
});

test.each([false, true])("twice the steps cost twice the judging, with separate: %s", async (separate) => {
  const judgedWith = async (count: number) => {
    const suite = `globalThis.judged = 0;
      const step = (name, input) => ({ name, operation: "echo", input, assertion: "counted" });
      const steps = Array.from({ length: ${count} }, (_, n) => step("s" + n, n ? { $from: "s0.result" } : true));
      const counted = ({ result }) => ++globalThis.judged > 0 && result === true;
      export default { assertions: { counted }, cases: [{ id: "long", separate: ${separate}, steps }] };`;
    const impl = { execute: (_, result) => ({ ok: true, result }) };
    const { mutants } = await audit(folder({ "suite.mjs": suite }), { impl });
    expect(mutants.caught).toBe(2 * count);
    return globalThis.judged;
  };
  expect((await judgedWith(60)) / (await judgedWith(30))).toBeLessThan(2.1);
});
