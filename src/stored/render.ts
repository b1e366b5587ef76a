import { yieldIfDue } from "../base/deadline.ts";
import { UsageError } from "../base/errors.ts";
import { type CaseRecord, type ExitCode, exitCodeOf, type Report } from "../model/report.ts";
import { runOptions } from "../model/schemas/config-file.ts";
import type { CombinedReporter } from "../report/combine.ts";
import { checkOptions } from "../run/check-options.ts";
import { type ReporterSpec, withReporters } from "../run/reporters.ts";
import { tallyStored } from "./derive.ts";
import { requireWhole } from "./read-report.ts";

export interface RenderOptions {
  /** `NAME`, `NAME=FILE`, or a reporter of your own. */
  reporter: ReporterSpec | readonly ReporterSpec[];
  signal?: AbortSignal;
}

/** Plays a report to the reporters, as the run itself did. An interrupt leaves their files as they were. */
export async function play(report: Report, reporter: CombinedReporter, signal?: AbortSignal): Promise<ExitCode> {
  const { complete, cases, runs: records, ...head } = report;
  const runs = records.map(({ results: _, ...totals }) => totals);
  const exitCode = exitCodeOf(report);
  reporter.begin({ head, runNames: runs.map(({ name }) => name), caseCount: cases.length, cases: () => cases });
  for (const { results, ...totals } of records) {
    reporter.beginRun({ name: totals.name, target: totals.target, claim: totals.claim, params: totals.params });
    for (const [index, result] of results.entries()) {
      await yieldIfDue();
      if (signal?.aborted) throw new UsageError("Interrupted, so no report was written.");
      reporter.result(result, cases[index] as CaseRecord);
    }
    reporter.endRun(totals);
  }
  await reporter.end({ complete, exitCode, runs });
  return exitCode;
}

/** Writes a report's outputs, and gives the exit code of its run. Counts and verdicts are made afresh from the results. */
export async function renderReport(report: Report, options: RenderOptions): Promise<ExitCode> {
  checkOptions(options, { reporter: runOptions.reporter, signal: runOptions.signal });
  requireWhole(report, "the report");
  const runs = report.runs.map((run) => ({ ...run, ...tallyStored(run, report) }));
  return withReporters(options, (reporter) => play({ ...report, runs }, reporter, options.signal));
}
