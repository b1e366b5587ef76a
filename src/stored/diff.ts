import { UsageError } from "../base/errors.ts";
import { equalityKey, getOwn, type JsonObject } from "../base/json.ts";
import { preview } from "../base/text.ts";
import { listedIn } from "../model/claim.ts";
import { describeParamsOfRuns } from "../model/params.ts";
import type { Report, SuiteInfo } from "../model/report.ts";
import type { Verdict } from "../model/result.ts";
import { claimField, problemsOf } from "../report/describe.ts";
import { describePartial, suiteTitle } from "../report/describe-report.ts";
import { pairCases, pairRuns, tallyStored } from "./derive.ts";
import { type CaseChange, type CaseChanges, caseChanges, type StoredRun } from "./diff-cases.ts";
import { requireWhole } from "./read-report.ts";

export interface RunDiff extends CaseChanges {
  before: string;
  after: string;
  /** The version of the spec that the later claim names. */
  specVersion?: string;
  claim: string[];
  newProblems: string[];
  regressions: number;
}

/** What one of the two reports is of. */
export interface ReportScope {
  suite: SuiteInfo;
  /** Says what was selected, where that was not the whole suite. */
  partial?: string;
  /** The parameters that differ from their defaults, where any do. */
  params?: string;
}

export interface ReportDiff {
  regressions: number;
  before: ReportScope;
  after: ReportScope;
  runs: RunDiff[];
  addedRuns: string[];
  /** Each is a regression: its failures would otherwise vanish unseen. */
  removedRuns: string[];
}

/** A line for each field of a claim that differs. The order within its lists means nothing. */
export function claimFieldChanges(before: JsonObject, after: JsonObject): string[] {
  const keyOf = (claim: JsonObject, field: string): string =>
    equalityKey(
      field === "profiles" || field === "capabilities" ? listedIn(claim, field).sort() : getOwn(claim, field),
    );
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((field) => keyOf(before, field) !== keyOf(after, field))
    .map((field) => `${field}: ${preview(getOwn(before, field))} → ${preview(getOwn(after, field))}`);
}

function verdictChanges(old: StoredRun, now: StoredRun): string[] {
  const verdictsOf = ({ run, report }: StoredRun): Map<string, Verdict["verdict"]> =>
    new Map(tallyStored(run, report).verdicts.map(({ kind, name, verdict }) => [`${kind} ${name}`, verdict]));
  const [was, is] = [verdictsOf(old), verdictsOf(now)];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((name) => {
    if (!is.has(name)) return `${name}: dropped, and was ${was.get(name)}`;
    if (!was.has(name)) return `${name}: newly claimed, and ${is.get(name)}`;
    return was.get(name) === is.get(name) ? [] : `${name}: ${was.get(name)} → ${is.get(name)}`;
  });
}

/** A stale known failure is a case that got better, which the lists already show. */
function newProblems(old: StoredRun, now: StoredRun): string[] {
  const messagesOf = ({ run, report }: StoredRun): string[] =>
    problemsOf({ ...run, problems: run.problems.filter(({ kind }) => kind !== "stale-known") }, report.selection);
  const earlier = new Set(messagesOf(old));
  return messagesOf(now).filter((message) => !earlier.has(message));
}

function diffRun(old: StoredRun, now: StoredRun): RunDiff {
  const changes = caseChanges(old, now);
  const problems = newProblems(old, now);
  const regressed = Object.values(changes).flatMap((list: CaseChange[]) => list.filter(({ regression }) => regression));
  return {
    before: old.run.name,
    after: now.run.name,
    specVersion: claimField(now.run.claim, "spec_version"),
    regressions: regressed.length + problems.length,
    ...changes,
    claim: [...claimFieldChanges(old.run.claim, now.run.claim), ...verdictChanges(old, now)],
    newProblems: problems,
  };
}

function requireComparable(old: Report, now: Report): void {
  for (const [name, report] of Object.entries({ "the old report": old, "the new report": now })) {
    requireWhole(report, name);
    if (!report.complete)
      throw new UsageError(`${name} is of an interrupted run, which cannot be compared. Run it to its end.`);
  }
  const namesIn = (report: Report): string => report.runs.map(({ name }) => name).join(", ");
  if (pairRuns(old.runs, now.runs).size === 0)
    throw new UsageError(
      `The reports have no implementation in common: the old one has ${namesIn(old)}, and the new one ${namesIn(now)}. Name them alike, with --impl NAME=TARGET.`,
    );
  if (pairCases(now.cases, old.cases).size === 0)
    throw new UsageError(
      `The reports have no case in common: the old one is of ${suiteTitle(old.suite)}, and the new one of ${suiteTitle(now.suite)}. Compare runs of one suite, with the same selection.`,
    );
}

function scopeOf(report: Report): ReportScope {
  const partial = describePartial({ head: report, caseCount: report.cases.length });
  return { suite: report.suite, partial, params: describeParamsOfRuns(report) };
}

/** What changed for each implementation. A change in the suite is listed apart, and is no regression of an implementation. */
export function diff(old: Report, now: Report): ReportDiff {
  requireComparable(old, now);
  const pairs = pairRuns(old.runs, now.runs);
  const runs = now.runs.flatMap((run) => {
    const earlier = pairs.get(run);
    return earlier ? diffRun({ report: old, run: earlier }, { report: now, run }) : [];
  });
  const paired = new Set(pairs.values());
  const removedRuns = old.runs.filter((run) => !paired.has(run)).map(({ name }) => name);
  return {
    regressions: runs.reduce((sum, run) => sum + run.regressions, removedRuns.length),
    before: scopeOf(old),
    after: scopeOf(now),
    runs,
    addedRuns: now.runs.filter((run) => !pairs.has(run)).map(({ name }) => name),
    removedRuns,
  };
}
