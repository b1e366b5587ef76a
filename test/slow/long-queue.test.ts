// With thousands of calls queued, no fault may lose a reply, or give it to another case.
import { join } from "node:path";
import { run } from "concordat";
import { expect, test } from "vitest";
import { concordatProcess, folder, runReport } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";

const isFailing = (index: number) => index % 7 === 0;
const cases = (count: number) =>
  Array.from({ length: count }, (_, index) => (isFailing(index) ? failing : passing)(`c${index}`));
const plainStatus = (index: number) => (isFailing(index) ? "fail" : "pass");

const BLOCK = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);";

const moduleThat = (body: string) => `
export const metadata = { implementation: "x" };
let calls = 0;
export function execute(operation, { id }) {
  if (operation === "meta.claim") return { ok: false };
  ${body}
  return { ok: true, result: { id, call: calls++ } };
}`;

test("a module gets its calls in suite order, and each case its own answer", async () => {
  // More than the counts at which the host changes how it replies and how it is optimised.
  const count = 10_500;
  const cwd = folder({ "cases.json": cases(count), "a.mjs": moduleThat("") });
  const { run, stderr } = await runReport(["cases.json", "--impl", "a.mjs"], { cwd });
  expect(run.results.map(({ id, status, answer }) => [id, status, answer.result])).toEqual(
    cases(count).map(({ id }, call) => [id, plainStatus(call), { id, call }]),
  );
  expect([run.problems, stderr]).toEqual([[], ""]);
});

test("a crash and a hang amid a long queue are each their own case's error", async () => {
  const cwd = folder({
    "cases.json": cases(3000).map((one) => (one.id === "c1800" ? { ...one, timeout: "200ms" } : one)),
    "a.mjs": moduleThat(`if (id === "c900") process.exit(3); if (id === "c1800") ${BLOCK}`),
  });
  const { run } = await runReport(["cases.json", "--impl", "a.mjs", "--timeout", "1m"], { cwd });
  expect(run.results.map(({ status, reason }) => reason?.kind ?? status)).toEqual(
    cases(3000).map((_, index) => ({ 900: "crash", 1800: "timeout" })[index] ?? plainStatus(index)),
  );
  expect(run.problems).toEqual([]);
});

test("an interrupt amid a long queue ends every case, and leaves no gap among the answered ones", async () => {
  const root = folder({ "cases.json": cases(6000), "a.mjs": moduleThat(`if (id === "c2000") ${BLOCK}`) });
  const controller = new AbortController();
  const { exitCode, report } = await run(join(root, "cases.json"), {
    impl: join(root, "a.mjs"),
    signal: controller.signal,
    reporter: { result: ({ id }) => void (id === "c1000" && controller.abort()) },
  });
  const outcomes = report.runs[0].results.map(({ status, reason }) => reason?.kind ?? status);
  const answered = outcomes.indexOf("not-run");
  expect(answered).toBeGreaterThan(1000);
  expect(outcomes).toEqual(cases(6000).map((_, index) => (index < answered ? plainStatus(index) : "not-run")));
  expect(exitCode).toBe(130);
});

test("large requests are encoded only as fast as the process reads them", async () => {
  const cwd = folder({
    "suite/big.txt": "x".repeat(500_000),
    "suite/cases.json": Array.from({ length: 200 }, (_, index) =>
      passing(`c${index}`, { input: { text: { $file: "big.txt" } }, expect: { ok: true } }),
    ),
    "a.mjs": "export const metadata = {}; export const execute = () => ({ ok: true });",
  });
  const env = { NODE_OPTIONS: "--max-old-space-size=64" };
  const { code, stdout } = await concordatProcess(["run", "suite", "--impl", "a.mjs"], { cwd, env });
  expect([code, stdout]).toEqual([0, expect.stringContaining("200 pass")]);
});
