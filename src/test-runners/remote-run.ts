import { isUsageError, UsageError } from "../base/errors.ts";
import { printable, printableLines } from "../base/text.ts";
import type { Case } from "../model/case.ts";
import type { ReportHead } from "../model/report.ts";
import type { Reporter } from "../model/reporter.ts";
import { runOptions } from "../model/schemas/config-file.ts";
import { problemsOf } from "../report/describe.ts";
import { checkOptions } from "../run/check-options.ts";
import type { CaseOrder } from "../run/run-one.ts";
import type { RunOptions } from "../run/run-options.ts";
import { loadSuiteFor } from "../run/session.ts";
import { streamRun } from "../run/stream-run.ts";
import { hasRawAnswers, isListable } from "../run/suite-kinds.ts";
import type { RemoteRunner } from "./remote-runner.ts";
import { endingOf } from "./test-ending.ts";

type Opening = { suite: string; options: RunOptions };
type Command = { kind: "run"; id: string } | { kind: "end" };

/** The runner learns the plan, and then names each case that it wants run, in any order, until it ends the run. */
function orderOf(runner: RemoteRunner): CaseOrder {
  return async ({ cases, indexes }, resultOf, take) => {
    const places = new Map(indexes.map((index) => [(cases[index] as Case).id, index]));
    runner.tell({ kind: "plan", ids: [...places.keys()] });
    for (;;) {
      const command = await runner.nextCommand<Command>();
      if (command.kind === "end") return;
      const index = places.get(command.id);
      if (index === undefined) throw new UsageError(`The suite no longer has the case "${command.id}". Run again.`);
      take(await resultOf(index), index);
    }
  };
}

function reporterFor(runner: RemoteRunner): Reporter {
  let head: ReportHead;
  return {
    begin: (start) => void (head = start.head),
    result: (result, testCase) => runner.tell(endingOf(result, testCase, head.invocation.require)),
    endRun: (run) =>
      runner.tell({
        kind: "ended",
        problems: problemsOf(run, head.selection).map(printable),
        warnings: run.warnings.map(({ message }) => printable(message)),
      }),
  };
}

/** Plans and judges one run for a test runner in another language. */
export async function runForRemote(runner: RemoteRunner): Promise<void> {
  const { suite: path, options } = await runner.nextCommand<Opening>();
  try {
    checkOptions(options, runOptions);
    const suite = await loadSuiteFor(path, options);
    if (!hasRawAnswers(suite) || suite.protocol)
      throw new UsageError(
        `${path} tests a whole program, so it cannot be run against a function. Use \`concordat run\`.`,
      );
    // The runner sets the variables before the first call, and then asks for the plan.
    const mayNeedFresh = !isListable(suite) || suite.cases.some(({ fresh }) => fresh);
    runner.tell({ kind: "loaded", env: suite.env ?? {}, mayNeedFresh });
    await runner.nextCommand();
    await streamRun(suite, {
      ...options,
      timeout: "none",
      impl: runner.adapter(),
      reporter: reporterFor(runner),
      order: orderOf(runner),
    });
  } catch (error) {
    if (!isUsageError(error)) throw error;
    runner.tell({ kind: "refused", why: printableLines(error.message) });
  }
}
