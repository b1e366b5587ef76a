import { diff, run } from "concordat";
import { describe, expect, test } from "vitest";
import { concordat, folder, write } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";
import { CLAIM, MIXED, project } from "./support.ts";

/** Answers wrongly for the ids in `wrong`. */
const adapter = (wrong: string[], claim: object = CLAIM) => `
export const metadata = ${JSON.stringify(claim)};
export const execute = (_, input) => ({ ok: !${JSON.stringify(wrong)}.includes(input.id), result: input });`;

/** Runs, applies `changes` to the files, runs again, and compares. */
async function compare(cases, files, changes, { before = [], after = [] } = {}) {
  const { cwd, cli, store } = project(cases, CLAIM, files);
  await store("old.json", ...before);
  write(cwd, changes);
  await store("new.json", ...after);
  const [text, json] = await Promise.all(
    [[], ["--json"]].map((flag) => cli(["diff", "old.json", "new.json", ...flag])),
  );
  const [run = {}] = json.stdout ? JSON.parse(json.stdout).runs : [];
  const lists = Object.entries(run).filter(([, list]) => list[0]?.id !== undefined);
  return { ...text, lists: Object.fromEntries(lists.map(([name, list]) => [name, list.map(({ id }) => id)])) };
}

test("a format option that changed excuses no regression", async () => {
  const fence = "`".repeat(32);
  const suite = `${folder({ "spec.txt": `${fence} example\nx\n.\n<p>x</p>\n${fence}\n` })}/spec.txt`;
  const judge = async (html, set) =>
    (await run(suite, { impl: { execute: () => ({ ok: true, result: { html } }) }, set })).report;
  expect(diff(await judge("<p>x</p>\n"), await judge("", { exact: "true" })).regressions).toBe(1);
});

describe("diff", () => {
  test("finds no change between two runs that fail alike", async () => {
    const { code, stdout, lists } = await compare(MIXED, {}, {});
    expect([code, lists]).toEqual([0, {}]);
    expect(stdout).toContain("no change");
  });

  test("exits 1 on a case that newly fails, whatever else got better", async () => {
    const cases = ["a", "b", "c"].map((id) => passing(id));
    const ran = await compare(cases, { "echo.mjs": adapter(["a", "b"]) }, { "echo.mjs": adapter(["c"]) });
    expect([ran.code, ran.lists]).toEqual([1, { newlyFailing: ["c"], newlyPassing: ["a", "b"] }]);
    expect(ran.stdout).toMatch(/newly failing \(1\)\n {4}- c {2}pass → fail/);
  });

  test("lists a skip that now fails apart from a pass that broke, and counts both", async () => {
    const cases = [passing("broke"), passing("first", { requires: "extra" })];
    const claiming = (capabilities: string[], isRight: boolean) =>
      `export const metadata = { capabilities: ${JSON.stringify(capabilities)} };
      export const execute = (_, result) => ({ ok: ${isRight}, result });`;
    const ran = await compare(
      cases,
      { "echo.mjs": claiming(["other"], true) },
      { "echo.mjs": claiming(["extra"], false) },
    );
    expect([ran.code, ran.lists]).toEqual([1, { newlyFailing: ["broke", "first"] }]);
    expect(ran.stdout).toMatch(
      /newly failing \(1\)\n {4}- broke .*\n {2}run for the first time and failing \(1\)\n {4}- first {2}skip → fail/,
    );
  });

  test("lists changes of the suite apart, and does not hold them against the implementation", async () => {
    const cases = [passing("same"), passing("edited"), passing("removed")];
    const ran = await compare(
      cases,
      {},
      { "suite/cases.json": [failing("added"), failing("edited"), passing("same")] },
    );
    expect([ran.code, ran.lists]).toEqual([0, { added: ["added"], removed: ["removed"], edited: ["edited"] }]);
  });

  test("does not take a new timeout for the cause of a wrong answer", async () => {
    const changes = { "echo.mjs": adapter(["a"]), "suite/cases.json": [passing("a", { timeout: "30s" })] };
    const ran = await compare([passing("a")], { "echo.mjs": adapter([]) }, changes);
    expect([ran.code, ran.lists]).toEqual([1, { newlyFailing: ["a"] }]);
  });

  const dropped = { "echo.mjs": echoModule({ ...CLAIM, capabilities: ["other"] }) };
  const linked = [passing("a"), failing("bad", { requires: "links" })];
  test.each([
    ["by itself", dropped, []],
    ["under --no-skip", dropped, ["--no-skip"]],
    ["while the case is edited", { ...dropped, "suite/cases.json": [linked[0], { ...linked[1], input: 1 }] }, []],
  ])("takes dropping a claim to hide a failure for a regression: %s", async (_, changes, args) => {
    const ran = await compare(linked, {}, changes, { before: args, after: args });
    expect([ran.code, ran.lists]).toEqual([1, { newlySkipped: ["bad"] }]);
    expect(ran.stdout).toContain("capability links: dropped, and was broken");
  });

  test("shows a wider claim that holds, and exits 0", async () => {
    const wider = { "echo.mjs": echoModule({ ...CLAIM, version: "2", capabilities: ["links", "rename"] }) };
    const ran = await compare(MIXED, {}, wider);
    expect([ran.code, ran.lists]).toEqual([0, { newlyPassing: ["rename"] }]);
    expect(ran.stdout).toMatch(/version: "1.2.3" → "2"[\s\S]*capability rename: newly claimed, and upheld/);
  });

  test("does not vouch for a case that the new run left out", async () => {
    const ran = await compare([passing("a"), passing("b")], {}, {}, { after: ["--filter", "a"] });
    expect([ran.code, ran.lists]).toEqual([1, { notCompared: ["b"] }]);
    expect(ran.stdout).toMatch(/New report. Partial run: 1 of 2 cases[\s\S]*may hide a regression \(1\)\n {4}- b/);
    expect(ran.stdout).toContain("1 case not compared");
  });

  test("takes a new problem of the run, or a missing implementation, for a regression", async () => {
    const invalid = await compare([passing("a")], {}, { "echo.mjs": echoModule({ ...CLAIM, profiles: 1 }) });
    expect(invalid).toMatchObject({ code: 1, stdout: expect.stringContaining("invalid claim") });
    const both = ["--impl", "x=echo.mjs", "--impl", "y=echo.mjs"];
    const fewer = await compare([passing("a")], {}, {}, { before: both, after: both.slice(2) });
    expect(fewer).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Only the old report has the implementation x"),
    });
  });

  test("refuses reports that share no case", async () => {
    const ran = await compare([passing("a")], {}, { "suite/cases.json": [passing("b")] });
    expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining("no case in common") });
  });
});

describe("an edit or a selection excuses only what it could have caused", () => {
  /** `behaviour` gives, by operation, a wrong answer, a throw or a skip. */
  async function reportOf({ cases, behaviour = {}, version = "1", ...options }) {
    const execute = (operation, input) => {
      if (behaviour[operation] === "throws") throw new Error("boom");
      return behaviour[operation] === "declines" ? { unavailable: "no" } : { ok: !behaviour[operation], result: input };
    };
    const cwd = folder({
      "suite.json": { name: "demo", version },
      "cases.json": [passing("same", { operation: "same" }), ...cases],
    });
    const metadata = { capabilities: ["links"], spec_version: "1" };
    return (await run(cwd, { impl: { name: "x", metadata, execute }, ...options })).report;
  }
  const a = passing("a");
  const steps = [{ id: "a", steps: ["first", "second"].map((operation) => ({ operation, expect: { ok: true } })) }];
  const [wrong, throws] = [{ echo: "wrong" }, { echo: "throws" }];

  test.each([
    ["a new tag", { cases: [a] }, { cases: [{ ...a, tags: ["smoke"] }], behaviour: wrong }, "newlyFailing", 1],
    [
      "a new rule",
      { cases: [a] },
      { cases: [{ ...a, rules: ["R1"] }], behaviour: { echo: "declines" } },
      "newlySkipped",
      1,
    ],
    ["a claimed gate", { cases: [a] }, { cases: [{ ...a, requires: "links" }], behaviour: wrong }, "newlyFailing", 1],
    ["an unclaimed gate", { cases: [a] }, { cases: [{ ...a, requires: "rename" }] }, "edited", 0],
    ["a tag alone", { cases: [a] }, { cases: [{ ...a, tags: ["smoke"] }] }, "edited", 0],
    ["a new id", { cases: [a] }, { cases: [{ ...a, id: "b" }], behaviour: wrong }, "newlyFailing", 1],
    ["a new id alone", { cases: [a] }, { cases: [{ ...a, id: "b" }] }, "added", 0],
    ["a new expectation and a throw", { cases: [a] }, { cases: [failing("a")], behaviour: throws }, "newlyFailing", 1],
    ["a new input and a throw", { cases: [a] }, { cases: [{ ...a, input: 1 }], behaviour: throws }, "edited", 0],
    ["fail to error", { cases: [a], behaviour: wrong }, { cases: [a], behaviour: throws }, "failingDifferently", 1],
    ["error to fail", { cases: [a], behaviour: throws }, { cases: [a], behaviour: wrong }, "failingDifferently", 0],
    [
      "an earlier step",
      { cases: steps, behaviour: { second: "wrong" } },
      { cases: steps, behaviour: { first: "wrong" } },
      "failingDifferently",
      1,
    ],
    [
      "a later step",
      { cases: steps, behaviour: { first: "wrong" } },
      { cases: steps, behaviour: { second: "wrong" } },
      "failingDifferently",
      0,
    ],
    [
      "a failure that the old run left out",
      { cases: [a], filter: "same" },
      { cases: [a], behaviour: wrong },
      "notCompared",
      1,
    ],
    ["a pass that the old run left out", { cases: [a], filter: "same" }, { cases: [a] }, "notCompared", 0],
  ])("%s", async (_, before, after, list, regressions) => {
    const changes = diff(await reportOf(before), await reportOf(after));
    expect([changes.runs[0][list].length, changes.regressions]).toEqual([1, regressions]);
  });

  test("a case that a report of the same suite has lost was not removed from the suite", async () => {
    const whole = await reportOf({ cases: [a] });
    const short = {
      ...whole,
      cases: whole.cases.slice(0, 1),
      runs: [{ ...whole.runs[0], results: whole.runs[0].results.slice(0, 1) }],
    };
    expect(diff(whole, short)).toMatchObject({ regressions: 1, runs: [{ notCompared: [{ id: "a" }], removed: [] }] });
  });

  test("both versions of the suite are named, and the claimed one", async () => {
    const cwd = folder({
      "old.json": await reportOf({ cases: [] }),
      "new.json": await reportOf({ cases: [], version: "2" }),
    });
    const { stdout } = await concordat(["diff", "old.json", "new.json"], { cwd });
    expect(stdout).toMatch(/demo 1 → demo 2\n.*claims version 1 of the spec/);
  });
});
