export interface Stretch {
  start: number;
  end: number;
  /** Without this it holds no code and no comment, and its blocks do not matter. */
  needsBlocks: boolean;
}

export const NEEDS_BLOCKS = /`|~~~|<!--|\t| {4}/;

/** A blank line and then a line that continues no list or quote: only an open fence reaches across this. */
const FRESH_START = /\n\r?\n(?=[A-Za-z<#])/g;

/** Cuts `text` from `from` into stretches that can be parsed apart. Neighbours that are alike are joined. */
export function stretchesOf(text: string, from: number): Stretch[] {
  const ends = [...text.slice(from).matchAll(FRESH_START)].map((found) => from + found.index + found[0].length);
  const stretches: Stretch[] = [];
  let start = from;
  for (const end of [...ends, text.length]) {
    const needsBlocks = NEEDS_BLOCKS.test(text.slice(start, end));
    const last = stretches.at(-1);
    if (last?.needsBlocks === needsBlocks) last.end = end;
    else stretches.push({ start, end, needsBlocks });
    start = end;
  }
  return stretches;
}
