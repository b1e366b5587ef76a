import { join } from "node:path";
import { describe, test } from "vitest";
import { concordatProcess, folder, isAlive, read, runReport, until } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const NODE = process.execPath;

const TARGETS = {
  module: join(FIXTURES, "faults.mjs"),
  stdio: `stdio:${NODE} ${FIXTURES}/lines.mjs`,
  "stdio, out of order": `stdio:${NODE} ${FIXTURES}/lines.mjs --concurrent`,
  exec: `exec:sh ${FIXTURES}/once.sh ${NODE}`,
};

const KINDS = {
  hang: "timeout",
  busy: "timeout",
  throw: "threw",
  exit0: "crash",
  exit3: "crash",
  signal: "crash",
  memory: "crash",
  malformed: "protocol",
  huge: "limit",
};

const FAULTS = Object.keys(KINDS);

/** Each faulty case expects a rejection, which no fault may pass for, and stands among sound ones. */
const suiteWith = (faults: string[]) => ({
  "cases.json": faults.flatMap((fault) => [
    ...Array.from({ length: 10 }, (_, index) => passing(`before-${fault}-${index}`)),
    passing(fault, { input: { fault }, expect: { ok: false }, timeout: KINDS[fault] === "timeout" ? "1s" : null }),
  ]),
});

// To a command, running out of memory is one more signal.
describe.concurrent.each(Object.entries(TARGETS))("%s", (transport, target) => {
  test.for(
    [
      FAULTS.filter((fault) => KINDS[fault] === "timeout"),
      FAULTS.filter((fault) => KINDS[fault] !== "timeout" && (fault !== "memory" || transport === "module")),
    ].map((faults) => ({ faults })),
  )("each of $faults is its own case's error", async ({ faults }, { expect, onTestFinished }) => {
    const cwd = folder(suiteWith(faults), onTestFinished);
    const env = { PID_FILE: join(cwd, "pids"), NODE_OPTIONS: "--max-old-space-size=48" };
    const args = ["cases.json", "--impl", target, "--timeout", "1m", "--max-answer", "1MiB"];
    const { code, run, byId } = await runReport(args, { cwd, env }, concordatProcess);
    expect(run.summary).toMatchObject({ pass: 10 * faults.length, error: faults.length });
    expect([code, run.problems]).toEqual([1, []]);
    for (const fault of faults) {
      // One process for each call may exit 0; its fault is that it gave no reply.
      expect(byId[fault].reason.kind, fault).toBe(
        transport === "exec" && fault === "exit0" ? "protocol" : KINDS[fault],
      );
      if (fault !== "memory") expect(byId[fault].reason.stderr).toContain(`about to ${fault}`);
    }
    const pids = read(env.PID_FILE).trim().split("\n").map(Number);
    expect(pids.length).toBeGreaterThan(1);
    await until(() => !pids.some(isAlive), "every child and grandchild to end");
  });
});
