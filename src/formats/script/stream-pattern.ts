import { isNumber } from "../../base/exact-number.ts";
import { valueAt } from "../../base/json.ts";
import { messagePattern } from "../protocols/parts.ts";

/** What a pattern is for: the head of an open response, one of its messages, or the choice of a message. */
export type StreamPart = "head" | "message" | "where";

const HEAD = {
  fields: ["status", "headers", "redirects", "resolved"],
  example: "{status: 200}",
  advice: "An open response has no body yet: its receive() gives that",
};

const MESSAGE = {
  fields: ["event", "data", "id", "retry", "text", "json", "base64"],
  example: "{json: …}",
  advice: "For a field of a message's content, write {json: {…}}",
};

/** Reads a pattern as a step's is read. A field that is never there would pass every `silence` and every `$absent`. */
export function streamPattern(written: unknown, key: StreamPart, refuse: (message: string) => never): unknown {
  const { fields, example, advice } = key === "head" ? HEAD : MESSAGE;
  if (key !== "head" && isNumber(valueAt(written, "id")))
    refuse(`${key}.id is an event's id, which is text. ${advice}`);
  return messagePattern(written, { key, fields, example }, ([, field], message) =>
    refuse(
      field === undefined || fields.includes(String(field)) ? message : `${message.replace(/\.$/, "")}. ${advice}`,
    ),
  );
}
