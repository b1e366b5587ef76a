import type { Attempt } from "../base/attempt.ts";
import { formatPath, isRecord, type JsonObject, stringify } from "../base/json.ts";
import { findNonJson } from "../base/json-value.ts";
import { formatBytes } from "../base/limits.ts";
import { NestingError, parseJson, whyNotJson } from "../base/parse-json.ts";
import { clip, preview } from "../base/text.ts";
import { decodeUtf8, withoutByteOrderMark } from "../base/utf8.ts";
import { type Call, type Envelope, type ErrorReason, failure, failureFrom, type Reply } from "../model/adapter.ts";

const LONGEST_MESSAGE = 2000;

/** The reply to a module's handshake carries this key when the claim is its `metadata`. */
export const FROM_METADATA = "from_metadata";
/** In place of an envelope, a module's host says under this key why a value could not cross. */
const UNENCODABLE = "concordat.unencodable";

/** Line readers in some languages also split at U+0085, U+2028 and U+2029, which JSON leaves bare. */
export function toLine(message: unknown): string {
  return `${stringify(message).replace(/[\u0085\u2028\u2029]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;
}

/** Throws `TypeError` for an input that JSON would change. It writes nearly all such parts as `null` or `{}`. */
export function encodeRequest(id: number, { operation, input = {} }: Call): string {
  const line = toLine({ id, operation, input });
  const problem = /null|\{\}/.test(line) ? findNonJson({ input }, "serialisable") : undefined;
  if (problem?.kind === "not-json") throw new TypeError(problem.message);
  return line;
}

export function encodeUnencodable(id: number, kind: "protocol" | "limit", message: string): string {
  return JSON.stringify({ id, ok: null, [UNENCODABLE]: { kind, message } });
}

/** The path of the first part or key that passes `test`. */
export function findInJson(value: unknown, test: (part: unknown) => boolean): (string | number)[] | undefined {
  if (test(value)) return [];
  if (!Array.isArray(value) && !isRecord(value)) return undefined;
  for (const [key, part] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const rest = test(key) ? [] : findInJson(part, test);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

export function overLimit(maxBytes: number): ErrorReason {
  return { kind: "limit", message: `the answer is over the limit of ${formatBytes(maxBytes)}; --max-answer raises it` };
}

function textOf(value: unknown): string {
  return clip(typeof value === "string" ? value : stringify(value), LONGEST_MESSAGE);
}

/** Reads an envelope, `{unavailable}` or `{threw}`. A null counts as left out, since some languages write every field. */
export function toReply(message: unknown): Reply {
  if (!isRecord(message))
    return failure("protocol", `expected an envelope such as {"ok": true, "result": …}, got ${preview(message)}`);
  if (message.threw != null && message.threw !== false) return failure("threw", textOf(message.threw));
  if (message.unavailable != null && message.unavailable !== false) {
    return {
      kind: "unavailable",
      message:
        typeof message.unavailable === "string" && message.unavailable ? textOf(message.unavailable) : "unavailable",
    };
  }
  // The supervisor fills in `ms`, and adding a key then would be slower.
  if (typeof message.ok === "boolean") return { kind: "answer", envelope: message as Envelope, ms: undefined };
  const told = message[UNENCODABLE];
  if (isRecord(told)) return failure(told.kind === "limit" ? "limit" : "protocol", textOf(told.message));
  return failure("protocol", `"ok" must be true or false in ${preview(message)}`);
}

function unreadable(error: unknown, text: string): ErrorReason {
  if (error instanceof NestingError) return { kind: "limit", message: `the answer is ${error.message}` };
  return {
    kind: "protocol",
    message: `the reply is not JSON (${clip(whyNotJson(error), 100)}): ${preview(clip(text, 200))}`,
  };
}

/** `message` was read with U+FFFD in place of each bad byte. */
function notUtf8(message: unknown): ErrorReason {
  const path = findInJson(message, (scalar) => typeof scalar === "string" && scalar.includes("\ufffd")) ?? [];
  return { kind: "protocol", message: `the reply is not UTF-8, at ${formatPath(path)}. Encode its text as UTF-8` };
}

/** One JSON value from an implementation, as text that `isUtf8` says was decoded whole. */
export function decodeText(text: string, isUtf8: boolean): Attempt<unknown, ErrorReason> {
  if (text.trim() === "") return { ok: false, error: { kind: "protocol", message: "the reply is empty" } };
  try {
    const value = parseJson(withoutByteOrderMark(text));
    return isUtf8 ? { ok: true, value } : { ok: false, error: notUtf8(value) };
  } catch (error) {
    return { ok: false, error: unreadable(error, text) };
  }
}

export function decodeJson(bytes: Uint8Array): Attempt<unknown, ErrorReason> {
  const text = decodeUtf8(bytes);
  return decodeText(text ?? Buffer.from(bytes).toString(), text !== undefined);
}

/** For transports with one reply to each request, where the `id` is optional. */
export function decodeBody(bytes: Uint8Array): Reply {
  const decoded = decodeJson(bytes);
  if (!decoded.ok) return failureFrom(decoded.error);
  if (isRecord(decoded.value)) delete decoded.value.id;
  return toReply(decoded.value);
}

export type Line =
  { kind: "reply"; id: unknown; reply: Reply } | { kind: "malformed"; reason: ErrorReason } | { kind: "log" };

function isReply(message: unknown): message is JsonObject {
  return isRecord(message) && "id" in message && ("ok" in message || "unavailable" in message || "threw" in message);
}

export function decodeLine(line: string, isUtf8 = true): Line {
  const text = line.charCodeAt(0) === 123 ? line : line.trim();
  if (!text.startsWith("{")) return { kind: "log" };
  let reason: ErrorReason;
  try {
    const message = parseJson(text);
    if (isReply(message)) {
      const { id, ...rest } = message;
      return { kind: "reply", id, reply: isUtf8 ? toReply(rest) : failureFrom(notUtf8(rest)) };
    }
    reason = {
      kind: "protocol",
      message: `the reply has none of "ok", "unavailable" and "threw": ${preview(message)}`,
    };
  } catch (error) {
    reason = unreadable(error, text);
  }
  return text.startsWith('{"id"') || reason.kind === "limit" ? { kind: "malformed", reason } : { kind: "log" };
}
