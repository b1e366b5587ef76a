import { groupBy } from "../base/collections.ts";
import { valueAt } from "../base/json.ts";
import type { Call } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Sample } from "../model/transport-hooks.ts";
import { hasSubstitution } from "./native/substitute.ts";

const SAMPLES_OF_A_KIND = 5;

function expectsRejection(expect: unknown, assertion: unknown): boolean {
  return assertion === "envelope_error" || valueAt(expect, "ok") === false;
}

/** For a call of which only the outcome is known. */
export function sampleOf(call: Call, isRejected: boolean): Sample {
  return { call, isRejected, passes: async ({ ok }) => ok !== isRejected };
}

/** A step may have an effect, so only a first one that must be rejected is sent ahead of its case. */
function toSample(testCase: Case): Sample | undefined {
  const first = testCase.steps?.[0];
  const { operation, input, expect } = first ?? testCase;
  const isRejected = expectsRejection(expect, first?.assertion ?? testCase.detail?.assertion);
  if (operation === undefined) return undefined;
  const call = { operation, input };
  if (!testCase.makesOneCall) return isRejected && !hasSubstitution(input) ? sampleOf(call, true) : undefined;
  const passes: Sample["passes"] = (envelope) =>
    testCase
      .check(async () => envelope)
      .then(
        (judged) => (Array.isArray(judged) ? judged : judged.error ? [judged.error] : judged.mismatches).length === 0,
        () => false,
      );
  return { call, isRejected, passes };
}

/** A few calls of each operation and outcome, from all over the suite. Those to be rejected come first, since they change nothing. */
export function samplesOf(cases: readonly Case[], ofFormat: readonly Sample[] = []): Sample[] {
  const all = cases.flatMap((testCase) => (testCase.skip || testCase.unusable ? [] : (toSample(testCase) ?? [])));
  const kinds = groupBy(all, ({ call, isRejected }) => `${isRejected} ${call.operation}`).values();
  const chosen = [...kinds].flatMap((kind) =>
    kind.filter((_, index) => index % Math.ceil(kind.length / SAMPLES_OF_A_KIND) === 0),
  );
  return [...ofFormat, ...chosen.toSorted((a, b) => Number(b.isRejected) - Number(a.isRejected))];
}
