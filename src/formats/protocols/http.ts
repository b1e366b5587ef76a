import * as z from "zod";
import { RESPONSE_FIELDS } from "../../adapters/transports/server/answer.ts";
import { ANY_SITE, REQUEST_OPERATION, toRequest } from "../../adapters/transports/server/request.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import type { Envelope } from "../../model/adapter.ts";
import { checkWritable, comparedMessage, messagePattern } from "./parts.ts";
import type { Protocol } from "./protocol.ts";

const RESPONSE = { key: "response", fields: RESPONSE_FIELDS, example: "{status: 200}" };

/** A `Location` holds the target's own path already. */
function followsLocation({ path }: JsonObject): boolean {
  const start: unknown = Array.isArray(path) ? path[0] : path;
  return isRecord(start) && /\.headers\.(content-)?location$/.test(String(start.$from));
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
    else checkWritable((written) => toRequest(written, ANY_SITE), request, flag);
    const input = isRecord(request) && followsLocation(request) ? { ...request, fromRoot: true } : request;
    if (response === undefined) return { operation: REQUEST_OPERATION, input };
    const result = messagePattern(response, RESPONSE, flag);
    return { operation: REQUEST_OPERATION, input, expect: { ok: true, result } };
  },
  comparedPart: comparedMessage,
  stubs: { "always-200": always(200), "always-404": always(404) },
};

export default http;
