import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Child } from "../../src/process/child.ts";
import { CLI, concordatProcess, folder, isAlive, read, start, until } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

/** Starts one sleeper in its group, one in a session of its own, and there an orphan and a child without an environment. */
const STARTS_SLEEPERS = `
sleep 300 >/dev/null 2>&1 & echo $! >> started
setsid sh -c '(sleep 300 & echo $! >> started); env -i sleep 300 & echo $! $$ >> started; touch ready; wait' >/dev/null 2>&1 &
until [ -e ready ]; do sleep .05; done`;

async function sleepersIn(cwd: string): Promise<number[]> {
  await until(() => existsSync(join(cwd, "ready")), "the sleepers");
  const pids = read(cwd, "started").trim().split(/\s+/).map(Number);
  expect(pids).toHaveLength(4);
  return pids;
}

const allEnd = (pids: number[]) => until(() => !pids.some(isAlive), "every process to end");

describe.runIf(process.platform === "linux")("what an implementation starts", () => {
  const project = (more: string) =>
    folder({
      "suite/cases.json": [passing("a"), passing("b")],
      "a.sh": `[ -e ready ] || { ${STARTS_SLEEPERS}\n}\nread -r request\ncase $request in *meta.claim*) echo '{"ok":false}'; exit;; esac\n${more}`,
    });

  test("serves later calls from a session of its own, and ends with the run", async () => {
    const cwd = project(
      `grep -q 'State:.[RSD]' /proc/$(tail -n 1 started | cut -d ' ' -f 2)/status && echo '{"ok":false}'`,
    );
    const ran = await concordatProcess(["run", "suite", "--impl", "exec:sh a.sh", "--timeout", "2m"], { cwd });
    expect(ran.stdout).toContain("0 pass, 2 fail, 0 error");
    await allEnd(await sleepersIn(cwd));
  });

  test("ends when a runner that is busy is killed outright", async () => {
    const cwd = folder({
      "suite.mjs": `import fs from "node:fs";
        export default { cases: [{ id: "a", operation: "a", assertion: "spin" }], assertions: { spin() { fs.writeFileSync("busy", ""); for (;;); } } };`,
      "sleepers.sh": STARTS_SLEEPERS,
      "a.mjs": `import { execSync } from "node:child_process";
        import fs from "node:fs";
        execSync("sh sleepers.sh", { stdio: "ignore" });
        fs.writeFileSync("pid", String(process.pid));
        setInterval(() => {}, 1000);
        export const execute = () => ({ ok: true });`,
    });
    const { child } = start([process.execPath, CLI, "run", "suite.mjs", "--impl", "a.mjs", "--timeout", "2m"], { cwd });
    onTestFinished(() => void child.kill("SIGKILL"));
    await until(() => existsSync(join(cwd, "busy")));
    const pids = [...(await sleepersIn(cwd)), Number(read(cwd, "pid"))];
    expect(pids.every(isAlive)).toBe(true);
    child.kill("SIGKILL");
    await allEnd(pids);
  });

  test("ends with its own child, and spares another's and a process that we did not start", async () => {
    const [first, second] = [folder(), folder()].map((cwd) => ({
      cwd,
      child: new Child(["sh", "-c", `${STARTS_SLEEPERS}; wait`], { cwd }),
    }));
    const [doomed, spared] = [await sleepersIn(first.cwd), await sleepersIn(second.cwd)];
    // A server that is none of ours starts a process with a copy of the child's environment, as tmux does.
    const environment = readFileSync(`/proc/${first.child.process.pid}/environ`, "utf8").split("\0");
    const mark = environment.find((entry) => entry.startsWith("CONCORDAT_PROCESS="));
    const server = spawn("sh", ["-c", "env \"$0\" sh -c 'echo $$; exec sleep 300'; :", mark], { detached: true });
    onTestFinished(() => void process.kill(-server.pid, "SIGKILL"));
    const served = Number(await new Promise((resolve) => server.stdout.once("data", resolve)));

    await first.child.kill();
    await allEnd(doomed);
    expect([...spared, server.pid, served].every(isAlive)).toBe(true);
    await second.child.kill();
    await allEnd(spared);
  });
});

test("a child that is stopped may wind up, and one that will not is killed", async () => {
  const stopped = async (trap: string, graceMs: number) => {
    const child = new Child(["sh", "-c", `trap '${trap}' TERM; echo ready >&2; while :; do sleep .05; done`], {});
    await until(() => child.tail);
    await child.stop(graceMs);
    return child.ended;
  };
  expect(await stopped("exit 7", 60_000)).toEqual({ kind: "code", code: 7 });
  expect(await stopped("", 10)).toEqual({ kind: "signal", signal: "SIGKILL" });
});
