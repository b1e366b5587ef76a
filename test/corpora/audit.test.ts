import { expect, test } from "vitest";
import { concordat } from "../support/cli.ts";
import { corpus } from "../support/corpora.ts";

const auditTasknotes = (...args: string[]) =>
  concordat(["audit", corpus("tasknotes"), "--impl", "examples/tasknotes-model.mjs", ...args], { env: { TZ: "UTC" } });

test("the general rules find the known weaknesses of the tasknotes suite", async () => {
  const { stubs, mutants, findings } = JSON.parse((await auditTasknotes("--json")).stdout);
  const saying = (words: string) => findings.find(({ message }) => message.includes(words));
  expect(stubs[0]).toMatchObject({ name: "reject", passed: 705, total: 4980 });
  expect(saying("repeat an earlier one").cases).toHaveLength(46);
  expect(saying("accept either boolean").cases).toHaveLength(16);
  expect(saying("operations have no case").message.match(/\w+\.\w+/g)).toEqual(
    ["materialize", "complete", "skip", "uncomplete", "unskip", "unmaterialize"].map((name) => `occurrence.${name}`),
  );
  const missing = mutants.survivors.filter(
    ({ path, mutation }) => path === "result.nextScheduled" && mutation === "drop-key",
  );
  expect(missing.map(({ operation, cases }) => [operation, cases.length])).toEqual([
    ["recurrence.complete", 760],
    ["recurrence.recalculate", 240],
  ]);
  // Four cases ask for the claim, each for a different part of it.
  expect(saying("contradictory")).toBeUndefined();
});

test("all of that is on two screens", async () => {
  const { stdout, code } = await auditTasknotes("--strict");
  expect(stdout).toContain("1,000 cases never notice that result.nextScheduled is missing");
  for (const words of ["passes 705", "46 cases repeat", "16 cases accept either boolean", "occurrence.unmaterialize"])
    expect(stdout).toContain(words);
  const rowsAt80Columns = stdout.split("\n").reduce((rows, line) => rows + Math.ceil((line.length || 1) / 80), 0);
  expect(rowsAt80Columns).toBeLessThanOrEqual(90);
  expect(code).toBe(1);
});
