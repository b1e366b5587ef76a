import { expect, test } from "vitest";
import * as z from "zod";
import { compareSemVer, parseSemVer } from "../../src/site/semver.ts";
import { readJson } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { programme } from "./support.ts";

const SUITE = { "suite/cases.json": [passing("a"), passing("b")] };
const x = (version?: string) => ({ implementation: "x", version });
const versionsOf = ({ implementations: [{ history }] }) => history.map(({ version }) => version);

test("versions are ordered as SemVer orders them", () => {
  const ordered = [
    "0.9.9",
    "1.0.0-2",
    "1.0.0-10",
    "1.0.0-B",
    "1.0.0-a",
    "1.0.0-a.9",
    "1.0.0-a.x",
    "1.0.0-a10",
    "1.0.0-a9",
  ]
    .concat("1.0.0+z-1", "v1.2.0", "1.10.0", "9007199254740992.0.0", "9007199254740993.0.0")
    .map(parseSemVer);
  for (const [i, a] of ordered.entries())
    for (const [j, b] of ordered.entries()) expect(Math.sign(compareSemVer(a, b))).toBe(Math.sign(i - j));
  expect(["1.0", "2026.01.02", "1.0.0-", "1.0.0-a..b", "1.0.0.0", "nightly"].filter(parseSemVer)).toEqual([]);
});

test("an old release that is reported late is not the current one, and a rerun erases no regression", async () => {
  const { submit, build, text, json } = programme(SUITE);
  const results = await build([
    await submit(x("1.10.0"), { wrong: ["a", "b"] }),
    await submit(x("1.10.0"), { wrong: ["b"] }),
    await submit(x("1.9.0")),
  ]);
  expect(versionsOf(results)).toEqual(["1.9.0", "1.10.0", "1.10.0"]);
  expect(text("index.html")).toContain(" x 1.10.0 does not conform 1 pass");
  expect(json("badges/x.json")).toMatchObject({ message: "1/2 passed", color: "red" });
  expect(text("implementations/x.html")).toMatch(/Compared with 1\.9\.0 .* 1 newly failing b .* 1 other report/);
});

test("where a version is not SemVer, a release is as old as its first report", async () => {
  const { submit, build } = programme(SUITE);
  const reports = [];
  for (const version of ["2.0.0", "nightly", "1.0.0", "2.0.0"]) reports.push(await submit(x(version)));
  expect(versionsOf(await build(reports.toReversed()))).toEqual(["2.0.0", "2.0.0", "nightly", "1.0.0"]);
});

test.each([
  ["one release", "1.0.0", "1.0.0", undefined],
  ["a later release", "1.0.0", "2.0.0", [{ version: "2.0.0", revision: "1.0" }]],
  ["no version", undefined, undefined, [{ revision: "1.0" }]],
])("the standing is for the site's revision, though another was run later: %s", async (_, first, second, later) => {
  const { submit, build } = programme({
    "suite/suite.json": { revisions: ["1.0", "2.0"], cases: "cases.json" },
    "suite/cases.json": [passing("a"), passing("b", { since: "2.0" })],
  });
  const reports = [await submit(x(first), { wrong: ["b"] }), await submit(x(second), { revision: "1.0" })];
  const [newest] = (await build(reports)).implementations;
  expect([newest.history.at(-1), newest.later]).toMatchObject([{ conformance: "does-not-conform" }, later]);
  const [earlier] = (await build(reports, { revision: "1.0" })).implementations;
  expect(earlier.history.at(-1)).toMatchObject({ revision: "1.0", conformance: "conforms" });
});

test("two runs of one release with different names are refused by name, in one report or in two", async () => {
  const { cwd, submit, build, change } = programme(SUITE);
  const report = readJson(cwd, await submit(x("1.0.0")));
  const run = (name: string, version = "1.0.0") => ({ ...report.runs[0], name, claim: x(version) });
  const holding = (...runs) => ({ ...report, runs });
  change({
    both: holding(run("native"), run("wasm")),
    native: holding(run("native")),
    wasm: holding(run("wasm")),
    next: holding(run("wasm", "2.0.0")),
  });
  for (const files of [["both"], ["native", "wasm"]])
    await expect(build(files)).rejects.toThrow(/"wasm" claims to be "x 1.0.0", and so does the run "native"/);
  expect(versionsOf(await build(["native", "next"]))).toEqual(["1.0.0", "2.0.0"]);
});

test("a skip that now fails is listed apart from a pass that broke", async () => {
  const { submit, build, text } = programme(SUITE);
  await build([await submit(x("1.0.0"), { declines: ["b"] }), await submit(x("1.1.0"), { wrong: ["a", "b"] })]);
  expect(text("implementations/x.html")).toContain("1 newly failing a 1 run for the first time and failing b ");
});

test("parameters that differ from their defaults stand beside the verdict", async () => {
  const { submit, build, text } = programme({
    ...SUITE,
    "suite/suite.json": { params: { size: 1, space: "all" }, cases: "cases.json" },
  });
  const reports = [await submit(x("1.0.0")), await submit(x("2.0.0"), { set: { size: "1", space: "mine" } })];
  const [{ history }] = (await build(reports)).implementations;
  expect(history.map(({ params }) => params)).toEqual([undefined, { space: "mine" }]);
  expect(text("index.html")).toContain("conforms with space=mine 2 pass");
});

// https://shields.io/badges/endpoint-badge lists the fields, and the service refuses any other.
const ENDPOINT = z.strictObject({
  schemaVersion: z.literal(1),
  label: z.string(),
  message: z.string().min(1),
  color: z.enum(["brightgreen", "green", "yellowgreen", "yellow", "orange", "red", "blue", "grey", "lightgrey"]),
});

test("a badge of each colour has only fields and colours that shields.io documents", async () => {
  const { submit, build, change, json } = programme(SUITE);
  const reports = [await submit({ implementation: "old" })];
  change({ "suite/cases.json": [passing("a"), passing("b"), passing("c")] });
  for (const [implementation, options] of Object.entries({ all: {}, some: { declines: ["a"] }, bad: { wrong: ["a"] } }))
    reports.push(await submit({ implementation }, options));
  const { implementations } = await build(reports);
  const colours = implementations.map(({ name }) => ENDPOINT.parse(json(`badges/${name}.json`)).color);
  expect(colours).toEqual(["brightgreen", "red", "lightgrey", "yellow"]);
});
