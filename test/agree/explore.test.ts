import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, read, start, until } from "../support/cli.ts";
import { agreeJson, camps, comparing, ids, project, upper, upperCase, wrongOn } from "./support.ts";

test("a bug that passes every case is found, shrunk and folded into one", async () => {
  const result = await agreeJson(project({ "b.mjs": wrongOn("  ") }), ["--explore", "500"]);
  expect(result).toMatchObject({ code: 1, compared: 503, sources: { suite: { disagreed: 0 } } });
  expect(result.disagreements).toMatchObject([
    { source: "explore", input: { text: "  " }, count: result.sources.explore.disagreed },
  ]);
  expect(result.sources.explore.disagreed).toBeGreaterThan(5);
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
