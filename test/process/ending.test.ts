import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, concordatProcess, exec, folder, isAlive, read, STACK_TRACE, start, until } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";

const ADAPTER = `import fs from "node:fs"; fs.writeFileSync("pid", String(process.pid)); ${echoModule({})}`;
const RUN = ["run", "suite/suite.mjs", "--impl", "a.mjs"];

/** `ready()` tells the test that the suite's code has begun. */
function suiteWith({ loading = "", judging = "" }) {
  return `import { execFileSync } from "node:child_process";
    import fs from "node:fs";
    const ready = () => fs.writeFileSync("ready", "");
    ${loading};
    export default { cases: [{ id: "a", operation: "a", assertion: "judge" }], assertions: { judge() { ${judging}; return false; } } };`;
}

describe.concurrent("one interrupt ends a command with 130", () => {
  const never = "new Int32Array(new SharedArrayBuffer(4)), 0, 0";
  test.for([
    ["a runaway regex", RUN, { judging: 'ready(); /^(a+)+$/.test("a".repeat(60) + "!")' }],
    ["a wait that blocks the thread", ["list", "suite/suite.mjs"], { loading: `ready(); Atomics.wait(${never})` }],
    ["a suite that never loads", RUN, { loading: "ready(); await new Promise(() => setInterval(() => {}, 1000))" }],
  ])("during %s, and leaves no draft or process", async ([, args, code], { expect, onTestFinished }) => {
    const cwd = folder({ "suite/suite.mjs": suiteWith(code), "a.mjs": ADAPTER }, onTestFinished);
    const outputs = args === RUN ? ["--reporter", "json=suite/r.json"] : [];
    const { child, done } = start([process.execPath, CLI, ...args, ...outputs], { cwd });
    onTestFinished(() => void child.kill("SIGKILL"));
    await until(() => existsSync(join(cwd, "ready")));
    child.kill("SIGTERM");
    const ran = await done;
    expect(ran.code).toBe(130);
    expect(ran.stderr).not.toMatch(/debugger|Warning/);
    expect(readdirSync(join(cwd, "suite"))).toEqual(["suite.mjs"]);
    if (existsSync(join(cwd, "pid"))) await until(() => !isAlive(Number(read(cwd, "pid"))), "the adapter to end");
  });

  test("during a document's first code, if that never returns", async ({ expect, onTestFinished }) => {
    const code = "(() => { process.kill(process.pid, 'SIGTERM'); for (;;); })();";
    const cwd = folder({ "doc.md": `\`\`\`js eval\n${code}\n\`\`\`\n` }, onTestFinished);
    const { child, done } = start([process.execPath, CLI, "render", "doc.md"], { cwd });
    onTestFinished(() => void child.kill("SIGKILL"));
    expect((await done).code).toBe(130);
  });

  test("or by SIGINT itself, during a system call that never returns", async ({ expect, onTestFinished }) => {
    const loading = 'execFileSync("mkfifo", ["fifo"]); ready(); fs.readFileSync("fifo")';
    const cwd = folder({ "suite.mjs": suiteWith({ loading }) }, onTestFinished);
    const { child, done } = start([process.execPath, CLI, "list", "suite.mjs"], { cwd });
    onTestFinished(() => void child.kill("SIGKILL"));
    await until(() => existsSync(join(cwd, "ready")));
    child.kill("SIGHUP");
    await done;
    expect(child.signalCode).toBe("SIGINT");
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

  test("that its reader closes leaves the exit code as it is", async () => {
    const ran = await inShell('"$@" run suite --impl a.mjs | true', [failing("a")]);
    expect(ran).toMatchObject({ code: 1, stderr: "" });
  });
});
