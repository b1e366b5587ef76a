import { groupByEach } from "../base/collections.ts";
import { yieldIfDue } from "../base/deadline.ts";

/** The least share of words that an edited sentence has in common with its earlier form. */
const LEAST_LIKENESS = 0.5;
/** How many new sentences an old one is compared with, and how many of those it may be paired with. */
const MOST = { compared: 48, kept: 6 };

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

/** Those of the sorted `indexes` that lie around `wanted`. */
function around(indexes: readonly number[], wanted: number, count: number): readonly number[] {
  let [low, high] = [0, indexes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((indexes[middle] as number) < wanted) low = middle + 1;
    else high = middle;
  }
  const from = Math.max(0, Math.min(low - (count >> 1), indexes.length - count));
  return indexes.slice(from, from + count);
}

/**
 * For the index of each old sentence that was edited, that of its new form. An old sentence is compared with those that
 * share its rarest words. The likest pairs go first, so that a small edit keeps its id even beside a similar sentence.
 */
export async function pairEdits(old: readonly string[], fresh: readonly string[]): Promise<Map<number, number>> {
  const freshWords = fresh.map(wordsOf);
  const withWord = groupByEach(fresh.keys(), (index) => freshWords[index] as Set<string>);
  const candidates: { from: number; to: number; likeness: number }[] = [];
  for (const [from, text] of old.entries()) {
    await yieldIfDue();
    const words = [...wordsOf(text)];
    const samePlace = (from / old.length) * fresh.length;
    const compared = new Set<number>();
    for (const indexes of words.map((word) => withWord.get(word) ?? []).sort((a, b) => a.length - b.length))
      for (const index of around(indexes, samePlace, MOST.compared - compared.size)) compared.add(index);
    const scored = Array.from(compared, (to) => {
      const theirs = freshWords[to] as Set<string>;
      return {
        from,
        to,
        likeness: (2 * words.filter((word) => theirs.has(word)).length) / (words.length + theirs.size),
      };
    });
    scored.sort((a, b) => b.likeness - a.likeness || Math.abs(a.to - samePlace) - Math.abs(b.to - samePlace));
    candidates.push(...scored.slice(0, MOST.kept).filter(({ likeness }) => likeness >= LEAST_LIKENESS));
  }
  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  for (const { from, to } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (pairs.has(from) || taken.has(to)) continue;
    pairs.set(from, to);
    taken.add(to);
  }
  return pairs;
}
