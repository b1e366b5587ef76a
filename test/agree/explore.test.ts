import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, folder, read, start, until } from "../support/cli.ts";
import { agreeJson, CASES, camps, comparing, ids, upper, upperCase, wrongOn } from "./support.ts";

const project = (files: object) =>
  folder({ "suite/cases.json": CASES, "a.mjs": upper(), "b.mjs": upper(), "c.mjs": upper(), ...files });

test("a bug that passes every case is found, shrunk and folded into one", async () => {
  const result = await agreeJson(project({ "b.mjs": wrongOn("  ") }), ["--explore", "500"]);
  expect(result).toMatchObject({ code: 1, compared: 503, sources: { suite: { disagreed: 0 } } });
  expect(result.disagreements).toMatchObject([
    { source: "explore", input: { text: "  " }, count: result.sources.explore.disagreed },
  ]);
  expect(result.sources.explore.disagreed).toBeGreaterThan(5);
});

test("JSON is varied and shrunk as JSON, and parameters keep their kinds", async () => {
  const sum = (items: string) =>
    upper(`if (!Array.isArray(input.items) || !["number", "bigint"].includes(typeof input.limit)) throw new Error("not an input of sum");
           const numbers = ${items}.filter((item) => typeof item === "number");
           return { ok: true, result: numbers.reduce((a, b) => a + b, 0) };`);
  const sumCase = (id: string, items: number[]) => ({
    id,
    operation: "sum",
    input: { items, limit: 9 },
    expect: { ok: { $type: "boolean" } },
  });
  const cwd = project({
    "suite/cases.json": [sumCase("few", [1, 2]), sumCase("more", [5, 7, 9])],
    "a.mjs": sum("input.items"),
    "b.mjs": sum("input.items.filter((item) => !(item > 50))"),
  });
  const { notCompared, disagreements } = await agreeJson(cwd, ["--explore", "1000"]);
  expect(notCompared).toBe(0);
  expect(disagreements.map(({ input }) => input)).toEqual([{ items: [51], limit: 0 }]);
});

test("the same seed gives the same bytes whatever the timing, and an id outlives the seed", async () => {
  const bug = "if (/[A-Z]{2}|\\t/.test(input.text)) return { ok: false };";
  const jitter = "if (input.text.length % 5 === process.pid % 5) await new Promise(setImmediate);";
  const cwd = project({ "b.mjs": upper(jitter + bug) });
  const first = await agreeJson(cwd, ["--explore", "600", "--seed", "7"]);
  const again = await agreeJson(cwd, ["--explore", "600", "--seed", "7", "--jobs", "2"]);
  const other = await agreeJson(cwd, ["--explore", "600", "--seed", "8"]);
  expect(again.stdout).toBe(first.stdout);
  expect(other.disagreements).not.toEqual(first.disagreements);
  expect(ids(other.disagreements).sort()).toEqual(ids(first.disagreements).sort());
  expect(first.disagreements.map(({ input }) => input.text).sort()).toEqual(["\t", "AA"]);
});

test("no implementation gets an input made from a case that it does not claim", async () => {
  const cwd = project({
    "suite/more.json": [upperCase("greek", "ωωω ωωω", { requires: "greek" })],
    "c.mjs": upper('if (/[ωΩ]/.test(input.text)) throw new Error("not claimed");', { capabilities: ["other"] }),
  });
  const { code, sources } = await agreeJson(cwd, ["--explore", "300"], comparing("abc"));
  expect([code, sources.explore.compared]).toEqual([0, 300]);
  expect(sources.explore.partly).toBeGreaterThan(0);
});

test("an input on which one of three crashes is shrunk too", async () => {
  const cwd = project({ "c.mjs": upper('if (input.text.includes("  ")) process.exit(9);') });
  const { disagreements, problems } = await agreeJson(cwd, ["--explore", "40"], comparing("abc"));
  expect(disagreements.map((one) => [camps(one), one.input])).toEqual([[["ab", "c"], { text: "  " }]]);
  expect(problems).toEqual([]);
});

test.each([
  ["crashes", "crash", "process.exit(1);"],
  ["hangs", "timeout", "await new Promise(() => setInterval(() => {}, 1000));"],
])("an adapter that %s on every new input ends the exploration, in failure", async (_, cause, fault) => {
  const known = JSON.stringify(CASES.map(({ input }) => input.text));
  const cwd = project({ "b.mjs": upper(`if (!${known}.includes(input.text)) { ${fault} }`) });
  const result = await agreeJson(cwd, ["--explore", "100000", "--timeout", cause === "timeout" ? "500ms" : "1m"]);
  const { compared, disagreed, causes } = result.sources.explore;
  expect([result.code, disagreed, causes]).toEqual([1, compared, { "not-run": 100_000 - compared }]);
  expect(result.errors).toMatchObject([{ implementation: "b", kind: cause }]);
  expect(result.problems.map(({ kind }) => kind)).toContain("gave-up");
});

test("a suite with nothing to vary fails rather than agrees", async () => {
  const cwd = project({ "suite/cases.json": [{ id: "bare", operation: "ping", expect: { ok: true } }] });
  expect(await agreeJson(cwd, ["--explore", "10"])).toMatchObject({
    code: 1,
    problems: [{ kind: "nothing-compared" }],
    warnings: [{ kind: "explore-exhausted" }],
  });
});

test("an interrupt exits 130 with what was found so far", async () => {
  const cwd = project({
    "b.mjs": upper('if (input.text === "") (await import("node:fs")).writeFileSync("begun", "");'),
  });
  const args = [...comparing(), "--explore", "100000000", "--reporter", "json=out.json"];
  const { child, done } = start([process.execPath, CLI, ...args], { cwd });
  await until(() => existsSync(join(cwd, "begun")), "the exploration");
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect(JSON.parse(read(cwd, "out.json"))).toMatchObject({ complete: false, sources: { suite: { compared: 3 } } });
});
