import * as z from "zod";
import { RESPONSE_FIELDS } from "../../adapters/transports/server/answer.ts";
import { ANY_SITE, REQUEST_OPERATION, RequestError, toRequest } from "../../adapters/transports/server/request.ts";
import { ExactNumber, isNumber } from "../../base/exact-number.ts";
import { isRecord, type JsonObject, keysOf, mapValues, type Path, recordOf } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import type { Envelope } from "../../model/adapter.ts";
import { hasSubstitution, isSubstitution, mapSubstitutions } from "../native/substitute.ts";
import type { Protocol } from "./protocol.ts";

type Flag = (path: Path, message: string) => void;

/** These tell of the moment, the connection or the product, so no two servers agree on them. */
const INCIDENTAL_HEADER = /^(date|age|connection|keep-alive|transfer-encoding|content-length|server|x-powered-by)$/;
const LOOPBACK_ORIGIN = /http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]):\d+/g;

/** The request with something harmless in place of each value that is not known yet. */
function withPlaceholders(request: JsonObject): JsonObject {
  const wholeFields: JsonObject = { query: {}, headers: {}, take: 1, fromRoot: true };
  return mapValues(request, (value, field) =>
    mapSubstitutions(value, (found) =>
      "$literal" in found ? found.$literal : (found === value && wholeFields[field]) || (field === "base64" ? "" : "x"),
    ),
  );
}

function checkRequest(request: unknown, flag: Flag): void {
  if (isSubstitution(request)) return;
  try {
    toRequest(isRecord(request) && hasSubstitution(request) ? withPlaceholders(request) : request, ANY_SITE);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    flag(["request", ...error.path], error.message);
  }
}

/** A `Location` holds the target's own path already. */
function followsLocation({ path }: JsonObject): boolean {
  const start: unknown = Array.isArray(path) ? path[0] : path;
  return isRecord(start) && /\.headers\.(content-)?location$/.test(String(start.$from));
}

/** Changes each object and scalar that a pattern holds at its top, or as an alternative there. */
function mapAlternatives(pattern: unknown, change: (plain: unknown) => unknown): unknown {
  if (!isRecord(pattern) || !Object.keys(pattern).some((key) => key[0] === "$")) return change(pattern);
  return mapValues(pattern, (operand, key) => {
    if (key === "$oneOf" && Array.isArray(operand)) return operand.map((option) => mapAlternatives(option, change));
    if (key === "$is" && isRecord(operand) && "not" in operand)
      return { ...operand, not: mapAlternatives(operand.not, change) };
    return key === "$exact" || (key === "$contains" && isRecord(operand)) ? change(operand) : operand;
  });
}

/** YAML takes the 5 of `content-length: 5` for a number. */
function asText(pattern: unknown): unknown {
  return mapAlternatives(pattern, (value) => {
    if (value instanceof ExactNumber) return value.written;
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  });
}

/** Whether each alternative could match a number, or a list. One that cannot blames every server, or under `not` passes every one. */
function canMatch(pattern: unknown, fits: (plain: unknown) => boolean): boolean {
  if (!isRecord(pattern) || !Object.keys(pattern).some((key) => key[0] === "$")) return fits(pattern);
  const { $oneOf, $is, $regex } = pattern;
  if ($regex !== undefined || (isRecord($is) && "includes" in $is)) return false;
  if (isRecord($is) && "not" in $is) return canMatch($is.not, fits);
  return !Array.isArray($oneOf) || $oneOf.every((option) => canMatch(option, fits));
}

/** A name in another case would match nothing, and so be `$absent` from every response. */
function headersPattern(headers: unknown, flag: Flag): unknown {
  if (!isRecord(headers)) return headers;
  const lowered = recordOf(keysOf(headers).map((name) => [name.toLowerCase(), asText(headers[name])]));
  if (keysOf(lowered).length < keysOf(headers).length)
    flag(["response", "headers"], "response.headers names a header twice. Keep one");
  if ("set-cookie" in lowered && !canMatch(lowered["set-cookie"], Array.isArray))
    flag(["response", "headers"], "response.headers.set-cookie is a list. Write [PATTERN], or {$is: {each: PATTERN}}");
  return lowered;
}

function responsePattern(response: unknown, flag: Flag): unknown {
  if (!isRecord(response)) {
    flag(["response"], "response must be an object, such as {status: 200}");
    return response;
  }
  return mapValues(response, (pattern, field) => {
    if (!RESPONSE_FIELDS.includes(field))
      flag(["response", field], `response: ${unknownName("field", field, RESPONSE_FIELDS)}`);
    if (field === "status" && !canMatch(pattern, isNumber))
      flag(["response", field], "response.status must be a number, or a range such as {$is: {min: 200, max: 299}}");
    if (field === "headers") return mapAlternatives(pattern, (headers) => headersPattern(headers, flag));
    return field === "text" ? asText(pattern) : pattern;
  });
}

/** The body counts once, in its most telling form. */
function comparedPart(envelope: Envelope): Envelope {
  const { result } = envelope;
  if (!isRecord(result) || !isRecord(result.headers)) return envelope;
  const headers = Object.entries(result.headers)
    .filter(([name]) => !INCIDENTAL_HEADER.test(name))
    .map(([name, value]) => [name, typeof value === "string" ? value.replace(LOOPBACK_ORIGIN, "") : value] as const);
  const form = ["events", "json", "text"].find((field) => field in result) ?? "base64";
  const body =
    form === "events" && Array.isArray(result.events)
      ? result.events.map((event: JsonObject) => ("json" in event ? { ...event, data: undefined } : event))
      : result[form];
  return { ...envelope, result: { status: result.status, headers: recordOf(headers), [form]: body } };
}

function always(status: number): () => Envelope {
  return () => ({ ok: true, result: { status, headers: {}, text: "", base64: "" } });
}

const http: Protocol = {
  expectKey: "response",
  fields: {
    request: z.unknown().optional().describe("method, path, query, headers, take, and one of json, text and base64"),
    response: z.unknown().optional().describe("A pattern for status, headers, text, json, base64 and events"),
  },
  toCall({ request, response }, flag) {
    if (request === undefined) flag(["request"], 'the field "request" is missing');
    else checkRequest(request, flag);
    const input = isRecord(request) && followsLocation(request) ? { ...request, fromRoot: true } : request;
    if (response === undefined) return { operation: REQUEST_OPERATION, input };
    const result = mapAlternatives(response, (plain) => responsePattern(plain, flag));
    return { operation: REQUEST_OPERATION, input, expect: { ok: true, result } };
  },
  comparedPart,
  stubs: { "always-200": always(200), "always-404": always(404) },
};

export default http;
