import type { JsonObject } from "../base/json.ts";
import { clip } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { changedParams } from "../model/params.ts";
import type { Report, RunRecord } from "../model/report.ts";
import { isFailing, isTolerated, type Result, type Status, type StatusCounts, type Verdict } from "../model/result.ts";
import { isInScope, scopeOf } from "../model/revision-scope.ts";
import { LEVELS, type Level } from "../model/rule.ts";
import type { Suite } from "../model/suite.ts";
import { type Badge, badgeOf } from "../report/badge.ts";
import { type Cause, Causes } from "../report/causes.ts";
import { claimField, describeResult } from "../report/describe.ts";
import { type ExplainedProblem, type ExplainedSkip, explainProblems, SkipCounts } from "../report/explain.ts";
import { claimGatesOf, Tally } from "../run/tally.ts";
import { finderById } from "../stored/derive.ts";
import type { Fit } from "../stored/verify/fit.ts";

export type CaseOutcome = Status | "not run";

/** `total` is of the cases that the suite has today in the report's revision, so it includes those not run. */
export interface Score extends StatusCounts {
  notRun: number;
}

export type Conformance = "conforms" | "conforms-in-part" | "incomplete" | "has-problems" | "does-not-conform";

/** A cause of failures, with the first of its cases. */
export interface Deviation extends Omit<Cause, "ids" | "example"> {
  cases: { id: string; what: string; known?: string }[];
}

/** One implementation's run, measured against today's suite. It keeps no answers, so that hundreds fit in memory. */
export interface Entry {
  /** The claim's `implementation`, or else the name of the run. */
  name: string;
  isIdentified: boolean;
  file: string;
  runName: string;
  target?: string;
  claim: JsonObject;
  version?: string;
  created?: string;
  /** The suite's parameters that the run had set to something other than their defaults. */
  params: [name: string, value: unknown][];
  revision?: string;
  /** At that revision, and with the cases that a document finds only by running. */
  suite: Suite;
  isOlderSuite: boolean;
  conformance: Conformance;
  score: Score;
  /** Only the levels that have cases, where any is below `must`. */
  levels: Partial<Record<Level, Score>>;
  verdicts: Verdict[];
  problems: ExplainedProblem[];
  skips: ExplainedSkip[];
  deviations: Deviation[];
  /** By today's ids. */
  outcomes: Map<string, CaseOutcome>;
  badge: Badge;
}

interface AcceptedRun {
  file: string;
  report: Report;
  run: RunRecord;
  fit: Extract<Fit, { kind: "current" | "older" }>;
}

const MOST_CASES_OF_A_CAUSE = 200;
const LONGEST_LINE = 500;

export function casesInScope(suite: Suite): CaseInfo[] {
  const scope = scopeOf(suite);
  return suite.cases.filter((testCase) => isInScope(testCase, scope));
}

function deviationsOf(ran: readonly [Result, CaseInfo][], required: Level): Deviation[] {
  const [results, cases] = [ran.map(([result]) => result), ran.map(([, testCase]) => testCase)];
  return Causes.placed(results, cases, required).map(({ ids: _, example: __, places, ...cause }) => ({
    ...cause,
    cases: places.slice(0, MOST_CASES_OF_A_CAUSE).map((place) => {
      const [result, { id }] = ran[place] as [Result, CaseInfo];
      const known = result.known && clip(result.known, LONGEST_LINE);
      return { id, what: clip(describeResult(result), LONGEST_LINE), known };
    }),
  }));
}

function scoreOf(counts: StatusCounts, notRun: number): Score {
  const { total, pass, fail, error, skip, known } = counts;
  return { total: total + notRun, pass, fail, error, skip, known, notRun };
}

/** A known failure is still a failure, and a case that was declined or never run proves nothing. */
function conformanceOf({ score, problems, skips }: Omit<Entry, "conformance">, hasMissed: boolean): Conformance {
  if (hasMissed) return "does-not-conform";
  if (problems.length > 0) return "has-problems";
  if (score.notRun > 0 || skips.some(({ kind }) => kind === "unavailable")) return "incomplete";
  return skips.some(({ kind }) => kind !== "set-aside") ? "conforms-in-part" : "conforms";
}

function withCaveat({ label, message, color }: Badge, hasCasesNotRun: boolean): Badge {
  return { label, message: `${message} (older suite)`, color: hasCasesNotRun && color !== "red" ? "lightgrey" : color };
}

/** Counts and verdicts are made afresh, since the report's own are of its suite, its `--require` and its `--no-skip`. */
export function entryOf({ file, report, run, fit }: AcceptedRun, required: Level): Entry {
  const { suite, records } = fit;
  const cases = casesInScope(suite);
  const resultOf = finderById(run.results);
  const { claim, target } = run;
  const [tally, skips] = [new Tally(required), new SkipCounts()];
  const outcomes = new Map<string, CaseOutcome>();
  const ran: [Result, CaseInfo][] = [];
  const notRun = { must: 0, should: 0, may: 0 };
  for (const testCase of cases) {
    const record = records.get(testCase.id);
    const stored = record && resultOf(record.id, record.index);
    // Only `--no-skip` gives a failure a reason, and no run's own strictness decides who conforms.
    const result = stored?.status === "fail" && stored.reason ? ({ ...stored, status: "skip" } as Result) : stored;
    // A case may have come to apply in this revision since the report was made.
    if (!result || result.reason?.kind === "revision") {
      outcomes.set(testCase.id, "not run");
      notRun[testCase.level ?? "must"]++;
      continue;
    }
    outcomes.set(testCase.id, result.status);
    tally.add(result, testCase);
    skips.add(result);
    ran.push([result, testCase]);
  }
  const totals = tally.totals(claim, claimGatesOf(suite, cases));
  const { summary, verdicts } = totals;
  const levels = LEVELS.map((level): [Level, Score] => [
    level,
    scoreOf(summary.levels?.[level] as StatusCounts, notRun[level]),
  ]).filter(([, { total }]) => total > 0);
  const hasLevels = levels.some(([level]) => level !== "must");
  const isIdentified = typeof claim.implementation === "string" && claim.implementation !== "";
  const head = {
    ...report,
    suite: { ...report.suite, name: suite.name, version: suite.version, total: cases.length },
    invocation: { ...report.invocation, require: hasLevels ? required : undefined },
  };
  const badge = badgeOf(head, { complete: true, runs: [{ ...run, ...totals }] }, 0);
  const entry = {
    name: isIdentified ? (claim.implementation as string) : run.name,
    isIdentified,
    file,
    runName: run.name,
    target,
    claim,
    version: claimField(claim, "version"),
    created: report.created,
    params: changedParams(report, run),
    revision: scopeOf(suite).revision,
    suite,
    isOlderSuite: fit.kind === "older",
    score: scoreOf(summary, cases.length - ran.length),
    levels: hasLevels ? Object.fromEntries(levels) : {},
    verdicts,
    problems: explainProblems(run, report.selection),
    skips: skips.explain(),
    deviations: deviationsOf(ran, required),
    outcomes,
    badge: fit.kind === "older" ? withCaveat(badge, cases.length > ran.length) : badge,
  };
  const hasMissed = ran.some(([result, testCase]) => isFailing(result) && !isTolerated(result, testCase, required));
  return { ...entry, conformance: conformanceOf(entry, hasMissed) };
}
