import { Parser } from "tap-parser";
import { expect, test } from "vitest";
import { concordat, runReport } from "../support/cli.ts";
import { corpus, expectedVerdicts, notPassing } from "../support/corpora.ts";

const ADAPTER = "examples/tasknotes-model.mjs";
const env = { TZ: "UTC" };

test("@tasknotes/model gets the expected verdict on every case, and its claim is invalid", async () => {
  const { code, run, statuses } = await runReport([corpus("tasknotes"), "--impl", ADAPTER], { env });
  expect(run.summary).toEqual({ total: 4980, pass: 2753, fail: 2166, error: 0, skip: 61, known: 0 });
  expect(notPassing(statuses)).toEqual(expectedVerdicts("tasknotes.model.json"));
  expect(run.problems).toEqual([
    { kind: "invalid-claim", message: expect.stringContaining('needs the capability "materialized-occurrences"') },
  ]);
  expect(code).toBe(1);
});

test("two thousand failures fit two screens", async () => {
  const { stdout } = await concordat(["run", corpus("tasknotes/conformance"), "--impl", ADAPTER], { env });
  expect(stdout).toContain("2,753 pass, 2,166 fail, 0 error, 61 skip");
  expect(stdout).toContain("292 fail  rejected what it should accept: Unsupported operation: create_compat.create\n");
  expect(stdout.split("\n").length).toBeLessThanOrEqual(90);
});

test("the format's environment variables name the adapter and forbid skips", async () => {
  const { stdout } = await concordat(["run", corpus("tasknotes/conformance/fixtures"), "--reporter", "tap"], {
    env: { ...env, TASKNOTES_ADAPTER: ADAPTER, CONFORMANCE_REQUIRE_FULL_COVERAGE: "1" },
  });
  const [, totals] = Parser.parse(stdout, { strict: true }).findLast(([event]) => event === "complete");
  expect(totals).toMatchObject({ count: 4980, pass: 2753, fail: 2166 + 61, skip: 0 });
});
