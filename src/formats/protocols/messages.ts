import * as z from "zod";
import { toTextLine } from "../../adapters/transports/peer/outgoing.ts";
import type { PeerCall } from "../../adapters/transports/peer/peer-call.ts";
import { messageOf } from "../../base/errors.ts";
import { isRecord, type JsonObject, valueAt } from "../../base/json.ts";
import { parseDuration } from "../../base/units.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import { match } from "../../match/match.ts";
import { name, text } from "../../model/schemas/common.ts";
import { isSubstitution, mapSubstitutions } from "../native/substitute.ts";
import { asText, canMatchText, checkWritable, type Flag } from "./parts.ts";
import type { Protocol } from "./protocol.ts";

const WRITES = ["send", "sendText"] as const;
const WAITS = ["receive", "silence", "exit", "closed"] as const;
const PATTERN_KEYS = ["receive", "exit", "closed"];

const substitution = z.custom(isSubstitution).meta({ type: "object" });

export const numberPattern = (what: string): z.ZodType =>
  z
    .custom((value) => typeof value === "number" || value instanceof Object, `expected ${what}, or a pattern`)
    .meta({ type: ["integer", "object"] })
    .optional();

export const WAITING_FIELDS = {
  receive: "A pattern for the next message",
  silence: name.optional().describe("How long no message may come, such as 100ms"),
  where: "A pattern that chooses the messages for receive or silence",
  exit: numberPattern("an exit status").describe("A pattern for the peer's exit status"),
};

export const PEER_FIELDS = {
  send: "A value to write as one message",
  sendText: z
    .union([text, substitution], { error: "expected text" })
    .optional()
    .describe("The raw text of one message"),
  close: z.literal(true).optional().describe("Ends the peer's input, or our side of the connection"),
  ...WAITING_FIELDS,
  closed: z
    .custom((value) => value === true || isRecord(value), "expected true")
    .meta({ const: true })
    .optional()
    .describe("Waits for the peer to close"),
};

/** How one protocol's messages are written. */
export interface MessageForm {
  /** Flags what `send` could not write. */
  checkSend?(message: unknown, flag: Flag): void;
  /** The pattern that one written under `key` stands for. */
  toPattern?(written: unknown, key: string, flag: Flag): unknown;
}

/** `{}` is any message. Said by its type, it is not taken for a pattern that was meant to be exact. */
export function anyOfType(type: "string" | "object", written: unknown): JsonObject | undefined {
  return isRecord(written) && Object.keys(written).length === 0 ? { $type: type } : undefined;
}

/** `where` travels in the input, where what an answer or a file fills in would be read as a pattern. */
function toFilter(where: unknown, flag: Flag): unknown {
  const problems = checkPattern(where, ["where"], { isPending: isSubstitution });
  for (const { path, message } of problems) flag(path, message);
  if (problems.length > 0) return undefined;
  return mapSubstitutions(where, (found, position) => (position === "pattern" ? { $exact: found } : found), "pattern");
}

function toMilliseconds(duration: string, flag: Flag): number | undefined {
  try {
    return parseDuration(duration);
  } catch (error) {
    flag(["silence"], `silence: ${messageOf(error)}`);
    return undefined;
  }
}

function onlyKeyOf<Key extends string>(step: JsonObject, keys: readonly Key[], flag: Flag): Key | undefined {
  const [first, second] = keys.filter((key) => step[key] !== undefined);
  if (second) flag([second], `a step has either "${first}" or "${second}". Give each a step of its own.`);
  return first;
}

/** The steps of a conversation, but for their `fields`. */
export function conversing({ checkSend, toPattern = (written) => written }: MessageForm): Omit<Protocol, "fields"> {
  return {
    converses: true,
    patternKeys: PATTERN_KEYS,
    checksNothing: (operation) => operation === "send" || operation === "close" || operation === "reply",
    toCall(step, flag) {
      const [write, wait] = [onlyKeyOf(step, WRITES, flag), onlyKeyOf(step, WAITS, flag)];
      if (step.where !== undefined && wait !== "receive" && wait !== "silence")
        flag(["where"], '"where" chooses the messages for "receive" or "silence", and this step has neither');
      const operation: PeerCall["operation"] = wait ?? (write ? "send" : "close");
      const input: JsonObject = {};
      if (step.send !== undefined) {
        checkSend?.(step.send, flag);
        input.message = step.send;
      }
      if (step.sendText !== undefined) input.text = step.sendText;
      if (step.close !== undefined && operation !== "close") input.close = step.close;
      if (step.where !== undefined) input.where = toFilter(toPattern(step.where, "where", flag), flag);
      if (wait === "silence") input.ms = toMilliseconds(step.silence as string, flag);
      if (!wait) return { operation, input, expect: { ok: true } };
      const result = wait === "receive" ? toPattern(step.receive, wait, flag) : step[wait];
      return { operation, input, expect: { ok: true, result: wait === "silence" ? [] : result } };
    },
    waitUpTo: ({ operation, input }, ms) =>
      PATTERN_KEYS.includes(operation) && isRecord(input) ? { operation, input: { ...input, ms } } : undefined,
    holdsBack({ operation, input }, { result }) {
      const where = valueAt(input, "where");
      return operation === "receive" && where !== undefined && match(result, where).length > 0;
    },
  };
}

export const jsonMessages: Protocol = { fields: PEER_FIELDS, ...conversing({}) };

export const textLines: Protocol = {
  fields: PEER_FIELDS,
  ...conversing({
    checkSend: (message, flag) => checkWritable(toTextLine, message, flag),
    toPattern(written, key, flag) {
      const pattern = anyOfType("string", written) ?? asText(written);
      // One that no line can match would blame every program, or under `where` pass every silence.
      if (!canMatchText(pattern))
        flag(
          [key],
          `${key} must be text, or a pattern for text such as {$regex: "^250"}. Put the line in quotes if YAML reads it as another type`,
        );
      return pattern;
    },
  }),
};
