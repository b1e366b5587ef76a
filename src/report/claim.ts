import { UsageError } from "../base/errors.ts";
import { extensionOf } from "../base/paths.ts";
import { firstOf, printableJson } from "../base/text.ts";
import { writeFileAtomically } from "../files/output.ts";
import { isOwnOutput } from "../files/own-files.ts";
import type { CaseInfo } from "../model/case.ts";
import { describeParamsOfRuns } from "../model/params.ts";
import { isWholeSuite, REPORT_VERSION, type ReportHead, type RunTotals } from "../model/report.ts";
import type { Output, VerdictReporter } from "../model/reporter.ts";
import { isFailing, isTolerated, type Result, type Verdict } from "../model/result.ts";
import type { Level } from "../model/rule.ts";
import { claimText, type StatedCase, type StatedRun, type Statement } from "./claim-text.ts";
import { claimField, PLACEHOLDER_REASON, problemsOf } from "./describe.ts";
import { whyPartial } from "./describe-report.ts";
import { SkipCounts } from "./explain.ts";
import { noResultJson, noResultMarkdown } from "./no-result.ts";

const MOST_IDS = 5;

function isPlaceholder(reason: string): boolean {
  return ["", PLACEHOLDER_REASON].includes(reason.trim());
}

/** What is kept of one implementation's results. */
interface RunCases {
  skips: SkipCounts;
  deviations: StatedCase[];
  failures: StatedCase[];
  missed: StatedCase[];
  notRun: number;
}

function keep(kept: RunCases, result: Result, { level }: CaseInfo, required?: Level): void {
  const { id, status, known } = result;
  kept.skips.add(result);
  if (result.reason?.kind === "not-run") kept.notRun++;
  if (isTolerated(result, { level }, required)) kept.missed.push({ id, status, level, reason: known });
  else if (known !== undefined && status !== "pass") kept.deviations.push({ id, status, level, reason: known });
  else if (isFailing(result)) kept.failures.push({ id, status, level });
}

function stateRun(run: RunTotals, { skips, deviations, failures, missed }: RunCases, head: ReportHead): StatedRun {
  const verdictsOf = (kind: Verdict["kind"]): StatedRun["profiles"] =>
    run.verdicts.filter((one) => one.kind === kind).map(({ name, verdict }) => ({ name, verdict }));
  return {
    name: run.name,
    implementation: claimField(run.claim, "implementation"),
    version: claimField(run.claim, "version"),
    specVersion: claimField(run.claim, "spec_version"),
    profiles: verdictsOf("profile"),
    capabilities: verdictsOf("capability"),
    summary: run.summary,
    skips: skips.list().flatMap(({ kind, causes }) => causes.map(([cause, cases]) => ({ kind, cause, cases }))),
    deviations,
    failures,
    missed: head.invocation.require && missed,
    problems: problemsOf(run, head.selection),
  };
}

function whyNoClaim({ selection }: ReportHead, complete: boolean, all: readonly RunCases[]): string | undefined {
  const notRun = all.reduce((sum, kept) => sum + kept.notRun, 0);
  const partial = whyPartial(selection, complete, notRun);
  if (partial) return partial;
  const unexplained = all
    .flatMap(({ deviations, missed }) => [...deviations, ...missed])
    .filter(({ reason }) => reason !== undefined && isPlaceholder(reason));
  const ids = firstOf(
    unexplained.map(({ id }) => id),
    MOST_IDS,
  ).join(", ");
  return unexplained.length > 0
    ? `the known list has only a placeholder as the reason for ${ids}. Write the reason there`
    : undefined;
}

/** The statement that an implementer publishes: JSON for a file that ends in `.json`, and otherwise Markdown. */
export default function claim(output: Output): VerdictReporter {
  const all: RunCases[] = [];
  const isJson = extensionOf(output.file ?? "") === "json";
  const noResult = isJson ? noResultJson : noResultMarkdown;
  let head: ReportHead;
  return {
    begin: (start) => void (head = start.head),
    beginRun: () => void all.push({ skips: new SkipCounts(), deviations: [], failures: [], missed: [], notRun: 0 }),
    result: (result, testCase) => keep(all.at(-1) as RunCases, result, testCase, head.invocation.require),
    end({ complete, runs }) {
      const obstacle = whyNoClaim(head, complete, all);
      // A partial run says nothing against an earlier claim, and a whole one does.
      if (obstacle && complete && isWholeSuite(head.selection) && output.file && isOwnOutput(output.file))
        writeFileAtomically(output.file, noResult(`No claim was made, since ${obstacle}.`));
      if (obstacle)
        throw new UsageError(`No claim was written${output.file ? ` to ${output.file}` : ""}, since ${obstacle}.`);
      const statement: Statement = {
        concordat: REPORT_VERSION,
        statement: "claim",
        suite: { ...head.suite, options: head.invocation.set, runWith: describeParamsOfRuns({ ...head, runs }) },
        require: head.invocation.require,
        implementations: runs.map((run, index) => stateRun(run, all[index] as RunCases, head)),
      };
      output.write(isJson ? `${printableJson(statement, 2)}\n` : claimText(statement));
    },
    noResult: (message) => output.write(noResult(message)),
  };
}
