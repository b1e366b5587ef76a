import { diffLines, diffWordsWithSpace } from "diff";

export interface Change {
  kind: "same" | "removed" | "added";
  text: string;
}

// The cost of a diff grows with both, so past either a coarser one takes over.
const MOST_EDITS = 300;
const LONGEST_FOR_WORDS = 50_000;

/** Marks everything from the first difference to the last. */
function outermostChange(before: string, after: string): Change[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    { kind: "same", text: before.slice(0, head) },
    { kind: "removed", text: before.slice(head, before.length - tail) },
    { kind: "added", text: after.slice(head, after.length - tail) },
    { kind: "same", text: before.slice(before.length - tail) },
  ];
}

/** Without its additions the result is `before`, and without its removals `after`. */
export function changesBetween(before: string, after: string): Change[] {
  const options = { maxEditLength: MOST_EDITS };
  const byWord = before.length + after.length <= LONGEST_FOR_WORDS && diffWordsWithSpace(before, after, options);
  const parts = byWord || (before.includes("\n") && diffLines(before, after, options));
  if (!parts) return outermostChange(before, after).filter(({ text }) => text !== "");
  return parts.map(({ added, removed, value }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    text: value,
  }));
}
