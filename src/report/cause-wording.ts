import { isRecord } from "../base/json.ts";
import { clip } from "../base/text.ts";
import type { ErrorKind } from "../model/adapter.ts";
import type { Result } from "../model/result.ts";

/** What one failure is called. Its title is `lead` followed by `message`. */
export interface Wording {
  lead: string;
  /** Someone else's words, in pieces. Those at odd places may differ between the cases of one cause. */
  message: string[];
  /** What such a failure means, in plain words. */
  sentence: string;
  /** It says only where the answer is wrong, so failures that have nothing to do with each other may share it. */
  isVague?: boolean;
}

const LONGEST_LINE = 300;
const LONGEST_KEY = 100;
const LONGEST_MESSAGE = 160;
const QUOTED_OR_NUMBER = /("[^"]*"|'[^']*'|\d[\d.:-]{2,})/;

const ERROR_SENTENCES: Record<ErrorKind, string> = {
  threw: "The implementation threw an error instead of answering.",
  crash: "The implementation stopped, or dropped the connection, before it answered.",
  timeout: "The implementation gave no answer in time.",
  protocol: "What the implementation sent is not a well-formed answer.",
  limit: "The answer, or the work of judging it, went past a limit.",
  "not-run": "These cases never ran, since something else stopped the run.",
};

/** Cuts a message's first line around its quoted texts, its long numbers and the name of the operation. */
function piecesOf(message: string, operation = ""): string[] {
  const line = clip(message, LONGEST_LINE).split("\n", 1)[0] ?? "";
  const pieces = line.split(QUOTED_OR_NUMBER);
  if (operation.length <= 3) return pieces;
  return pieces.flatMap((piece, nth) =>
    nth % 2 === 1 ? piece : piece.split(operation).flatMap((part, at) => (at === 0 ? part : [operation, part])),
  );
}

function mismatchWording(
  { mismatches: [first] = [], answer, transcript }: Result,
  operation: string | undefined,
): Wording {
  const where = operation === undefined ? "" : `${operation}: `;
  const vague = (what: string, sentence: string): Wording => ({
    lead: where + what,
    message: [],
    sentence,
    isVague: true,
  });
  if (first?.path === "ok" && first.actual !== false)
    return vague(
      "accepted what it should reject",
      "The input is invalid, and the implementation gave a result for it.",
    );
  if (first?.path === "ok") {
    const error = isRecord(answer) ? answer.error : undefined;
    // A server or a peer rejects nothing, so there this answer tells that a wait ran out.
    if (transcript && typeof error === "string")
      return {
        lead: where,
        message: piecesOf(error.split("; ", 1)[0] ?? ""),
        sentence: "What the step waited for did not come.",
      };
    const what = "rejected what it should accept";
    const sentence = "The input is valid, and the implementation answered with an error.";
    return typeof error === "string"
      ? { lead: `${what}: `, message: piecesOf(error, operation), sentence }
      : vague(what, sentence);
  }
  if (first?.expected === undefined && first?.message)
    return {
      lead: `${where}${first.path === "<root>" ? "" : `${first.path} `}`,
      message: piecesOf(first.message, operation),
      sentence: "The answer does not meet one of the suite's checks.",
    };
  const path = clip(first?.path ?? "", LONGEST_KEY).replace(/\[\d+\]/g, "[]");
  // A server's 404 and its 500 seldom have one cause. A script's paths start within the response.
  if ((path === "result.status" || (path === "status" && transcript)) && typeof first?.actual === "number")
    return vague(`${path} is ${first.actual}`, "The answer has another status than the suite expects.");
  return first?.actual === undefined
    ? vague(`${path} is missing`, `The answer has no ${path}, where the suite expects one.`)
    : vague(`${path} differs`, `The answer's ${path} is not what the suite expects.`);
}

export function wordingOf(result: Result, operation: string | undefined): Wording {
  if (result.status === "error") {
    const { kind, message } = result.reason;
    const mayVary = kind === "threw" || kind === "protocol";
    const pieces = mayVary ? piecesOf(message, operation) : [clip(message, LONGEST_KEY)];
    return { lead: `${kind}: `, message: pieces, sentence: ERROR_SENTENCES[kind] };
  }
  if (!result.reason) return mismatchWording(result, operation);
  return {
    lead: `${clip(result.reason.message, LONGEST_KEY)} (--no-skip)`,
    message: [],
    sentence: "These cases would be skipped, and --no-skip makes each skip a failure.",
  };
}

/** Equal for the failures of one cause. */
export function wordingKey({ lead, message }: Wording): string {
  return lead + clip(message.map((piece, nth) => (nth % 2 === 0 ? piece : "\0")).join(""), LONGEST_KEY);
}

/** The pieces of a message, with an ellipsis for each that another case of its cause does not share. */
export function sharedPieces(pieces: readonly string[], others: readonly string[]): string[] {
  return pieces.map((piece, nth) => (piece === others[nth] ? piece : "…"));
}

export function titleOf({ lead, message }: Wording): string {
  return lead + clip(message.join("").replace(/…+/g, "…"), LONGEST_MESSAGE);
}
