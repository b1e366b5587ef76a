import { isRecord } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { numbersSurviveIn, outlineJson, parseJson } from "../base/parse-json.ts";

export interface StrictJson {
  value: unknown;
  /** The line of each object in a top-level list. */
  itemLines(): readonly number[];
}

/** Text is parsed before its depth is known only up to this length. */
const LONGEST_QUICK_TEXT = 2 * 1024 * 1024;
const [SPACE, QUOTE, BACKSLASH, OPEN_OBJECT] = [32, 34, 92, 123];

/** `NaN` for a value that is nested too deeply. */
function countKeys(value: unknown, depthLeft: number): number {
  if (!Array.isArray(value) && !isRecord(value)) return 0;
  if (depthLeft === 0) return Number.NaN;
  let keys = 0;
  if (Array.isArray(value))
    for (let index = 0; index < value.length; index++) keys += countKeys(value[index], depthLeft - 1);
  else for (const key in value) keys += typeof value[key] === "object" ? 1 + countKeys(value[key], depthLeft - 1) : 1;
  return keys;
}

/** At least as many as the text has keys: the colons that follow a space, or a quote that may end a string. */
function mostKeysIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) {
    const before = text.charCodeAt(at - 1);
    if (before !== QUOTE) count += before <= SPACE ? 1 : 0;
    else if (text.charCodeAt(at - 2) !== BACKSLASH || text.charCodeAt(at - 3) === BACKSLASH) count++;
  }
  return count;
}

/** In an indented list, the items are on the lines that begin as the first one does. */
function itemLinesOf(text: string, length: number): number[] {
  const opening = /^\[\r?(\n[ \t]+\{)/.exec(text)?.[1];
  const lines: number[] = [];
  for (let at = text.indexOf("\n"), line = 2; opening && at >= 0; at = text.indexOf("\n", at + 1), line++)
    if (text.charCodeAt(at + opening.length - 1) === OPEN_OBJECT && text.startsWith(opening, at)) lines.push(line);
  return lines.length === length ? lines : outlineJson(text, Infinity).itemLines;
}

/** A list or an object, parsed without an outline, which takes twice as long as parsing. */
function parseQuickly(text: string): unknown {
  if (text.length > LONGEST_QUICK_TEXT) return undefined;
  const value = parseJson(text, { numbersSurvive: numbersSurviveIn(text) });
  return typeof value === "object" ? value : undefined;
}

/** Parses JSON that is valid, repeats no key and is within the depth. Undefined means that the text needs a diagnostic. */
export function parseStrictJson(text: string, maxDepth: number = limits.nesting): StrictJson | undefined {
  try {
    const quick = parseQuickly(text);
    // Most text can be shown to be right without an outline.
    if (quick && countKeys(quick, maxDepth) === mostKeysIn(text))
      return { value: quick, itemLines: () => (Array.isArray(quick) ? itemLinesOf(text, quick.length) : []) };
    const outline = outlineJson(text, maxDepth);
    const value = quick ?? parseJson(text, outline);
    return countKeys(value, maxDepth) === outline.keys ? { value, itemLines: () => outline.itemLines } : undefined;
  } catch {
    return undefined;
  }
}
