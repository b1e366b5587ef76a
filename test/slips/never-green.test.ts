import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "concordat";
import fc from "fast-check";
import { expect, test } from "vitest";
import { concordat, inFolder, read, STACK_TRACE, write } from "../support/cli.ts";
import { ENDINGS, filesOf, isFixed, PAIRS, projects, SLIPS, WITH_ONE_GLOB, withEnding } from "./project.ts";

const RUNS_OF_EACH_KIND = Math.ceil(Number(process.env.SLIPS ?? 400) / Object.keys(SLIPS).length);
/** One run in this many goes through the command line and a module's process. The others use the library, which is quicker. */
const COMMAND_EVERY = 20;

async function throughLibrary({ options }, cwd) {
  const { metadata, execute } = await import(`data:text/javascript,${encodeURIComponent(read(cwd, "adapter.mjs"))}`);
  try {
    return (await inFolder(cwd, () => run("suite", { ...options, impl: { metadata, execute } }))).exitCode;
  } catch (error) {
    if (error.name !== "UsageError") throw error;
    return 2;
  }
}

async function throughCommand({ options }, cwd) {
  const flags = Object.entries(options).flatMap(([key, values]) => [values].flat().map((value) => `--${key}=${value}`));
  const { code, stderr } = await concordat(["run", "suite", "--impl", "./adapter.mjs", ...flags], { cwd });
  expect(stderr).not.toMatch(STACK_TRACE);
  return code;
}

/** Also holds that the run changed none of the project's files. */
async function exitCodeOf(project, through) {
  const cwd = mkdtempSync(join(tmpdir(), "concordat-slip-"));
  const files = filesOf(project);
  try {
    write(cwd, files);
    const code = await through(project, cwd);
    for (const [name, text] of Object.entries(files)) expect(read(cwd, name)).toBe(text);
    return code;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

test("without a slip, the one failing case is all that keeps the run from being green", async () => {
  for (const pair of PAIRS) {
    const codes = [await exitCodeOf(pair[0], throughLibrary), await exitCodeOf(pair[1], throughLibrary)];
    expect(codes, JSON.stringify(filesOf(pair[0]))).toEqual([1, 0]);
  }
});

test.each(ENDINGS)('no kind of suite loses a file of cases that ends in "%s"', async (ending) => {
  for (const project of structuredClone(WITH_ONE_GLOB)) {
    withEnding(ending)(project);
    expect(await exitCodeOf(project, throughLibrary), JSON.stringify(filesOf(project))).not.toBe(0);
  }
});

test.each(Object.entries(SLIPS))("no slip in %s makes the run green", { timeout: 600_000 }, async (_, slips) => {
  let runs = 0;
  const staysRed = async (sound, slip) => {
    const project = structuredClone(sound);
    slip(project);
    fc.pre(!isFixed(project));
    // Under a protocol, a module on the command line is the program itself, and no adapter.
    const isCommand = runs++ % COMMAND_EVERY === 0 && !sound.settings.protocol;
    const code = await exitCodeOf(project, isCommand ? throughCommand : throughLibrary);
    const [before, after] = [sound, project].map((one) => ({ ...filesOf(one), options: JSON.stringify(one.options) }));
    const changed = Object.entries(after).filter(([name, text]) => before[name] !== text);
    expect([1, 2], `${changed.join("\n")}\nunder ${after["suite/suite.yaml"]}`).toContain(code);
  };
  await fc.assert(fc.asyncProperty(projects, slips, staysRed), {
    seed: 1,
    numRuns: RUNS_OF_EACH_KIND,
    endOnFailure: true,
  });
});
