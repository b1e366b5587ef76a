import type { ImplementationSpec } from "../adapters/target.ts";
import { UsageError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import type { RunRecord } from "../model/report.ts";
import { text } from "../model/schemas/common.ts";
import { runOptions } from "../model/schemas/config-file.ts";
import type { Suite } from "../model/suite.ts";
import { problemsOf, rerunCommand } from "../report/describe.ts";
import { printWarning } from "../report/terminal.ts";
import { checkOptions, checkSuiteArgument } from "../run/check-options.ts";
import { run } from "../run/run.ts";
import type { RunOptions } from "../run/run-options.ts";
import { selectCases, toSelection } from "../run/select.ts";
import { implementationsOf, loadSuiteFor } from "../run/session.ts";
import { isListable } from "../run/suite-kinds.ts";
import { type FinishedRun, registerGroup, type TestGroup, type TestRunner } from "./register-tests.ts";
import { endingOf, type TestEnding } from "./test-ending.ts";

export interface DescribeSuiteOptions extends Omit<RunOptions, "impl"> {
  impl?: ImplementationSpec;
  /** The title of the group. The default is the suite's path or name. */
  name?: string;
}

async function runSuite(suite: Suite, options: RunOptions): Promise<FinishedRun> {
  const { report } = await run(suite, options);
  const record = report.runs[0] as RunRecord;
  for (const { message } of record.warnings) printWarning(options.io ?? process, message);
  const endings = record.results.map((result, index): [string, TestEnding] => [
    result.id,
    endingOf(
      result,
      report.cases[index] as CaseInfo,
      report.invocation.require,
      record.target && rerunCommand(report, record, result.id),
    ),
  ]);
  const problems = [...problemsOf(record, report.selection), ...(report.complete ? [] : ["the run was interrupted"])];
  return { endings: new Map(endings), problems: problems.map(printable) };
}

/** A suite that finds its cases by running has to run now. */
async function prepare(source: Suite | string, given: DescribeSuiteOptions): Promise<TestGroup> {
  checkSuiteArgument(source);
  checkOptions(given, { ...runOptions, name: text.optional() });
  const { name: _, ...options } = given;
  if (implementationsOf(options).length > 1)
    throw new UsageError("describeSuite takes one implementation. Call it once for each.");
  const suite = typeof source === "string" ? await loadSuiteFor(source, options) : source;
  const finished = isListable(suite) ? undefined : await runSuite(suite, options);
  const ids = finished
    ? [...finished.endings.keys()]
    : selectCases(suite, toSelection(options)).map((index) => (suite.cases[index] as CaseInfo).id);
  return {
    tests: ids.map((id) => ({ id, title: printable(id) })),
    run: async () => finished ?? runSuite(suite, options),
    mayHaveProblems: true,
  };
}

export function registerSuite(runner: TestRunner, source: Suite | string, options: DescribeSuiteOptions): void {
  const title = options?.name ?? (typeof source === "string" ? source : (source?.name ?? "the suite"));
  registerGroup(runner, String(title), () => prepare(source, options));
}
