// A case file or a subfolder that is named in place of its suite.
import { join } from "node:path";
import { run } from "concordat";
import { expect, test } from "vitest";
import { concordat, folder, inFolder, read, write } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";
import { echo } from "./load.ts";

const A = { "cases/a.json": [passing("a")] };
const BEFORE = "before: [{operation: login, expect: {ok: true}}]";
const runPart = (files, part) => inFolder(folder({ ...A, ...files }), () => run(part, { impl: echo }));

test.each([
  ["cases/a.json", "before", { "suite.yaml": BEFORE }],
  ["cases/a.json", "params", { "suite.yaml": "params: {a: 1}" }],
  ["cases", "env", { "suite.yaml": "cases: cases/*.json\nenv: {TZ: UTC}" }],
  ["cases/a.json", "fresh", { "suite.mjs": 'export default { fresh: true, cases: "**/*.json" };' }],
  ["cases/a.json", "fresh", { "suite.cjs": 'module.exports = { fresh: true, cases: "**/*.json" };' }],
  ["cases/a.json", "before", { "Suite.YAML": BEFORE }],
])("%s does not run without its suite's `%s`", async (part, key, files) => {
  await expect(runPart(files, part)).rejects.toThrow(
    `${part} is part of a suite, and would run without the \`${key}\``,
  );
});

test.each([
  ["has no such setting", { "suite.yaml": "name: whole" }],
  ["leaves it out", { "suite.yaml": `cases: [more/*.json]\n${BEFORE}`, "more/b.json": [passing("b")] }],
  ["is broken", { "suite.yaml": "before: [" }],
  ["is a module", { "suite.mjs": "export default {};" }],
])("a case file runs by itself, with no code in its pin, where the suite file %s", async (_, files) => {
  const { exitCode, report } = await runPart(files, "cases/a.json");
  expect([exitCode, report.suite.pin]).toEqual([0, report.suite.digest]);
});

test("a stored report of a part still verifies", async () => {
  const cwd = folder(A);
  await run(join(cwd, "cases"), { impl: echo, reporter: `json=${join(cwd, "report.json")}` });
  write(cwd, { "suite.yaml": BEFORE });
  expect((await concordat(["verify", "report.json", "cases"], { cwd })).code).toBe(0);
});

test("a run of one file of a suite keeps the known entries and the recorded answers of the others", async () => {
  const known = "- id: b # why\n  reason: kept\n";
  const cwd = folder({
    "suite/suite.yaml": "name: s",
    "suite/a.json": [passing("a")],
    "suite/b.json": [failing("b")],
    "known.yaml": known,
  });
  const options = { impl: echo, known: join(cwd, "known.yaml"), record: join(cwd, "calls.jsonl") };
  await run(join(cwd, "suite"), options);
  await run(join(cwd, "suite/a.json"), { ...options, updateKnown: true });
  const replayed = await run(join(cwd, "suite"), { impl: `replay:${options.record}`, known: options.known });
  expect([read(options.known), replayed.report.runs[0].summary]).toMatchObject([known, { pass: 1, fail: 1 }]);
});
