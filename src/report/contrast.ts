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

/** Most texts are ASCII, and testing for that is much quicker than searching by Unicode property. */
function reveal(json: string): string {
  return /[^ -~]/.test(json) ? json.replace(INVISIBLE, escapeUnits) : json;
}

/** JSON in which every character can be seen. */
export function visibleJson(value: unknown): string {
  return reveal(printableJson(value));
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
  const expectedJson = preview(expected, Number.POSITIVE_INFINITY);
  const actualJson = preview(actual, Number.POSITIVE_INFINITY);
  const a = reveal(expectedJson);
  const b = reveal(actualJson);
  const at = firstDifference(a, b);
  const isOutOfSight = a !== b && at > width - CONTEXT && Math.max(a.length, b.length) > width;
  const show = (text: string): string =>
    clip(isOutOfSight ? `…${text.slice(wholeCharacter(text, at - CONTEXT))}` : text, width);
  const shown = { expected: show(a), actual: show(b) };
  const areTexts = typeof expected === "string" && typeof actual === "string";
  const hint =
    expected === undefined || actual === undefined
      ? undefined
      : lookAlikeHint(areTexts ? expected : expectedJson, areTexts ? actual : actualJson);
  return { ...shown, hint, isWhole: { expected: shown.expected === a, actual: shown.actual === b } };
}
