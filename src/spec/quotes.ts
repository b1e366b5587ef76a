import { appendTo } from "../base/collections.ts";
import type { SpecFile } from "./block.ts";
import { markdownBlocks } from "./markdown.ts";

/** Stands in a quote for words that it leaves out. */
export const OMISSION = "[…]";

const PIECE = 8;

/** What is left of a text once white space, the signs of inline markup and the borders of tables are set aside. */
export function bareText(text: string): string {
  return text.replace(/[\s*_`\\¶]/g, "").replace(/(?<![-:])[-:]{3,}\|(?:[-:]{3,}\|?)*|\|/g, "");
}

/** Gives the function that finds every offset of a part in `whole`, without reading all of `whole` for each. */
export function offsetFinder(whole: string): (part: string) => number[] {
  const pieces = new Map<string, number[]>();
  for (let at = 0; at + PIECE <= whole.length; at += PIECE) appendTo(pieces, whole.slice(at, at + PIECE), at);
  return (part) => {
    const offsets: number[] = [];
    if (part.length < 2 * PIECE) {
      for (let at = whole.indexOf(part); at >= 0 && part; at = whole.indexOf(part, at + 1)) offsets.push(at);
      return offsets;
    }
    // Wherever the part lies, one of these shifts lines it up with the pieces. Its rarest piece then says where to look.
    for (let shift = 0; shift < PIECE; shift++) {
      let rarest: { at: number; places: readonly number[] } | undefined;
      for (let at = shift; at + PIECE <= part.length && rarest?.places.length !== 0; at += PIECE) {
        const places = pieces.get(part.slice(at, at + PIECE)) ?? [];
        if (!rarest || places.length < rarest.places.length) rarest = { at, places };
      }
      const { at = 0, places = [] } = rarest ?? {};
      for (const place of places) if (place >= at && whole.startsWith(part, place - at)) offsets.push(place - at);
    }
    return offsets.sort((a, b) => a - b);
  };
}

/** Gives the test of whether a spec holds a quote, which may be copied from its source or from its rendered page. */
export function quoteFinder(files: readonly SpecFile[]): (quote: string) => boolean {
  // The written form keeps list markers and links, and neither form keeps comments.
  const finders = files.flatMap(({ blocks }) =>
    (["text", "written"] as const).map((form) => offsetFinder(blocks.map((block) => bareText(block[form])).join(""))),
  );
  const holdsInOrder = (parts: readonly string[]): boolean =>
    finders.some((offsetsOf) => {
      let from = 0;
      for (const part of parts) from = (offsetsOf(part).find((offset) => offset >= from) ?? Infinity) + part.length;
      return parts.length > 0 && from < Infinity;
    });
  const holds = (quote: string): boolean => holdsInOrder(quote.split(OMISSION).map(bareText).filter(Boolean));
  const rendered = (quote: string): string =>
    markdownBlocks(quote)
      .map(({ text }) => text)
      .join("");
  // Only these signs make a quote's rendered form differ from its bare text.
  return (quote) => holds(quote) || (/[[<>&#]|^\s*([-+]|\d+[.)])\s/m.test(quote) && holds(rendered(quote)));
}
