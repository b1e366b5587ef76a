import { groupBy } from "../base/collections.ts";
import { canonical } from "../base/json.ts";
import { type CaseInfo, storedDetail } from "../model/case.ts";
import { gate, resolveClaim } from "../model/claim.ts";
import type { CaseRecord, Report, RunRecord } from "../model/report.ts";
import { isFailing, isTolerated, type Result, type Status } from "../model/result.ts";
import { isInScope } from "../model/revision-scope.ts";
import { headline } from "../report/describe-report.ts";
import { byId, casesInRevision, pairCases, wouldSelect } from "./derive.ts";

export interface CaseChange {
  id: string;
  /** Its id in the old report, where it was renamed. */
  formerly?: string;
  /** Absent where that report does not hold the case. */
  before?: Status;
  after?: Status;
  why?: string;
  regression?: true;
  /** Of a newly failing case: it was skipped before, so it is no pass that broke. */
  firstRun?: true;
}

/** A case is in one list at most. */
export interface CaseChanges {
  newlyFailing: CaseChange[];
  newlySkipped: CaseChange[];
  newlyPassing: CaseChange[];
  /** From `fail` to `error` or back, with another kind of error, or at another step. */
  failingDifferently: CaseChange[];
  added: CaseChange[];
  removed: CaseChange[];
  edited: CaseChange[];
  /** One of the two runs did not select the case. */
  notCompared: CaseChange[];
}

/** One implementation's run, and the report that holds it. */
export interface StoredRun {
  report: Report;
  run: RunRecord;
}

type Placement = { list: keyof CaseChanges; regression?: true };

const EDITED: Placement = { list: "edited" };

/** `--no-skip` turns a skip into a failure, and then a dropped claim must not pass for the old failure. */
function wasAsked(result: Result): boolean {
  return result.status !== "skip" && !(result.status === "fail" && result.reason);
}

function callKey(testCase: CaseInfo): string {
  const { operation, input, script } = testCase;
  return canonical({ operation, input, script, detail: { ...storedDetail(testCase), timeoutMs: undefined } });
}

/** Equal for two cases that ask the same and expect the same, whatever their ids, tags and gates. */
function questionKey(testCase: CaseInfo): string {
  return callKey(testCase) + canonical(testCase.expect);
}

function failureChange(before: Result, after: Result): Placement | undefined {
  const errorKind = (result: Result): string | undefined =>
    result.status === "error" ? result.reason.kind : undefined;
  const stepsGained = after.step !== undefined && before.step !== undefined ? after.step - before.step : 0;
  if (stepsGained === 0 && errorKind(before) === errorKind(after)) return undefined;
  const isWorse = stepsGained < 0 || (stepsGained === 0 && after.status === "error");
  return { list: "failingDifferently", regression: isWorse || undefined };
}

function statusChange(before: Result, after: Result): Placement | undefined {
  if (isFailing(after) && !isFailing(before)) return { list: "newlyFailing", regression: true };
  if (!wasAsked(after) && wasAsked(before)) return { list: "newlySkipped", regression: true };
  if (isFailing(after)) return failureChange(before, after);
  return after.status === "pass" && before.status !== "pass" ? { list: "newlyPassing" } : undefined;
}

/** An edit excuses only what it could have caused. */
function editExplains(oldCase: CaseInfo, newCase: CaseInfo, before: Result, after: Result): boolean {
  if (!wasAsked(before) || !wasAsked(after)) {
    const reachKey = ({ gates, skip }: CaseInfo): string => canonical([gates.profile, gates.capabilities, skip]);
    return reachKey(oldCase) !== reachKey(newCase) || callKey(oldCase) !== callKey(newCase);
  }
  const isTimeout = (result: Result): boolean => result.status === "error" && result.reason.kind === "timeout";
  if (oldCase.detail?.timeoutMs !== newCase.detail?.timeoutMs && [before, after].some(isTimeout)) return true;
  // No expectation makes an implementation crash or hang.
  const key = after.status === "error" && after.reason.kind !== "limit" ? callKey : questionKey;
  return key(oldCase) !== key(newCase);
}

/** To go back to an earlier revision drops a claim. To go forward only changes which cases there are. */
function goesBack({ suite: old }: Report, { suite: { revision, revisions = [] } }: Report): boolean {
  const place = (name = ""): number => (old.revisions ?? revisions).indexOf(name);
  return place(revision) >= 0 && place(revision) < place(old.revision);
}

export function caseChanges(old: StoredRun, now: StoredRun): CaseChanges {
  const changes: CaseChanges = {
    newlyFailing: [],
    newlySkipped: [],
    newlyPassing: [],
    failingDifferently: [],
    added: [],
    removed: [],
    edited: [],
    notCompared: [],
  };
  const [oldResults, newResults] = [byId(old.run.results), byId(now.run.results)];
  const oldCases = casesInRevision(old.report);
  const pairs = pairCases(goesBack(old.report, now.report) ? now.report.cases : casesInRevision(now.report), oldCases);
  const newCases = now.report.cases.filter((one) => pairs.has(one.id) || isInScope(one, now.report.suite));
  // Where the suite is the same, a case that one report lacks was left out, whatever its selection says.
  const isSameSuite = old.report.suite.digest === now.report.suite.digest;
  // An option that changes the cases is no edit of the suite, and excuses nothing.
  const hasSameOptions = canonical(old.report.invocation.set ?? {}) === canonical(now.report.invocation.set ?? {});
  const wouldHold = (report: Report): ((testCase: CaseInfo) => boolean) =>
    isSameSuite ? () => false : wouldSelect(report);
  const [oldSelects, nowSelects] = [wouldHold(old.report), wouldHold(now.report)];
  const oldClaim = resolveClaim(old.run.claim, now.report.requirements);
  const nowClaim = resolveClaim(now.run.claim, now.report.requirements);
  const kept = new Set(pairs.values());
  const gone = oldCases.filter((testCase) => !kept.has(testCase));
  const goneByQuestion = groupBy(gone.filter(nowSelects), questionKey);

  const compare = (oldCase: CaseRecord, newCase: CaseRecord, before: Result, after: Result): Placement | undefined => {
    if (oldCase.hash === newCase.hash) return statusChange(before, after);
    // Editing a case in the same change must not cover for dropping its claim.
    const isDropped = wasAsked(before) && gate(newCase.gates, nowClaim) && !gate(newCase.gates, oldClaim);
    if (!isDropped && hasSameOptions && editExplains(oldCase, newCase, before, after)) return EDITED;
    return statusChange(before, after) ?? EDITED;
  };
  // A lower level in one report only, of the case or of the run, excuses nothing.
  const isBelowLevel = (result: Result, testCase: CaseInfo): boolean =>
    [old, now].every(({ report }) => isTolerated(result, testCase, report.invocation.require));
  const place = (testCase: CaseRecord, after: Result): (Placement & { before?: Result }) | undefined => {
    const sameId = pairs.get(testCase.id);
    if (!sameId && !oldSelects(testCase))
      return { list: "notCompared", regression: (isFailing(after) && !isBelowLevel(after, testCase)) || undefined };
    // Nor must a new id cover for a regression.
    const oldCase = sameId ?? goneByQuestion.get(questionKey(testCase))?.shift();
    const before = oldCase && oldResults.get(oldCase.id);
    const placement = oldCase && before && compare(oldCase, testCase, before, after);
    if (placement && oldCase && isBelowLevel(after, oldCase) && isBelowLevel(after, testCase))
      return sameId ? { list: placement.list, before } : { list: "added" };
    if (sameId || placement?.regression) return placement && { ...placement, before };
    return { list: "added" };
  };

  for (const testCase of newCases) {
    const after = newResults.get(testCase.id) as Result;
    const placed = place(testCase, after);
    if (!placed) continue;
    const { list, before, regression } = placed;
    const why = after.status === "pass" ? undefined : headline(after, testCase);
    const formerly = before?.id === testCase.id ? undefined : before?.id;
    const change = { id: testCase.id, formerly, before: before?.status, after: after.status, why, regression };
    const isFirstRun = list === "newlyFailing" && before?.status === "skip" && wasAsked(after);
    changes[list].push(isFirstRun ? { ...change, firstRun: true } : change);
  }
  for (const testCase of gone) {
    const before = oldResults.get(testCase.id) as Result;
    const change = { id: testCase.id, before: before.status };
    if (hasSameOptions && nowSelects(testCase)) changes.removed.push(change);
    else changes.notCompared.push({ ...change, regression: wasAsked(before) || undefined });
  }
  return changes;
}
