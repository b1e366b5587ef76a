import { appendTo } from "../../base/collections.ts";

/** A text must be this long to be searched for. */
export const SHORTEST = 6;

/** From a start to an end. */
export type Span = [number, number];

const [STARTS, ENDS] = [1, 2];
const CUT_MARK = "…";

/** After six characters, the first has left the hash. */
function roll(hash: number, code: number): number {
  return ((hash << 5) ^ code) & 0x3fff_ffff;
}

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + SHORTEST; index++) hash = roll(hash, text.charCodeAt(index));
  return hash;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e37_79b1) >>> 16;
}

/** Finds any number of texts in one pass, and takes more of them between searches. */
export class TextFinder<Owner> {
  readonly #owners = new Map<string, Owner[]>();
  readonly #lengthsByStart = new Map<number, Set<number>>();
  /** The texts that are long enough to be told by a piece. */
  readonly #longByStart = new Map<number, string[]>();
  readonly #longByEnd = new Map<number, string[]>();
  readonly #slots = new Uint8Array(2 ** 16);
  #longest = 0;

  add(text: string, owner: Owner): void {
    if (text.length < SHORTEST) return;
    const isNew = !this.#owners.has(text);
    appendTo(this.#owners, text, owner);
    if (!isNew) return;
    const [start, end] = [hashAt(text, 0), hashAt(text, text.length - SHORTEST)];
    this.#lengthsByStart.set(start, (this.#lengthsByStart.get(start) ?? new Set()).add(text.length));
    (this.#slots[slotOf(start)] as number) |= STARTS;
    if (text.length < 2 * SHORTEST) return;
    appendTo(this.#longByStart, start, text);
    appendTo(this.#longByEnd, end, text);
    (this.#slots[slotOf(end)] as number) |= ENDS;
    this.#longest = Math.max(this.#longest, text.length);
  }

  /** Also finds what is left of a text that was cut: a log loses its start, and a message its end, which "…" marks. */
  find(text: string, counts: (owner: Owner) => boolean): Span[] {
    const spans: Span[] = [];
    const isWanted = (whole: string): boolean => this.#owners.get(whole)?.some(counts) ?? false;
    let [lastCut, nextCut] = [-1, text.indexOf(CUT_MARK)];
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      const slot = this.#slots[slotOf(hash)] as number;
      if (slot === 0 || end < SHORTEST) continue;
      const start = end - SHORTEST;
      while (nextCut >= 0 && nextCut < start) [lastCut, nextCut] = [nextCut, text.indexOf(CUT_MARK, nextCut + 1)];
      if (slot & STARTS) {
        for (const length of this.#lengthsByStart.get(hash) ?? [])
          if (start + length <= text.length && isWanted(text.slice(start, start + length)))
            spans.push([start, start + length]);
        if (nextCut >= end && nextCut - start < this.#longest) {
          const piece = text.slice(start, nextCut);
          if (this.#longByStart.get(hash)?.findLast((whole) => whole.startsWith(piece) && isWanted(whole)))
            spans.push([start, nextCut]);
        }
      }
      if (slot & ENDS && end - lastCut <= this.#longest) {
        const piece = text.slice(lastCut + 1, end);
        // An ordinary word, such as a key of the report, may happen to end a secret.
        const isWord = /^[a-z]{1,12}$/.test(piece);
        if (!isWord && this.#longByEnd.get(hash)?.findLast((whole) => whole.endsWith(piece) && isWanted(whole)))
          spans.push([lastCut + 1, end]);
      }
    }
    return spans;
  }
}
