import { formatSource } from "../base/problem.ts";
import { clip, firstOf, formatCount, plural, preview, shellWord } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { isWholeSuite, type ReportHead, type Selection, type SuiteInfo, selectionFlags } from "../model/report.ts";
import type { ReportEnd } from "../model/reporter.ts";
import { type Result, stderrOf } from "../model/result.ts";
import { stepLabel, stepNumbered } from "../model/steps.ts";
import { describeMismatch, describeResult, problemsOf } from "./describe.ts";
import { transcriptLines } from "./transcript.ts";

// Sentences for outputs that are read away from the terminal that ran them. Each escapes them for its own medium.

const MOST_FLAGS = 5;
const MOST_MISMATCHES = 10;
const MOST_CALLS = 10;
const LONGEST_LINE = 1000;

export const INTERRUPTED = "the run was interrupted, so its results are incomplete.";
export const NO_RESULT = "no result";

export function suiteTitle({ name, version }: Pick<SuiteInfo, "name" | "version">): string {
  return version === undefined ? name : `${name} ${version}`;
}

/** As flags. Empty for the whole suite. */
export function describeSelection(selection: Selection): string {
  const { shard } = selection;
  const flags = selectionFlags(selection).map(([flag, value]) => `--${flag} ${shellWord(value)}`);
  return firstOf(shard ? [`--shard ${shard.index}/${shard.count}`, ...flags] : flags, MOST_FLAGS).join(" ");
}

/** What every output says of a run that proves nothing about the rest of the suite. Undefined for a whole run. */
export function describePartial({
  head: { suite, selection },
  caseCount,
}: {
  head: Pick<ReportHead, "suite" | "selection">;
  caseCount: number;
}): string | undefined {
  if (isWholeSuite(selection)) return undefined;
  const flags = clip(describeSelection(selection), LONGEST_LINE);
  return `Partial run: ${formatCount(caseCount)} of ${plural(suite.total, "case")}, selected by ${flags}.`;
}

/** Why a run does not speak for the whole suite, and what would fix that. `notRun` counts the cases that never ran. */
export function whyPartial(selection: Selection, complete: boolean, notRun: number): string | undefined {
  if (!isWholeSuite({ ...selection, shard: null }))
    return `this run is filtered (${describeSelection(selection)}). Run the whole suite`;
  if (selection.shard)
    return `this run is partial (${describeSelection(selection)}). Merge the shards with \`concordat report\` first`;
  if (!complete) return "this run was interrupted. Run it to its end";
  return notRun > 0 ? `this run is partial: ${plural(notRun, "case")} never ran. Fix what stopped it` : undefined;
}

/** `missed SHOULD` or `missed MAY`. Undefined for anything but a wrong answer at such a level. */
export function missedLevel(
  { status, reason }: Result,
  { level = "must" }: Pick<CaseInfo, "level">,
): string | undefined {
  return status === "fail" && !reason && level !== "must" ? `missed ${level.toUpperCase()}` : undefined;
}

/** Why a result is not a pass, at which level, and whether that is known, in one line of bounded length. */
export function headline(result: Result, testCase: Pick<CaseInfo, "level"> = {}): string {
  const missed = missedLevel(result, testCase);
  const what = result.status === "skip" ? "skip" : "failure";
  const known = result.known === undefined ? "" : `known ${what} (${clip(result.known, LONGEST_LINE)}): `;
  return (missed ? `${missed}: ` : "") + known + (clip(describeResult(result), LONGEST_LINE) || result.status);
}

/** The step at which a case stopped, or else the case itself. */
export function failingCall(
  { step, source }: Result,
  testCase: CaseInfo,
): Pick<CaseInfo, "source" | "operation" | "input"> & { label?: string } {
  if (source) return { source };
  const found = stepNumbered(testCase, step);
  return found ? { ...found, label: stepLabel(found) } : testCase;
}

/** All that someone needs to look into a failure or an error, on several lines. The command at its end is never cut. */
export function evidence(
  result: Result,
  testCase: CaseInfo,
  rerun: string | undefined,
  longest = Number.POSITIVE_INFINITY,
): string {
  const { source, input, label } = failingCall(result, testCase);
  const others = (result.mismatches ?? []).slice(1).map((mismatch) => clip(describeMismatch(mismatch), LONGEST_LINE));
  const lines = [
    headline(result, testCase),
    `at: ${formatSource(source)}${label === undefined ? "" : ` (${label})`}`,
    input !== undefined && `input: ${preview(input, LONGEST_LINE)}`,
    result.answer !== undefined && `answer: ${preview(result.answer, LONGEST_LINE)}`,
    ...firstOf(others, MOST_MISMATCHES - 1),
    stderrOf(result) && `stderr: ${stderrOf(result)}`,
    result.transcript && ["transcript:", ...transcriptLines(result, MOST_CALLS, LONGEST_LINE)].join("\n  "),
  ];
  const last = rerun === undefined ? "" : `\nrerun: ${rerun}`;
  return clip(lines.filter(Boolean).join("\n"), Math.max(longest - last.length, LONGEST_LINE)) + last;
}

export interface RunProblem {
  title: string;
  message: string;
}

/** All that makes a run red and belongs to no case. No two have the same title. */
export function runProblems({ complete, runs }: ReportEnd, selection: Selection): RunProblem[] {
  const problems = runs.flatMap((run) =>
    problemsOf(run, selection).map((message, index) => ({ title: `${run.name}: problem ${index + 1}`, message })),
  );
  return complete ? problems : [{ title: "interrupted", message: INTERRUPTED }, ...problems];
}
