// A capture begins with the line break that follows its tag, so it differs from any text without one, whatever it holds.
import { evaluate } from "../bindings.ts";
import type { Invocation } from "../invocation.ts";

const LEADING_BREAK = /^\s*\n\s*/;
/** One negation, with no other condition beside it. */
const NEGATIVE_EXPRESSION = /^(?!.*&&)(?:\s*!|.*!=)/s;

function isNegativeExpression(tag: Invocation, source: string): boolean {
  return tag.name === "AssertFalse" || (tag.name === "Assert" && NEGATIVE_EXPRESSION.test(source));
}

/** The operands of a negative assertion as they would be without that line break. Undefined where it plays no part. */
function operandsWithoutBreak(tag: Invocation, values: readonly unknown[]): unknown[] | undefined {
  const { captures } = tag.frame.run;
  const isCapture = (value: unknown): value is string => typeof value === "string" && captures.has(value);
  const bare = (value: unknown): unknown => (isCapture(value) ? value.replace(LEADING_BREAK, "") : value);
  if (tag.name.startsWith("AssertNot")) return values.some(isCapture) ? values.map(bare) : undefined;
  const prop = tag.written("expr");
  if (captures.size === 0 || prop?.kind !== "expression" || !isNegativeExpression(tag, prop.source)) return undefined;
  const variables = Object.entries(tag.bindings.visibleTo(prop.source));
  // Only an expression over plain values can be worked out again without an effect.
  if (!variables.some(([, value]) => isCapture(value)) || variables.some(([, value]) => value instanceof Object))
    return undefined;
  try {
    return [evaluate(prop.source, Object.fromEntries(variables.map(([name, value]) => [name, bare(value)])))];
  } catch {
    return undefined;
  }
}

/** For an assertion that holds. Throws if it is a negative one, and would fail without the line break. */
export function checkLineBreak(
  tag: Invocation,
  values: readonly unknown[],
  holds: (values: readonly unknown[]) => boolean,
): void {
  const without = operandsWithoutBreak(tag, values);
  if (without && !holds(without))
    throw tag.error(
      "it passes only because captured text begins with a line break. Compare the text without it, as with .trim().",
    );
}
