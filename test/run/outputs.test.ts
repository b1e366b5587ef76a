import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { concordat, read } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";
import { echo, project } from "./support.ts";

test("no output replaces an input or another output", async () => {
  const { cwd, at, judge } = project([passing("a")], { "known.yaml": "[]", "echo.mjs": echoModule() });
  symlinkSync(at("suite/cases.json"), at("link"));
  const before = read(cwd, "suite/cases.json");
  for (const options of [
    { reporter: `json=${at("link")}` },
    { record: at("suite/cases.json") },
    { known: at("known.yaml"), reporter: `tap=${at("known.yaml")}` },
    { known: at("new.yaml"), updateKnown: true, record: at("new.yaml") },
    { impl: at("echo.mjs"), record: at("echo.mjs") },
    { record: at("out"), reporter: `json=${at("out")}` },
  ])
    await expect(judge(options)).rejects.toThrow(/would (replace|write to one file)/);
  expect(read(cwd, "suite/cases.json")).toBe(before);
});

test("no output replaces a file that the adapter imports, however indirectly", async () => {
  const { cwd, at, judge } = project([passing("a")], {
    "echo.mjs": `import "./lib.cjs"; ${echoModule()}`,
    "lib.cjs": 'require("./table.json")',
    "table.json": "[1]",
  });
  for (const options of [{ record: at("lib.cjs") }, { reporter: `json=${at("table.json")}` }])
    await expect(judge({ impl: at("echo.mjs"), ...options })).rejects.toThrow(/would replace/);
  expect(read(cwd, "table.json")).toBe("[1]");
});

test("neither a refused run nor a part replaces a whole recording", async () => {
  const { at, judge } = project([passing("a"), passing("b")]);
  const record = at("calls.jsonl");
  await judge({ record });
  await expect(judge({ record, digest: `sha256:${"0".repeat(64)}` })).rejects.toThrow(/--digest/);
  await judge({ record, filter: "a" });
  expect((await judge({ impl: `replay:${record}` })).summary.pass).toBe(2);
});

test("a replay leaves the config's recording alone", async () => {
  const { cwd, at, judge } = project([passing("a"), passing("b")], { "concordat.config.yaml": "record: calls.jsonl" });
  await judge({ record: at("calls.jsonl") });
  const before = read(cwd, "calls.jsonl");
  const { code } = await concordat(["run", "suite", "--impl", "replay:calls.jsonl", "--filter", "a"], { cwd });
  expect([code, read(cwd, "calls.jsonl")]).toEqual([0, before]);
});

test("an echoed credential is judged as it came, and stored hidden", async () => {
  const { at, judge } = project([passing("a", { expect: { result: { $regex: "^S3" } } }), failing("b")], {
    "leak.mjs": `export const metadata = { note: process.env.API_TOKEN };
      export const execute = (operation) => ({ ok: true, result: operation === "meta.claim" ? metadata : process.env.API_TOKEN });`,
  });
  const implementations = { leak: { command: at("leak.mjs"), env: { API_TOKEN: "S3CRETVALUE" } } };
  const { report, byId } = await judge({ impl: "leak", implementations });
  expect(byId).toMatchObject({ a: { status: "pass", redacted: true }, b: { status: "fail", redacted: true } });
  expect(JSON.stringify(report)).not.toContain("S3CRETVALUE");
});

const answering = (result: unknown) =>
  echo({}, { execute: (operation) => ({ ok: true, result: operation === "meta.claim" ? {} : result }) });

test("huge answers are judged whole and stored cut, so that the report is bounded", async () => {
  const cases = Array.from({ length: 60 }, (_, n) =>
    n % 2 ? failing(`c${n}`) : passing(`c${n}`, { expect: { ok: true } }),
  );
  const { report, results, summary } = await project(cases).judge({ impl: answering("x".repeat(900_000)) });
  expect(summary).toMatchObject({ pass: 30, fail: 30 });
  expect(results[0].answer.result).toHaveLength(900_000);
  expect(results.at(-1)).toMatchObject({ cut: true, answer: { result: expect.stringMatching(/cut from 900,000/) } });
  expect(JSON.stringify(report).length).toBeLessThan(20_000_000);
});

test.each([
  ["list", Array.from({ length: 200_000 }, (_, n) => n)],
  ["object", Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [`key-${n}`, n]))],
])("a huge %s is cut too", async (_, result) => {
  const { byId } = await project([failing("a")]).judge({ impl: answering(result) });
  expect(JSON.stringify(byId.a.answer)).toMatch(/cut from [12]00,000/);
  expect(JSON.stringify(byId.a).length).toBeLessThan(1_100_000);
});

test("two long texts are cut around their difference", async () => {
  const text = (middle: string) => `${"a".repeat(800_000)}${middle}${"z".repeat(800_000)}`;
  const { byId } = await project([passing("a", { expect: { result: text("RIGHT") } })]).judge({
    impl: answering(text("WRONG")),
  });
  const [{ expected, actual }] = byId.a.mismatches;
  expect([expected.includes("aRIGHTz"), actual.includes("aWRONGz"), byId.a.cut]).toEqual([true, true, true]);
});
