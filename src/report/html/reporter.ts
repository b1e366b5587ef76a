import { listOf } from "../../base/collections.ts";
import type { Output, VerdictReporter } from "../../model/reporter.ts";
import { collectReport } from "../collect.ts";
import { describeSummary } from "../describe.ts";
import { describePartial, suiteTitle } from "../describe-report.ts";
import { embeddedReport } from "./embed-report.ts";
import { noResultPage, pagePieces } from "./shell.ts";

export default function html(output: Output): VerdictReporter {
  const page = collectReport((report) => {
    const { suite, runs, complete } = report;
    const pieces = pagePieces({
      title: `${suiteTitle(suite)}: conformance report`,
      summary: [
        ...(complete ? [] : ["The run was interrupted."]),
        ...listOf(describePartial({ head: report, caseCount: report.cases.length })),
        ...runs.map(({ name, summary }) => `${name}: ${describeSummary(summary)}`),
      ],
      data: embeddedReport(report),
    });
    for (const piece of pieces) output.write(piece);
  });
  return { ...page, noResult: (message) => output.write(noResultPage(message)) };
}
