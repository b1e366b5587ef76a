import { isNumber, sameNumber } from "../../base/exact-number.ts";
import { parseJson } from "../../base/parse-json.ts";
import { plural, preview } from "../../base/text.ts";
import { matchExactly } from "../../match/match.ts";
import type { Mismatch } from "../../model/case.ts";
import type { HostDocument } from "../host-output.ts";
import { type ContractProblem, showCall, violation } from "../problem.ts";

export function describeFirst(
  mismatches: readonly Mismatch[],
): { where: string; actual: string; expected: string } | undefined {
  const [first] = mismatches;
  if (!first) return undefined;
  const where = `at ${first.path}${mismatches.length > 1 ? ` (one of ${plural(mismatches.length, "difference")})` : ""}`;
  return { where, actual: preview(first.actual), expected: preview(first.expected) };
}

/** Parsing JSON gives the nearest double in most languages, and the exact number in some. Either is what was printed. */
function isOnlyRounded({ actual, expected }: Mismatch): boolean {
  return isNumber(actual) && isNumber(expected) && sameNumber(actual, Number(expected));
}

/** For a call that printed nothing, each way of saying "no result" is faithful. */
function isNothing(value: unknown): boolean {
  return value == null || value === "" || (Array.isArray(value) && value.length === 0);
}

export function checkUnchanged(returned: unknown, { form, document, call }: HostDocument): ContractProblem[] {
  if (form === "empty" && isNothing(returned)) return [];
  const printed = form === "json" ? parseJson(call.stdout) : document;
  const difference = describeFirst(matchExactly(returned, printed).filter((mismatch) => !isOnlyRounded(mismatch)));
  if (!difference) return [];
  const { where, actual, expected } = difference;
  const detail = `${where} it returned ${actual}, and ${showCall(call.argv)} printed ${form === "empty" ? "nothing" : expected}`;
  return [violation(`write() did not return the document unchanged: ${detail}`)];
}
