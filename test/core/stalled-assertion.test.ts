import { expect, test } from "vitest";
import { folder, runReport } from "../support/cli.ts";
import { echoModule } from "../support/suites.ts";

/** Makes the limit's minute pass in two seconds. */
const HASTE = `
const timers = require("node:timers");
const { setTimeout } = timers;
timers.setTimeout = (work, ms, ...rest) => setTimeout(work, ms === 60_000 ? 2000 : ms, ...rest);`;

const SUITE = `
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms, true));
const assertions = {
  slow: () => after(1300),
  queued: () => after(2600),
  never: () => new Promise(() => {}),
  rejects: () => Promise.reject(new Error("no")),
};
export default { assertions, cases: Object.keys(assertions).map((id) => ({ id, operation: "x", assertion: id })) };`;

test("an assertion that never ends is its case's error, and one that waits its turn is not", async () => {
  const cwd = folder({ "suite.mjs": SUITE, "echo.mjs": echoModule(), "haste.cjs": HASTE });
  const env = { NODE_OPTIONS: "--require ./haste.cjs" };
  const { run, code } = await runReport(["suite.mjs", "--impl", "echo.mjs"], { cwd, env });
  expect(run.results).toMatchObject([
    { id: "slow", status: "pass" },
    { id: "queued", status: "pass" },
    { id: "never", status: "error", reason: { kind: "limit", message: expect.stringContaining("never settles") } },
    { id: "rejects", status: "fail" },
  ]);
  expect(code).toBe(1);
});
