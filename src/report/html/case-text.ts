import { isRecord } from "../../base/json.ts";
import { decodeUtf8 } from "../../base/utf8.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { Result } from "../../model/result.ts";
import { stepsOf } from "../../model/steps.ts";
import { httpAnswerOf, httpRequestOf, speaksHttp } from "./http-message.ts";

/** A string that would run into what stands around it on a row. */
const NEEDS_QUOTES = /["',]|^\s|\s$|^$/;

/** Bytes travel in a field `base64`. Where they are text, that is what a reader wants to see. */
export function readable(input: unknown): unknown {
  if (!isRecord(input) || typeof input.base64 !== "string") return input;
  const { base64, ...others } = input;
  const bytes = Buffer.from(base64, "base64");
  const text = bytes.toString("base64") === base64 ? decodeUtf8(bytes) : undefined;
  return text === undefined ? input : { "base64(decoded)": text, ...others };
}

/** A value without JSON's quotes and escapes, as someone would type it into a search box. */
function plainText(value: unknown, spell: (text: string) => string = String): string {
  if (Array.isArray(value)) return `[${value.map((item) => plainText(item, spell)).join(", ")}]`;
  if (!isRecord(value)) return typeof value === "string" ? spell(value) : String(value);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${fields.map(([key, item]) => `${key}: ${plainText(item, spell)}`).join(", ")}}`;
}

function inputText(input: unknown, spell?: (text: string) => string): string {
  const values = isRecord(input) ? Object.values(input) : [input];
  if (values.length !== 1) return plainText(input, spell).slice(1, -1);
  const [only = ""] = values;
  return typeof only === "string" ? only : plainText(only, spell);
}

function enclosed(text: string): string {
  return NEEDS_QUOTES.test(text) ? `«${text}»` : text;
}

/** The fields of the input that are the same in every case, such as a dialect. */
export function constantFields([first, ...others]: readonly CaseInfo[]): string[] {
  const fields = isRecord(first?.input) ? Object.entries(first.input) : [];
  return fields
    .filter(([name, value]) => others.every(({ input }) => isRecord(input) && input[name] === value))
    .map(([name]) => name);
}

/** A row has room only for the start of an input, so the constant fields go last. */
function callsOf(testCase: CaseInfo, constant: readonly string[]): Pick<CaseInfo, "operation" | "input" | "expect">[] {
  const { operation, input, expect } = testCase;
  const rank = ([name]: [string, unknown]): number => Number(constant.includes(name));
  const ordered =
    constant.length > 0 && isRecord(input)
      ? Object.fromEntries(Object.entries(input).sort((a, b) => rank(a) - rank(b)))
      : input;
  return [{ operation, input: ordered, expect }, ...stepsOf(testCase)];
}

/** What the row of a case shows beside its id. */
export function rowText(testCase: CaseInfo, results: readonly Result[], constant: readonly string[]): string {
  const isHttp = speaksHttp(results);
  const inputs = callsOf(testCase, constant).map(
    ({ operation, input }) =>
      (isHttp && httpRequestOf(operation, input)?.start) || inputText(readable(input), enclosed),
  );
  return [...inputs, testCase.note].filter(Boolean).join(" · ") || (testCase.operation ?? "");
}

/** Every envelope has `ok`, which would match every case. */
function partsOf(envelope: unknown): unknown[] {
  const message = httpAnswerOf(envelope);
  if (message) return [message.start, message.body?.value, ...message.headers];
  return isRecord(envelope) ? Object.values({ ...envelope, ok: undefined }) : [envelope];
}

/** What a search reads of a case beside its row: the inputs that the row changes, and every expectation, answer, reason and transcript. */
export function searchText(
  testCase: CaseInfo,
  results: readonly Result[],
  constant: readonly string[],
  row: string,
): string {
  const asked = callsOf(testCase, constant).flatMap(({ input, expect }) => {
    const text = inputText(readable(input));
    return [row.includes(text) ? undefined : text, ...partsOf(expect)];
  });
  const said = results.flatMap(({ answer, reason, known, mismatches = [], transcript = [] }) => [
    ...partsOf(answer),
    ...[reason?.message, known],
    ...mismatches.flatMap(({ message, expected }) => [message, expected]),
    ...transcript.flatMap((call) => [
      httpRequestOf(call.operation, call.input)?.start,
      call.input,
      call.unanswered,
      ...partsOf(call.answer),
    ]),
  ]);
  const parts = [...asked, testCase.detail, testCase.script, ...said].filter((part) => part !== undefined);
  return [...new Set(parts.map((part) => plainText(part)))].join("\n");
}
