// What the worked examples against real programs share.
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { concordat, folder, ROOT, read, runReport, write } from "../support/cli.ts";

/** A copy of `examples/NAME` that a test may change. Its programs find the project's packages. */
export function copyOfExample(name: string): string {
  const root = folder();
  const cwd = join(root, "examples", name);
  cpSync(join(ROOT, "examples", name), cwd, { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"), "junction");
  return cwd;
}

/** The status of each case that did not pass. */
export const notPassing = ({ statuses }) =>
  Object.fromEntries(Object.entries(statuses).filter(([, status]) => status !== "pass"));

/** Breaks a program on purpose, by replacing a text that it must hold. */
export function breakFile(cwd: string, file: string, text: string, replacement: string): void {
  expect(read(cwd, file)).toContain(text);
  write(cwd, { [file]: read(cwd, file).replace(text, () => replacement) });
}

/**
 * Runs an example as its config says, and holds it to what all of them promise: it passes a strict audit, the stored report
 * verifies, and the recording replays to the same verdicts once the files in `program` are gone. Gives the live run.
 */
export async function runAndReplay(cwd: string, program: string[], args: string[] = []) {
  const [record, stored] = ["answers.jsonl", "report.json"].map((name) => join(folder(), name));
  const live = await runReport([...args, "--record", record, "--reporter", `json=${stored}`], { cwd });
  for (const file of program) rmSync(join(cwd, file));
  const replay = ["--impl", `replay:${record}`];
  expect((await runReport(replay, { cwd })).statuses).toEqual(live.statuses);
  expect(await concordat(["verify", stored, ".", "--complete"], { cwd })).toMatchObject({ code: 0 });
  expect(await concordat(["audit", ".", "--strict", ...replay], { cwd })).toMatchObject({ code: 0 });
  return live;
}
