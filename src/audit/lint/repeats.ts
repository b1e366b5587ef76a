import { createHash } from "node:crypto";
import { groupByEach } from "../../base/collections.ts";
import { canonical, equalityKey, formatPath, isRecord, type Path, stringify } from "../../base/json.ts";
import type { CaseInfo } from "../../model/case.ts";
import { withImplied } from "../../model/claim.ts";
import { stepsOf } from "../../model/steps.ts";
import type { Suite } from "../../model/suite.ts";
import type { Finding } from "../result.ts";
import { casesThat } from "../words.ts";
import { conflictBetween } from "./conflict.ts";
import { warning } from "./warning.ts";

const REJECTS = "envelope_error";
/** Comparing every pair would take too long where thousands of cases make one call. */
const MOST_COMPARED = 200;

/**
 * A case whose check is all code has no key. `1.0` and `1` differ in an input, since the implementation can tell. So
 * does the order of keys in the formats whose inputs are documents, where it may be what a case is about.
 */
function callKey(testCase: CaseInfo, { expectsPatterns }: Suite): string[] {
  const { operation, input, expect, detail } = testCase;
  const steps = stepsOf(testCase);
  if (testCase.script !== undefined) return [];
  if (steps.length === 0 && (input === undefined || (expect === undefined && detail === undefined))) return [];
  const call = steps.length > 0 ? steps.map((step) => [step.operation, step.input]) : [operation, input];
  return [
    createHash("sha1")
      .update(expectsPatterns ? canonical(call) : stringify(call))
      .digest("base64"),
  ];
}

/** Whether every implementation that runs `one` must run `other` too. */
function alsoRuns({ gates: one }: CaseInfo, { gates: other }: CaseInfo, suite: Suite): boolean {
  const satisfies = (profile: string): boolean =>
    other.profile?.some((name) => withImplied([profile], suite).has(name)) ?? false;
  const hasProfile = !other.profile?.length || (one.profile?.length ? one.profile.every(satisfies) : false);
  return hasProfile && (other.capabilities ?? []).every((name) => one.capabilities?.includes(name));
}

/** Cases for separate profiles or capabilities may repeat each other, and may differ: no one need run both. */
function shareImplementations(a: CaseInfo, b: CaseInfo, suite: Suite): boolean {
  return alsoRuns(a, b, suite) || alsoRuns(b, a, suite);
}

/** What a case demands of its answer, unless code or masks come between the two. */
function plainDemand({ expect, detail = {}, steps }: CaseInfo): unknown {
  const { assertion, ...others } = detail;
  if (steps || Object.values(others).some((value) => value !== undefined)) return undefined;
  if (assertion === REJECTS) return { ...(isRecord(expect) ? expect : {}), ok: false };
  return assertion === undefined ? expect : undefined;
}

function scalarsOf(expect: unknown): unknown {
  return Object.fromEntries(Object.entries(expect ?? {}).filter(([, value]) => typeof value !== "object"));
}

function contradiction(a: CaseInfo, b: CaseInfo, suite: Suite): Path | undefined {
  const reading = { asPatterns: suite.expectsPatterns === true, input: a.input };
  const [demandA, demandB] = [plainDemand(a), plainDemand(b)];
  if (demandA !== undefined && demandB !== undefined) return conflictBetween(demandA, demandB, reading);
  if (reading.asPatterns) return undefined;
  // Where two cases of another format compare in different ways, only their verdicts are sure to mean the same.
  const comparable = equalityKey(a.detail) === equalityKey(b.detail) ? (expect: unknown) => expect : scalarsOf;
  return conflictBetween(comparable(a.expect), comparable(b.expect), reading);
}

function duplicates(firstOf: ReadonlyMap<CaseInfo, CaseInfo>, cases: readonly CaseInfo[]): Finding[] {
  const repeats = cases.filter((testCase) => firstOf.has(testCase));
  const [example] = repeats;
  if (!example) return [];
  const message = `${casesThat(repeats.length, "repeats", "repeat")} an earlier one: ${example.id} is a duplicate of ${firstOf.get(example)?.id}. Remove the repeats, or change their input.`;
  return [warning("duplicate", message, repeats)];
}

export function lintRepeats(suite: Suite, cases: readonly CaseInfo[]): Finding[] {
  const firstOf = new Map<CaseInfo, CaseInfo>();
  const contradictions: Finding[] = [];
  for (const sameCall of groupByEach(cases, (testCase) => callKey(testCase, suite)).values()) {
    if (sameCall.length < 2) continue;
    for (const alike of groupByEach(sameCall, ({ expect, detail, steps }) => [
      equalityKey([expect, detail, steps]),
    ]).values()) {
      for (const testCase of alike) {
        const first = alike.find((other) => shareImplementations(other, testCase, suite));
        if (first && first !== testCase) firstOf.set(testCase, first);
      }
    }
    const distinct = sameCall.filter((testCase) => !firstOf.has(testCase));
    for (const [index, later] of distinct.entries()) {
      for (const earlier of distinct.slice(0, Math.min(index, MOST_COMPARED))) {
        const path = shareImplementations(earlier, later, suite) ? contradiction(earlier, later, suite) : undefined;
        if (!path) continue;
        const message = `${earlier.id} and ${later.id} give one input contradictory expectations, at ${formatPath(path)}. No answer can pass both; correct one.`;
        contradictions.push(warning("contradiction", message, [earlier, later], later.id));
        break;
      }
    }
  }
  return [...contradictions, ...duplicates(firstOf, cases)];
}
