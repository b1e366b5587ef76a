import { diff, loadSuite, mergeReports, renderReport, run } from "concordat";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exitCodeOf } from "../../src/model/report.ts";
import { folder, readJson, STACK_TRACE, write } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";
import { CLAIM, MIXED, project, withoutTimings } from "./support.ts";

describe("merging, for any suite and any number of shards", () => {
  const profiles = fc.subarray(["core", "extra"]);
  const capabilities = fc.subarray(["links", "rename"]);
  const scenario = fc.record({
    cases: fc.uniqueArray(
      fc.record({
        id: fc.stringMatching(/^[a-c]{1,2}\/\d{1,2}$/),
        profile: profiles,
        requires: capabilities,
        operation: fc.constantFrom("echo", "echo", "reject", "decline", "throw"),
      }),
      { selector: ({ id }) => id, minLength: 1, maxLength: 25 },
    ),
    claims: fc.array(fc.record({ profiles, capabilities }), { minLength: 1, maxLength: 3 }),
    known: fc.subarray(["a*", "*1", "gone"]),
    isFiltered: fc.boolean(),
    noSkip: fc.boolean(),
    order: fc
      .integer({ min: 1, max: 5 })
      .chain((count) => fc.shuffledSubarray([1, 2, 3, 4, 5].slice(0, count), { minLength: count })),
  });

  function execute(operation, input) {
    if (operation === "throw") throw new Error("boom");
    return operation === "decline" ? { unavailable: "not built" } : { ok: operation === "echo", result: input };
  }

  async function runAll(cwd, { cases, claims, known, isFiltered, noSkip, order }) {
    write(cwd, {
      "suite/suite.yaml": "profiles: { core: {}, extra: { implies: [core] } }",
      "suite/cases.json": cases.map((fields) => passing(fields.id, fields)),
      "known.json": known.map((id) => ({ id, reason: "later" })),
    });
    const suite = await loadSuite(`${cwd}/suite`);
    const impl = claims.map((metadata, index) => ({ name: `impl${index}`, metadata, execute }));
    const filter = isFiltered ? cases.slice(0, 2).map(({ id }) => `${id[0]}*`) : [];
    const options = { impl, filter, noSkip, known: `${cwd}/known.json` };
    const shards = [];
    for (const index of order) {
      const { report } = await run(suite, { ...options, shard: `${index}/${order.length}` });
      shards.push(report);
    }
    return { whole: await run(suite, options), shards };
  }

  test("gives the unsharded report and its exit code, in any order and in stages", async () => {
    const cwd = folder();
    const property = fc.asyncProperty(scenario, async (given) => {
      const { whole, shards } = await runAll(cwd, given);
      const merged = mergeReports(shards);
      expect(withoutTimings(merged)).toEqual(withoutTimings(whole.report));
      expect(exitCodeOf(merged)).toBe(whole.exitCode);
      const eachAlone = given.claims.map((_, index) => mergeReports(shards, { impl: `impl${index}` }));
      expect(mergeReports(eachAlone)).toEqual(merged);
    });
    await fc.assert(property, { seed: 9, numRuns: 25 });
  });

  test("names any shard that is left out or given twice", async () => {
    const cwd = folder();
    const sharded = scenario.filter(({ order }) => order.length > 1);
    const property = fc.asyncProperty(sharded, async (given) => {
      const [first, ...rest] = (await runAll(cwd, given)).shards;
      const name = `${given.order[0]}/${given.order.length}`;
      expect(() => mergeReports(rest)).toThrow(`missing shard ${name} of impl0`);
      expect(() => mergeReports([first, ...rest, first])).toThrow(
        `shard ${name} of impl0 is repeated, in report 1 and report ${given.order.length + 1}`,
      );
    });
    await fc.assert(property, { seed: 3, numRuns: 10 });
  });
});

describe("report", () => {
  test("merges shard files into the unsharded report, and exits as that run did", async () => {
    const { cwd, cli, store } = project();
    const [whole] = await Promise.all([
      store("whole.json"),
      ...[1, 2, 3].map((index) => store(`${index}.json`, "--shard", `${index}/3`)),
    ]);
    const merged = await cli(["report", "3.json", "1.json", "2.json", "--reporter", "json=merged.json"]);
    expect(merged.code).toBe(1);
    expect(merged.stdout).toContain("3 pass, 1 fail, 1 error, 3 skip");
    expect(withoutTimings(readJson(cwd, "merged.json"))).toEqual(withoutTimings(whole));
  });

  test("fails shards that are each allowed to be all skipped", async () => {
    const { cli, run } = project([passing("x", { requires: "rename" })]);
    for (const index of [1, 2])
      expect((await run("--shard", `${index}/2`, "--reporter", `json=${index}.json`)).code).toBe(0);
    const merged = await cli(["report", "1.json", "2.json"]);
    expect(merged.code).toBe(1);
    expect(merged.stdout).toContain("every case was skipped");
  });

  test("refuses a foreign shard by name", async () => {
    const { cwd, cli, store, edit } = project(MIXED, CLAIM, {
      "next/echo.mjs": echoModule({ ...CLAIM, version: "2" }),
    });
    await Promise.all([
      store("1.json", "--shard", "1/3"),
      store("2.json", "--shard", "2/3"),
      store("3.json", "--shard", "3/3"),
      store("count.json", "--shard", "3/4"),
      store("filter.json", "--shard", "3/3", "--filter", "link/*"),
      store("version.json", "--shard", "3/3", "--impl", "next/echo.mjs"),
      store("strict.json", "--shard", "3/3", "--no-skip"),
    ]);
    write(cwd, { "suite/cases.json": [...MIXED, passing("new")] });
    await store("digest.json", "--shard", "3/3");
    for (const file of ["count.json", "filter.json", "version.json", "strict.json", "digest.json"]) {
      const ran = await cli(["report", file, "1.json", "2.json"]);
      expect([ran.code, ran.stdout]).toEqual([2, ""]);
      expect(ran.stderr).toContain(`${file} is foreign`);
    }
    edit("3.json", "short.json", (report) => [report.cases.pop(), report.runs[0].results.pop()]);
    expect((await cli(["report", "1.json", "2.json", "short.json"])).stderr).toContain("results for 7 cases of 8");
  });

  test("keeps apart two implementations whose files share a name", async () => {
    const { cwd, cli, store } = project([passing("a")], {}, { "other/echo.mjs": echoModule({}) });
    await Promise.all([store("a.json"), store("b.json", "--impl", "other/echo.mjs")]);
    expect((await cli(["report", "a.json", "b.json", "--reporter", "json=both.json"])).code).toBe(0);
    expect(readJson(cwd, "both.json").runs.map(({ name, target }) => [name, target])).toEqual([
      ["echo.mjs", "echo.mjs"],
      ["echo.mjs-2", "other/echo.mjs"],
    ]);
    expect((await cli(["report", "a.json", "a.json"])).stderr).toContain("is repeated");
  });

  test("--impl keeps one implementation, though another lacks a shard, and names a slip", async () => {
    const { cwd, cli, store } = project([passing("a")], CLAIM, { "other.mjs": echoModule({}) });
    await Promise.all([store("a.json"), store("b.json", "--impl", "other.mjs", "--shard", "1/2")]);
    const only = (name) => cli(["report", "a.json", "b.json", "--impl", name, "--reporter", `badge=${name}.json`]);
    const [byClaim, slip] = await Promise.all([only("echo"), only("echo.js")]);
    expect([byClaim.code, readJson(cwd, "echo.json").message]).toEqual([0, "1/1 passed"]);
    expect(slip).toMatchObject({ code: 2, stderr: expect.stringContaining('did you mean "echo.mjs"') });
  });

  test("refuses shards that other code judged, and keeps no rerun flag that only one of them had", async () => {
    const { store } = project([passing("a"), passing("b")], CLAIM, { "k.json": [] });
    const [one, two] = await Promise.all([store("1.json", "--shard", "1/2"), store("2.json", "--shard", "2/2")]);
    const withCode = (report, code) => ({ ...report, suite: { ...report.suite, code } });
    expect(() => mergeReports([withCode(one, "sha256:1"), withCode(two, "sha256:2")])).toThrow("other code");
    const withKnown = (report, known) => ({ ...report, invocation: { ...report.invocation, known } });
    expect(mergeReports([withKnown(one, ["all", "one"]), withKnown(two, ["all"])]).invocation.known).toEqual(["all"]);
  });

  test("believes the results, and not the stored counts", async () => {
    const { cli, store, edit } = project([failing("a")]);
    await store("r.json");
    edit("r.json", "green.json", ({ runs }) => Object.assign(runs[0].summary, { pass: 1, fail: 0 }));
    expect((await cli(["report", "green.json"])).code).toBe(1);
    edit("r.json", "stopped.json", (report) => (report.complete = false));
    expect((await cli(["report", "stopped.json"])).code).toBe(130);
  });

  test.each([
    [{ status: "pass" }, "it has mismatches"],
    [{ status: "pass", mismatches: [] }, "fewer failures than its summary"],
  ])("refuses a failure that was edited away with %j", async (edit, message) => {
    const impl = { execute: () => ({ ok: false, error: "no" }) };
    const { report } = await run(folder({ "cases.json": [passing("a")] }), { impl });
    const edited = JSON.parse(JSON.stringify(report));
    Object.assign(edited.runs[0].results[0], edit);
    expect(() => mergeReports([edited])).toThrow(message);
    expect(() => diff(report, edited)).toThrow(message);
    await expect(renderReport(edited, { reporter: [] })).rejects.toThrow(message);
  });

  test.each([
    ["is not a Concordat report", () => ({ tests: [] })],
    ["is not a valid report", (report) => ({ ...report, cases: 1 })],
    ["not one for each case", (report) => ({ ...report, cases: [] })],
  ])("refuses an unusable file: %s", async (message, change) => {
    const { cwd, cli, store } = project([passing("a")]);
    write(cwd, { "bad.json": change(await store("r.json")) });
    const ran = await cli(["report", "bad.json"]);
    expect(ran.code).toBe(2);
    expect(ran.stderr).toContain(message);
    expect(ran.stderr).not.toMatch(STACK_TRACE);
  });
});
