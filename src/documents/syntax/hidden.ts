import { nearMissOf } from "../../base/near-miss.ts";
import type { Hidden } from "./nodes.ts";

const RUNNERS = ["exec", "eval"];
const BRACKETED_RUNNER = /[{[(](?:[^{[(]*[\s,])?\.?(?:exec|eval)[\s,}\])]/;
/** These mean nothing in a fence that does not run. */
const RUNNING_MODIFIER = /^(?:silent|daemon|persist|execute|evaluate|(?:timeout|exit)=\w+)$/;
const LANGUAGE = "(?:sh|bash|js|ts|py|python|node)";
const GLUED_RUNNER = new RegExp(`^${LANGUAGE}?(?:exec|eval)$`);
/** The opening line of a running fence, without its backticks. */
export const BARE_INFO = new RegExp(`^${LANGUAGE}(?: (?:silent|persist|daemon|\\w+=\\w+))* (?:exec|eval)[ \\t]*$`);
const TAG = /(?<![\w\\`])<([A-Z][A-Za-z0-9._]*)(?=[\s/>])/g;
/** Within a code span: a tag that begins a line, or that fills the span's first line. */
const TAG_ON_OWN_LINE = /(?:\n[ \t]*|^`+(?=.*\/>[ \t]*\r?\n))<([A-Z][A-Za-z0-9._]*)(?=[\s/>])/g;
const FENCE_OPENING = /^[ \t]*(`{3,}|~{3,})[ \t]*([^\s`~][^`\n]*)$/gm;

export function isRunningInfo(info: string): boolean {
  return info
    .trim()
    .split(/\s+/)
    .some((word, index) => index > 0 && RUNNERS.includes(word));
}

export function hiddenBlock(by: Hidden["by"]): Hidden {
  return { by, tagNames: [], hasBlock: true };
}

function hiddenIn(text: string, by: Hidden["by"], tags = TAG): Hidden | undefined {
  const tagNames = [...new Set([...text.matchAll(tags)].map(([, name]) => name as string))];
  const hasBlock = [...text.matchAll(FENCE_OPENING)].some(([, , info]) => isRunningInfo(info as string));
  return tagNames.length > 0 || hasBlock ? { by, tagNames, hasBlock } : undefined;
}

/**
 * A fence whose closing line is missing or mistyped runs on over the opening line of the next one, or else leaves the
 * last fence of the file open. `bar` is its run of backticks or tildes.
 */
export function hiddenByFence(bar: string, code: string, isAnyLeftOpen: boolean): Hidden | undefined {
  const runsOn = isAnyLeftOpen || [...code.matchAll(FENCE_OPENING)].some(([, inner]) => inner?.startsWith(bar));
  return runsOn ? hiddenIn(code, "fence") : undefined;
}

/** A comment that is not closed runs on to the end of the next one. */
export function hiddenByComment(comment: string): Hidden | undefined {
  return comment.includes("<!--", 1) ? hiddenIn(comment, "comment") : undefined;
}

/** A stray backtick pairs with the next one in its paragraph, and the body of a test is often one paragraph. */
export function hiddenBySpan(span: string): Hidden | undefined {
  return span.includes("\n") && !span.startsWith("```") ? hiddenIn(span, "backtick", TAG_ON_OWN_LINE) : undefined;
}

function isNearlyRunner(word: string): boolean {
  const [, letters] = /^[^\w=]*([a-z]+)(?:=["']?true)?[^\w=]*$/i.exec(word) ?? [];
  return letters !== undefined && (RUNNERS.includes(letters) || nearMissOf(letters, RUNNERS) !== undefined);
}

/** For a fence that does not run: its runner is in brackets, is misspelled or left out, or stands in or against its language. */
export function hiddenByInfo(info: string): Hidden | undefined {
  if (BRACKETED_RUNNER.test(info)) return hiddenBlock("brackets");
  const [language = "", ...words] = info.trim().split(/[\s,:;]+/);
  const isMistake =
    GLUED_RUNNER.test(language) || words.some((word) => isNearlyRunner(word) || RUNNING_MODIFIER.test(word));
  return isMistake ? hiddenBlock("info") : undefined;
}
