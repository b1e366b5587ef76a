import { formatSource } from "../../base/problem.ts";
import { plural } from "../../base/text.ts";
import type { Caller } from "../../model/adapter.ts";
import type { Case, CaseInfo } from "../../model/case.ts";
import type { Report } from "../../model/report.ts";
import { isInScope, scopeOf } from "../../model/revision-scope.ts";
import type { Suite } from "../../model/suite.ts";
import { isListable, requireListable, visitCases } from "../../run/suite-kinds.ts";
import { byId, casesInRevision } from "../derive.ts";
import { caseDifferences } from "./against-suite.ts";
import { about, type Checks } from "./checks.ts";
import { pairWithRecords } from "./suite-state.ts";

/** An id that is only a position changes with the layout of the file, and with the working directory. */
function isNamed({ id, source }: CaseInfo): boolean {
  return !id.startsWith(formatSource(source));
}

/** Goes through the suite and runs none of its cases. What it asks outside them may decide which cases there are. */
async function findCases(suite: Suite, signal?: AbortSignal): Promise<{ cases: Case[]; areAll: boolean }> {
  const cases: Case[] = [];
  let hasAsked = false;
  const call: Caller = async () => {
    hasAsked = true;
    return { kind: "unavailable", message: "no --impl was given" };
  };
  const problems = await visitCases(suite, {
    judge: () => undefined,
    take: (_, testCase) => void (isInScope(testCase, scopeOf(suite)) && cases.push(testCase)),
    adapter: { call },
    onlyReached: true,
    signal,
  });
  return { cases, areAll: !hasAsked && problems.length === 0 };
}

const foundOnce = new WeakMap<Suite["kind"], ReturnType<typeof findCases>>();

/** The suite with all its cases in `cases`, whatever its kind. Throws `UsageError` where only a real run finds them all. */
export async function withFoundCases(suite: Suite): Promise<Suite> {
  if (isListable(suite)) return suite;
  const finding = foundOnce.get(suite.kind) ?? findCases(suite);
  foundOnce.set(suite.kind, finding);
  const { cases, areAll } = await finding;
  if (!areAll) requireListable(suite, "Comparing reports with the suite");
  return { ...suite, cases };
}

/** For a suite that finds its cases by running, when there is no implementation to run it with. */
export async function verifyFoundCases(report: Report, suite: Suite, signal?: AbortSignal): Promise<Checks> {
  const { cases, areAll } = await findCases(suite, signal);
  // Where either side may have stopped early, a case that only the other has proves nothing.
  const areBothWhole = areAll && report.complete && report.runs.every(({ problems }) => problems.length === 0);
  const records = casesInRevision(report);
  const [found, stated] = [byId(cases), byId(records)];
  const isComparable = (one: CaseInfo): boolean =>
    isNamed(one) && (areBothWhole || (found.has(one.id) && stated.has(one.id)));
  const ours = cases.filter(isComparable);
  const theirs = records.filter(isComparable);
  const left = records.length - theirs.length;
  return {
    mismatches: about("case", caseDifferences(report, theirs, pairWithRecords(ours, theirs))),
    checked: theirs.length > 0 ? [`the text of ${plural(theirs.length, "test")} against the suite`] : [],
    unchecked: [
      ...(left > 0 ? [`the text of ${plural(left, "test")} without a name, or found only with --impl`] : []),
      ...(areBothWhole ? [] : ["that the report has every test of the suite: add --impl"]),
    ],
  };
}
