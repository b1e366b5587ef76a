import type { Problem } from "../model/adapter.ts";
import { formatSource } from "../model/errors.ts";
import { wildcard } from "../model/wildcard.ts";
import type { KnownEntry } from "../run/known-list.ts";
import type { Disagreement, InputSource } from "./outcome.ts";

/** What a run has shown, and so what it can hold against a list. */
export interface Evidence {
  disagreements: readonly Disagreement[];
  /** Every case of the suite, selected or not. */
  caseIds: readonly string[];
  /** The selected cases on which the implementations agreed. */
  agreed: ReadonlySet<string>;
  /** The selected cases that were not compared. */
  unanswered: ReadonlySet<string>;
  /** The sources beyond the suite that were gone through in full. */
  surveyed: readonly InputSource[];
}

const SURVEYED_ID = /^(corpus|explore)\//;

/** Why an entry that excuses nothing must go. Undefined when this run cannot tell. */
function whyStale(id: string, { caseIds, agreed, unanswered, surveyed }: Evidence): string | undefined {
  const cases = caseIds.filter(wildcard(id));
  const source = SURVEYED_ID.exec(id)?.[1] as InputSource | undefined;
  if (cases.length === 0 && source === undefined) return "matches no case of the suite";
  if (cases.length === 0) return surveyed.some((one) => one === source) ? "was not found again" : undefined;
  if (cases.every((one) => agreed.has(one))) return "no longer disagrees";
  return cases.every((one) => agreed.has(one) || unanswered.has(one))
    ? "no longer disagrees, since it was not compared"
    : undefined;
}

/** Marks the disagreements that the list accepts, and returns a problem for each entry that is stale. */
export function holdToKnown(entries: readonly KnownEntry[], evidence: Evidence): Problem[] {
  const problems: Problem[] = [];
  // An entry for the very id wins over a pattern.
  const exactFirst = entries.toSorted((a, b) => Number(a.id.includes("*")) - Number(b.id.includes("*")));
  for (const { id, reason, flaky, source } of exactFirst) {
    const matches = wildcard(id);
    const accepted = evidence.disagreements.filter((disagreement) => matches(disagreement.id));
    for (const disagreement of accepted) disagreement.known ??= reason;
    const why = accepted.length > 0 || flaky ? undefined : whyStale(id, evidence);
    if (why === undefined) continue;
    const message = `${formatSource(source)}: stale known disagreement: "${id}" ${why}. Remove it.`;
    problems.push({ kind: "stale-known", message });
  }
  return problems;
}
