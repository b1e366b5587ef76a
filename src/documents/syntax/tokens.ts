import {
  BARE_INFO,
  hiddenBlock,
  hiddenByComment,
  hiddenByFence,
  hiddenByInfo,
  hiddenBySpan,
  isRunningInfo,
} from "./hidden.ts";
import type { Fence, LeafBlock } from "./leaf-blocks.ts";
import type { Hidden, Modifier } from "./nodes.ts";
import { TagReader, type TagToken } from "./tag-reader.ts";

interface FenceToken extends Omit<Fence, "info"> {
  language: string;
  modifiers: Modifier[];
}

interface HiddenToken extends Hidden {
  kind: "hidden";
  start: number;
  end: number;
}

export type Token = FenceToken | HiddenToken | (TagToken & { isIndented: boolean });

export type BlockFinder = (text: string, from: number) => LeafBlock[];

/** How many times its own length a text may cost to read. Real documents stay near two. */
const MOST_PASSES = 32;
const SPARE_STEPS = 1_000_000;
/** Where a tag, a fence or a code span may begin, or may have been meant to. */
const MARKS = `${/[\\`<]|~~~|^[A-Z](?=\w* \w+=)/.source}|${BARE_INFO.source}`;
const FENCE_LINE = /(`{2,}|~{3,})([^`\n]*$)?/my;

function toModifier(word: string): Modifier {
  const [, name = word, assigned, bracketed] = /^([^=[]+)(?:=(.*)|\[(.*)\])$/s.exec(word) ?? [];
  return { name, value: assigned ?? bracketed };
}

/** The offset at which the line begins, when only white space lies between there and `at`. */
function blankLineStart(text: string, at: number): number | undefined {
  let start = at;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || text[start - 1] === "\n" ? start : undefined;
}

/** A fence that runs takes its whole lines with it, from `start`. */
function toFenceToken(text: string, { info, ...fence }: Fence, start: number): FenceToken {
  const [language = "", ...words] = info.trim().split(/\s+/);
  const lineEnd = /^\r?\n/.exec(text.slice(fence.end, fence.end + 2))?.[0] ?? "";
  return { ...fence, start, end: fence.end + lineEnd.length, language, modifiers: words.map(toModifier) };
}

function fenceLineAt(text: string, at: number): { bar: string; info: string } {
  FENCE_LINE.lastIndex = at;
  const [, bar = "", info = ""] = FENCE_LINE.exec(text) ?? [];
  return { bar, info };
}

/** From the offset of each run of backticks that opens a code span to the end of that span. */
function pairBackticks(text: string, { start, end }: LeafBlock): Map<number, number> {
  const closers = new Map<number, number>();
  const nextOfLength = new Map<number, number>();
  for (const { 0: run, index } of [...text.slice(start, end).matchAll(/`+/g)].reverse()) {
    // A backslash takes the first backtick off a run that opens, and none off one that closes.
    for (const escaped of [0, 1]) {
      const closer = nextOfLength.get(run.length - escaped);
      if (closer !== undefined) closers.set(start + index + escaped, closer);
    }
    nextOfLength.set(run.length, start + index + run.length);
  }
  return closers;
}

/** Finds the tags and running fences in one pass, leaving out those in code, in comments and after a backslash. */
export class Tokenizer {
  readonly #text: string;
  readonly #findBlocks: BlockFinder;
  readonly #tags: TagReader;
  readonly #tokens: Token[] = [];
  /** The blocks that have not been passed, last first. */
  #blocks: LeafBlock[] = [];
  #spans: { block: LeafBlock; closers: Map<number, number> } | undefined;
  #endsInOpenFence = false;
  #commentEnd = 0;
  #steps = 0;

  constructor(text: string, findBlocks: BlockFinder) {
    this.#text = text;
    this.#findBlocks = findBlocks;
    this.#tags = new TagReader(text);
  }

  /** `giveUp` is called at the offset where the text has cost too much. */
  tokenize(from: number, giveUp: (offset: number) => never): Token[] {
    const marks = new RegExp(MARKS, "gm");
    this.#readBlocks(from);
    marks.lastIndex = from;
    for (let mark = marks.exec(this.#text); mark; mark = marks.exec(this.#text)) {
      marks.lastIndex = this.#step(mark.index);
      if (this.#steps + this.#tags.braces.steps > MOST_PASSES * this.#text.length + SPARE_STEPS) giveUp(mark.index);
    }
    return this.#tokens;
  }

  #readBlocks(from: number): void {
    this.#blocks = this.#findBlocks(this.#text, from).reverse();
    this.#steps += this.#text.length - from;
    const [last] = this.#blocks;
    this.#endsInOpenFence = last?.kind === "fence" && !last.isClosed;
  }

  #mark(at: number, hidden: Hidden | undefined): void {
    if (hidden) this.#tokens.push({ kind: "hidden", ...hidden, start: at, end: at });
  }

  #blockAt(at: number): LeafBlock | undefined {
    while ((this.#blocks.at(-1)?.end ?? Infinity) <= at) this.#blocks.pop();
    const block = this.#blocks.at(-1);
    return block && block.start <= at ? block : undefined;
  }

  /** Deals with the mark at `at`, and returns where to go on. */
  #step(at: number): number {
    const text = this.#text;
    const block = this.#blockAt(at);
    if (block?.kind === "fence") return this.#afterFence(block);
    if (text[at] === "\\") return at + 2;
    if (/[a-z]/.test(text[at] as string)) {
      this.#mark(at, hiddenBlock("info"));
      return at + 1;
    }
    const { bar, info } = blankLineStart(text, at) === undefined ? { bar: "", info: "" } : fenceLineAt(text, at);
    if (isRunningInfo(info)) this.#mark(at, hiddenBlock(bar.length < 3 ? "info" : "indent"));
    if (text[at] === "`") return this.#afterSpan(at, block);
    const end = text.startsWith("<!--", at) ? this.#afterComment(at, block) : this.#afterTag(at, block);
    if (end === undefined) return at + 1;
    // What looked like the start of a fence was inside the tag or comment, so the blocks after it were misread.
    if (this.#blockAt(end - 1)?.kind === "fence") this.#readBlocks(end);
    return end;
  }

  #afterFence(fence: Fence): number {
    const start = blankLineStart(this.#text, fence.start);
    const isRunning = isRunningInfo(fence.info);
    if (start === undefined) {
      // A fence in a quote is shown on purpose, but hardly one right behind a list's marker.
      const isQuoted = this.#text.slice(this.#text.lastIndexOf("\n", fence.start) + 1, fence.start).includes(">");
      if (isRunning && !isQuoted) this.#mark(fence.start, hiddenBlock("info"));
    } else if (isRunning) this.#tokens.push(toFenceToken(this.#text, fence, start));
    else {
      const { bar } = fenceLineAt(this.#text, fence.start);
      const isLeftOpen = !fence.isClosed || this.#endsInOpenFence;
      this.#mark(fence.start, hiddenByFence(bar, fence.code, isLeftOpen) ?? hiddenByInfo(fence.info));
    }
    return fence.end;
  }

  #afterSpan(at: number, block: LeafBlock | undefined): number {
    if (block && this.#spans?.block !== block) this.#spans = { block, closers: pairBackticks(this.#text, block) };
    let end = at;
    while (this.#text[end] === "`") end++;
    end = this.#spans?.closers.get(at) ?? end;
    this.#mark(at, hiddenBySpan(this.#text.slice(at, end)));
    return end;
  }

  /** A comment that begins in running text must end in the same paragraph, as in CommonMark. */
  #afterComment(at: number, block: LeafBlock | undefined): number | undefined {
    const text = this.#text;
    if (this.#commentEnd < at + "<!-->".length) {
      const closer = text.indexOf("-->", at + 2);
      this.#commentEnd = closer < 0 ? Infinity : closer + "-->".length;
    }
    const standsAlone = blankLineStart(text, at) !== undefined || this.#tokens.at(-1)?.end === at;
    const limit = !block || (standsAlone && block.kind === "prose") ? text.length : block.end;
    if (this.#commentEnd > limit) return undefined;
    this.#mark(at, hiddenByComment(text.slice(at, this.#commentEnd)));
    return this.#commentEnd;
  }

  #afterTag(at: number, block: LeafBlock | undefined): number | undefined {
    const tag = this.#text[at] === "<" ? this.#tags.read(at) : this.#tags.readUnopened(at);
    if (tag) this.#tokens.push({ ...tag, isIndented: block?.kind === "indented" });
    return tag?.end;
  }
}
