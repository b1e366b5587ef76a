import { collapseSpace } from "./block.ts";

const ABBREVIATION = /(?:\b(?:e\.g|i\.e|cf|vs|viz|resp|approx|a\.k\.a|w\.r\.t|Sec|Sect|Fig|U\.S)|\bNo(?=\.$))\.$/;
/** These end a sentence only where a capital follows. */
const MAY_GO_ON = /(?:\b(?:etc|al|incl|max|min|[A-Za-z])\.|\.\.|[^\w)\]"”'’>|/]\.|[?!]|["”'’)\]])$/;
const LOOK_BACK = 12;

/** For each offset, whether it lies between brackets that are closed later. */
function insideBrackets(text: string): Uint8Array {
  const inside = new Uint8Array(text.length);
  const opened: number[] = [];
  const pairs: [from: number, to: number][] = [];
  for (const { 0: bracket, index } of text.matchAll(/(?<!["'])[()]|[()](?!["'])/g)) {
    const from = bracket === "(" ? void opened.push(index) : opened.pop();
    if (from === undefined) continue;
    while ((pairs.at(-1)?.[0] ?? -1) > from) pairs.pop();
    pairs.push([from, index]);
  }
  for (const [from, to] of pairs) inside.fill(1, from, to);
  return inside;
}

export function sentencesOf(paragraph: string): string[] {
  // Spec generators end each paragraph with a link to it.
  const text = collapseSpace(paragraph.replaceAll("¶", ""));
  const inside = insideBrackets(text);
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: ending, index } of text.matchAll(/[.!?]["”'’)\]_*]* /g)) {
    const end = index + ending.length - 1;
    const before = text.slice(Math.max(start, end - LOOK_BACK), end);
    const isLowerCaseNext = /[a-z]/.test(text.charAt(end + 1));
    if (inside[end] || ABBREVIATION.test(before) || (isLowerCaseNext && MAY_GO_ON.test(before))) continue;
    sentences.push(text.slice(start, end));
    start = end + 1;
  }
  return start < text.length ? [...sentences, text.slice(start)] : sentences;
}

export function isFinished(sentence: string): boolean {
  return /[.!?]["”'’)\]_*]*$/.test(sentence);
}
