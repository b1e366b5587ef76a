// What a step writes, as the wire has it. Loading a suite calls these too, so that a mistake is found before anything runs.
import type { IncomingMessage } from "node:http";
import { isNumber } from "../../../base/exact-number.ts";
import { isRecord, type JsonObject, mapValues, type Path, stringify } from "../../../base/json.ts";
import { unknownName } from "../../../base/suggest.ts";
import {
  BODY_FIELDS,
  bodyOf,
  type HeaderList,
  type HttpRequest,
  headersOf,
  RequestError,
  type Site,
  textOf,
  toRequest,
  withDefaults,
} from "../server/request.ts";

const EVENT_FIELDS = ["event", "id", "retry", "data", "json"];
const REPLY_BODIES = [...BODY_FIELDS, "events"];
const CONTENT_TYPES: Readonly<Record<string, string>> = { json: "application/json", events: "text/event-stream" };
const STATUSES_WITHOUT_BODY = [204, 304];
const HANDSHAKE_HEADER = /^(connection|upgrade|sec-websocket-(key|version))$/i;

export interface HttpReply {
  status: number;
  headers: HeaderList;
  body?: Buffer;
}

/** Makes the errors of `work` name the key of the step that it reads. */
function under<T>(key: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof RequestError ? new RequestError(error.path, error.what, key) : error;
  }
}

function fieldsOf(value: unknown, known: readonly string[], example: string, at: Path = []): JsonObject {
  if (!isRecord(value)) throw new RequestError(at, `must be an object, such as ${example}`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new RequestError([...at, unknown], `is an ${unknownName("field", unknown, known)}`);
  return value;
}

function onlyOneOf(fields: JsonObject, names: readonly string[], at: Path = []): string | undefined {
  const [first, second] = names.filter((name) => fields[name] !== undefined);
  if (second) throw new RequestError([...at, second], `is a second body, beside ${first}. Keep one`);
  return first;
}

export function toTextLine(message: unknown): string {
  return under("send", () => {
    const text = textOf(message, []);
    if (/[\r\n]/.test(text))
      throw new RequestError(
        [],
        "holds a line break. Give each line a step of its own, or write raw text with sendText",
      );
    return text;
  });
}

/** Text for a text frame, and bytes for a binary one. */
export function toFrame(message: unknown): string | Buffer {
  return under("send", () => {
    const fields = fieldsOf(message, BODY_FIELDS, "{json: …} or {text: …}");
    const form = onlyOneOf(fields, BODY_FIELDS);
    if (form === undefined) throw new RequestError([], "needs one of json, text and base64");
    if (form === "base64") return bodyOf(form, fields.base64) as Buffer;
    return form === "json" ? stringify(fields.json) : textOf(fields.text, [form]);
  });
}

/** The request that opens a WebSocket. */
export function toUpgrade(request: unknown, site: Site): HttpRequest {
  return under("request", () => {
    const fields = fieldsOf(request, ["path", "query", "headers"], "{path: /chat}");
    const own = headersOf(fields.headers).find(([name]) => HANDSHAKE_HEADER.test(name));
    if (own) throw new RequestError(["headers", own[0]], "belongs to the handshake. Test that with `protocol: http`");
    const upgrade = toRequest(fields, site);
    return { ...upgrade, headers: withDefaults(upgrade.headers, site.headers) };
  });
}

function toEvent(written: unknown, index: number): string {
  const at = ["events", index];
  const event = fieldsOf(written, EVENT_FIELDS, "{data: …} or {json: …}", at);
  const form = onlyOneOf(event, ["data", "json"], at);
  const lines = ["event", "id", "retry"].flatMap((name) => {
    const text = event[name] === undefined ? undefined : textOf(event[name], [...at, name]);
    if (text && /[\r\n]/.test(text)) throw new RequestError([...at, name], "holds a line break");
    return text === undefined ? [] : `${name}: ${text}\n`;
  });
  const data = form === "json" ? stringify(event.json) : form && textOf(event.data, [...at, form]);
  for (const line of data?.split(/\r\n|[\r\n]/) ?? []) lines.push(`data: ${line}\n`);
  return `${lines.join("")}\n`;
}

function toEventStream(events: unknown): Buffer {
  if (!Array.isArray(events)) throw new RequestError(["events"], "must be a list, such as [{data: …}]");
  return Buffer.from(events.map(toEvent).join(""));
}

/** The response to a client's request. */
export function toHttpReply(reply: unknown): HttpReply {
  return under("reply", () => {
    const fields = fieldsOf(reply, ["status", "headers", ...REPLY_BODIES], "{status: 200}");
    const { status = 200 } = fields;
    if (!isNumber(status) || !/^[2-9]\d\d$/.test(String(status)))
      throw new RequestError(["status"], "must be a number from 200 to 999");
    const form = onlyOneOf(fields, REPLY_BODIES);
    const type = CONTENT_TYPES[form ?? ""];
    const body = form === "events" ? toEventStream(fields.events) : bodyOf(form, form && fields[form]);
    if (form && body?.length && STATUSES_WITHOUT_BODY.includes(Number(status)))
      throw new RequestError([form], `would not be sent, since a ${status} has no body. Remove it`);
    return {
      status: Number(status),
      headers: withDefaults(headersOf(fields.headers), type ? [["Content-Type", [type]]] : []),
      body,
    };
  });
}

/** By name in lower case, as a response's headers are: those that repeat are joined, but for `set-cookie`. */
export function headersIn({ headersDistinct }: IncomingMessage): Record<string, string | string[]> {
  return mapValues({ ...headersDistinct }, (values = [], name) => (name === "set-cookie" ? values : values.join(", ")));
}
