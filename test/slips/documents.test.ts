import { join } from "node:path";
import { execute, scoped, useTesting } from "concordat/documents";
import fc from "fast-check";
import { expect, test } from "vitest";
import { concordat, folder, STACK_TRACE, write } from "../support/cli.ts";
import { COMPONENTS, documents, forgetting, lateDocuments, MISTAKES, textOf } from "./document.ts";

const RUNS_OF_EACH_KIND = Math.ceil(Number(process.env.SLIPS ?? 400) / Object.keys(MISTAKES).length);
/** One run in this many goes through the command line and a document's process. */
const COMMAND_EVERY = 100;

const throughLibrary = (cwd: string) =>
  scoped(async (scope) => {
    useTesting({ scope });
    return (await execute({ docPath: join(cwd, "doc.md"), componentDirs: [cwd], scope })).ok;
  });

async function throughCommand(cwd: string) {
  const { code, stderr } = await concordat(["test", "."], { cwd });
  expect(stderr).not.toMatch(STACK_TRACE);
  return code === 0;
}

function judgeIn(cwd: string) {
  return (text: string, through = throughLibrary) => {
    write(cwd, { "doc.md": text });
    return through(cwd);
  };
}

test.each([
  ["a check", documents, throughLibrary, 100],
  ["a late check", lateDocuments, throughCommand, 3],
])("without a mistake, %s is all that keeps a document from passing", async (_, arbitrary, through, numRuns) => {
  const passes = judgeIn(folder(COMPONENTS));
  const judgesTheValue = async (marked) => {
    const outcomes = [await passes(textOf(marked, "right"), through), await passes(textOf(marked, "wrong"), through)];
    expect(outcomes).toEqual([true, false]);
  };
  await fc.assert(fc.asyncProperty(arbitrary, judgesTheValue), { seed: 1, numRuns, endOnFailure: true });
});

test.each([
  ...Object.entries(MISTAKES).map(([name, mistakes]) => [name, documents, mistakes, RUNS_OF_EACH_KIND, COMMAND_EVERY]),
  ["a late check that nothing waits for", lateDocuments, forgetting, Math.ceil(RUNS_OF_EACH_KIND / 50), 1],
])("%s never makes a document pass", { timeout: 600_000 }, async (_, arbitrary, mistakes, numRuns, commandEvery) => {
  const passes = judgeIn(folder(COMPONENTS));
  const passing: string[] = [];
  let runs = 0;
  const tryMistake = async (marked, mistake) => {
    const text = textOf(mistake(marked), "wrong");
    if (await passes(text, runs++ % commandEvery === 0 ? throughCommand : throughLibrary)) passing.push(text);
  };
  await fc.assert(fc.asyncProperty(arbitrary, mistakes, tryMistake), { seed: 1, numRuns, endOnFailure: true });
  expect(passing).toEqual([]);
});
