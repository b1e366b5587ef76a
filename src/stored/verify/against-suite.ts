import { CASE_CONTENT, restored } from "../../adapters/secrets/hidden.ts";
import { getOwn } from "../../base/json.ts";
import type { Problem } from "../../base/problem.ts";
import { formatSource } from "../../base/problem.ts";
import { plural, preview } from "../../base/text.ts";
import type { Case } from "../../model/case.ts";
import { hashCase, isSameCode } from "../../model/digest.ts";
import type { CaseRecord, ClaimGates, Report } from "../../model/report.ts";
import { scopeOf } from "../../model/revision-scope.ts";
import type { Suite } from "../../model/suite.ts";
import { PinnedSkips, pinsFor } from "../../run/pinned-skips.ts";
import { isListable } from "../../run/suite-kinds.ts";
import { claimGatesOf } from "../../run/tally.ts";
import { casesInRevision, claimRulesKey, wouldSelect } from "../derive.ts";
import { hasFittingReason } from "../read-report.ts";
import { about, type Checks } from "./checks.ts";
import { groupsKey } from "./report-alone.ts";
import { type CasePair, digestOfPairs } from "./suite-state.ts";

/** The hash that a record would have if each text with something hidden in it were the suite's. */
function hashWithSecrets(record: CaseRecord, testCase: Case): string {
  const content = CASE_CONTENT.map((field) => [field, restored(record[field], testCase[field])]);
  return hashCase({ ...record, ...Object.fromEntries(content) });
}

/** `records` are those of the report that the pairs were made from. */
export function caseDifferences(report: Report, records: readonly CaseRecord[], pairs: readonly CasePair[]): string[] {
  const isSelected = wouldSelect(report);
  const unpaired = new Set(records);
  const differences: string[] = [];
  for (const { testCase, record, hash } of pairs) {
    const name = (): string => `"${testCase.id}" (${formatSource(testCase.source)})`;
    if (record && record.hash !== hash) differences.push(`${name()} was edited: the report has another version of it`);
    else if (record?.redacted && hashWithSecrets(record, testCase) !== hash)
      differences.push(`"${record.id}" was edited in the report: its hash does not match`);
    else if (record && restored(record.note, testCase.note) !== testCase.note)
      differences.push(
        `${name()} has the note ${preview(record.note)} in the report, and ${preview(testCase.note)} in the suite`,
      );
    if (record) unpaired.delete(record);
    else if (isSelected(testCase)) differences.push(`${name()} is in the suite, and missing from the report`);
  }
  return [...differences, ...[...unpaired].map(({ id }) => `"${id}" is in the report, and not in the suite`)];
}

export function unreportedSkips({ runs }: Report, suite: Suite): Problem[] {
  const messages = runs.flatMap((run) => {
    const pins = pinsFor(suite.skips, [run.name, String(run.claim.implementation)]);
    if (!pins || run.problems.some(({ kind }) => kind === "pinned-skips") || !run.results.every(hasFittingReason))
      return [];
    const pinned = new PinnedSkips(pins, suite.cases);
    for (const result of run.results) pinned.check(result);
    return pinned.problems.map(({ message }) => `${run.name}: the report leaves out a problem of the run: ${message}`);
  });
  return about("problem", messages);
}

function contentMismatches(report: Report, suite: Suite, pairs: readonly CasePair[]): Problem[] {
  const digest = digestOfPairs(pairs);
  const stated = report.suite;
  const hasSameGroups = groupsKey(claimGatesOf(suite, suite.cases, scopeOf(suite))) === groupsKey(report.requirements);
  // The total of a report with revisions takes in the cases of the others, which may have changed since.
  const hasSameTotal = stated.revision === undefined ? stated.total === pairs.length : stated.total >= pairs.length;
  return [
    ...about("digest", [digest !== stated.digest && `the report says ${stated.digest}, and the suite gives ${digest}`]),
    ...about("digest", [
      stated.upstream !== undefined &&
        suite.upstream !== undefined &&
        stated.upstream.commit !== suite.upstream.commit &&
        `the report names the upstream commit ${stated.upstream.commit}, and the suite ${suite.upstream.commit}`,
    ]),
    ...about("case", caseDifferences(report, casesInRevision(report), pairs)),
    ...about("count", [
      !hasSameTotal &&
        (pairs.length > stated.total
          ? `the suite now has more cases: ${pairs.length}, and the report says ${stated.total}. Run it again`
          : `the report says the suite has ${stated.total} cases, and it has ${pairs.length}`),
      !hasSameGroups && "the numbers of cases for each profile and capability are not those of the suite",
    ]),
    ...unreportedSkips(report, suite),
  ];
}

/** A later revision may declare profiles and capabilities of its own, which no case of an earlier one uses. */
function claimRulesFor({ requirements: stated }: Report, suite: Suite): ClaimGates {
  const rules = claimGatesOf(suite, []);
  if (!suite.revisions || suite.revisions.at(-1)?.name === suite.version) return rules;
  const used = new Set(stated.groups.flatMap(({ profile, capabilities }) => [...profile, ...capabilities]));
  const profiles = Object.entries(rules.profiles ?? {}).filter(
    ([name]) => used.has(name) || getOwn(stated.profiles, name),
  );
  const capabilities =
    rules.capabilities?.filter((name) => used.has(name) || stated.capabilities?.includes(name)) ?? [];
  return {
    ...rules,
    profiles: profiles.length > 0 || stated.profiles ? Object.fromEntries(profiles) : undefined,
    capabilities: capabilities.length > 0 || stated.capabilities ? capabilities : undefined,
  };
}

/** A suite that keeps its revisions or cases in a module cannot gain one without a change to its code. */
function whyCodeIsUnchecked({ suite: stated }: Report, suite: Suite): string | undefined {
  if (isSameCode(stated, suite)) return undefined;
  if (stated.code === undefined) return "the report has no digest of it";
  const newest = suite.revisions?.at(-1)?.name;
  const isGained = newest !== undefined && newest !== suite.version && !stated.revisions?.includes(newest);
  return isGained ? `it has changed, and the suite has gained the revision ${newest} since the report` : undefined;
}

/** Whether a report is of this suite. Its name is left out, since that may be no more than its folder's. */
export function verifyAgainstSuite(report: Report, suite: Suite, pairs: readonly CasePair[]): Checks {
  const { version, format, code } = report.suite;
  const renamed = pairs.filter(({ testCase, record }) => record && record.id !== testCase.id).length;
  const codeUnchecked = whyCodeIsUnchecked(report, suite);
  const settings = about("suite", [
    version !== suite.version &&
      !(version === undefined && suite.revisions) &&
      `the report is of version ${version ?? "(none)"}, and the suite's is ${suite.version ?? "(none)"}`,
    format !== suite.format && `the report is of the format ${format}, and the suite's is ${suite.format}`,
    !isSameCode(report.suite, suite) &&
      !codeUnchecked &&
      "the report was made with other code in the suite's modules, or other data for them, which may judge otherwise",
    claimRulesKey(claimRulesFor(report, suite)) !== claimRulesKey(report.requirements) &&
      "the report has other profiles, capabilities or claim rules than the suite declares",
  ]);
  const hasCases = isListable(suite);
  const subjects = `${hasCases ? "the digest, the cases, " : ""}${code === undefined || codeUnchecked ? "" : "the code, "}the version`;
  return {
    mismatches: [...settings, ...(hasCases ? contentMismatches(report, suite, pairs) : [])],
    checked: [
      `${subjects} and the claim rules against the suite${suite.revisions ? `, at its revision ${suite.version}` : ""}`,
      ...(renamed > 0 ? [`${plural(renamed, "case")} that the suite has since renamed, by \`formerly\``] : []),
    ],
    unchecked: codeUnchecked ? [`the suite's code: ${codeUnchecked}`] : [],
  };
}
