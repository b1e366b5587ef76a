// An assertion that holds whatever the values are is its author's mistake, and so an error.
import { types } from "node:util";
import type { Invocation } from "../invocation.ts";

/** `got`, `r.result`, `isValid(x)`, and each of them in braces. */
const REFERENCE = /^(\{\s*)?!?([A-Za-z_$][\w$]*)(?:\s*\}?$|[[(]|\??\.[A-Za-z_$])/;

/** What a value is, if it stands for one that has not been worked out yet. */
function describePending(value: unknown): string | undefined {
  if (types.isGeneratorObject(value)) return "a generator. Run it in an eval block";
  const isThenable =
    typeof value === "object" && !types.isProxy(value) && typeof (value as PromiseLike<unknown>)?.then === "function";
  return isThenable ? "a promise. Await it in an eval block" : undefined;
}

function isQuotedCode(tag: Invocation, prop: string, text: string, values: readonly unknown[]): boolean {
  if (values.length === 1) return true;
  const [, brace, name] = REFERENCE.exec(text) ?? [];
  if (name !== undefined && tag.bindings.has(name) && (brace || prop === "actual")) return true;
  const expected = values[1];
  return prop === "actual" && typeof expected !== "string" && !types.isRegExp(expected) && !/^[\w.-]*$/.test(text);
}

/** For an assertion that an unrelated value would pass: one of truth, existence, difference or order. */
export function checkOperands(tag: Invocation, props: readonly string[], values: readonly unknown[]): void {
  for (const [index, prop] of props.entries()) {
    const value = values[index];
    if (tag.written(prop)?.kind === "literal" && typeof value === "string" && isQuotedCode(tag, prop, value, values))
      throw tag.error(
        `"${prop}" is in quotes, so it is text and is not evaluated. Write ${prop}={${value.replace(/^\{(.*)\}$/s, "$1")}}, or for text ${prop}={${JSON.stringify(value)}}.`,
      );
    const pending = describePending(value);
    if (pending && !values.every((other) => values.length > 1 && describePending(other)))
      throw tag.error(`"${prop}" is ${pending}, and assert on what it gives.`);
    if (prop === "expr" && typeof value === "function") throw tag.error('"expr" is a function. Call it.');
  }
}
