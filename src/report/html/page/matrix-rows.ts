import { groupBy, groupByEach } from "../../../base/collections.ts";
import { LEVELS, type Rule, ruleKey } from "../../../model/rule.ts";
import { type Facet, type ReportIndex, STATUSES } from "../data.ts";
import { type Counts, noCounts, totalOf } from "./counts.ts";
import { keysIncluded, rowKeys, statusNumberAt } from "./query.ts";

export interface MatrixRow {
  name: string;
  rule?: Rule;
  cases: number;
  /** The profiles that this one implies, whose cases it counts too. */
  includes: string[];
  /** One for each run. */
  counts: Counts[];
}

/** For each run, how many cases of each set of labels have each status. The rows add these up, and never visit a case. */
export function countByLabels({ cases, labels, runs }: ReportIndex): Uint32Array[] {
  return runs.map((run) => {
    const counts = new Uint32Array(labels.length * STATUSES.length);
    cases.labels.forEach((set, place) => {
      (counts[set * STATUSES.length + statusNumberAt(run, place)] as number)++;
    });
    return counts;
  });
}

/** The sets of labels that count in each row of a facet. */
function setsByKey({ labels }: ReportIndex, facet: Facet): Map<string, number[]> {
  return groupByEach(labels.keys(), (set) => labels[set]?.[facet].flatMap((name) => rowKeys(facet, name)) ?? []);
}

function countsOf(byLabels: Uint32Array, sets: readonly number[]): Counts {
  const counts = noCounts();
  for (const [nth, status] of STATUSES.entries())
    for (const set of sets) counts[status] += byLabels[set * STATUSES.length + nth] as number;
  return counts;
}

/** The rows that the suite lists itself, in its order. */
function declaredNames({ requirements, rules = [], labels }: ReportIndex, facet: Facet): string[] {
  if (facet === "level")
    return LEVELS.map((level) => level.toUpperCase()).filter((name) =>
      labels.some(({ level }) => level.includes(name)),
    );
  if (facet === "rule") return rules.map(({ id }) => id);
  return facet === "profile" ? Object.keys(requirements.profiles ?? {}) : [];
}

/** Numbered rules go by number. Named ones, such as a spec's headings, keep the suite's order. */
function inReadingOrder(facet: Facet, names: string[]): string[] {
  const isKept = facet === "profile" || (facet === "rule" && !names.every((name) => /\d/.test(name)));
  return isKept ? names : names.sort(new Intl.Collator("en", { numeric: true }).compare);
}

export function rulesByKey({ rules = [] }: ReportIndex): Map<string, Rule> {
  return new Map(rules.map((rule) => [ruleKey(rule.id), rule]));
}

/** A rule or a claim with no case behind it gets a row too, so that the gap is seen. */
export function matrixRows(index: ReportIndex, facet: Facet, byLabels: readonly Uint32Array[]): MatrixRow[] {
  const byKey = setsByKey(index, facet);
  const rules = facet === "rule" ? rulesByKey(index) : undefined;
  const claimed = index.runs.flatMap(({ verdicts }) => verdicts.filter(({ kind }) => kind === facet));
  const used = new Set([...index.labels.flatMap((labels) => labels[facet]), ...claimed.map(({ name }) => name)]);
  const names = [...declaredNames(index, facet), ...inReadingOrder(facet, [...used])];
  const spellings = groupBy(names, (name) => rowKeys(facet, name)[0] as string);
  return Array.from(spellings, ([key, [name = key]]) => {
    const included = keysIncluded(index, facet, name);
    const sets = [...new Set(included.flatMap((one) => byKey.get(one) ?? []))];
    const counts = byLabels.map((own) => countsOf(own, sets));
    return { name, rule: rules?.get(key), includes: included.slice(1), cases: totalOf(counts[0] as Counts), counts };
  });
}
