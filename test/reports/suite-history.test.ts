import { join } from "node:path";
import { diff, mergeReports, run, verify } from "concordat";
import { describe, expect, test } from "vitest";
import { concordat, folder, write } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";
import { ECHO_OBJECT, rendered } from "./support.ts";

const FIRST = [passing("a"), failing("b"), passing("old")];
const SECOND = [passing("a"), failing("b"), passing("old", { until: "1.0" }), failing("new", { since: "2.0" })];

function suiteOf(settings, cases) {
  const cwd = folder();
  const change = (newSettings, newCases) =>
    write(cwd, { "suite/suite.json": { name: "demo", ...newSettings }, "suite/cases.json": newCases });
  change(settings, cases);
  const suite = join(cwd, "suite");
  const report = async (options = {}) => (await run(suite, { impl: ECHO_OBJECT, ...options })).report;
  const mismatchesOf = async (stored, options = { impl: ECHO_OBJECT }) =>
    (await verify(stored, suite, options)).mismatches.map(({ kind, message }) => `${kind}: ${message}`).join("\n");
  return { cwd, change, report, mismatchesOf };
}

describe("a report for one revision", () => {
  test.each([[{ revisions: ["1.0"] }], [{ version: "1.0" }], [{}]])(
    "made with %j still verifies after the suite gains the next, and not after one of its cases changes",
    async (settings) => {
      const { change, report, mismatchesOf } = suiteOf(settings, FIRST);
      const [whole, part] = [await report(), await report({ filter: "a" })];
      const next = { revisions: ["1.0", "2.0"], capabilities: ["later"] };
      change(next, [...SECOND, passing("gated", { since: "2.0", requires: "later", level: "may" })]);
      expect([await mismatchesOf(whole), await mismatchesOf(part)]).toEqual(["", ""]);
      change(next, [...SECOND, passing("always")]);
      expect(await mismatchesOf(whole)).toMatch(/"always" .* missing from the report/);
    },
  );

  test("still verifies when the module that holds the suite gains the next, which leaves its code unchecked", async () => {
    const cwd = folder();
    const save = (name, revisions, cases) =>
      write(cwd, { [name]: `export default ${JSON.stringify({ revisions, cases })};` });
    save("one/suite.mjs", ["1.0"], FIRST);
    save("two/suite.mjs", ["1.0", "2.0"], SECOND);
    write(cwd, { "edited/suite.mjs": `export default ${JSON.stringify({ revisions: ["1.0"], cases: FIRST })}; 0;` });
    const { report } = await run(join(cwd, "one"), { impl: ECHO_OBJECT });
    const { mismatches, unchecked } = await verify(report, join(cwd, "two"));
    expect(mismatches).toEqual([]);
    expect(unchecked.join()).toContain("gained the revision 2.0");
    expect((await verify(report, join(cwd, "edited"))).mismatches).toMatchObject([{ kind: "suite" }]);
  });

  test("does not verify by a pass that only the suite's earlier code judged, unless it is run again", async () => {
    const step = { operation: "echo", input: { id: "a" }, expect: { ok: true } };
    const cases = [
      { id: "by-pattern", steps: [step, step] },
      { id: "by-code", steps: [{ ...step, assertion: "sound" }, step] },
    ];
    const suite = (revisions) =>
      folder({
        "suite.mjs": `export default { ...${JSON.stringify({ revisions, cases })}, assertions: { sound: () => true } };`,
      });
    const [one, two] = [suite(["1.0"]), suite(["1.0", "2.0"])];
    const { report } = await run(one, { impl: ECHO_OBJECT });
    expect((await verify(report, one)).mismatches).toEqual([]);
    expect((await verify(report, two)).mismatches).toEqual([
      { kind: "suite", message: expect.stringContaining('the pass of "by-code" again') },
    ]);
    expect((await verify(report, two, { impl: ECHO_OBJECT })).mismatches).toEqual([]);
  });

  test("cannot move a failure to another revision, or take another's name", async () => {
    const { report, mismatchesOf } = suiteOf({ revisions: ["1.0", "2.0"] }, SECOND);
    const honest = await report({ filter: ["a", "b", "new"], revision: "1.0" });
    expect(await mismatchesOf(honest)).toBe("");
    const moved = structuredClone(honest);
    moved.cases[1].since = "2.0";
    moved.runs[0].results[1] = { ...honest.runs[0].results[2], id: "b" };
    Object.assign(moved.runs[0].summary, { fail: 0, skip: 2 });
    expect(await mismatchesOf(moved, {})).toMatch(/^case: "b" .* missing from the report$/);
    const relabelled = { ...honest, suite: { ...honest.suite, version: "2.0" } };
    expect(await mismatchesOf(relabelled, {})).toMatch(/revision 1.0 is not the report's version.*digest/s);
    expect(await mismatchesOf(honest, { revision: "2.0" })).toBe("revision: the report is of 1.0, and not of 2.0");
  });

  test("names it in the statement and the badge, which counts only its cases", async () => {
    const { report } = suiteOf({ revisions: ["1.0", "2.0"] }, SECOND.toSpliced(1, 1));
    const { badge, claim } = await rendered(await report({ revision: "1.0" }), "badge claim");
    expect(JSON.parse(badge)).toMatchObject({ label: "demo 1.0", message: "2/2 passed", color: "brightgreen" });
    expect(claim).toContain("- Revision: 1.0");
  });

  test("has no regression in going to the next, and has one in going back", async () => {
    const { report } = suiteOf({ revisions: ["1.0", "2.0"] }, SECOND);
    const [one, two] = [await report({ revision: "1.0" }), await report()];
    expect(diff(one, two).runs[0]).toMatchObject({ regressions: 0, added: [{ id: "new" }], removed: [{ id: "old" }] });
    expect(diff(two, one).runs[0]).toMatchObject({ regressions: 1, newlySkipped: [{ id: "new" }] });
    expect(() => mergeReports([one, two])).toThrow("foreign");
  });
});

test("a renamed case keeps its place in verify and diff, and its new id hides nothing", async () => {
  const { change, report, mismatchesOf } = suiteOf({}, [passing("a"), failing("b")]);
  const before = await report();
  const renamed = [passing("a", { id: "x", formerly: "a" }), failing("b", { id: "y", formerly: "b" })];
  change({}, renamed);
  expect(await mismatchesOf(before)).toBe("");
  const forged = structuredClone(before);
  forged.runs[0].results[0].answer = { ok: false };
  expect(await mismatchesOf(forged, {})).toContain('"a" is said to be pass');
  const after = await report({ impl: { execute: () => ({ ok: true, result: { id: "other" } }) } });
  expect(diff(before, after).runs[0]).toMatchObject({
    newlyFailing: [{ id: "x", formerly: "a", regression: true }],
    newlyPassing: [{ id: "y", formerly: "b" }],
    added: [],
    removed: [],
  });
  change({}, [renamed[0], { ...renamed[1], expect: { ok: true } }]);
  expect(await mismatchesOf(before, {})).toMatch(/"y" .* was edited/);
});

test("the separate steps of a case verify in their shard, and merge to the whole", async () => {
  const step = (n, wanted = n) => ({ operation: "echo", input: { n }, expect: { result: { n: wanted } } });
  const later = { operation: "echo", input: { n: { $from: "first.result.n" } }, expect: { result: { n: 1 } } };
  const steps = [{ name: "first", ...step(1) }, step(2, 3), later];
  const { report, mismatchesOf } = suiteOf(
    {},
    ["p", "q", "r"].map((id) => ({ id, separate: true, steps })),
  );
  const shards = [await report({ shard: "1/2" }), await report({ shard: "2/2" })];
  const merged = mergeReports(shards);
  expect(merged.runs[0].summary).toMatchObject({ pass: 6, fail: 3 });
  for (const one of [...shards, merged, await report({ filter: "q" })]) expect(await mismatchesOf(one)).toBe("");
  expect((await verify(merged)).mismatches).toEqual([]);
});

test("verify judges each of many reports, and --complete refuses a partial one", async () => {
  const { cwd, report } = suiteOf({}, FIRST);
  const whole = await report();
  const forged = structuredClone(whole);
  forged.runs[0].summary.pass++;
  const stopped = structuredClone(whole);
  stopped.runs[0].results[1] = { id: "b", status: "error", reason: { kind: "not-run", message: "gave up" } };
  Object.assign(stopped.runs[0].summary, { fail: 0, error: 1 });
  const reports = { whole, part: await report({ shard: "1/2" }), forged, stopped };
  write(cwd, Object.fromEntries(Object.entries(reports).map(([name, value]) => [`${name}.json`, value])));
  write(cwd, { "claim.md": (await rendered(whole, "claim")).claim });
  const cli = (line) => concordat(["verify", ...line.split(" ")], { cwd });
  const [lax, alone, strict, statement] = await Promise.all([
    cli("whole.json part.json stopped.json suite"),
    cli("forged.json whole.json"),
    cli("whole.json part.json stopped.json --suite suite --complete --json"),
    cli("claim.md whole.json suite"),
  ]);
  expect(lax).toMatchObject({ code: 0, stdout: expect.stringContaining("3 of 3 reports verified.") });
  expect(alone).toMatchObject({ code: 1, stdout: expect.stringContaining("Not verified: forged.json\n") });
  expect([strict.code, JSON.parse(strict.stdout)]).toMatchObject([
    1,
    {
      ok: false,
      reports: [
        { file: "whole.json", ok: true, complete: true },
        { ok: false, mismatches: [{ kind: "partial", message: expect.stringContaining("--shard 1/2") }] },
        { ok: false, mismatches: [{ kind: "partial", message: expect.stringContaining("1 case never ran") }] },
      ],
    },
  ]);
  expect(statement).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("1 of 2 reports verified."),
    stderr: expect.stringMatching(/claim.md: .*needs the stored report/),
  });
});
