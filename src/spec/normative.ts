import type { Source } from "../base/problem.ts";
import type { Level } from "../model/rule.ts";
import { type Block, collapseSpace, type SpecFile } from "./block.ts";
import { informativeParts } from "./informative.ts";
import { declaresLowerCase, definesKeywords, IN_ANY_CASE, IN_CAPITALS, levelOf } from "./keywords.ts";
import { OMISSION } from "./quotes.ts";
import { isFinished, sentencesOf } from "./sentences.ts";

export interface NormativeSentence {
  level: Level;
  quote: string;
}

export interface NormativeText {
  sentences: NormativeSentence[];
  /** Where a keyword in capitals stands in code, a heading, an example, a note or an informative section. */
  leftOut: Source[];
}

/** A longer list is quoted by the first sentence of each item. */
const LONGEST_WHOLE_LIST = 1200;
/** Such as "REQUIRED." or "exp: OPTIONAL.", which says nothing without its neighbour. */
const BARE_KEYWORD =
  /^(?:\S+ ){0,2}\(?(?:NOT )?(?:REQUIRED|RECOMMENDED|OPTIONAL)\)?[.,:]?$|^(?:MUST|SHALL|SHOULD|MAY)(?: NOT)?\.?$/;
const BEGINS_MIDWAY = /^(?:[a-z]|(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL|NOT)\b)/;
const POINTS_AHEAD = /\b(?:the following(?: \w+)?|as follows)\.$/;

/** A block with its sentences. An informative one has none, and code is one. */
interface Passage extends Block {
  index: number;
  sentences: string[];
  /** The nearest block before it that is less deep, as the lead-in of a list or the term of a definition is. */
  parent?: Passage;
}

/** A run of one block's sentences, up to but without `to`. */
interface Excerpt {
  passage: Passage;
  from: number;
  to: number;
}

const wholeOf = (passage: Passage): Excerpt => ({ passage, from: 0, to: passage.sentences.length });

function withBareKeywordsJoined(sentences: readonly string[]): string[] {
  const joined: string[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const isLastAndBare = index === sentences.length - 1 && BARE_KEYWORD.test(sentence);
    const joins = index > 0 && (BARE_KEYWORD.test(joined.at(-1) as string) || isLastAndBare);
    joined.push(joins ? `${joined.pop()} ${sentence}` : sentence);
  }
  return joined;
}

function passagesOf(blocks: readonly Block[]): Passage[] {
  const informative = informativeParts(blocks);
  const ancestors: Passage[] = [];
  return blocks.map((block, index) => {
    const sentences =
      block.kind === "code" ? [collapseSpace(block.text)] : withBareKeywordsJoined(sentencesOf(block.text));
    while (ancestors.length > 0 && (block.kind === "heading" || (ancestors.at(-1) as Passage).depth >= block.depth))
      ancestors.pop();
    const passage = { ...block, index, sentences: informative[index] ? [] : sentences, parent: ancestors.at(-1) };
    if (block.kind !== "heading") ancestors.push(passage);
    return passage;
  });
}

/** The list, table or code into which a block's unfinished last sentence runs on, with the words that end it after that. */
function continuationOf(lead: Passage, passages: readonly Passage[]): Excerpt[] {
  const below: Passage[] = [];
  for (let next = passages[lead.index + 1]; next && next.kind !== "heading"; next = passages[next.index + 1]) {
    const isCodeBeside = next.kind === "code" && next.depth === lead.depth;
    if (next.depth <= lead.depth && !isCodeBeside) break;
    below.push(next);
  }
  const isShort = below.reduce((sum, { text }) => sum + collapseSpace(text).length, 0) <= LONGEST_WHOLE_LIST;
  const outermost = below.filter(({ parent }) => !parent || parent.index <= lead.index);
  const excerpts = isShort ? below.map(wholeOf) : outermost.map((passage) => ({ passage, from: 0, to: 1 }));
  const after = passages[lead.index + below.length + 1];
  const endsIt =
    after?.kind === "prose" && after.depth === lead.depth && !after.cell && /^[a-z]/.test(after.sentences[0] ?? "");
  if (endsIt && !isFinished(below.at(-1)?.sentences.at(-1) ?? "") && (below.length > 0 || lead.depth === 0))
    excerpts.push({ passage: after, from: 0, to: 1 });
  return excerpts.filter(({ passage }) => passage.sentences.length > 0);
}

function rowOf(passage: Passage, passages: readonly Passage[]): Passage[] {
  const isBeside = (other?: Passage): boolean =>
    other?.cell?.table === passage.cell?.table && other?.cell?.row === passage.cell?.row;
  let [from, to] = [passage.index, passage.index + 1];
  while (isBeside(passages[from - 1])) from--;
  while (isBeside(passages[to])) to++;
  return passages.slice(from, to).filter(({ sentences }) => sentences.length > 0);
}

/** The unfinished sentences that lead into an item which begins in the middle of one. */
function leadInsOf({ parent, sentences }: Passage): Excerpt[] {
  const last = parent?.sentences.at(-1);
  if (!parent || !last || isFinished(last) || parent.kind !== "prose" || !BEGINS_MIDWAY.test(sentences[0] ?? ""))
    return [];
  const to = parent.sentences.length;
  return [...(to === 1 ? leadInsOf(parent) : []), { passage: parent, from: to - 1, to }];
}

/** The sentence, with as much around it as makes it whole. */
function contextOf(passage: Passage, nth: number, passages: readonly Passage[]): Excerpt[] {
  const sentence = passage.sentences[nth] as string;
  const isFragment = nth === 0 && (BEGINS_MIDWAY.test(sentence) || BARE_KEYWORD.test(sentence));
  if (passage.cell && isFragment) return rowOf(passage, passages).map(wholeOf);
  const runsOn = nth === passage.sentences.length - 1 && (!isFinished(sentence) || POINTS_AHEAD.test(sentence));
  return [
    ...(nth === 0 ? leadInsOf(passage) : []),
    { passage, from: nth, to: nth + 1 },
    ...(runsOn ? continuationOf(passage, passages) : []),
  ];
}

function quoteOf(excerpts: readonly Excerpt[]): string {
  const pieces = excerpts.map(({ passage, from, to }, nth) => {
    const text = passage.sentences.slice(from, to).join(" ");
    const before = excerpts[nth - 1];
    if (!before) return text;
    const follows =
      from === 0 && before.passage.index === passage.index - 1 && before.to === before.passage.sentences.length;
    const isInRow = passage.cell && before.passage.cell && passage.cell.column > before.passage.cell.column;
    return `${follows ? (isInRow ? " |" : "") : ` ${OMISSION}`} ${text}`;
  });
  return pieces.join("");
}

/** The rules of an ABNF grammar whose comment, on lines of its own, demands what the grammar cannot say. */
function commentedRules(code: string): NormativeSentence[] {
  return code.split(/\n(?= *[\w-]+ +=)/).flatMap((rule) => {
    const level = /^\s*[\w-]+ +=/.test(rule) && /^ *;/m.test(rule) && levelOf(rule.match(/;.*/g)?.join(" ") ?? "");
    return level ? { level, quote: collapseSpace(rule) } : [];
  });
}

/** The sentences that use a keyword of RFC 2119, each at the strongest level that it uses. */
export function normativeText(files: readonly SpecFile[]): NormativeText {
  const isLowerCase = files.some(({ blocks }) => blocks.some(({ text }) => declaresLowerCase(collapseSpace(text))));
  const keywords = isLowerCase ? IN_ANY_CASE : IN_CAPITALS;
  const found: NormativeText = { sentences: [], leftOut: [] };
  for (const { file, blocks } of files) {
    const passages = passagesOf(blocks);
    for (const passage of passages) {
      const sentences = passage.kind === "prose" ? passage.sentences : [];
      const rules = passage.kind === "code" && passage.sentences.length > 0 ? commentedRules(passage.text) : [];
      found.sentences.push(...rules);
      if (sentences.length + rules.length === 0 && levelOf(passage.text))
        found.leftOut.push({ file, line: passage.line });
      for (const [nth, sentence] of sentences.entries()) {
        const level = levelOf(sentence, keywords);
        if (!level || definesKeywords(sentence) || (passage.cell?.isHeader && BARE_KEYWORD.test(sentence))) continue;
        found.sentences.push({ level, quote: quoteOf(contextOf(passage, nth, passages)) });
      }
    }
  }
  return found;
}
