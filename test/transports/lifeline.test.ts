import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, folder, isAlive, read, start, until } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

const adapter = (work: string) => `
import { writeFileSync } from "node:fs";
const woken = new Promise((resolve) => process.once("SIGUSR2", resolve));
export const metadata = {};
export async function execute(operation, result) {
  if (operation === "meta.claim") return { ok: false };
  writeFileSync("pid", String(process.pid));
  ${work}
  return { ok: true, result };
}`;

/** The shells that wait to kill this group. */
const lifelinesOf = (group: number) =>
  readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").endsWith(` -${group}\0`);
    } catch {
      return false;
    }
  });

async function startRun(work: string) {
  const cwd = folder({ "cases.json": [passing("a")], "a.mjs": adapter(work) });
  const running = start([process.execPath, CLI, "run", "cases.json", "--impl", "a.mjs", "--timeout", "2m"], { cwd });
  await until(() => existsSync(join(cwd, "pid")) && read(cwd, "pid"));
  const pid = Number(read(cwd, "pid"));
  await until(() => lifelinesOf(pid).length > 0, "the lifeline");
  return { ...running, pid };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("a looping adapter does not outlive a runner that is killed outright", async () => {
  const { child, pid } = await startRun("for (;;);");
  expect(isAlive(pid)).toBe(true);
  child.kill("SIGKILL");
  await until(() => !isAlive(pid), "the adapter to end");
});

onLinux("a run that ends leaves no lifeline", async () => {
  const { done, pid } = await startRun("await woken;");
  process.kill(pid, "SIGUSR2");
  expect((await done).code).toBe(0);
  await until(() => lifelinesOf(pid).length === 0, "the lifeline to end");
});
