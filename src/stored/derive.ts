import { equalityKey } from "../base/json.ts";
import { compareStrings } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import type { SelectionOptions } from "../model/config.ts";
import type { CaseRecord, ClaimGates, Report, RunRecord, RunTotals, Selection } from "../model/report.ts";
import { isInScope } from "../model/revision-scope.ts";
import { whyPartial } from "../report/describe-report.ts";
import { isInShard, selector } from "../run/select.ts";
import { Tally } from "../run/tally.ts";

// What merging, verifying and comparing all need of a stored report.

/** A run's counts and verdicts, made again from its results. A result for no case of the report is left out. */
export function tallyStored(
  { claim, results }: Pick<RunRecord, "claim" | "results">,
  { cases, requirements, invocation }: Pick<Report, "cases" | "requirements" | "invocation">,
): Pick<RunTotals, "summary" | "tolerated" | "verdicts"> {
  const caseOf = finderById(cases);
  const tally = new Tally(invocation.require);
  for (const [place, result] of results.entries()) {
    const testCase = caseOf(result.id, place);
    if (testCase) tally.add(result, testCase);
  }
  return tally.totals(claim, requirements);
}

export function byId<T extends { id: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}

/** Looks first at the place where the id should be, so that a sound report needs no index. */
export function finderById<T extends { id: string }>(
  items: readonly T[],
): (id: string, place: number) => T | undefined {
  let index: Map<string, T> | undefined;
  return (id, place) => (items[place]?.id === id ? items[place] : (index ??= byId(items)).get(id));
}

/** A report also lists the cases of other revisions, which its digest does not cover. */
export function casesInRevision({ cases, suite }: Pick<Report, "cases" | "suite">): CaseRecord[] {
  return cases.filter((testCase) => isInScope(testCase, suite));
}

/** By the id of each later case: the earlier one with that id, or else with a former one that no later case has. */
export function pairCases(later: readonly CaseInfo[], earlier: readonly CaseRecord[]): Map<string, CaseRecord> {
  const free = byId(earlier);
  const pairs = new Map<string, CaseRecord>();
  const take = (id: string, earlierId: string): void => {
    const record = free.get(earlierId);
    if (!record || pairs.has(id)) return;
    pairs.set(id, record);
    free.delete(earlierId);
  };
  for (const { id } of later) take(id, id);
  for (const { id, formerly = [] } of later) for (const former of formerly) take(id, former);
  return pairs;
}

/** Why a report does not speak for the whole suite, and what would fix that. */
export function whyIncomplete({ selection, complete, runs }: Report): string | undefined {
  const notRun = runs.flatMap(({ results }) => results.filter(({ reason }) => reason?.kind === "not-run"));
  return whyPartial(selection, complete, notRun.length);
}

/** Equal for two suites that treat every claim alike, in whatever order they list their capabilities. */
export function claimRulesKey({ groups: _, capabilities, ...rules }: ClaimGates): string {
  return equalityKey({ ...rules, capabilities: capabilities?.toSorted(compareStrings) });
}

/** Whether the selection of a report takes in a case, which need not be one of its own. */
export function wouldSelect({ selection, requirements, cases }: Report): (testCase: CaseInfo) => boolean {
  // A shard may hold no case of a selected profile, and that must not make the profile an unknown one.
  const isSelected = selector(selection, { profiles: requirements.profiles, cases: selection.profiles ? [] : cases });
  return (testCase) => isSelected(testCase) && isInShard(testCase, selection.shard);
}

/** The options that make this selection again. */
export function selectionOptions({ filters, excludes, rules, profiles, tags, shard }: Selection): SelectionOptions {
  return {
    filter: filters,
    exclude: excludes,
    rule: rules,
    profile: profiles,
    tag: tags,
    shard: shard ? `${shard.index}/${shard.count}` : undefined,
  };
}

/** For each later run, the earlier run of the same implementation, going by names and claims. */
export function pairRuns(earlier: readonly RunRecord[], later: readonly RunRecord[]): Map<RunRecord, RunRecord> {
  const isSameImplementation = (a: RunRecord, b: RunRecord): boolean =>
    typeof a.claim.implementation === "string" && a.claim.implementation === b.claim.implementation;
  const likenesses: ((a: RunRecord, b: RunRecord) => boolean)[] = [
    (a, b) => a.name === b.name && isSameImplementation(a, b),
    (a, b) => isSameImplementation(a, b) && a.target === b.target,
    (a, b) => a.name === b.name,
    isSameImplementation,
    () => earlier.length === 1 && later.length === 1,
  ];
  const pairs = new Map<RunRecord, RunRecord>();
  const free = new Set(earlier);
  for (const isAlike of likenesses) {
    for (const run of later.filter((one) => !pairs.has(one))) {
      const partner = [...free].find((one) => isAlike(one, run));
      if (!partner) continue;
      free.delete(partner);
      pairs.set(run, partner);
    }
  }
  return pairs;
}
