import { onExit } from "../process/exit.ts";
import { printToStderr } from "../report/terminal.ts";
import type { TestEnding } from "./test-ending.ts";

/** What Concordat needs of a test runner. Tests have no time limit there, since the run has its own. */
export interface TestRunner {
  describe(name: string, body: () => void | Promise<void>): void;
  test(name: string, body: (skip: (why: string) => void) => Promise<void>): void;
  /** A `body` that rejects must fail the test file. */
  afterAll(body: () => Promise<void>): void;
}

export interface FinishedRun {
  /** By case id. */
  endings: ReadonlyMap<string, TestEnding>;
  /** What keeps the run from being green, though no single case is to blame. */
  problems: readonly string[];
}

export interface TestGroup {
  tests: readonly { id: string; title: string }[];
  run(): Promise<FinishedRun>;
  /** Whether the run can have problems, which then get a test of their own. */
  mayHaveProblems?: boolean;
}

/** Its stack would point into Concordat, where there is nothing to fix. */
function failure(message: string): Error {
  return Object.assign(new Error(message), { stack: `Error: ${message}` });
}

/** node:test takes a file whose process exits 0 for a pass, however few of its tests have run. */
async function failingOnExit<T>(work: () => Promise<T>): Promise<T> {
  const cancel = onExit(() => {
    printToStderr(
      process,
      "concordat: the process ended before the run did. Look for a process.exit in the code under test.\n",
    );
    process.exitCode = 1;
  });
  return work().finally(cancel);
}

/**
 * The whole run happens once, in the first test that is not filtered out, and so after the user's own hooks.
 * Every failure must fail a test: `node --test` on Node 22, and on 24 before 24.15, exits 0 when only a group's hook fails.
 */
function registerTests(runner: TestRunner, { tests, run, mayHaveProblems }: TestGroup): void {
  let running: Promise<FinishedRun> | undefined;
  let areProblemsShown = false;
  const finished = (): Promise<FinishedRun> => (running ??= failingOnExit(run));
  for (const { id, title } of tests) {
    runner.test(title, async (skip) => {
      const ending = (await finished()).endings.get(id) ?? { kind: "fail", why: "the run gave no result" };
      if (ending.kind === "fail") throw failure(ending.why);
      if (ending.kind !== "pass") skip(ending.why);
    });
  }
  if (mayHaveProblems)
    runner.test("the run has no problem", async () => {
      areProblemsShown = true;
      const { problems } = await finished();
      if (problems.length > 0) throw failure(problems.join("\n"));
    });
  // For when the runner's name filter hides that test. A run that could not be made has failed its tests already.
  runner.afterAll(async () => {
    const problems = (await running?.catch(() => undefined))?.problems ?? [];
    if (!areProblemsShown && problems.length > 0) throw failure(problems.join("\n"));
  });
}

/** What `prepare` throws becomes a failing test, since some versions of Node exit 0 when only a group throws. */
export function registerGroup(runner: TestRunner, title: string, prepare: () => Promise<TestGroup>): void {
  runner.describe(title, async () => {
    try {
      registerTests(runner, await failingOnExit(prepare));
    } catch (error) {
      runner.test("the suite can be run", () => Promise.reject(error));
    }
  });
}
