import type { Report, RunRecord } from "../model/report.ts";
import type { Reporter, ReportStart } from "../model/reporter.ts";
import type { Result } from "../model/result.ts";

/** A reporter for outputs that need the whole report at once. It holds every case and answer in memory. */
export function collectReport(finish: (report: Report) => void | Promise<void>): Reporter {
  let start: ReportStart;
  let results: Result[] = [];
  const runs: RunRecord[] = [];
  return {
    begin: (given) => void (start = given),
    result: (result) => void results.push(result),
    endRun(run) {
      runs.push({ ...run, results });
      results = [];
    },
    end: ({ complete }) =>
      finish({ ...start.head, suite: { ...start.head.suite }, complete, cases: [...start.cases()], runs }),
  };
}
