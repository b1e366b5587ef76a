import { types } from "node:util";
import { messageOf } from "../../base/errors.ts";
import { ExactNumber } from "../../base/exact-number.ts";
import { DocumentError, locationOf } from "../errors.ts";
import { captureTrimmed } from "../frame.ts";
import type { Invocation } from "../invocation.ts";
import { runCode } from "../owners.ts";
import { isPlainData } from "../plain-data.ts";
import { codeSpan, describeValues, display, note } from "./display.ts";
import { equal, isSame } from "./equal.ts";
import { checkLineBreak } from "./line-break.ts";
import { checkOperands } from "./operands.ts";
import { type Compared, Harness } from "./test-api.ts";

interface Assertion {
  /** The props that hold its values, in the order in which they are evaluated. */
  operands: readonly string[];
  /** Its children may stand for `expected`. */
  takesChildren?: boolean;
  /** Only the right value passes it, so a mistake in an operand shows as a failure. */
  isExact?: boolean;
  /** `msg` is the whole message, and not an addition to it. */
  msgReplaces?: boolean;
  holds(actual: unknown, expected: unknown): boolean;
  /** What a failure means. */
  complaint: string;
}

export class AssertionError extends DocumentError {
  override readonly name = "AssertionError";
  override isFatal = true;
  shown: { actual?: string; expected?: string } = {};
  compared: Compared = {};
}

const BOTH = ["actual", "expected"];

function text(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${what} must be a string`);
}

function matches(actual: unknown, pattern: unknown): boolean {
  if (!types.isRegExp(pattern)) throw new TypeError("expected must be a RegExp, such as expected={/a+/}");
  // Unlike `test`, this does not go on from where the pattern last matched.
  return text(actual, "actual").search(pattern) >= 0;
}

function truth(holds: Assertion["holds"], complaint: string): Assertion {
  return { operands: ["expr"], msgReplaces: true, holds, complaint };
}

function likeness(holds: Assertion["holds"], complaint: string): Assertion {
  return { operands: BOTH, takesChildren: true, holds, complaint };
}

/** JavaScript would take null, false, [] and "" for 0, so that an answer with no number in it could pass. */
function orderable(value: unknown, other: unknown): number {
  if (value instanceof ExactNumber && /^-?\d+$/.test(value.text)) return BigInt(value.text) as unknown as number;
  const isBlank = typeof value === "string" && value.trim() === "" && typeof other !== "string";
  if (value === null || typeof value === "boolean" || Array.isArray(value) || isBlank)
    throw new TypeError(`${display(value)} has no order`);
  return value as number;
}

function isNumeral(value: unknown): boolean {
  return typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value);
}

function order(holds: (actual: number, expected: number) => boolean, relation: string): Assertion {
  return {
    operands: BOTH,
    msgReplaces: true,
    holds(actual, expected) {
      const verdict = holds(orderable(actual, expected), orderable(expected, actual));
      // A capture is always text, and as texts "100" comes before "20".
      if (verdict && [actual, expected].every(isNumeral) && !holds(Number(actual), Number(expected)))
        throw new TypeError(
          "both are texts, whose order is not that of their numbers. Write one as a number, in braces",
        );
      return verdict;
    },
    complaint: `actual is not ${relation} expected`,
  };
}

export const ASSERTIONS: ReadonlyMap<string, Assertion> = new Map(
  Object.entries({
    Assert: truth((value) => Boolean(value), "the expression is not truthy"),
    AssertFalse: truth((value) => !value, "the expression is not falsy"),
    AssertExists: {
      operands: ["actual"],
      holds: (value) => value != null,
      complaint: "the value is null or undefined",
    },
    AssertEquals: { ...likeness(equal, "the values are not equal"), isExact: true },
    AssertNotEquals: likeness((a, b) => !equal(a, b), "the values are equal"),
    AssertStrictEquals: { ...likeness(isSame, "the values are not strictly equal"), isExact: true },
    AssertNotStrictEquals: likeness((a, b) => !isSame(a, b), "the values are strictly equal"),
    AssertStringIncludes: likeness(
      (a, b) => text(a, "actual").includes(text(b, "expected")),
      "actual does not contain expected",
    ),
    AssertMatch: { operands: BOTH, holds: matches, complaint: "actual does not match the pattern" },
    AssertNotMatch: { operands: BOTH, holds: (a, b) => !matches(a, b), complaint: "actual matches the pattern" },
    AssertGreater: order((a, b) => a > b, "greater than"),
    AssertGreaterOrEqual: order((a, b) => a >= b, "greater than or equal to"),
    AssertLess: order((a, b) => a < b, "less than"),
    AssertLessOrEqual: order((a, b) => a <= b, "less than or equal to"),
  } satisfies Record<string, Assertion>),
);

async function readOperands(
  tag: Invocation,
  { operands, takesChildren, isExact }: Assertion,
): Promise<{ values: unknown[]; msg?: string }> {
  if (tag.hasContent && !takesChildren) throw tag.error("it takes no children. End the tag with />.");
  if (tag.hasContent && tag.has("expected")) throw tag.error('it has both "expected" and children. Keep one.');
  const usesChildren = takesChildren && !tag.has("expected") && tag.node.children.length > 0;
  const props = usesChildren ? ["actual"] : operands;
  tag.checkProps([...operands, "msg"], props);
  const values = props.map((name) => tag.prop(name));
  const msg = tag.textProp("msg");
  if (usesChildren) values.push(await captureTrimmed(tag.node.children, tag.frame));
  if (!isExact) checkOperands(tag, props, values);
  if (tag.name === "AssertStringIncludes" && values[1] === "" && tag.written("expected")?.kind !== "expression")
    throw tag.error("the expected text is empty, and every text includes that");
  return { values, msg };
}

/** Why the assertion fails, if it does. Values that cannot be compared fail it, and its opposite too. */
function complaintAbout({ holds, complaint }: Assertion, [actual, expected]: readonly unknown[]): string | undefined {
  try {
    return holds(actual, expected) ? undefined : complaint;
  } catch (error) {
    return `the values cannot be compared: ${messageOf(error)}`;
  }
}

/** Gives the note of an assertion that holds, and throws for one that does not. Nothing is formatted before that is known. */
export async function expandAssertion(tag: Invocation, assertion: Assertion, isVisible: boolean): Promise<string> {
  const { values, msg } = await readOperands(tag, assertion);
  const judge = (operands: readonly unknown[]): string | undefined =>
    types.isRegExp(operands[1])
      ? runCode(tag.scope, () => complaintAbout(assertion, operands))
      : complaintAbout(assertion, operands);
  const complaint = judge(values);
  if (complaint === undefined) checkLineBreak(tag, values, (others) => judge(others) === undefined);
  if (complaint === undefined && !isVisible) return "";
  const shown = values.map((value) => display(value, Harness.get(tag.scope, "hideSecrets")));
  const lines = [
    `${complaint ? "✗" : "✓"} **${tag.name}** ${complaint ? "failed" : "passed"}${msg ? `: ${msg}` : ""}`,
    ...shown.map((value, index) => `- ${assertion.operands[index]}: ${codeSpan(value)}`),
  ];
  if (complaint === undefined) return note(lines);
  const message = msg && assertion.msgReplaces ? msg : `${complaint}${msg ? `: ${msg}` : ""}`;
  const error = new AssertionError(message, tag.position);
  const [actual, expected] = values.map((value, index) => (isPlainData(value) ? structuredClone(value) : shown[index]));
  error.compared = { by: `<${tag.name}> at ${locationOf(tag.position)}`, actual, expected };
  error.shown = shown.length > 1 ? { actual: shown[0], expected: shown[1] } : { actual: shown[0] };
  error.message += describeValues(error.shown);
  error.note = isVisible ? note([...lines, `- ${complaint}`]) : "";
  throw error;
}
