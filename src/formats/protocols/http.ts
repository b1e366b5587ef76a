import { RESPONSE_FIELDS } from "../../adapters/transports/server/answer.ts";
import { ANY_SITE, REQUEST_OPERATION, type Site, toRequest } from "../../adapters/transports/server/request.ts";
import { listOf } from "../../base/collections.ts";
import { isRecord, type JsonObject, valueAt } from "../../base/json.ts";
import { match } from "../../match/match.ts";
import type { Call, Envelope } from "../../model/adapter.ts";
import type { Mismatch } from "../../model/case.ts";
import { takesAnyObject } from "../check-suite.ts";
import { hasSubstitution } from "../native/substitute.ts";
import { checkWritable, comparedMessage, type Flag, messagePattern } from "./parts.ts";
import type { Protocol } from "./protocol.ts";

const RESPONSE = { key: "response", fields: RESPONSE_FIELDS, example: "{status: 200}" };

const WHOLE_ADDRESS = /^https?:\/\//i;
const LOCATION = /(?:^|\.)result\.headers\.((?:content-)?location)$/i;
const FIELD_NAME = /^(result\.(?:headers|trailers))([.[].*)$/s;

function partsOfPath(request: unknown): unknown[] {
  return listOf(isRecord(request) ? request.path : undefined);
}

/** The `$from` with which a request's path starts, if that is a `Location`. Such a path holds the target's own already. */
function locationFollowed(request: unknown): string | undefined {
  const [start] = partsOfPath(request);
  return isRecord(start) && LOCATION.test(String(start.$from)) ? String(start.$from) : undefined;
}

/** A header's name counts in any case, as in a pattern. A `Location` that a path starts with is read from where it came. */
function valueIn(envelope: Envelope, path: string, request?: unknown): unknown {
  const [, name] = (locationFollowed(request)?.endsWith(path) && LOCATION.exec(path)) || [];
  const resolved = name && valueAt(envelope, `result.resolved.${name.toLowerCase()}`);
  return (
    resolved ??
    valueAt(
      envelope,
      path.replace(FIELD_NAME, (_, fields, field) => fields + field.toLowerCase()),
    )
  );
}

/** Whether `--origin` allows a whole address is known only once the run starts. */
function checkRequest(request: unknown, flag: Flag): void {
  const [start, ...rest] = partsOfPath(request);
  const isWhole = typeof start === "string" && WHOLE_ADDRESS.test(start);
  const site: Site = isWhole ? { ...ANY_SITE, origins: "any" } : ANY_SITE;
  const checked = isWhole && hasSubstitution(rest) ? { ...(request as JsonObject), path: "" } : request;
  checkWritable((written) => toRequest(written, site), checked, flag);
}

function originOf({ input }: Call): string | undefined {
  const { path } = input as JsonObject;
  if (!WHOLE_ADDRESS.test(String(path)) || hasSubstitution(path)) return undefined;
  return new URL([path].flat(Infinity).join("")).origin;
}

/** Whether a pattern says of the body's text that it is not something. */
function deniesText(pattern: unknown, isDenied = false, isOfText = false): boolean {
  if (isDenied && isOfText) return true;
  if (!isRecord(pattern) && !Array.isArray(pattern)) return false;
  return Object.entries(pattern).some(([key, part]) => {
    if (key === "not") return deniesText(part, true, isOfText);
    if (key === "text" || key === "json") return deniesText(part, isDenied, true);
    return (isOfText || key[0] === "$" || Array.isArray(pattern)) && deniesText(part, isDenied, isOfText);
  });
}

/** What a body does not say cannot be told where it has no text. */
function undecided({ result }: Envelope, expect: unknown): Mismatch[] | undefined {
  const isResponse = isRecord(result) && "status" in result;
  if (!isResponse || "text" in result || !deniesText(valueAt(expect, "result"))) return undefined;
  const why = "base64" in result ? "is not UTF-8 text" : "was not read";
  return [
    { path: "result.text", message: `the body ${why}, so \`not\` cannot be checked against it`, undecided: true },
  ];
}

function always(status: number): () => Envelope {
  return () => ({ ok: true, result: { status, headers: {}, text: "", base64: "" } });
}

const http: Protocol = {
  expectKey: "response",
  fields: {
    request: "method, path, query, headers, take, follow, and one of json, text and base64",
    response: "A pattern for status, headers, text, json, base64 and events",
  },
  toCall({ request, response }, flag) {
    if (request === undefined) flag(["request"], 'the field "request" is missing');
    else checkRequest(request, flag);
    const input = isRecord(request) && locationFollowed(request) ? { ...request, fromRoot: true } : request;
    if (response === undefined) return { operation: REQUEST_OPERATION, input };
    const result = messagePattern(response, RESPONSE, flag);
    return { operation: REQUEST_OPERATION, input, expect: { ok: true, result } };
  },
  checksNothing: (operation, expect) =>
    operation === REQUEST_OPERATION &&
    (expect === undefined || (valueAt(expect, "ok") === true && takesAnyObject(valueAt(expect, "result")))),
  hasStreams: true,
  waitUpTo: ({ operation, input }, ms) =>
    operation === "receive" ? { operation, input: { ...(input as JsonObject), ms } } : undefined,
  holdsBack({ operation, input }, { result }) {
    const where = valueAt(input, "where");
    return operation === "receive" && where !== undefined && match(result, where).length > 0;
  },
  valueIn,
  originOf,
  undecided,
  comparedPart: comparedMessage,
  stubs: { "always-200": always(200), "always-404": always(404) },
};

export default http;
