import { expect, test } from "vitest";
import { concordat, folder, runReport } from "../support/cli.ts";

const WORKSPACE = "examples/workspace/contract.ts";
const SQLITE = "examples/sqlite/contract.ts";

test("the reference writer passes the workspace's 21 steps and 6 checks under --no-skip", async () => {
  const { code, statuses } = await runReport([WORKSPACE, "--impl", "examples/workspace/writer.ts", "--no-skip"]);
  const steps = `decision amend review session close ask answer retract reanswer adhoc adhoc-answer claim renew evidence
    release run-start run-end run-record listing checkpoint undo`.split(/\s+/);
  const checks = ["concurrent", "facts", "state", "amnesia", "holds", "readBack"];
  const ids = [...steps.map((id) => `step/${id}`), ...checks.map((name) => `after/${name}`)];
  expect(Object.entries(statuses)).toEqual(ids.map((id) => [id, "pass"]));
  expect(code).toBe(0);
});

test("the workspace's writer with a cache passes its own steps, and the others are skips", async () => {
  const { code, run, statuses } = await runReport([WORKSPACE, "--impl", "examples/workspace/sqlite-writer.ts"]);
  expect(run.summary).toMatchObject({ pass: 10, skip: 17, total: 27 });
  expect(statuses).toMatchObject({ "step/review": "pass", "step/amend": "skip", "after/concurrent": "skip" });
  expect(code).toBe(0);
});

test("both git writers pass under --no-skip", async () => {
  const writers = ["--impl", "examples/git/writer.ts", "--impl", "python3 examples/git/writer.py"];
  const { code, report } = await runReport(["examples/git/contract.ts", ...writers, "--no-skip"]);
  expect(report.runs).toMatchObject(Array(2).fill({ summary: { pass: 9, total: 9 }, problems: [], warnings: [] }));
  expect(code).toBe(0);
});

test("the sqlite3 writer passes under --no-skip, the concurrent case included", async () => {
  const { code, run, statuses } = await runReport([SQLITE, "--impl", "examples/sqlite/writer.ts", "--no-skip"]);
  expect(run.summary).toMatchObject({ pass: 9, total: 9 });
  expect([statuses["after/concurrent"], code]).toEqual(["pass", 0]);
});

test("the sqlite3 writer that retries blindly is reported for its extra call", async () => {
  const { code, stdout } = await concordat(["run", SQLITE, "--impl", "examples/sqlite/broken-writer.ts"]);
  expect(stdout).toMatch(/after\/concurrent[\s\S]*made a call that no step asks for: .*UPDATE notes/);
  expect(stdout).not.toContain("unchanged");
  expect(code).toBe(1);
});

test("a note that is not in the database, for which sqlite3 prints nothing, fails after/holds", async () => {
  const root = folder({
    "writer.mjs": `export default (host) => ({
      write: async ({ args }) => JSON.parse((await host.run(args)).stdout), facts: () => 1, holds: () => [{ note: 9 }],
    });`,
  });
  const { byId } = await runReport([SQLITE, "--impl", `${root}/writer.mjs`]);
  expect(byId["after/holds"].mismatches).toMatchObject([{ message: expect.stringMatching(/there is no note 9/) }]);
});
