import { getOwn } from "../../base/json.ts";
import { nearest } from "../../base/suggest.ts";
import { formatCount, plural } from "../../base/text.ts";
import { CLAIM_OPERATION } from "../../model/adapter.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { Suite } from "../../model/suite.ts";
import type { Finding } from "../result.ts";
import { casesThat, inWords } from "../words.ts";
import { warning } from "./warning.ts";

function unused(kind: string, nouns: [string, string], names: readonly string[]): Finding[] {
  if (names.length === 0) return [];
  const subject = `${plural(names.length, `declared ${nouns[0]}`, `declared ${nouns[1]}`)} ${names.length === 1 ? "has" : "have"}`;
  return [
    warning(kind, `${subject} no case: ${names.join(", ")}. Add cases, or any implementation can claim this part.`),
  ];
}

export function lintCapabilities(declared: readonly string[], cases: readonly CaseInfo[]): Finding[] {
  const required = new Set(cases.flatMap(({ gates }) => gates.capabilities ?? []));
  return unused(
    "unused-capability",
    ["capability", "capabilities"],
    declared.filter((name) => !required.has(name)),
  );
}

/** An implementation that leaves such a capability out would fail these cases, where it should skip them. */
function ungated(operations: NonNullable<Suite["operations"]>, calling: ReadonlyMap<string, CaseInfo[]>): Finding[] {
  return [...calling].flatMap(([operation, callers]) => {
    const gating = getOwn(operations, operation) ?? [];
    const cases = callers.filter(({ gates }) => gating.some((name) => !gates.capabilities?.includes(name)));
    if (cases.length === 0) return [];
    const message = `${casesThat(cases.length, "calls", "call")} ${operation} without requiring ${inWords(gating)}, which the operation needs. Add it to \`requires\`.`;
    return [warning("ungated-operation", message, cases, operation)];
  });
}

export function lintOperations(
  operations: NonNullable<Suite["operations"]>,
  calling: ReadonlyMap<string, CaseInfo[]>,
): Finding[] {
  const declared = Object.keys(operations);
  const undeclared = [...calling]
    .filter(([name]) => !declared.includes(name) && name !== CLAIM_OPERATION)
    .map(([name, cases]) => {
      const guess = nearest(name, declared);
      const next = guess === undefined ? "Add it to `operations`, or correct the name." : `Did you mean ${guess}?`;
      const message = `${casesThat(cases.length, "calls", "call")} the undeclared operation ${name}. ${next}`;
      return warning("undeclared-operation", message, cases, name);
    });
  const withoutCase = declared.filter((name) => !calling.has(name));
  return [
    ...undeclared,
    ...unused("unused-operation", ["operation", "operations"], withoutCase),
    ...ungated(operations, calling),
  ];
}

export async function lintStatedCounts(suite: Suite): Promise<Finding[]> {
  const wrong = (await suite.statedCounts?.())?.filter(({ stated, actual }) => stated !== actual) ?? [];
  return wrong.map(({ source, what, stated, actual }) => ({
    ...warning(
      "wrong-count",
      `the manifest's count ${what} is ${formatCount(stated)}, and should be ${formatCount(actual)}. Update it.`,
      [],
      what,
    ),
    source,
  }));
}
