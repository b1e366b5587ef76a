import { groupBy } from "../../base/collections.ts";
import { equalityKey } from "../../base/json.ts";
import type { Problem } from "../../base/problem.ts";
import { compareStrings } from "../../base/text.ts";
import { resolveClaim } from "../../model/claim.ts";
import { digestOf, hashCase, pinOf } from "../../model/digest.ts";
import { plannedSkip } from "../../model/planned-skip.ts";
import { type CaseRecord, type ClaimGates, isWholeSuite, type Report, type RunRecord } from "../../model/report.ts";
import {
  isSuiteSkip,
  type Result,
  type SkipReason,
  type StatusCounts,
  skipCauses,
  type Verdict,
} from "../../model/result.ts";
import { isInScope } from "../../model/revision-scope.ts";
import { LEVELS } from "../../model/rule.ts";
import { COUNTS } from "../../report/describe.ts";
import { describeSelection } from "../../report/describe-report.ts";
import { checkClaim, claimProblems } from "../../run/check-claim.ts";
import { claimGatesOf } from "../../run/tally.ts";
import { byId, finderById, tallyStored, wouldSelect } from "../derive.ts";
import { hasFittingReason } from "../read-report.ts";
import { about, type Checks, ofRun } from "./checks.ts";

export function groupsKey({ groups }: ClaimGates): string {
  return groups.map(equalityKey).sort(compareStrings).join();
}

function repeatedIds(items: readonly { id: string }[]): string[] {
  return [...groupBy(items, ({ id }) => id)].flatMap(([id, same]) => (same.length > 1 ? id : []));
}

function caseMismatches(report: Report): Problem[] {
  const { cases, suite, selection, requirements } = report;
  const hashes = cases.map((record) => (record.redacted ? record.hash : hashCase(record)));
  const isSelected = wouldSelect(report);
  const ofCases = about("case", [
    ...repeatedIds(cases).map((id) => `"${id}" is there more than once`),
    ...cases.map(
      ({ id, hash }, index) => hash !== hashes[index] && `"${id}" was edited in the report: its hash does not match`,
    ),
    ...cases.map((testCase) => !isSelected(testCase) && `"${testCase.id}" is outside the stated selection`),
  ]);
  if (!isWholeSuite(selection)) return ofCases;
  const digest = digestOf(hashes.filter((_, index) => isInScope(cases[index] as CaseRecord, suite)));
  return [
    ...ofCases,
    ...about("digest", [digest !== suite.digest && `the report says ${suite.digest}, and its cases give ${digest}`]),
    ...about("count", [
      cases.length !== suite.total && `the suite's total is ${suite.total}, and the report holds ${cases.length} cases`,
      groupsKey(claimGatesOf(requirements, cases, suite)) !== groupsKey(requirements) &&
        "the numbers of cases for each profile and capability are not those of the report's cases",
    ]),
  ];
}

function pairingDifferences({ results }: RunRecord, { cases }: Report): string[] {
  if (results.length === cases.length && results.every(({ id }, place) => cases[place]?.id === id)) return [];
  const [known, answered] = [byId(cases), byId(results)];
  const differences = [
    ...cases.filter(({ id }) => !answered.has(id)).map(({ id }) => `the result for "${id}" is missing`),
    ...results
      .filter(({ id }) => !known.has(id))
      .map(({ id }) => `"${id}" has a result, but is not a case of the report`),
    ...repeatedIds(results).map((id) => `"${id}" has more than one result`),
  ];
  return differences.length > 0 ? differences : ["the results are not in the order of the cases"];
}

/** What a result holds that no run would give with its status. */
function contradiction(result: Result, noSkip: boolean): string | undefined {
  const { status, reason, mismatches = [] } = result;
  if (!hasFittingReason(result)) return reason ? `its reason is of the kind ${reason.kind}` : "it has no reason";
  if (status !== "fail" && mismatches.length > 0) return "it has mismatches";
  if (status === "fail" && !reason && mismatches.length === 0) return "it has no mismatch";
  if (status === "skip" && result.answer !== undefined) return "it has an answer";
  if (status === "skip" && noSkip && !isSuiteSkip(reason)) return "the run had --no-skip";
  if (status === "fail" && reason && !noSkip) return "it has the reason of a skip, and the run had no --no-skip";
  return result.known !== undefined && status === "pass" ? "it is marked as a known failure" : undefined;
}

function skipKey(reason: SkipReason | undefined): string | undefined {
  return reason && JSON.stringify([reason.kind, skipCauses(reason)]);
}

function planDifferences(
  { claim, results }: RunRecord,
  { cases, requirements, suite }: Report,
): (string | undefined)[] {
  const claimed = resolveClaim(claim, requirements);
  const caseOf = finderById(cases);
  return results.map(({ id, status, reason }, place) => {
    const testCase = caseOf(id, place);
    const planned = testCase && plannedSkip(testCase, claimed, suite);
    const stated = reason && ("missing" in reason || isSuiteSkip(reason)) ? (reason as SkipReason) : undefined;
    if (!testCase || skipKey(planned) === skipKey(stated)) return undefined;
    const wanted = planned ? `skips "${id}" (${planned.message})` : `lets "${id}" run`;
    return `the claim ${wanted}, and the report says ${stated ? `skip (${stated.message})` : status}`;
  });
}

function countsOf({ summary, tolerated = 0 }: Pick<RunRecord, "summary" | "tolerated">): Map<string, number> {
  const named = (prefix: string, counts: StatusCounts | undefined): [string, number][] =>
    counts ? COUNTS.map((name) => [prefix + name, counts[name]]) : [];
  const ofLevels = LEVELS.flatMap((level) => named(`levels.${level}.`, summary.levels?.[level]));
  return new Map([...named("", summary), ...ofLevels, ["tolerated", tolerated]]);
}

function countDifferences(stated: Map<string, number>, made: Map<string, number>): string[] {
  return [...new Set([...made.keys(), ...stated.keys()])]
    .filter((name) => stated.get(name) !== made.get(name))
    .map(
      (name) =>
        `the summary says ${name} is ${stated.get(name) ?? "absent"}, and the results give ${made.get(name) ?? "none"}`,
    );
}

function verdictDifferences(stated: readonly Verdict[], made: readonly Verdict[]): string[] {
  const nameOf = ({ kind, name }: Verdict): string => `${kind} ${name}`;
  const verdictOn = (name: string, verdicts: readonly Verdict[]): string =>
    verdicts.flatMap((one) => (nameOf(one) === name ? one.verdict : [])).join(" and ") || "no verdict";
  return [...new Set([...made, ...stated].map(nameOf))].flatMap((name) => {
    const [said, found] = [verdictOn(name, stated), verdictOn(name, made)];
    return said === found ? [] : `for the ${name} the report has ${said}, and the claim and the results give ${found}`;
  });
}

function unreportedProblems(
  { claim, problems, warnings, results }: RunRecord,
  { requirements, suite, runnerVersion }: Report,
): string[] {
  const isReported = (kind: string): boolean => problems.some((problem) => problem.kind === kind);
  const stale = isReported("stale-known") ? [] : results.filter((result) => result.stale);
  const isWarned = warnings.some(({ kind }) => kind === "spec-version");
  const found = checkClaim({ spec_version: claim.spec_version }, { groups: [] }, suite.version, suite.revisions);
  // The first release only warned of another version of the spec, and `--revision` does. No report may leave that out.
  const version = isWarned && runnerVersion === undefined ? [] : found.problems;
  const unwarned = suite.revisions && !isWarned ? found.warnings : [];
  const ofClaim = isReported("invalid-claim") ? [] : [...claimProblems(claim, requirements), ...version, ...unwarned];
  return [...ofClaim.map(({ message }) => message), ...stale.map(({ id }) => `"${id}" is a stale known failure`)].map(
    (message) => `the report leaves out a problem of the run: ${message}`,
  );
}

export function runMismatches(run: RunRecord, report: Report): Problem[] {
  const made = tallyStored(run, report);
  const contradictions = run.results.map((result) => {
    const why = contradiction(result, report.invocation.noSkip === true);
    return why && `"${result.id}" is said to be ${result.status}, but ${why}`;
  });
  return ofRun(run.name, [
    ...about("result", pairingDifferences(run, report)),
    ...about("status", contradictions),
    ...about("plan", planDifferences(run, report)),
    ...about("count", countDifferences(countsOf(run), countsOf(made))),
    ...about("verdict", verdictDifferences(run.verdicts, made.verdicts)),
    ...about("problem", unreportedProblems(run, report)),
  ]);
}

/** Whether a report agrees with itself. */
export function verifyReportAlone(report: Report): Checks {
  const isWhole = isWholeSuite(report.selection);
  const { version, revision, revisions = [], digest, pin } = report.suite;
  const isOtherRevision = revision !== undefined && (revision !== version || !revisions.includes(revision));
  return {
    mismatches: [
      ...about("suite", [
        isOtherRevision && `the revision ${revision} is not the report's version, or not among its revisions`,
      ]),
      ...about("digest", [
        pin !== undefined && pin !== pinOf(digest, report.suite) && "the pin is not that of the digest and the code",
      ]),
      ...caseMismatches(report),
      ...report.runs.flatMap((run) => runMismatches(run, report)),
    ],
    checked: [
      `each case's hash${isWhole ? " and the digest" : ""}, the skips that the claim causes, the counts and the verdicts`,
    ],
    unchecked: [
      ...(isWhole ? [] : [`the rest of the suite: this is a partial run (${describeSelection(report.selection)})`]),
      ...(report.complete ? [] : ["the cases that never ran: this run was interrupted"]),
    ],
  };
}
