import { groupByEach, listOf } from "../base/collections.ts";
import type { JsonObject } from "../base/json.ts";
import type { CaseInfo, Gates } from "../model/case.ts";
import { type ClaimRules, gate, listedIn, resolveClaim, withImplied } from "../model/claim.ts";
import type { ClaimGates, GateGroup, RevisionScope, RunTotals } from "../model/report.ts";
import { isFailing, isTolerated, type Result, type StatusCounts, type Summary, type Verdict } from "../model/result.ts";
import { isInScope } from "../model/revision-scope.ts";
import type { Level } from "../model/rule.ts";

/** Gates never change, and each is asked for its key in the plan and again for every result. */
const gateKeys = new WeakMap<Gates, string>();

/** Equal for gates with the same profiles and capabilities. */
function keyOf(gates: Gates): string {
  if (!gates.profile?.length && !gates.capabilities?.length) return "";
  let key = gateKeys.get(gates);
  if (key === undefined) {
    key = JSON.stringify([gates.profile ?? [], gates.capabilities ?? []]);
    gateKeys.set(gates, key);
  }
  return key;
}

/** A case that the suite sets aside, or of another revision, is in no group, so that it affects no verdict. */
export function claimGatesOf(
  { profiles, capabilities, emptyClaim, claim, openProfiles }: ClaimRules,
  cases: readonly CaseInfo[],
  scope: RevisionScope = {},
): ClaimGates {
  const groups = new Map<string, GateGroup>();
  for (const testCase of cases) {
    const { gates, skip } = testCase;
    if (skip !== undefined || !isInScope(testCase, scope)) continue;
    const key = keyOf(gates);
    const group = groups.get(key);
    if (group) group.cases++;
    else groups.set(key, { profile: listOf(gates.profile), capabilities: listOf(gates.capabilities), cases: 1 });
  }
  return { profiles, capabilities, emptyClaim, claim, openProfiles, groups: [...groups.values()] };
}

function noCounts(): StatusCounts {
  return { total: 0, pass: 0, fail: 0, error: 0, skip: 0, known: 0 };
}

function countInto(counts: StatusCounts, result: Result): void {
  counts.total++;
  counts[result.status]++;
  if (isFailing(result) && result.known !== undefined) counts.known++;
}

/** The only place where counts and claim verdicts are made, for live runs and stored reports alike. */
export class Tally {
  readonly #summary: Summary = noCounts();
  readonly #required: Level | undefined;
  #tolerated = 0;
  /** Both by `keyOf`. */
  readonly #met = new Map<string, number>();
  readonly #broken = new Set<string>();

  /** `required` is the report's `invocation.require`. */
  constructor(required?: Level) {
    this.#required = required;
    if (required) this.#summary.levels = { must: noCounts(), should: noCounts(), may: noCounts() };
  }

  add(result: Result, { gates, level = "must" }: Pick<CaseInfo, "gates" | "level">): void {
    const key = keyOf(gates);
    const tolerated = isTolerated(result, { level }, this.#required);
    countInto(this.#summary, result);
    if (this.#summary.levels) countInto(this.#summary.levels[level], result);
    if (tolerated && result.known === undefined) this.#tolerated++;
    if (tolerated || result.status === "pass") this.#met.set(key, (this.#met.get(key) ?? 0) + 1);
    else if (isFailing(result)) this.#broken.add(key);
  }

  totals(claim: JsonObject, requirements: ClaimGates): Pick<RunTotals, "summary" | "tolerated" | "verdicts"> {
    return {
      summary: this.#summary,
      tolerated: this.#tolerated || undefined,
      verdicts: this.#verdicts(claim, requirements),
    };
  }

  #verdicts(claim: JsonObject, requirements: ClaimGates): Verdict[] {
    const claimed = resolveClaim(claim, requirements);
    const { groups } = requirements;
    const admitted = groups.filter((group) => gate(group, claimed) === undefined);
    const profiles =
      claimed.profiles === "all"
        ? [...Object.keys(requirements.profiles ?? {}), ...groups.flatMap((group) => group.profile)]
        : claimed.profiles;
    const capabilities =
      claimed.capabilities === "all"
        ? [...(requirements.capabilities ?? []), ...groups.flatMap((group) => group.capabilities)]
        : listedIn(claim, "capabilities");
    const byProfile = groupByEach(admitted, (group) => group.profile);
    const byCapability = groupByEach(admitted, (group) => group.capabilities);
    const groupsOfProfile = (name: string): GateGroup[] =>
      [...withImplied([name], requirements)].flatMap((included) => byProfile.get(included) ?? []);
    return [
      ...[...new Set(profiles)].map((name) => this.#verdict("profile", name, groupsOfProfile(name))),
      ...[...new Set(capabilities)].map((name) => this.#verdict("capability", name, byCapability.get(name) ?? [])),
    ];
  }

  #verdict(kind: Verdict["kind"], name: string, groups: readonly GateGroup[]): Verdict {
    if (groups.length === 0) return { kind, name, verdict: "untested" };
    if (groups.some((group) => this.#broken.has(keyOf(group)))) return { kind, name, verdict: "broken" };
    const areAllMet = groups.every((group) => this.#met.get(keyOf(group)) === group.cases);
    return { kind, name, verdict: areAllMet ? "upheld" : "incomplete" };
  }
}
