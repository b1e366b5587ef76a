import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { concordat, folder, ROOT, read, readJson } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { programme } from "./support.ts";

const named = (implementation: string, version = "1") => ({ implementation, version });
const newest = ({ implementations }) =>
  Object.fromEntries(implementations.map(({ name, history }) => [name, history.at(-1)]));
const verdicts = (results) => Object.values(newest(results)).map(({ conformance }) => conformance);

const WITH_REQUIREMENTS = {
  "suite/suite.yaml": "name: demo\ncases: cases.json\nspec: { requirements: requirements.json }",
  "suite/requirements.json": [
    { id: "both", level: "must", quote: "It MUST do both.", url: "javascript:void 0" },
    { id: "one", level: "must", quote: "It MUST do one." },
    { id: "nice", level: "should", quote: "It SHOULD be nice." },
    { id: "untested", level: "must", quote: "It MUST be quick." },
  ],
  "suite/cases.json": [
    passing("a", { rules: ["both", "one"] }),
    passing("b", { rules: "both" }),
    passing("c", { rules: "nice" }),
    passing("aside", { rules: "one", skip: "disputed" }),
  ],
};

test("a requirement is passed by those whose current release passes every case of it", async () => {
  const { submit, build, text, json } = programme(WITH_REQUIREMENTS);
  const reports = [
    await submit(named("x", "1")),
    await submit(named("x", "2"), { wrong: ["b"] }),
    await submit(named("y"), { wrong: ["c"] }),
    await submit(named("z"), { declines: ["a"] }),
  ];
  const results = await build([...reports.toReversed(), `./${reports[0]}`]);
  expect(json("results.json")).toEqual(results);
  expect(results.requirements).toEqual([
    { id: "both", level: "must", passedBy: ["y"] },
    { id: "one", level: "must", passedBy: ["x", "y"] },
    { id: "nice", level: "should", passedBy: ["x", "z"] },
    { id: "untested", level: "must", passedBy: [] },
  ]);
  expect(results.implementations[0].history.map(({ version }) => version)).toEqual(["1", "2"]);
  expect(verdicts(results)).toEqual(["does-not-conform", "conforms", "incomplete"]);
  expect(text("requirements.html")).toMatch(
    /both MUST .*It MUST do both.* untested MUST no case .*The other req.* one MUST/,
  );
  expect(text("implementations/x.html")).toContain("1 newly failing b ");
  expect(text("implementations/y.html")).toContain("1 fail (SHOULD)");
  expect(json("badges/y.json")).toMatchObject({ label: "demo (MUST)", message: "2/4 passed, 1 missed SHOULD" });

  expect(newest(await build(reports, { require: "should" })).y.conformance).toBe("does-not-conform");
  expect(json("badges/y.json")).toMatchObject({ label: "demo (SHOULD)", color: "red" });
});

test("without a file of requirements, rules stand in, and a section includes its subsections", async () => {
  const { submit, build } = programme({
    "suite/suite.yaml": "cases: cases.json\nspec: { files: [spec.md] }",
    "suite/spec.md": "# 1 Preface\n\nHello.\n\n# 2 Rules\n\n## 2.1 One\n\n## 2.2 Two\n\n# 3 Speed\n\nIt MAY be quick.",
    "suite/cases.json": [passing("a", { rules: "2.1" }), passing("b", { rules: "2.2", level: "should" })],
  });
  expect((await build([await submit(named("x"), { wrong: ["b"] })])).requirements).toEqual([
    { id: "§2", level: "must", passedBy: [] },
    { id: "§2.1", level: "must", passedBy: ["x"] },
    { id: "§2.2", level: "should", passedBy: [] },
    { id: "§3", level: "may", passedBy: [] },
  ]);
});

test("neither a known failure, a narrow claim nor an invalid one conforms", async () => {
  const { submit, build, text } = programme({
    "suite/suite.yaml": "cases: cases.json\ncapabilities: [base, extra]\nversion: 1.0.0",
    "suite/cases.json": [passing("a"), passing("b", { requires: "extra" })],
    "known.json": [{ id: "a", reason: "by design" }],
  });
  const results = await build([
    await submit(named("excused"), { wrong: ["a"], known: "known.json" }),
    await submit({ ...named("invalid"), spec_version: "9.0" }),
    await submit({ ...named("narrow"), capabilities: ["base"] }),
  ]);
  expect(verdicts(results)).toEqual(["does-not-conform", "has-problems", "conforms-in-part"]);
  expect(text("implementations/excused.html")).toContain("by design");
});

test("a report of an older suite has not run the new and the edited cases, and a renamed case keeps its history", async () => {
  const cases = [passing("kept", { rules: "r1" }), passing("edited", { rules: "r2" }), passing("old"), passing("gone")];
  const { submit, build, change, text, json } = programme({ "suite/cases.json": cases });
  const early = [await submit(named("x"), { wrong: ["old"] }), await submit(named("y"))];
  change({
    "suite/cases.json": [
      cases[0],
      { ...cases[1], expect: { result: { id: "edited" } } },
      { ...cases[2], id: "renamed", formerly: ["old"] },
      passing("added"),
    ],
  });
  const results = await build([...early, await submit(named("x", "2"))]);
  expect(newest(results)).toMatchObject({
    x: { olderSuite: false, conformance: "conforms" },
    y: { olderSuite: true, conformance: "incomplete", summary: { total: 4, pass: 2, notRun: 2 } },
  });
  expect(results.requirements.map(({ passedBy }) => passedBy)).toEqual([["x", "y"], ["x"]]);
  expect(text("implementations/x.html")).toContain(
    "1 newly passing renamed 2 passing, and not run before edited added",
  );
  expect(text("index.html")).toMatch(/ y 1 incomplete older suite 2 pass 2 not run/);
  expect(json("badges/y.json")).toMatchObject({ message: "2/4 passed (older suite)", color: "lightgrey" });
});

test("a report for one revision stays current when the suite gains the next", async () => {
  const first = passing("first", { rules: "r" });
  const { cwd, submit, build, change, json } = programme({
    "suite/suite.yaml": 'name: demo\ncases: cases.json\nrevisions: ["1.0"]',
    "suite/cases.json": [first],
  });
  const early = await submit(named("x"));
  change({
    "suite/suite.yaml": 'name: demo\ncases: cases.json\nrevisions: ["1.0", "2.0"]',
    "suite/cases.json": [first, passing("later", { rules: "r", since: "2.0" })],
  });
  const reports = [early, await submit({ ...named("y"), spec_version: "1.0" }), await submit(named("z"))];
  const results = await build(reports);
  const atFirst = { revision: "1.0", olderSuite: false, conformance: "conforms", summary: { total: 1, skip: 0 } };
  expect(newest(results)).toMatchObject({ x: atFirst, y: atFirst, z: { revision: "2.0", summary: { pass: 2 } } });
  expect(results.requirements[0].passedBy).toEqual(["z"]);
  expect(json("badges/x.json").label).toBe("demo 1.0");
  const sameDay = {
    ...readJson(cwd, await submit(named("z"), { revision: "1.0" })),
    created: newest(results).z.created,
  };
  change({ "same-day.json": sameDay });
  expect(newest(await build([...reports, "same-day.json"])).z.revision).toBe("2.0");
  expect((await build(reports, { revision: "1.0" })).requirements[0].passedBy).toEqual(["x", "y", "z"]);
});

test.each([
  ["", ["1.0"]],
  [", though the suite has gained a revision", ["1.0", "2.0"]],
])("a pass that cannot be judged again does not outlive the code that gave it%s", async (_, laterRevisions) => {
  const step = { operation: "echo", input: { id: "a" }, expect: { ok: true } };
  const cases = [
    { id: "by-pattern", steps: [step, step] },
    { id: "by-code", steps: [{ ...step, assertion: "sound" }, step] },
  ];
  const suite = (verdict, revisions) => ({
    "suite/suite.mjs": `export default { revisions: ${JSON.stringify(revisions)}, cases: ${JSON.stringify(cases)}, assertions: { sound: () => ${verdict} } };`,
  });
  const { cwd, submit, change } = programme(suite(true, ["1.0"]));
  const report = await submit(named("x"));
  change({ ...suite(false, laterRevisions), "reports/copy.json": read(cwd, report) });
  expect((await concordat(["site", "reports", "--suite", "suite", "--out", "out"], { cwd })).code).toBe(0);
  const entry = { olderSuite: true, conformance: "incomplete", summary: { pass: 1, notRun: 1 } };
  expect(readJson(cwd, "out/results.json").implementations[0].history).toMatchObject([entry, entry]);
});

test("a run's --no-skip does not change its verdict", async () => {
  const cases = [passing("a", { profile: "core" }), passing("b", { profile: "extra" })];
  const { submit, build } = programme({ "suite/cases.json": cases });
  const results = await build([await submit({ ...named("x"), profiles: ["core"] }, { noSkip: true })]);
  expect(newest(results).x).toMatchObject({ conformance: "conforms-in-part", summary: { pass: 1, fail: 0, skip: 1 } });
});

test("a document's tests are its cases", async () => {
  const document = (value) => `<Test name="sum">\n<AssertEquals actual={1 + 1} expected={${value}} />\n</Test>\n`;
  const { submit, build, change } = programme({ "doc.md": document(2) });
  const reports = [await submit(named("x"), { suite: "doc.md" })];
  expect(newest(await build(reports, { suite: "doc.md" })).x).toMatchObject({
    conformance: "conforms",
    summary: { pass: 1 },
  });
  change({ "doc.md": document(3) });
  expect(newest(await build(reports, { suite: "doc.md" })).x.summary).toMatchObject({ pass: 0, notRun: 1 });
});

test("the command shows a report stored by the first release", async () => {
  const cwd = folder();
  cpSync(join(ROOT, "test/compatibility/fixtures"), cwd, { recursive: true });
  const ran = await concordat(["site", "report-1.json", "--suite", "suite", "--out", "out"], { cwd });
  expect(ran).toEqual({ code: 0, stdout: "Wrote out/index.html: 1 implementation, 1 report.\n", stderr: "" });
  expect(newest(readJson(cwd, "out/results.json")).echo).toMatchObject({
    olderSuite: false,
    summary: { pass: 1, fail: 1, error: 1, skip: 1, notRun: 0 },
  });
});
