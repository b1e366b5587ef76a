import type { JsonObject } from "../../../base/json.ts";
import { NestingError, parseJson } from "../../../base/parse-json.ts";
import { decodeUtf8, withoutByteOrderMark } from "../../../base/utf8.ts";
import { answer, failure, failureFrom, type Reply } from "../../../model/adapter.ts";
import { decodeContent } from "./content-coding.ts";
import { EventReader, isEventStream } from "./event-stream.ts";
import { BadResponse, type HttpResponse } from "./response-reader.ts";

export const RESPONSE_FIELDS = [
  "status",
  "headers",
  "text",
  "json",
  "base64",
  "events",
  "retry",
  "trailers",
  "redirects",
  "resolved",
];

/** Gives `part` the key `json`, where the text parses. Throws `NestingError`. */
export function addJson(part: JsonObject, text: string): JsonObject {
  // Most other text is told at a glance, which saves an exception.
  if (!/^\s*(?:[[{"\d-]|true|false|null)/.test(text)) return part;
  try {
    part.json = parseJson(withoutByteOrderMark(text));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  return part;
}

/** Gives `part` the body in each form that it has. Throws `BadResponse` and `NestingError`. */
export function addBody(
  part: JsonObject,
  { headers, body, trailers }: Pick<HttpResponse, "headers" | "body" | "trailers">,
  maxBytes: number,
): JsonObject {
  if (!body) return part;
  const content = decodeContent(body, headers["content-encoding"], maxBytes);
  const text = content && decodeUtf8(content);
  if (text !== undefined) addJson(Object.assign(part, { text }), text);
  part.base64 = body.toString("base64");
  if (content && isEventStream(headers["content-type"])) {
    const reader = new EventReader();
    reader.read(content);
    part.events = reader.events.map((event) => addJson({ ...event }, event.data));
    if (reader.retry !== undefined) part.retry = reader.retry;
  }
  if (trailers) part.trailers = trailers;
  return part;
}

/** The reply for what reading a body may throw. */
export function unreadable(error: unknown): Reply {
  if (error instanceof NestingError) return failure("limit", `the body is ${error.message}`);
  if (error instanceof BadResponse) return failureFrom(error.reason);
  throw error;
}

/** Any status is an answer. `more` joins the fields of the response. */
export function toAnswer(response: HttpResponse, maxBytes: number, more?: JsonObject): Reply {
  const { status, headers } = response;
  try {
    return answer({ ok: true, result: Object.assign(addBody({ status, headers }, response, maxBytes), more) });
  } catch (error) {
    return unreadable(error);
  }
}
