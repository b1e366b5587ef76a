import { toHttpReply } from "../../adapters/transports/peer/outgoing.ts";
import { OPEN_OPERATION } from "../../adapters/transports/peer/peer-call.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import { anyOfType, conversing, WAITING_FIELDS } from "./messages.ts";
import { checkWritable, comparedMessage, type Flag, messagePattern } from "./parts.ts";
import type { Protocol } from "./protocol.ts";

const REQUEST_FIELDS = ["method", "path", "query", "headers", "text", "json", "base64"];
const OUTPUT = { key: "output", fields: ["text", "json"], example: "{json: …}" };

/** A `where` that no request can match would pass every silence. */
function checkWhere(where: unknown, flag: Flag): void {
  const { method, path } = isRecord(where) ? where : {};
  if (typeof method === "string" && method !== method.toUpperCase())
    flag(["where", "method"], `where.method is in capitals in every request. Write ${method.toUpperCase()}`);
  if (typeof path === "string" && !/^(\/[^?]*|\*)$/.test(path))
    flag(["where", "path"], "where.path begins with / and has no query. Match the query under `query`");
}

const waiting = conversing({
  toPattern(written, key, flag) {
    if (key === "where") checkWhere(written, flag);
    const shape = { key, fields: REQUEST_FIELDS, example: "{method: GET, path: /}" };
    return anyOfType("object", written) ?? messagePattern(written, shape, flag);
  },
});

const httpClient: Protocol = {
  ...waiting,
  fields: {
    ...WAITING_FIELDS,
    reply: "status, headers, and one of json, text, base64 and events",
    output: "Beside exit: a pattern for the client's standard output, as text and json",
  },
  opening: {
    fields: {},
    ordinaryKeys: ["input"],
    toCall: ({ input = {} }) => ({ operation: OPEN_OPERATION, input, expect: { ok: true } }),
  },
  /** `replyTo` is a script's way to name the request. */
  toCall({ reply, replyTo, output, ...step }, flag) {
    if (output !== undefined && step.exit === undefined)
      flag(["output"], '"output" is read when the client has ended. Put it beside "exit".');
    const call = waiting.toCall(step, flag);
    if (output !== undefined)
      call.expect = { ...(call.expect as JsonObject), output: messagePattern(output, OUTPUT, flag) };
    if (reply === undefined) return call;
    checkWritable(toHttpReply, reply, flag);
    if (step.exit !== undefined || step.silence !== undefined)
      flag(["reply"], '"reply" stands beside "receive", or alone. Give it a step of its own.');
    if (step.receive !== undefined) return { ...call, input: { ...(call.input as JsonObject), reply } };
    return { ...call, operation: "reply", input: replyTo === undefined ? { reply } : { reply, to: replyTo } };
  },
  comparedPart: comparedMessage,
};

export default httpClient;
