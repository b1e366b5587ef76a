import { resolve } from "node:path";
import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { isScript } from "../base/paths.ts";
import { firstOf, plural, shellWord } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { changedParams } from "../model/params.ts";
import type { Report, RunRecord } from "../model/report.ts";
import { isFailing, type Result } from "../model/result.ts";
import type { Suite } from "../model/suite.ts";
import { runCommand } from "../report/describe.ts";
import type { RunRequest } from "../run/run-options.ts";
import { selectCases } from "../run/select.ts";
import { implementationsOf, loadSuiteFor } from "../run/session.ts";
import { isListable } from "../run/suite-kinds.ts";
import { readReport } from "./read-report.ts";

const MOST_IDS_NAMED = 10;

/** The report's runs of the implementations that are to run now, or all of them where none has such a name. */
function runsConcerned({ runs }: Report, options: RunRequest): RunRecord[] {
  const now = implementationsOf(options);
  const same = runs.filter((run) => now.some(({ name, text }) => name === run.name || text === run.target));
  return same.length > 0 && same.length >= now.length ? same : runs;
}

/** A report may come from elsewhere, so what it names is shown and never run. */
function mismatch(file: string, report: Report, run: RunRecord, why: string): UsageError {
  const command = `${runCommand(report, { ...run, target: run.target ?? "TARGET" })} --failed ${shellWord(file)}`;
  return new UsageError(`${why}, and --failed takes only ids from ${file}. If you trust it, type:\n  ${command}`);
}

/** What the report was made with and the command line lacks, as far as that shows before the suite is loaded. */
function missingBeforeLoading(report: Report, path: string | undefined, given: RunRequest): string | undefined {
  const { invocation } = report;
  if (path === undefined && resolve(invocation.suite) !== resolve()) return "No suite is named";
  if (given.format === undefined && isScript(invocation.format ?? ""))
    return "The report was made with a format module";
  if (invocation.revision !== undefined && given.revision === undefined) return "The report was made with --revision";
  if (given.require === undefined && (invocation.require ?? "must") !== "must")
    return "The report was made with --require";
  const unset = [...Object.keys(invocation.set ?? {}), ...changedParams(report).map(([name]) => name)].find(
    (key) => given.set?.[key] === undefined,
  );
  return unset === undefined ? undefined : `The report was made with --set ${shellWord(unset)}`;
}

function missingOnceLoaded(report: Report, failed: Result[], suite: Suite, given: RunRequest): string | undefined {
  if (suite.format !== report.suite.format) return "The report is of a suite of another format";
  if (implementationsOf(given).length === 0 && !suite.defaults?.impl) return "No implementation is named";
  const hasFailedSkips = failed.some(({ status, reason }) => status === "fail" && reason);
  return hasFailedSkips && !(given.noSkip || suite.defaults?.noSkip) ? "The report was made with --no-skip" : undefined;
}

/** The suite and the options with which to run again the cases that failed or had an error in a report. */
export async function planFailed(
  file: string,
  path: string | undefined,
  given: RunRequest,
): Promise<{ suite: Suite; options: RunRequest }> {
  const report = await readReport(file);
  const runs = runsConcerned(report, given).filter((run) => run.results.some(isFailing));
  const refuseIf = (why: string | undefined): void => {
    if (why !== undefined) throw mismatch(file, report, runs[0] as RunRecord, why);
  };
  const results = runs.flatMap((run) => run.results.filter(isFailing));
  const failed = new Set(results.map(({ id }) => id));
  if (failed.size === 0) throw new UsageError(`Nothing failed in ${file}, so there is nothing to run again.`);
  refuseIf(missingBeforeLoading(report, path, given));
  const suite = await loadSuiteFor(path, given);
  refuseIf(missingOnceLoaded(report, results, suite, given));
  const cases = isListable(suite) ? suite.cases : report.cases;
  const idsOf = ({ id, formerly = [] }: CaseInfo): string[] => [id, ...formerly];
  const present = new Set(cases.flatMap(idsOf));
  const gone = [...failed].filter((id) => !present.has(id));
  refuseIf(gone.length === failed.size ? "No case that failed is in this suite" : undefined);
  const filtered = selectCases({ cases }, { filters: listOf(given.filter), shard: null });
  const filter = filtered
    .map((index) => cases[index] as CaseInfo)
    .flatMap((testCase) => (idsOf(testCase).some((id) => failed.has(id)) ? testCase.id : []));
  if (filter.length === 0) throw new UsageError(`No case that failed in ${file} matches --filter.`);
  const message = `the suite no longer has ${plural(gone.length, "case")} that failed in ${file}: ${firstOf(gone, MOST_IDS_NAMED).join(", ")}`;
  return {
    suite: gone.length > 0 ? { ...suite, warnings: [...(suite.warnings ?? []), { kind: "gone", message }] } : suite,
    options: { ...given, filter, inputs: [...listOf(given.inputs), file] },
  };
}
