import { isRecord } from "../../base/json.ts";
import { formatSource } from "../../base/problem.ts";
import { andMore, clip, firstOf, formatCount, preview, printable } from "../../base/text.ts";
import type { Mismatch } from "../../model/case.ts";
import { type Result, stderrOf } from "../../model/result.ts";
import { type Cause, causeLabel } from "../causes.ts";
import { contrast } from "../contrast.ts";
import { failingCall } from "../describe-report.ts";
import type { Styler } from "../terminal.ts";
import { inputToShow, transcriptLines } from "../transcript.ts";

const VALUE_WIDTH = 104;
const ERROR_LINES = 44;
const TRANSCRIPT_CALLS = 4;
const STDERR_LINES = 4;

function mismatchRows(mismatch: Mismatch, others: number, answer: unknown): [string, string][] {
  const { expected, actual, hint } = contrast(mismatch.expected, mismatch.actual, VALUE_WIDTH);
  const rejection =
    mismatch.path === "ok" && isRecord(answer) && answer.error !== undefined
      ? `, with the error ${preview(answer.error, 80)}`
      : "";
  const [message = "", ...moreLines] = (mismatch.message ?? "").split("\n").slice(0, 8);
  const rows: [string, string][] = [
    ["at", clip(`${mismatch.path}${message && `: ${message}`}`, 300) + (others > 0 ? ` ${andMore(others)}` : "")],
  ];
  for (const line of moreLines) rows.push(["", `│ ${clip(line, VALUE_WIDTH)}`]);
  if (mismatch.expected !== undefined || !message) rows.push(["expected", expected]);
  if (mismatch.actual !== undefined || mismatch.expected !== undefined) rows.push(["actual", actual + rejection]);
  return hint ? [...rows, ["", hint]] : rows;
}

/** Whoever runs one case wants all that it printed. */
export function stderrRows(result: Result, isOnlyCase: boolean): [string, string][] {
  const all = stderrOf(result)?.split(/\r?\n/) ?? [];
  const lines = isOnlyCase ? all : all.slice(-STDERR_LINES).map((line) => clip(line, VALUE_WIDTH));
  return lines.map((line, index) => [index === 0 ? "stderr" : "", `│ ${line}`]);
}

export function rowLines(rows: readonly [string, string][], styled: Styler): string[] {
  return rows.map(([label, text]) => `    ${styled("dim", label.padEnd(9))}${printable(text)}`);
}

function errorRows(message: string): [string, string][] {
  const [first = "", ...more] = message.split("\n");
  const rest = firstOf(more, ERROR_LINES).map((line): [string, string] => ["", `│ ${clip(line, VALUE_WIDTH)}`]);
  return [["error", clip(first, 300)], ...rest];
}

export function causeHeading(cause: Cause, styled: Styler): string {
  const [style, mark] = cause.standing === "counts" ? (["red", "✗"] as const) : (["yellow", "!"] as const);
  return `${styled(style, `${mark} ${formatCount(cause.count)} ${causeLabel(cause)}`)}  ${styled("bold", cause.title)}`;
}

/** A cause with its example. An adapter's own lines come after a bar. */
export function causeLines(cause: Cause, rerun: string, styled: Styler, isOnlyCase = false): string[] {
  const { result, testCase } = cause.example;
  const [first, ...others] = result.mismatches ?? [];
  const also = cause.ids.slice(1).join(", ");
  const rows: [string, string][] = [
    [
      "case",
      `${clip(result.id, 200)}  ${formatSource(testCase.source)}${also && `  (also ${clip(also, 60)}${cause.count > cause.ids.length && also.length <= 60 ? ", …" : ""})`}`,
    ],
  ];
  const { label, source, operation = "", input } = failingCall(result, testCase);
  if (label !== undefined) rows.push(["step", `${clip(label, 200)}  ${formatSource(source)}`]);
  // Another format's operation may be called `request` too, and the order of its input may matter.
  const shown = result.transcript ? inputToShow(operation, input) : input;
  if (input !== undefined) rows.push(["input", clip(`${operation} ${preview(shown)}`.trim(), VALUE_WIDTH)]);
  if (first) rows.push(...mismatchRows(first, others.length, result.answer));
  if (result.status === "error" && !cause.title.endsWith(result.reason.message))
    rows.push(...errorRows(result.reason.message));
  rows.push(...stderrRows(result, isOnlyCase));
  for (const [index, line] of transcriptLines(result, TRANSCRIPT_CALLS, VALUE_WIDTH).entries())
    rows.push([index === 0 ? "calls" : "", line]);
  if (result.known !== undefined) rows.push(["known", clip(result.known, 300)]);
  rows.push(["rerun", rerun]);
  return [causeHeading(cause, styled), ...rowLines(rows, styled)];
}
