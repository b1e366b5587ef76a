import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "..");
export const NODE = process.execPath;
export const CONCORDAT = [NODE, join(ROOT, "dist/cli.js")];
/** The interpreter itself, since a version manager's shim takes longer to start than it does. */
export const PYTHON = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();

// The first slows every Node start, and the second every line that Python prints.
const { NODE_EXTRA_CA_CERTS: _certificates, PYTHONUNBUFFERED: _unbuffered, ...inherited } = process.env;
export const ENV = { ...inherited, TZ: "UTC" };

export const NO_CORPORA = "set CONCORDAT_CORPORA to the folder of public suites";

export function corpus(name) {
  const path = process.env.CONCORDAT_CORPORA && resolve(process.env.CONCORDAT_CORPORA, name);
  return path && existsSync(path) ? path : undefined;
}

/** Runs a command to its end. Another exit code, or output that `shows` does not find, would make the time meaningless. */
export function timed({ command, exit = 0, shows, cwd = ROOT, stdout = "pipe", env }) {
  const started = performance.now();
  const ran = spawnSync(command[0], command.slice(1), {
    cwd,
    env: { ...ENV, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", stdout, "pipe"],
  });
  const ms = performance.now() - started;
  if (ran.status !== exit || (shows && !ran.stdout.includes(shows))) {
    throw new Error(
      `${command.join(" ")} exited ${ran.status}:\n${ran.stdout?.slice(-2000)}\n${ran.stderr.slice(-2000)}`,
    );
  }
  return { ms, stdout: ran.stdout, stderr: ran.stderr };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of the ratios of two commands' wall times. They run in pairs, so that a busy spell slows both. */
export function ratio(subject, baseline, rounds = 5) {
  const pairs = Array.from({ length: rounds }, () => [timed(subject).ms, timed(baseline).ms]);
  const [subjectMs, baselineMs] = [0, 1].map((side) => Math.round(median(pairs.map((pair) => pair[side]))));
  return {
    value: median(pairs.map(([one, other]) => one / other)),
    detail: `${subjectMs} ms against ${baselineMs} ms`,
  };
}

/** Runs Concordat once, and gives the peak resident memory of the runner alone, in MB. */
export function timedWithMemory({ args, ...rest }) {
  const ran = timed({ command: [NODE, "--import", "./bench/peak-memory.mjs", CONCORDAT[1], ...args], ...rest });
  return { ...ran, megabytes: (Number(/peak (\d+) kB/.exec(ran.stderr)[1]) * 1024) / 1e6 };
}
