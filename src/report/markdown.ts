import { formatSource } from "../base/problem.ts";
import { andMore, clip, firstOf, formatCount, plural } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { claimant } from "../model/claim.ts";
import { describeParamsOfRuns } from "../model/params.ts";
import { isWholeSuite, type ReportHead, type RunTotals } from "../model/report.ts";
import type { Output, ReportEnd, ReportStart, VerdictReporter } from "../model/reporter.ts";
import type { Result, StatusCounts } from "../model/result.ts";
import { type Cause, Causes, causeLabel, describeOtherCauses } from "./causes.ts";
import { COUNTS, countsByLevel, describeMissed, describeResult, rerunCommand } from "./describe.ts";
import { describePartial, failingCall, headline, INTERRUPTED, suiteTitle } from "./describe-report.ts";
import { explainProblems, SkipCounts } from "./explain.ts";
import { escapeMarkdown, section, table, tableHead, tableRow } from "./markdown-text.ts";
import { noResultMarkdown } from "./no-result.ts";
import { deviationCount, STANDINGS, type Standing } from "./standing.ts";

const LONGEST_CELL = 600;
const MOST_NOTES = 100;
const MOST_CAUSES = 10;
const COUNT_COLUMNS = ["Pass", "Fail", "Error", "Skip", "Known", "Total"];
const FAILURE_COLUMNS = ["Case", "Status", "Where", "Why"];
const CUT_NOTE = "\n\n… the rest does not fit here, and is in the stored report.\n";

/** What is kept of one implementation's results. */
interface RunDetails {
  skips: SkipCounts;
  causes: Causes;
  failures: Record<Standing, { rows: string[]; bytes: number }>;
  failureCount: number;
}

/** Exit code 0 is not conformance where failures are known, cases were skipped or only some were selected. */
function verdictOf({ head: { selection, invocation } }: ReportStart, { exitCode, complete, runs }: ReportEnd): string {
  if (!complete) return `**Interrupted:** ${INTERRUPTED}`;
  if (exitCode !== 0) return "**Failed.**";
  const { require: required } = invocation;
  const deviations = runs.reduce((sum, { summary }) => sum + deviationCount(summary, required), 0);
  if (deviations > 0) return `**Does not conform:** ${plural(deviations, "known failure")}, and no new one.`;
  const isIncomplete = runs.some(({ verdicts }) => verdicts.some(({ verdict }) => verdict === "incomplete"));
  const outcome = isWholeSuite(selection) && !isIncomplete ? "Passed" : "Incomplete, with no failure";
  const missed = describeMissed(runs, required).join(" and ");
  return `**${outcome}${required ? ` at the level ${required.toUpperCase()}` : ""}${missed && `, with ${missed}`}.**`;
}

function overview(start: ReportStart, end: ReportEnd): string[] {
  const { suite, invocation } = start.head;
  const scope = describePartial(start) ?? `${plural(start.caseCount, "case")}.`;
  const upstream = suite.upstream ? ` From ${suite.upstream.git} at ${suite.upstream.commit}.` : "";
  const params = describeParamsOfRuns({ ...start.head, runs: end.runs });
  const cells = (counts: StatusCounts): number[] => COUNTS.map((count) => counts[count]);
  const rows = end.runs.map((run) => [run.name, claimant(run.claim), ...cells(run.summary)]);
  const levelRows = end.runs.flatMap(({ name, summary }) =>
    countsByLevel(summary, invocation.require).map(([level, counts]) => [name, level, ...cells(counts)]),
  );
  return section("#", `Conformance to ${suiteTitle(suite)}`, [
    `${verdictOf(start, end)} ${escapeMarkdown(`${scope}${upstream}${params ? ` Run with ${params}.` : ""} Suite digest: ${suite.digest}`)}`,
    "",
    ...table(["Name", "Implementation", ...COUNT_COLUMNS], rows),
    ...table(["Name", "Level", ...COUNT_COLUMNS], levelRows),
  ]);
}

function causeTable(causes: readonly Cause[]): string[] {
  const rows = causes.slice(0, MOST_CAUSES).map((cause) => {
    const { result } = cause.example;
    const example = clip(`${clip(result.id, 200)}: ${describeResult(result)}`, LONGEST_CELL);
    return [
      `${formatCount(cause.count)} ${causeLabel(cause)}`,
      clip(cause.title, LONGEST_CELL),
      cause.sentence,
      example,
    ];
  });
  const rest = describeOtherCauses(causes.slice(MOST_CAUSES));
  return [...table(["Cases", "Cause", "Meaning", "Example"], rows), ...(rest ? [rest, ""] : [])];
}

function verdictMatrix(runs: readonly RunTotals[]): string[] {
  const byRun = runs.map((run) => new Map(run.verdicts.map((one) => [`${one.kind} ${one.name}`, one.verdict])));
  const claims = [...new Set(byRun.flatMap((verdicts) => [...verdicts.keys()]))];
  const profilesFirst = ["profile", "capability"].flatMap((kind) => claims.filter((claim) => claim.startsWith(kind)));
  const rows = profilesFirst.map((claim) => [claim, ...byRun.map((verdicts) => verdicts.get(claim) ?? "not claimed")]);
  return section("##", "Claims", table(["Claim", ...runs.map(({ name }) => name)], rows));
}

function notes(label: string, messages: readonly string[]): string[] {
  return firstOf(messages, MOST_NOTES).flatMap((message) => [
    `**${label}:** ${escapeMarkdown(clip(message, LONGEST_CELL))}`,
    "",
  ]);
}

/** The rerun command is one printable line, so it cannot leave its indented block and needs no escaping. */
function runSection(run: RunTotals, details: RunDetails, rows: readonly string[], { head }: ReportStart): string[] {
  const { skips, causes, failureCount } = details;
  const ranked = causes.ranked();
  const firstFailing = ranked[0]?.example.result.id;
  const unlisted = failureCount - rows.length;
  return section("##", run.name, [
    ...explainProblems(run, head.selection).flatMap(({ title, sentence, messages }) => [
      ...notes("Problem", messages),
      ...notes(title, [sentence]),
    ]),
    ...notes(
      "Warning",
      run.warnings.map(({ message }) => message),
    ),
    ...notes("Skips", skips.lines()),
    ...causeTable(ranked),
    ...(failureCount > 0 ? [...tableHead(FAILURE_COLUMNS), ...rows, ""] : []),
    ...(unlisted > 0 ? [`${andMore(unlisted, "the stored report lists every failing case")}.`, ""] : []),
    ...(firstFailing === undefined
      ? []
      : ["To run one again:", "", `    ${rerunCommand(head, run, firstFailing)}`, ""]),
  ]);
}

/** For each run, its rows that fit. The runs take turns, and the most pressing failures come first. */
function rowsWithin(room: number, all: readonly RunDetails[]): string[][] {
  const chosen = all.map((): string[] => []);
  for (const kind of STANDINGS) {
    const longest = Math.max(...all.map(({ failures }) => failures[kind].rows.length));
    for (let turn = 0; turn < longest; turn++) {
      for (const [index, { failures }] of all.entries()) {
        const row = failures[kind].rows[turn];
        if (row === undefined) continue;
        room -= Buffer.byteLength(row) + 1;
        if (room < 0) return chosen;
        chosen[index]?.push(row);
      }
    }
  }
  return chosen;
}

function cutTo(mostBytes: number, text: string): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= mostBytes) return text;
  const room = mostBytes - Buffer.byteLength(CUT_NOTE);
  return room < 0 ? "" : bytes.toString("utf8", 0, Math.max(0, bytes.lastIndexOf("\n", room))) + CUT_NOTE;
}

export interface MarkdownSummary {
  beginRun(head: ReportHead): void;
  result(result: Result, testCase: CaseInfo): void;
  render(start: ReportStart, end: ReportEnd, mostBytes: number): string;
}

/** Gathers a summary in GitHub's Markdown, and holds no list of failures beyond `mostHeld` bytes. */
export function markdownSummary(mostHeld: number): MarkdownSummary {
  const all: RunDetails[] = [];
  return {
    beginRun({ invocation }) {
      const none = (): RunDetails["failures"][Standing] => ({ rows: [], bytes: 0 });
      const failures = { counts: none(), advisory: none(), known: none() };
      all.push({ skips: new SkipCounts(), causes: new Causes(invocation.require), failures, failureCount: 0 });
    },
    result(result, testCase) {
      const current = all.at(-1) as RunDetails;
      current.skips.add(result);
      const cause = current.causes.add(result, testCase);
      if (!cause) return;
      current.failureCount++;
      const list = current.failures[cause.standing];
      if (list.bytes > mostHeld) return;
      const cells = [
        result.id,
        result.status,
        formatSource(failingCall(result, testCase).source),
        headline(result, testCase),
      ];
      const row = tableRow(cells.map((cell) => clip(cell, LONGEST_CELL)));
      list.bytes += Buffer.byteLength(row);
      list.rows.push(row);
    },
    render(start, end, mostBytes) {
      const withRows = (rows: readonly string[][]): string =>
        [
          ...overview(start, end),
          ...verdictMatrix(end.runs),
          ...end.runs.flatMap((run, index) => runSection(run, all[index] as RunDetails, rows[index] ?? [], start)),
        ].join("\n");
      return cutTo(mostBytes, withRows(rowsWithin(mostBytes - Buffer.byteLength(withRows([])), all)));
    },
  };
}

export default function markdown(output: Output): VerdictReporter {
  const { beginRun, result, render } = markdownSummary(Number.POSITIVE_INFINITY);
  let start: ReportStart;
  return {
    begin: (given) => void (start = given),
    beginRun: () => beginRun(start.head),
    result,
    end: (end) => output.write(render(start, end, Number.POSITIVE_INFINITY)),
    noResult: (message) => output.write(noResultMarkdown(message)),
  };
}
