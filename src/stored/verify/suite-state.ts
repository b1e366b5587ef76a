import { type Case, type CaseInfo, infoOf } from "../../model/case.ts";
import { digestOf, hashCase } from "../../model/digest.ts";
import type { CaseRecord, Report } from "../../model/report.ts";
import { isInScope, scopeOf } from "../../model/revision-scope.ts";
import { atRevision } from "../../model/revisions.ts";
import type { Suite } from "../../model/suite.ts";
import { casesInRevision, pairCases } from "../derive.ts";

// A suite moves on after a report is made. This finds, in today's suite, what the report speaks of.

/** One of the suite's cases, and what the report has for it under its id or an earlier one. */
export interface CasePair {
  testCase: Case;
  record?: CaseRecord;
  /** The hash that the case has under the id that the report knows it by. */
  hash: string;
}

/** A loaded case never changes, and may be compared with many reports. */
const hashes = new WeakMap<CaseInfo, string>();

function hashOnce(testCase: CaseInfo): string {
  if (!hashes.has(testCase)) hashes.set(testCase, hashCase(testCase));
  return hashes.get(testCase) as string;
}

export function pairWithRecords(cases: readonly Case[], records: readonly CaseRecord[]): CasePair[] {
  const paired = pairCases(cases, records);
  return cases.map((testCase) => {
    const record = paired.get(testCase.id);
    const isRenamed = record !== undefined && record.id !== testCase.id;
    return {
      testCase,
      record,
      hash: isRenamed ? hashCase({ ...infoOf(testCase), id: record.id }) : hashOnce(testCase),
    };
  });
}

/** A pair for each case of the revision at which the suite is. */
export function pairWithReport(suite: Suite, report: Report): CasePair[] {
  const scope = scopeOf(suite);
  return pairWithRecords(
    suite.cases.filter((testCase) => isInScope(testCase, scope)),
    casesInRevision(report),
  );
}

export function digestOfPairs(pairs: readonly CasePair[]): string {
  return digestOf(pairs.map(({ hash }) => hash));
}

function hasDigestOf(report: Report, suite: Suite): boolean {
  return digestOfPairs(pairWithReport(suite, report)) === report.suite.digest;
}

/** A report from before the suite had revisions names its own by its version, or else only by its digest. */
export function atRevisionOf(report: Report, suite: Suite): Suite {
  const { revision, version = revision } = report.suite;
  const candidates = (suite.revisions ?? [])
    .filter(({ name }) => version === undefined || name === version)
    .map(({ name }) => atRevision(suite, name));
  return (version === undefined && candidates.find((one) => hasDigestOf(report, one))) || (candidates[0] ?? suite);
}
