// What the protocols share: patterns for the parts of an HTTP message, and checks of what a step writes.
import { RequestError } from "../../adapters/transports/server/request.ts";
import { ExactNumber, isNumber } from "../../base/exact-number.ts";
import { isRecord, type JsonObject, keysOf, mapValues, type Path, recordOf } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import type { Envelope } from "../../model/adapter.ts";
import { hasSubstitution, isSubstitution, mapSubstitutions } from "../native/substitute.ts";

export type Flag = (path: Path, message: string) => void;

/** These tell of the moment, the connection or the product, so no two programs agree on them. */
const INCIDENTAL_HEADER =
  /^(date|age|connection|keep-alive|transfer-encoding|content-length|server|x-powered-by|host|user-agent|accept-encoding|sec-fetch-mode)$/;
/** These say what leaving the header out says. */
const ACCEPTS_ALL = /^(accept: \*\/\*|accept-language: \*)$/;
const LOOPBACK_ORIGIN = /http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]):\d+/g;

/** Something harmless for each field whose whole value is not known yet, where text would not do. */
const PLACEHOLDERS: JsonObject = {
  query: {},
  headers: {},
  take: 1,
  follow: 1,
  fromRoot: true,
  status: 200,
  events: [],
};

function withPlaceholders(written: unknown, field = ""): unknown {
  return mapSubstitutions(written, (found) =>
    "$literal" in found
      ? found.$literal
      : (found === written && PLACEHOLDERS[field]) || (field === "base64" ? "" : "x"),
  );
}

/** Flags what `write` would refuse, as far as that can be told before earlier answers are known. */
export function checkWritable(write: (written: unknown) => unknown, written: unknown, flag: Flag): void {
  if (isSubstitution(written)) return;
  try {
    if (!hasSubstitution(written)) write(written);
    else write(isRecord(written) ? mapValues(written, withPlaceholders) : withPlaceholders(written));
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    flag([error.key, ...error.path], error.message);
  }
}

function isPlain(pattern: unknown): boolean {
  return !isRecord(pattern) || !Object.keys(pattern).some((key) => key[0] === "$");
}

/** Changes each object and scalar that a pattern holds at its top, or as an alternative there. */
function mapAlternatives(pattern: unknown, change: (plain: unknown) => unknown): unknown {
  if (isPlain(pattern)) return change(pattern);
  return mapValues(pattern as JsonObject, (operand, key) => {
    if (key === "$oneOf" && Array.isArray(operand)) return operand.map((option) => mapAlternatives(option, change));
    if (key === "$is" && isRecord(operand) && "not" in operand)
      return { ...operand, not: mapAlternatives(operand.not, change) };
    return key === "$exact" || (key === "$contains" && isRecord(operand)) ? change(operand) : operand;
  });
}

/** YAML takes the 5 of `content-length: 5` for a number. */
export function asText(pattern: unknown): unknown {
  return mapAlternatives(pattern, (value) => {
    if (value instanceof ExactNumber) return value.written;
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  });
}

/** Whether each alternative could match a number, a list or an object. One that cannot blames every server, or under `not` passes every one. */
function canMatch(pattern: unknown, fits: (plain: unknown) => boolean): boolean {
  if (isPlain(pattern)) return fits(pattern);
  const { $oneOf, $is, $regex } = pattern as JsonObject;
  if ($regex !== undefined || (isRecord($is) && "includes" in $is)) return false;
  if (isRecord($is) && "not" in $is) return canMatch($is.not, fits);
  return !Array.isArray($oneOf) || $oneOf.every((option) => canMatch(option, fits));
}

export function canMatchText(pattern: unknown): boolean {
  let canAll = true;
  mapAlternatives(pattern, (plain) => {
    canAll &&= typeof plain === "string" || isSubstitution(plain);
  });
  return canAll;
}

/** A name in another case would match nothing, and so be `$absent` from every message. */
function headersPattern(headers: unknown, key: string, flag: Flag): unknown {
  if (!isRecord(headers)) return headers;
  const lowered = recordOf(keysOf(headers).map((name) => [name.toLowerCase(), asText(headers[name])]));
  if (keysOf(lowered).length < keysOf(headers).length)
    flag([key, "headers"], `${key}.headers names a header twice. Keep one`);
  if ("set-cookie" in lowered && !canMatch(lowered["set-cookie"], Array.isArray))
    flag([key, "headers"], `${key}.headers.set-cookie is a list. Write [PATTERN], or {$is: {each: PATTERN}}`);
  return lowered;
}

/** A name that repeats has a list of values. */
function queryPattern(query: unknown): unknown {
  return isRecord(query)
    ? mapValues(query, (value) => (Array.isArray(value) ? value.map(asText) : asText(value)))
    : query;
}

/** The step's `key` that holds a pattern, and the `fields` of what that is matched against. */
interface Shape {
  key: string;
  fields: readonly string[];
  example: string;
}

/** The pattern that one written for a request, a response or a body stands for. */
export function messagePattern(written: unknown, { key, fields, example }: Shape, flag: Flag): unknown {
  if (!canMatch(written, () => true))
    flag([key], `${key} is matched against an object, such as ${example}. Put the pattern for text under a field`);
  return mapAlternatives(written, (message) => {
    if (!isRecord(message)) {
      flag([key], `${key} must be an object, such as ${example}`);
      return message;
    }
    // A wrong status explains all else that differs, so it is the first mismatch.
    const ordered = message.status === undefined ? message : { status: message.status, ...message };
    return mapValues(ordered, (pattern, field) => {
      if (!fields.includes(field)) flag([key, field], `${key}: ${unknownName("field", field, fields)}`);
      if (field === "status" && !canMatch(pattern, isNumber))
        flag([key, field], `${key}.status must be a number, or a range such as {$is: {min: 200, max: 299}}`);
      if (field === "headers" || field === "trailers")
        return mapAlternatives(pattern, (headers) => headersPattern(headers, key, flag));
      if (field === "query") return mapAlternatives(pattern, queryPattern);
      return field === "text" ? asText(pattern) : pattern;
    });
  });
}

function comparedEvent(event: JsonObject): JsonObject {
  const { data: _, ...rest } = event;
  return "json" in event ? rest : event;
}

/** What `agree` compares of a request, a response, an event or a frame. Its body counts once, in its most telling form. */
export function comparedMessage(envelope: Envelope): Envelope {
  const { result } = envelope;
  if (!isRecord(result)) return envelope;
  if ("event" in result) return { ...envelope, result: comparedEvent(result) };
  const { status, method, path, query, headers, events } = result;
  const telling = Object.entries(isRecord(headers) ? headers : {})
    .filter(([name, value]) => !INCIDENTAL_HEADER.test(name) && !ACCEPTS_ALL.test(`${name}: ${value}`))
    .map(([name, value]) => [name, typeof value === "string" ? value.replace(LOOPBACK_ORIGIN, "") : value] as const);
  const form = ["events", "json", "text"].find((field) => field in result) ?? "base64";
  const body = Array.isArray(events) ? events.map(comparedEvent) : result[form];
  const parts = { status, method, path, query, headers: headers && recordOf(telling), [form]: body };
  return { ...envelope, result: recordOf(Object.entries(parts).filter(([, part]) => part !== undefined)) };
}
