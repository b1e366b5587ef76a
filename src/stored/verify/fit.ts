import { equalityKey } from "../../base/json.ts";
import type { Problem } from "../../base/problem.ts";
import { andMore } from "../../base/text.ts";
import { isSameCode } from "../../model/digest.ts";
import type { CaseRecord, Report } from "../../model/report.ts";
import type { Result } from "../../model/result.ts";
import type { Suite } from "../../model/suite.ts";
import { suiteTitle } from "../../report/describe-report.ts";
import { whyIncomplete } from "../derive.ts";
import { unreportedSkips, verifyAgainstSuite } from "./against-suite.ts";
import { isJudgedByPatterns, verifyAnswers } from "./answers.ts";
import { withFoundCases } from "./found-cases.ts";
import { runMismatches, verifyReportAlone } from "./report-alone.ts";
import { atRevisionOf, type CasePair, digestOfPairs, pairWithReport } from "./suite-state.ts";

type Misfit = { kind: "other-suite" | "partial" | "unverified"; message: string };

/** How a report stands to a suite as it is today. */
export type Fit =
  | {
      kind: "current" | "older";
      /** At the report's revision, and with the cases that it finds by running. */
      suite: Suite;
      /** By the id of a case of today: the report's record of that same case, perhaps under an earlier id. It ran no other. */
      records: ReadonlyMap<string, CaseRecord>;
    }
  | Misfit;

function unverified([first, ...others]: readonly Problem[]): Misfit {
  const message = `does not verify: ${first?.message}${others.length > 0 ? ` ${andMore(others.length)}` : ""}`;
  return { kind: "unverified", message };
}

/** A name may be no more than a folder's, so another name only decides where most of the cases differ too. */
function whyOtherSuite(report: Report, suite: Suite, pairs: readonly CasePair[]): string | undefined {
  const { format, name, revision, total } = report.suite;
  if (format !== suite.format) return `its format is ${format}, and not ${suite.format}`;
  if (equalityKey(report.invocation.set ?? {}) !== equalityKey(suite.invocation.set ?? {}))
    return "it was read with other --set options";
  if (revision !== undefined && revision !== suite.version) return `this suite has no revision ${revision}`;
  if (!pairs.some(({ record }) => record)) return "it has no case in common with this one";
  const same = pairs.filter(({ record, hash }) => record?.hash === hash).length;
  return name !== suite.name && same < total / 2 ? "it has another name, and mostly other cases" : undefined;
}

/** What a report's cases and head decide, whatever its runs hold. */
interface CaseComparison {
  suite: Suite;
  pairs: CasePair[];
  hasSameCases: boolean;
  isCurrent: boolean;
  records: ReadonlyMap<string, CaseRecord>;
  /** The results whose answers were judged again, and agreed. */
  agreed: WeakSet<Result>;
}

async function compareCases(report: Report, loaded: Suite): Promise<CaseComparison | Misfit> {
  const withoutRuns = { ...report, runs: [] };
  const alone = verifyReportAlone(withoutRuns).mismatches;
  if (alone.length > 0) return unverified(alone);
  const suite = await withFoundCases(atRevisionOf(report, loaded));
  const pairs = pairWithReport(suite, report);
  const hasSameCases = digestOfPairs(pairs) === report.suite.digest;
  const other = !hasSameCases && whyOtherSuite(report, suite, pairs);
  if (other) return { kind: "other-suite", message: `is of another suite, ${suiteTitle(report.suite)}: ${other}` };
  return {
    suite,
    pairs,
    agreed: new WeakSet(),
    hasSameCases,
    isCurrent: hasSameCases && verifyAgainstSuite(withoutRuns, suite, pairs).mismatches.length === 0,
    records: new Map(
      pairs.flatMap(({ testCase, record, hash }) => (record?.hash === hash ? [[testCase.id, record]] : [])),
    ),
  };
}

async function fitRuns(report: Report, comparison: CaseComparison): Promise<Fit> {
  const { suite, pairs, hasSameCases, isCurrent, records, agreed } = comparison;
  const alone = report.runs.flatMap((run) => runMismatches(run, report));
  if (alone.length > 0) return unverified(alone);
  const hidden = hasSameCases ? unreportedSkips(report, suite) : [];
  if (hidden.length > 0) return unverified(hidden);
  const runs = report.runs.map((run) => ({ ...run, results: run.results.filter((result) => !agreed.has(result)) }));
  const { mismatches, disputed, notJudged } = await verifyAnswers({ ...report, runs }, { suite, pairs });
  // Other code may judge the same answer otherwise, and then the report never ran today's case.
  const hasOtherCode = report.suite.code !== undefined && !isSameCode(report.suite, suite);
  if (mismatches.length > 0 && !hasOtherCode) return unverified(mismatches);
  const unproven = new Set(disputed);
  if (hasOtherCode)
    for (const record of records.values())
      if (notJudged.has(record.id) && !isJudgedByPatterns(record, suite)) unproven.add(record.id);
  for (const { results } of runs) for (const result of results) if (!unproven.has(result.id)) agreed.add(result);
  if (unproven.size === 0) return { kind: isCurrent ? "current" : "older", suite, records };
  return { kind: "older", suite, records: new Map([...records].filter(([, { id }]) => !unproven.has(id))) };
}

/**
 * Gives a function that judges again what a report and the suite share, and loads and runs nothing that the report names.
 * A list of cases or a result that reports share is checked once, so neither may change.
 */
export function fitter(suite: Suite): (report: Report) => Promise<Fit> {
  const compared = new WeakMap<Report["cases"], Map<string, CaseComparison | Misfit>>();
  return async (report) => {
    const incomplete = whyIncomplete(report);
    if (incomplete) return { kind: "partial", message: `is not of a whole run: ${incomplete}` };
    const head = equalityKey([report.suite, report.requirements, report.invocation.set]);
    const byHead = compared.get(report.cases) ?? new Map<string, CaseComparison | Misfit>();
    const cases = byHead.get(head) ?? (await compareCases(report, suite));
    compared.set(report.cases, byHead.set(head, cases));
    return "message" in cases ? cases : fitRuns(report, cases);
  };
}
