import { isRecord } from "../base/json.ts";
import { clip, plural, preview } from "../base/text.ts";
import type { Result, TranscriptEntry } from "../model/result.ts";

/** An HTTP message with its body once, and before the headers, which would leave it no room on a line. */
export function bodyFirst(reply: unknown): unknown {
  if (!isRecord(reply)) return reply;
  const { headers, json, events, text, base64, ...rest } = reply;
  const body = Object.entries({ json, events, text, base64 }).find(([, form]) => form !== undefined);
  return { ...rest, ...(body && { [body[0]]: body[1] }), headers };
}

/** A call's input for one line. Every request of a suite may begin with the same headers, so those come last. */
export function inputToShow(operation: string | undefined, input: unknown): unknown {
  if (!isRecord(input)) return input;
  if (operation === "open" && isRecord(input.request))
    return { ...input, request: inputToShow("request", input.request) };
  const { headers, ...rest } = input;
  return operation === "request" && headers !== undefined ? { ...rest, headers } : input;
}

/** A server or a peer has no envelope of its own, so ours is left out. */
function replyOf({ operation, answer, unanswered }: TranscriptEntry, width: number): string | undefined {
  if (unanswered !== undefined) return clip(`no answer: ${unanswered}`, width);
  const reply = isRecord(answer) && answer.ok === true ? answer.result : answer;
  const isHttp = operation === "request" || (isRecord(reply) && "headers" in reply && "base64" in reply);
  return reply === undefined ? undefined : preview(isHttp ? bodyFirst(reply) : reply, width);
}

/** A peer's step may write before it waits, and what it wrote is no input of the wait. */
function callOf({ operation, input }: TranscriptEntry, width: number): string {
  if (input === undefined) return operation;
  if (!isRecord(input) || ["request", "open", "send"].includes(operation))
    return `${operation} ${preview(inputToShow(operation, input), width)}`;
  const { message, text, ...wait } = input;
  if (message === undefined && text === undefined) return `${operation} ${preview(input, width)}`;
  const sent = message === undefined ? `sendText ${preview(text, width)}` : `send ${preview(message, width)}`;
  return `${sent}, then ${operation}${Object.keys(wait).length > 0 ? ` ${preview(wait, width)}` : ""}`;
}

/** The last `most` calls of a result's transcript: `→` for what was asked, and `←` for what came back. */
export function transcriptLines({ transcript = [] }: Result, most: number, width: number): string[] {
  const shown = transcript.slice(-most);
  const earlier = (shown[0]?.number ?? 1) - 1;
  const lines = shown.flatMap((entry) => {
    const { number } = entry;
    const call = clip(callOf(entry, width), width);
    const reply = replyOf(entry, width);
    return [`${number} → ${call}`, ...(reply === undefined ? [] : [`${number} ← ${reply}`])];
  });
  return earlier > 0 ? [`… ${plural(earlier, "earlier call")}`, ...lines] : lines;
}
