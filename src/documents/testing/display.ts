import { inspect, types } from "node:util";
import { ExactNumber } from "../../base/exact-number.ts";
import { clip, printable } from "../../base/text.ts";
import type { DaemonLog } from "./test-api.ts";

const MOST_LENGTH = 2000;
/** Secrets are hidden before the cut, since half of one could not be found afterwards. */
const MOST_SEARCHED = 10 * MOST_LENGTH;
const MOST_IN_MESSAGE = 200;
const OPTIONS = { customInspect: false, showProxy: true, depth: 6, breakLength: Infinity, compact: true };

/** A value on one line. It calls no `toString`, `toJSON` or proxy trap, reads no ordinary getter, and never throws. */
export function display(value: unknown, hide = (text: string): string => text): string {
  try {
    if (!types.isProxy(value) && value instanceof ExactNumber) return value.text;
    const text = typeof value === "string" ? JSON.stringify(clip(value, MOST_SEARCHED)) : inspect(value, OPTIONS);
    return printable(clip(hide(clip(text, MOST_SEARCHED)), MOST_LENGTH));
  } catch {
    return "(a value that cannot be shown)";
  }
}

/** An ending for the message of a failed assertion. */
export function describeValues({ actual, expected }: { actual?: string; expected?: string }): string {
  if (actual === undefined) return "";
  return ` (actual: ${clip(actual, MOST_IN_MESSAGE)}${expected === undefined ? "" : `, expected: ${clip(expected, MOST_IN_MESSAGE)}`})`;
}

/** An ending for the message of a failed test, with at most `lines` of each log. */
export function describeLogs(logs: readonly DaemonLog[] = [], lines = Infinity): string {
  const lastOf = (text: string): string => text.split("\n").slice(-lines).join("\n");
  return logs.map(({ location, text }) => `\nthe log of the daemon at ${location} ends:\n${lastOf(text)}`).join("");
}

export function codeSpan(text: string): string {
  if (!text.includes("`")) return `\`${text}\``;
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const bar = "`".repeat(longest + 1);
  return `${bar} ${text} ${bar}`;
}

/** A quote that stands apart from the text around it, wherever its tag was. */
export function note(lines: readonly string[]): string {
  return `\n> ${lines.join("\n").replace(/\r?\n/g, "\n> ")}\n\n`;
}
