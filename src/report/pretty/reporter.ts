import { clip, firstOf, formatCount, plural, printable } from "../../base/text.ts";
import { withoutCiCommands } from "../../files/output.ts";
import { claimant } from "../../model/claim.ts";
import { describeParams } from "../../model/params.ts";
import { isGreen, isWholeSuite, type RunHead, type RunTotals } from "../../model/report.ts";
import type { Output, Reporter, ReportStart } from "../../model/reporter.ts";
import type { Verdict } from "../../model/result.ts";
import type { Level } from "../../model/rule.ts";
import { type Cause, Causes, describeOtherCauses } from "../causes.ts";
import { describeMissed, describeSummary, levelLines, problemsOf, rerunCommand } from "../describe.ts";
import { describePartial, suiteTitle } from "../describe-report.ts";
import { SkipCounts } from "../explain.ts";
import { ProgressLine, type Styler, stylerFor, wrapList } from "../terminal.ts";
import { causeHeading, causeLines, rowLines, stderrRows } from "./example.ts";

/** Shared among the implementations, so that any run fits two screens. */
const BUDGET = { examples: 7, headings: 12, problems: 10 };
const VERDICT_STYLES = { broken: "red", incomplete: "yellow", untested: "dim", upheld: "green" } as const;

function failureLines(causes: readonly Cause[], start: ReportStart, run: RunHead, styled: Styler): string[] {
  const examples = Math.max(2, Math.floor(BUDGET.examples / start.runNames.length));
  const headings = examples + Math.floor(BUDGET.headings / start.runNames.length);
  const lines = causes
    .slice(0, examples)
    .flatMap((cause) =>
      causeLines(cause, rerunCommand(start.head, run, cause.example.result.id), styled, start.caseCount === 1),
    );
  for (const cause of causes.slice(examples, headings))
    lines.push(`${causeHeading(cause, styled)}  ${styled("dim", `(${clip(cause.example.result.id, 60)})`)}`);
  const rest = describeOtherCauses(causes.slice(headings));
  if (rest) lines.push(styled("dim", `${rest} Narrow with --filter, or see all with --reporter html=FILE.`));
  return lines.length > 0 ? [...lines, ""] : [];
}

function verdictLines(verdicts: readonly Verdict[], styled: Styler): string[] {
  return Object.entries(VERDICT_STYLES).flatMap(([verdict, style]) =>
    (["profile", "capability"] as const).flatMap((kind) => {
      const names = verdicts
        .filter((one) => one.verdict === verdict && one.kind === kind)
        .map(({ name }) => printable(name));
      const label = names.length === 1 ? kind : kind === "profile" ? "profiles" : "capabilities";
      return wrapList(names, "", 80).map((line, index) =>
        index === 0 ? `  ${styled(style, verdict.padEnd(11))}${label} ${line}` : `${" ".repeat(13)}${line}`,
      );
    }),
  );
}

function noticeLines(label: string, messages: readonly string[], styled: (text: string) => string): string[] {
  return firstOf(messages, BUDGET.problems).map((message) => `  ${styled(label.padEnd(11))}${printable(message)}`);
}

function comparisonLines(runs: readonly RunTotals[], start: ReportStart, styled: Styler): string[] {
  const columns = ["pass", "fail", "error", "skip", "known"] as const;
  const width = Math.max(...runs.map(({ name }) => printable(name).length));
  const row = (name: string, cells: readonly string[]): string =>
    `${printable(name).padEnd(width)}${cells.map((cell) => cell.padStart(10)).join("")}`;
  const mark = (run: RunTotals): string =>
    isGreen(run, start.head.selection) ? styled("green", "✓") : styled("red", "✗");
  return [
    `  ${styled("dim", row("", columns))}`,
    ...runs.map(
      (run) =>
        `${mark(run)} ${row(
          run.name,
          columns.map((column) => formatCount(run.summary[column])),
        )}`,
    ),
    "",
  ];
}

function suiteLine({ head, caseCount }: ReportStart, run: RunTotals): string {
  const { suite, selection } = head;
  const params = describeParams(head, run);
  const shard = selection.shard ? `, shard ${selection.shard.index}/${selection.shard.count}` : "";
  const count = isWholeSuite(selection)
    ? plural(caseCount, "case")
    : `${formatCount(caseCount)} of ${plural(suite.total, "case")}`;
  return `${suiteTitle(suite)}: ${count}${shard}${params ? `, with ${params}` : ""}`;
}

function closingLine(
  exitCode: number,
  runs: readonly RunTotals[],
  required: Level | undefined,
  styled: Styler,
): string {
  if (exitCode === 130) return styled("yellow", "Interrupted: the results are incomplete.");
  if (exitCode !== 0) return styled("red", "Failed.");
  const sum = (field: "known" | "skip"): number => runs.reduce((total, run) => total + run.summary[field], 0);
  const caveats = [
    sum("known") > 0 && plural(sum("known"), "known failure"),
    ...describeMissed(runs, required),
    sum("skip") > 0 && plural(sum("skip"), "skip"),
  ].filter(Boolean);
  return styled(
    "green",
    `Passed${required ? ` at the level ${required.toUpperCase()}` : ""}${caveats.length > 0 ? `, with ${caveats.join(" and ")}` : ""}.`,
  );
}

export default function pretty(output: Output): Reporter {
  const styled = stylerFor(output);
  const progress = new ProgressLine(output.io);
  // A file of this text is a log too.
  const print = (lines: readonly string[]): void => output.writeVerbatim(withoutCiCommands(`${lines.join("\n")}\n`));
  let start: ReportStart;
  /** Only a run of one case has any. */
  let skipOutput: string[] = [];
  let current: {
    name: string;
    done: number;
    failing: number;
    held: number;
    heldFailing: number;
    causes: Causes;
    skips: SkipCounts;
  };
  const progressText = (): string =>
    `${current.name}: ${formatCount(current.done + current.held)} of ${formatCount(start.caseCount)}, ${formatCount(current.failing + current.heldFailing)} failing`;
  return {
    begin: (given) => void (start = given),
    beginRun({ name }) {
      current = {
        name,
        done: 0,
        failing: 0,
        held: 0,
        heldFailing: 0,
        causes: new Causes(start.head.invocation.require),
        skips: new SkipCounts(),
      };
      progress.update(progressText);
    },
    held(status) {
      current.held++;
      if (status === "fail" || status === "error") current.heldFailing++;
      progress.update(progressText);
    },
    result(result, testCase) {
      current.held = current.heldFailing = 0;
      current.done++;
      current.skips.add(result);
      if (result.status === "skip") skipOutput = rowLines(stderrRows(result, true), styled);
      // Whoever names a case wants to see it, known or not.
      const isShown = result.known === undefined || start.head.selection.filters.length > 0;
      if (isShown && current.causes.add(result, testCase)?.standing === "counts") current.failing++;
      progress.update(progressText);
    },
    endRun(run) {
      progress.clear();
      print([
        `Ran ${styled("bold", run.name)} (${printable(clip(claimant(run.claim), 80))}) on ${printable(suiteLine(start, run))}`,
        ...failureLines(current.causes.ranked(), start, run, styled),
        `  ${styled("bold", describeSummary(run.summary))}`,
        ...levelLines(run.summary, start.head.invocation.require).map((line) => `    ${line}`),
        ...current.skips.lines().map((line) => `  ${printable(clip(line, 400))}`),
        ...skipOutput.splice(0),
        ...verdictLines(run.verdicts, styled),
        ...noticeLines(
          "warning",
          run.warnings.map(({ message }) => message),
          (text) => styled("yellow", text),
        ),
        ...noticeLines("problem", problemsOf(run, start.head.selection), (text) => styled("red", text)),
        "",
      ]);
      output.flush?.();
    },
    end({ exitCode, runs }) {
      const partial = describePartial(start);
      print([
        ...(runs.length > 1 ? comparisonLines(runs, start, styled) : []),
        ...(partial ? [styled("yellow", partial)] : []),
        closingLine(exitCode, runs, start.head.invocation.require, styled),
      ]);
    },
  };
}
