import { isNumber } from "../base/exact-number.ts";
import { getOwn, isRecord, type JsonObject } from "../base/json.ts";
import { misspellingOf } from "../base/near-miss.ts";
import type { Problem } from "../base/problem.ts";
import { unknownName } from "../base/suggest.ts";
import { preview } from "../base/text.ts";
import { match } from "../match/match.ts";
import type { RunProblems } from "../model/adapter.ts";
import type { CaseInfo } from "../model/case.ts";
import { type ClaimRules, listedIn, withImplied } from "../model/claim.ts";
import type { ClaimGates } from "../model/report.ts";
import type { Result } from "../model/result.ts";
import { majorAndMinor, revisionClaimed } from "./spec-version.ts";

/** The fields of a claim that decide what is demanded of the implementation. */
const BINDING_FIELDS = ["profiles", "capabilities", "spec_version"];

function invalidClaim(message: string): Problem {
  return { kind: "invalid-claim", message: `invalid claim: ${message}` };
}

function shapeFaults(claim: JsonObject, pattern: unknown): string[] {
  if (pattern !== undefined && Object.keys(claim).length === 0)
    return ["this suite requires a claim. Answer meta.claim, or export `metadata`."];
  const faults =
    pattern === undefined
      ? []
      : match(claim, pattern).map(({ path, expected, actual }) =>
          actual === undefined
            ? `"${path}" is missing, and this suite demands it.`
            : `"${path}" is ${preview(actual)}, and must match ${preview(expected)}.`,
        );
  for (const field of ["profiles", "capabilities"] as const) {
    const list = claim[field];
    if (list != null && !(Array.isArray(list) && list.length === listedIn(claim, field).length))
      faults.push(`"${field}" must be a list of names, and is ${preview(list)}.`);
  }
  return faults;
}

/** A suite that declares no profiles may be a part of a larger one, so there a claim only has to name one that is used. */
function unknownProfiles(listed: readonly string[], { profiles, groups, openProfiles }: ClaimGates): string[] {
  const known = new Set(profiles ? Object.keys(profiles) : groups.flatMap((group) => group.profile));
  if (openProfiles || (!profiles && (known.size === 0 || listed.some((name) => known.has(name))))) return [];
  return listed.filter((name) => !known.has(name)).map((name) => `it lists an ${unknownName("profile", name, known)}`);
}

function unmetNeeds(claim: JsonObject, rules: ClaimGates): string[] {
  const profiles = listedIn(claim, "profiles");
  const capabilities = listedIn(claim, "capabilities");
  const emptyMeans = typeof rules.emptyClaim === "object" ? rules.emptyClaim.capabilities : rules.emptyClaim;
  const claimsEveryCapability = capabilities.length === 0 && emptyMeans !== "none";
  return profiles.flatMap((name) => {
    const needs = getOwn(rules.profiles, name)?.needs ?? {};
    const unmet = [
      ...(needs.capabilities ?? [])
        .filter((needed) => !claimsEveryCapability && !capabilities.includes(needed))
        .map((needed) => `the capability "${needed}"`),
      ...(needs.profiles ?? [])
        .filter((needed) => !profiles.includes(needed))
        .map((needed) => `the profile "${needed}"`),
      ...(needs.anotherProfile && profiles.every((other) => other === name) ? ["some other profile"] : []),
    ];
    return unmet.map(
      (what) => `the profile "${name}" needs ${what}, which the claim does not list. List it, or drop the profile.`,
    );
  });
}

/** Each rule of the suite that a claim breaks. */
export function claimProblems(claim: JsonObject, rules: ClaimGates): Problem[] {
  const faults = [
    ...shapeFaults(claim, rules.claim),
    ...unknownProfiles(listedIn(claim, "profiles"), rules),
    ...unmetNeeds(claim, rules),
  ];
  return faults.map(invalidClaim);
}

/** A claim may hold fields and names of its own, but not one that was meant to be another. */
function misspellings(claim: JsonObject, rules: ClaimGates): string[] {
  const absent = BINDING_FIELDS.filter((field) => claim[field] === undefined);
  const fields = Object.keys(claim).filter((key) => !(isRecord(rules.claim) && Object.hasOwn(rules.claim, key)));
  const check = (what: string, written: readonly string[], meant: readonly string[]): string[] =>
    written.flatMap((word) => {
      const name = misspellingOf(word, meant);
      return name === undefined ? [] : `it has the unknown ${what} "${word}"; did you mean "${name}"?`;
    });
  const checkNames = (what: string, listed: readonly string[], ofSuite: readonly string[]): string[] => {
    const [known, claimed] = [new Set(ofSuite), new Set(listed)];
    const unclaimed = [...known].filter((name) => !claimed.has(name));
    return check(
      what,
      listed.filter((name) => !known.has(name)),
      unclaimed,
    );
  };
  const profiles = listedIn(claim, "profiles");
  const usedProfiles = [...Object.keys(rules.profiles ?? {}), ...rules.groups.flatMap((group) => group.profile)];
  const capabilities = [...(rules.capabilities ?? []), ...rules.groups.flatMap((group) => group.capabilities)];
  return [
    ...check("field", fields, absent),
    ...(unknownProfiles(profiles, rules).length > 0 ? [] : checkNames("profile", profiles, usedProfiles)),
    ...checkNames("capability", listedIn(claim, "capabilities"), capabilities),
  ];
}

function checkVersion(claimed: unknown, suiteVersion: string | undefined, revisions?: readonly string[]): RunProblems {
  if (claimed != null && typeof claimed !== "string" && !isNumber(claimed))
    return { problems: [invalidClaim(`"spec_version" must be text, and is ${preview(claimed)}.`)], warnings: [] };
  if (claimed == null || suiteVersion === undefined || String(claimed) === suiteVersion)
    return { problems: [], warnings: [] };
  if (revisions && revisionClaimed(claimed, revisions) === undefined) {
    const unknown = `its spec_version is an ${unknownName("revision", String(claimed), revisions)}`;
    return { problems: [invalidClaim(unknown)], warnings: [] };
  }
  const message = `the claim is for spec version ${String(claimed)}, and the suite's version is ${suiteVersion}.`;
  const [theirs, ours] = [majorAndMinor(String(claimed)), majorAndMinor(suiteVersion)];
  // A run is of another revision than the claim's only where --revision asks for that.
  return !revisions && theirs && ours && theirs !== ours
    ? { problems: [invalidClaim(`${message} Run the suite of that version, or claim this one.`)], warnings: [] }
    : { problems: [], warnings: [{ kind: "spec-version", message }] };
}

/** All that is wrong with a claim: the suite's rules that it breaks, its misspellings and its version. */
export function checkClaim(
  claim: JsonObject,
  rules: ClaimGates,
  suiteVersion: string | undefined,
  revisions?: readonly string[],
): RunProblems {
  const { problems, warnings } = checkVersion(claim.spec_version, suiteVersion, revisions);
  return {
    problems: [...claimProblems(claim, rules), ...misspellings(claim, rules).map(invalidClaim), ...problems],
    warnings,
  };
}

/** What a claim lists by name, with the profiles that those imply. An empty list names nothing. */
export interface NamedClaims {
  profiles: ReadonlySet<string>;
  capabilities: ReadonlySet<string>;
}

export function namedClaims(claim: JsonObject, rules: ClaimRules): NamedClaims {
  return {
    profiles: withImplied(listedIn(claim, "profiles"), rules),
    capabilities: new Set(listedIn(claim, "capabilities")),
  };
}

/** The problem, if an implementation declined a case of something that it claims by name. */
export function declinedClaim(result: Result, { gates }: CaseInfo, named: NamedClaims): Problem | undefined {
  if (result.status !== "skip" || result.reason.kind !== "unavailable") return undefined;
  const profile = gates.profile?.find((name) => named.profiles.has(name));
  const name = profile ?? gates.capabilities?.find((capability) => named.capabilities.has(capability));
  if (name === undefined) return undefined;
  return {
    kind: "declined-claim",
    message: `"${result.id}" was declined, though its ${profile ? "profile" : "capability"} "${name}" is claimed. Implement it, drop the claim, or list it in --known with status: skip.`,
  };
}
