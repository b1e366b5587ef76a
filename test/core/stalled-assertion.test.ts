import { run } from "concordat";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder } from "../support/cli.ts";

const SUITE = `
const after = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000, true));
const assertions = {
  slow: () => after(40),
  queued: () => after(80),
  never: () => new Promise(() => {}),
  rejects: () => Promise.reject(new Error("no")),
};
export default { assertions, cases: Object.keys(assertions).map((id) => ({ id, operation: "x", assertion: id })) };`;

test("an assertion that never ends is its case's error, and one that waits its turn is not", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  let ticker: NodeJS.Timeout | undefined;
  const { report, exitCode } = await run(folder({ "suite.mjs": SUITE }), {
    impl: { execute: () => ({ ok: true }) },
    timeout: "10m",
    reporter: {
      begin: () => void (ticker = setInterval(() => vi.advanceTimersByTime(5000), 1)),
      endRun: () => clearInterval(ticker),
    },
  });
  expect(report.runs[0].results).toMatchObject([
    { id: "slow", status: "pass" },
    { id: "queued", status: "pass" },
    { id: "never", status: "error", reason: { kind: "limit", message: expect.stringContaining("never settles") } },
    { id: "rejects", status: "fail" },
  ]);
  expect(exitCode).toBe(1);
});
