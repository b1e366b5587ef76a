import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, concordatProcess, exec, folder, isAlive, read, STACK_TRACE, start, until } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";

const ADAPTER = `import fs from "node:fs"; fs.writeFileSync("pid", String(process.pid)); ${echoModule({})}`;
const PRELOAD = ["--require", join(import.meta.dirname, "skip-waits.cjs")];
const RUN = ["run", "suite/suite.mjs", "--impl", "a.mjs"];

/** `ready()` tells the test that the suite's code has begun. */
function suiteWith({ loading = "", judging = "" }) {
  return `import { execFileSync } from "node:child_process";
    import fs from "node:fs";
    const ready = () => fs.writeFileSync("ready", "");
    ${loading};
    export default { cases: [{ id: "a", operation: "a", assertion: "judge" }], assertions: { judge() { ${judging}; return false; } } };`;
}

describe.concurrent("an interrupt ends a command, and leaves no draft or process,", () => {
  const inSystemCall = 'execFileSync("mkfifo", ["fifo"]); ready(); fs.readFileSync("fifo")';
  test.for([
    [
      "by itself, during a runaway regex",
      { judging: 'ready(); /^(a+)+$/.test("a".repeat(60) + "!")' },
      "SIGINT",
      "watchdog",
    ],
    ["when repeated, during a system call that never returns", { judging: inSystemCall }, "SIGINT", "none"],
    [
      "by itself, while a suite never loads",
      { loading: "ready(); await new Promise(() => setInterval(() => {}, 1000))" },
      130,
      "deadlines",
    ],
  ])("%s", async ([when, code, ending, SKIP_WAITS], { expect, onTestFinished }) => {
    const cwd = folder({ "suite/suite.mjs": suiteWith(code), "a.mjs": ADAPTER }, onTestFinished);
    const { child, done } = start([process.execPath, ...PRELOAD, CLI, ...RUN, "--reporter", "json=suite/r.json"], {
      cwd,
      env: { SKIP_WAITS },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    await until(() => existsSync(join(cwd, "ready")));
    child.kill("SIGTERM");
    const repeating = when.startsWith("when repeated") && setInterval(() => child.kill("SIGHUP"), 100);
    const ran = await done.finally(() => clearInterval(repeating));
    expect(child.signalCode ?? ran.code).toBe(ending);
    expect(ran.stderr).not.toMatch(/debugger|Warning/);
    expect(readdirSync(join(cwd, "suite"))).toEqual(["suite.mjs"]);
    if (existsSync(join(cwd, "pid"))) await until(() => !isAlive(Number(read(cwd, "pid"))), "the adapter to end");
  });
});

describe("a suite's code cannot make the exit code 0", () => {
  test.each([
    ["by exiting", { judging: "process.exit(0)" }, 2, "ended before the command did"],
    [
      "by an uncaught error",
      { loading: 'Promise.reject(new Error("stray")); await new Promise(setImmediate)' },
      2,
      "stray",
    ],
    ["from its own exit listener", { loading: 'process.on("exit", () => (process.exitCode = 0))' }, 1, ""],
    ["by exiting from its own exit listener", { loading: 'process.on("exit", () => process.exit(0))' }, 1, ""],
  ])("%s", async (_, code, exitCode, message) => {
    const ran = await concordatProcess(RUN, { cwd: folder({ "suite/suite.mjs": suiteWith(code), "a.mjs": ADAPTER }) });
    expect(ran).toMatchObject({ code: exitCode, stderr: expect.stringContaining(message) });
    expect(ran.stderr).not.toMatch(STACK_TRACE);
  });
});

test("nothing that a suite logs lands in a report on standard output", async () => {
  const loading = 'console.log("a"); console.dir("b"); console.table([1]); console.group("c"); console.count("d")';
  const cwd = folder({ "suite/suite.mjs": suiteWith({ loading }), "a.mjs": ADAPTER });
  const { stdout, stderr } = await concordatProcess([...RUN, "--reporter", "json"], { cwd });
  expect(JSON.parse(stdout).runs[0].summary.fail).toBe(1);
  expect(stderr).toContain("d: 1");
});

describe("standard output", () => {
  const inShell = (script: string, cases: object[]) =>
    exec(["bash", "-c", `set -o pipefail; ${script}`, "bash", process.execPath, CLI], {
      cwd: folder({ "suite/cases.json": cases, "a.mjs": ADAPTER }),
    });

  test.runIf(existsSync("/dev/full"))("that is full fails any command, and costs no other output", async () => {
    const run = '"$@" run suite --impl a.mjs --reporter json=r.json';
    const commands = [run, '"$@" report r.json', '"$@" --help', '"$@" --version'];
    const ran = await inShell(commands.map((line) => `${line} > /dev/full; echo $?`).join("\n"), [passing("a")]);
    expect(ran.stdout).toBe("2\n2\n2\n2\n");
    expect(ran.stderr.match(/Cannot write to standard output: the disk is full/g)).toHaveLength(4);
  });

  test("that its reader closes leaves the exit code as it is, and the files are still written", async () => {
    // The pipe is closed before the command starts, so every write meets that.
    const run = '"$@" run suite --impl a.mjs --reporter tap --reporter json=r.json';
    const script = `exec 3> >(:); wait $!; ${run} >&3; echo $?; cat r.json`;
    const { stdout, stderr } = await inShell(script, [failing("a")]);
    expect([stdout[0], JSON.parse(stdout.slice(1)).runs[0].summary.fail, stderr]).toEqual(["1", 1, ""]);
  });
});
