import { stringify } from "../base/json.ts";
import { clip, preview, printableJson } from "../base/text.ts";

/** Two values that differ, shown so that a reader can see that they do. */
export interface Contrast {
  expected: string;
  actual: string;
  /** Names the first characters that differ, where one of them could be taken for another. */
  hint?: string;
  /** Whether each side's text is all of its value, and so still JSON. */
  isWhole: { expected: boolean; actual: boolean };
}

const CONTEXT = 30;
/** Spaces other than the plain one, and characters that have no look of their own. */
const INVISIBLE = /(?! )[\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

export function escapeUnits(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Most JSON is printable ASCII, and testing for that is much quicker than searching it for what must be escaped. */
const BEYOND_ASCII = /[^ -~]/;

/** JSON in which every character can be seen. */
export function visibleJson(value: unknown): string {
  const json = stringify(value);
  return BEYOND_ASCII.test(json) ? printableJson(value).replace(INVISIBLE, escapeUnits) : json;
}

/** Moves a place that is inside a surrogate pair to its start. */
export function wholeCharacter(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

export function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return Math.min(wholeCharacter(a, at), wholeCharacter(b, at));
}

/** Outside ASCII there are letters of one shape in several scripts, and accents that may be composed or not. */
function lookAlikeHint(a: string, b: string): string | undefined {
  const at = firstDifference(a, b);
  const points = [a.codePointAt(at), b.codePointAt(at)];
  if (points.every((point = 0) => point < 0x7f)) return undefined;
  const [wanted, found] = points.map((point) =>
    point === undefined ? "the end" : `U+${point.toString(16).toUpperCase().padStart(4, "0")}`,
  );
  return `first difference: ${wanted} against ${found}`;
}

/** Each side on one line of at most `width`. Long values that begin alike start shortly before their first difference. */
export function contrast(expected: unknown, actual: unknown, width = 160): Contrast {
  const a = expected === undefined ? preview(expected) : visibleJson(expected);
  const b = actual === undefined ? preview(actual) : visibleJson(actual);
  // Nearly all values are short, and have no character that could be taken for another.
  if (a.length <= width && b.length <= width && !/[^ -~]|\\u/.test(a + b))
    return { expected: a, actual: b, hint: undefined, isWhole: { expected: true, actual: true } };
  const at = firstDifference(a, b);
  const isOutOfSight = a !== b && at > width - CONTEXT && Math.max(a.length, b.length) > width;
  const show = (text: string): string =>
    clip(isOutOfSight ? `…${text.slice(wholeCharacter(text, at - CONTEXT))}` : text, width);
  const shown = { expected: show(a), actual: show(b) };
  const areTexts = typeof expected === "string" && typeof actual === "string";
  const hint =
    expected === undefined || actual === undefined
      ? undefined
      : lookAlikeHint(areTexts ? expected : printableJson(expected), areTexts ? actual : printableJson(actual));
  return { ...shown, hint, isWhole: { expected: shown.expected === a, actual: shown.actual === b } };
}
