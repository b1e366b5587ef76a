import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { concordat, folder, ROOT, read, runReport, write } from "../support/cli.ts";

const SUITE = "examples/fold";
const REFERENCE = ["--impl", `reference=${SUITE}/reference/adapter.ts`];
const PYTHON = ["--impl", `python=python3 -S ${SUITE}/python/shim.py`];

async function json(...args: string[]) {
  const { code, stdout, stderr } = await concordat([...args, "--json"]);
  expect(stdout, stderr).not.toBe("");
  return { code, ...JSON.parse(stdout) };
}

test("the reference passes every fixture, and the Python evaluator all but its pinned skips", async () => {
  const { code, report } = await runReport([SUITE, ...REFERENCE, ...PYTHON]);
  const [reference, python] = report.runs;
  expect(code).toBe(0);
  expect(reference.summary.pass).toBe(report.suite.total);
  expect(python.summary).toMatchObject({ pass: report.suite.total - 5, skip: 5 });
  expect(python.verdicts).toEqual([{ kind: "profile", name: "data-host", verdict: "upheld" }]);
});

test("the suite fails both stubs of the format, and wording is free", async () => {
  const { coverage, stubs, mutants } = await json("audit", SUITE, ...REFERENCE);
  expect(coverage).toMatchObject({ defined: 17, covered: 17 });
  expect(stubs.find(({ name }) => name === "always-run").passed).toBe(0);
  expect(stubs.find(({ name }) => name === "fold-to-null").passed).toBe(0);
  expect(mutants.caught).toBeGreaterThan(0);
  expect(mutants.survivors.filter(({ path }) => /message|reason/.test(path))).toEqual([]);
});

test("the two evaluators agree on every fixture that they share", async () => {
  const shared = await concordat(["list", SUITE, "--profile", "data-host"]);
  const { code, compared, notCompared, disagreements } = await json("agree", SUITE, ...REFERENCE, ...PYTHON);
  expect({ code, notCompared, disagreements }).toEqual({ code: 0, notCompared: 5, disagreements: [] });
  expect(compared).toBe(shared.stdout.match(/^\S+\/\S+/gm).length);
});

/** A copy of the reference that folds an absent member to undefined, as ECMAScript itself does. */
function plantBug(): string[] {
  const copy = folder();
  cpSync(join(ROOT, SUITE, "reference"), copy, { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  const sound = read(copy, "evaluate.ts");
  const planted = sound.replace("Object.hasOwn(object, key)", "!(key in Object.prototype)");
  expect(planted).not.toBe(sound);
  write(copy, { "evaluate.ts": planted });
  return ["--impl", `planted=${join(copy, "adapter.ts")}`];
}

test("a planted bug that passes every fixture is found by exploring", async () => {
  const planted = plantBug();
  expect((await runReport([SUITE, "--no-skip", ...planted])).code).toBe(0);
  const { code, disagreements } = await json("agree", SUITE, ...REFERENCE, ...planted, "--explore", "6000");
  expect(code).toBe(1);
  expect(disagreements.length).toBeGreaterThan(0);
  for (const { source, groups } of disagreements) {
    expect(source).toBe("explore");
    expect(JSON.stringify(groups)).toContain("F-Member");
  }
});
