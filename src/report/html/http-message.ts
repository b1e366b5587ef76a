import { isNumber } from "../../base/exact-number.ts";
import { equalityKey, isRecord, type JsonObject, stringify } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import type { Result } from "../../model/result.ts";
import { bodyFirst } from "../transcript.ts";

// A report does not name its suite's protocol, so HTTP is told by the shape of the calls. It must run in a browser too.

/** A request or a response, in the parts that a reader knows from HTTP itself. */
export interface HttpMessage {
  /** `GET /items?page=2`, or `404`. */
  start: string;
  headers: string[];
  /** In its most telling form. */
  body?: { form: string; value: unknown };
  /** What the lines above cannot hold, such as `take`, or a query with a `$from`. */
  others: JsonObject;
}

const BODY_FORMS = ["json", "events", "text", "base64"];

function wordOf(value: unknown): string {
  return typeof value === "string" ? value : stringify(value);
}

/** A pair for each value of each name. Undefined where a value is not yet known. */
function pairsOf(fields: unknown = {}): [name: string, value: string][] | undefined {
  if (!isRecord(fields)) return undefined;
  const pairs = Object.entries(fields).flatMap(([name, values]) => [values].flat().map((value) => ({ name, value })));
  return pairs.some(({ name, value }) => name.startsWith("$") || isRecord(value))
    ? undefined
    : pairs.map(({ name, value }) => [name, wordOf(value)]);
}

function isJsonOf(text: unknown, value: unknown): boolean {
  try {
    return typeof text === "string" && equalityKey(parseJson(text)) === equalityKey(value);
  } catch {
    return false;
  }
}

/** A message, an event or a program's output that is JSON has it twice: parsed, and as `text` or `data`. */
function withoutJsonText(message: unknown): unknown {
  if (!isRecord(message) || message.json === undefined) return message;
  const isRepeat = (name: string): boolean =>
    (name === "text" || name === "data") && isJsonOf(message[name], message.json);
  return Object.fromEntries(Object.entries(message).filter(([name]) => !isRepeat(name)));
}

/** What a peer sent, with its JSON once, and without our envelope where that adds nothing. */
export function peerAnswerOf(answer: unknown): unknown {
  if (!isRecord(answer) || answer.ok !== true) return answer;
  const { result, output } = answer;
  return output === undefined ? withoutJsonText(result) : { exit: result, output: withoutJsonText(output) };
}

function messageOf(start: string, fields: JsonObject): HttpMessage {
  const { headers, ...rest } = bodyFirst(fields) as JsonObject;
  const lines = pairsOf(headers)?.map(([name, value]) => `${name}: ${value}`);
  const form = BODY_FORMS.find((one) => rest[one] !== undefined);
  const others = Object.entries({ ...rest, headers: lines ? undefined : headers });
  return {
    start,
    headers: lines ?? [],
    body:
      form === undefined || rest[form] === ""
        ? undefined
        : { form, value: form === "events" ? [rest.events].flat().map(withoutJsonText) : rest[form] },
    others: Object.fromEntries(others.filter(([name, value]) => name !== form && value !== undefined)),
  };
}

function requestFrom({ method, path = "/", query, ...fields }: JsonObject): HttpMessage {
  const hasBody = BODY_FORMS.some((form) => fields[form] !== undefined);
  const pairs = pairsOf(query);
  const search = pairs?.map(([name, value]) => `${name}=${value}`).join("&");
  const target = wordOf(path) + (search ? `${wordOf(path).includes("?") ? "&" : "?"}${search}` : "");
  const start = `${wordOf(method ?? (hasBody ? "POST" : "GET"))} ${target}`;
  return messageOf(start, pairs ? fields : { ...fields, query });
}

/** For a call of a case that speaks HTTP. */
export function httpRequestOf(operation: string | undefined, input: unknown): HttpMessage | undefined {
  // A script opens a stream with a request. What opens a client's case is the client's own input.
  const isStream = operation === "open" && isRecord(input) && input.stream !== undefined;
  const request = isStream ? input.request : operation === "request" && input;
  return isRecord(request) && request.$from === undefined ? requestFrom(request) : undefined;
}

/** A server's response, or the request of a client under test. */
export function httpAnswerOf(answer: unknown): HttpMessage | undefined {
  const message = isRecord(answer) && answer.ok === true ? answer.result : undefined;
  if (!isRecord(message) || !isRecord(message.headers) || typeof message.base64 !== "string") return undefined;
  const { status, ...fields } = message;
  if (isNumber(status)) return messageOf(stringify(status), fields);
  return typeof message.method === "string" ? requestFrom(message) : undefined;
}

export function speaksHttp(results: readonly Pick<Result, "answer" | "transcript">[]): boolean {
  return results.some(({ answer, transcript }) => transcript !== undefined || httpAnswerOf(answer) !== undefined);
}
