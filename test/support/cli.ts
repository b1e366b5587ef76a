import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { main } from "../../dist/main.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");

export interface Ran {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface SpawnOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

export function start(
  command: string[],
  { cwd = ROOT, env, input }: SpawnOptions = {},
): { child: ChildProcess; done: Promise<Ran> } {
  const child = spawn(command[0], command.slice(1), { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  return {
    child,
    done: new Promise((resolve, reject) =>
      child.on("error", reject).on("close", (code) => resolve({ code, ...output })),
    ),
  };
}

export const exec = (command: string[], options?: SpawnOptions) => start(command, options).done;

/** Runs the built binary as a process, by default in the repository's root. For what only a process shows. */
export const concordatProcess = (args: string[], options?: SpawnOptions) =>
  exec([process.execPath, CLI, ...args], options);

export interface MainOptions extends Omit<SpawnOptions, "input"> {
  /** Stands for an interrupt. */
  signal?: AbortSignal;
}

function setVariables(variables: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

async function callMain(args: string[], { cwd = ROOT, env = {}, signal = new AbortController().signal }: MainOptions) {
  const output = { stdout: "", stderr: "" };
  const collect = (name) => ({ write: (text) => (output[name] += text) });
  const io = { stdout: collect("stdout"), stderr: collect("stderr"), interruptSignal: () => signal };
  const before = Object.fromEntries(Object.keys(env).map((name) => [name, process.env[name]]));
  setVariables(env);
  try {
    return { code: await inFolder(cwd, () => main(args, io)), ...output };
  } finally {
    setVariables(before);
  }
}

let lastCommand: Promise<unknown> = Promise.resolve();

/**
 * Runs a command line in this process. Commands take turns, since a process has one working directory and one environment.
 * Node loads a module once, so a test that changes a suite's module between two commands needs `concordatProcess`.
 */
export function concordat(args: string[], options: MainOptions = {}): Promise<Ran> {
  const done = lastCommand.then(() => callMain(args, options));
  lastCommand = done.catch(() => {});
  return done;
}

/** A run whose JSON report goes to stdout. `run` is that of the first implementation. */
export async function runReport(args: string[], options?: MainOptions, command = concordat) {
  const ran = await command(["run", ...args, "--reporter", "json"], options);
  if (!ran.stdout) throw new Error(`no report; exit ${ran.code}: ${ran.stderr}`);
  const report = JSON.parse(ran.stdout);
  const [run] = report.runs;
  const byId = Object.fromEntries(run.results.map((result) => [result.id, result]));
  const statuses = Object.fromEntries(run.results.map(({ id, status }) => [id, status]));
  return { ...ran, report, run, byId, statuses };
}

/** A temporary folder that holds `files`, and goes when the test ends. What is not text or bytes is written as JSON. */
export function folder(files: Record<string, unknown> = {}, whenFinished = onTestFinished): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "concordat-test-")));
  whenFinished(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  return root;
}

export function write(root: string, files: Record<string, unknown>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  }
}

export const read = (...path: string[]) => readFileSync(join(...path), "utf8");
export const readJson = (...path: string[]) => JSON.parse(read(...path));

export const STACK_TRACE = /\n\s+at .+:\d+:\d+/;

export async function until(condition: () => unknown, what = "a condition"): Promise<void> {
  for (const deadline = Date.now() + 60_000; !condition(); await new Promise((resolve) => setTimeout(resolve, 25))) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

/** A killed orphan stays a zombie where no init process reaps it, and a zombie is not alive. */
export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** For the library, whose paths start from the working directory. A process runs one test file at a time. */
export async function inFolder<T>(cwd: string, work: () => Promise<T>): Promise<T> {
  const home = process.cwd();
  process.chdir(cwd);
  try {
    return await work();
  } finally {
    process.chdir(home);
  }
}

/** As `concordat --help` lists them. */
export async function commandNames(): Promise<string[]> {
  const listed = (await concordat(["--help"])).stdout.split("Commands:")[1];
  return [...listed.matchAll(/^ {2}(?!help|concordat)(\w+)/gm)].map(([, name]) => name);
}
