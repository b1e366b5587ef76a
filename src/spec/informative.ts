import { type Block, collapseSpace } from "./block.ts";
import { levelOf } from "./keywords.ts";

const INFORMATIVE = "(?:non-? ?normative|not normative|informative|informational)";
const MARKED_TITLE = new RegExp(`[([]${INFORMATIVE}[)\\]]`, "i");
const MARKED_SECTION = new RegExp(
  `^\\W*_?This (?:entire )?(?:section|appendix|annex|chapter)(?: and its subsections)? (?:is|are) (?:purely |entirely )?${INFORMATIVE}(?: only)?\\W*_?\\s*(?:$|[A-Z])`,
  "i",
);
const NOTES_ARE_INFORMATIVE = new RegExp(
  `\\bnotes\\b[^.]{0,80}\\b(?:are|is) ${INFORMATIVE}|\\bnormative except\\b[^.]{0,120}\\bnotes\\b`,
  "i",
);
const EXAMPLE = /^(?:non-normative )?example(?: \d+)?\s*[:.]/i;
const NOTE = /^(?:\[!(?:note|tip)\]|(?:[\w']+ )?note(?: \d+)?\s*[:.]|note$)/i;

/** For each block, whether it is an example, a note or a part of an informative section. */
export function informativeParts(blocks: readonly Block[]): boolean[] {
  const texts = blocks.map(({ text }) => collapseSpace(text));
  const notesDemandNothing = texts.some((text) => NOTES_ARE_INFORMATIVE.test(text));
  /** Some specs do put a MUST in a paragraph that they call a note, and mean it. */
  const isLabelled = ({ isAside }: Block, text: string): boolean =>
    EXAMPLE.test(text) || (NOTE.test(text) && (notesDemandNothing || isAside || levelOf(text) !== "must"));
  let sectionRank: number | undefined;
  let labelled: Block | undefined;
  return blocks.map((block, index) => {
    const text = texts[index] as string;
    const { kind, rank = 0, depth, isAside } = block;
    if (kind === "heading") {
      if (rank <= (sectionRank ?? 0)) sectionRank = undefined;
      if (MARKED_TITLE.test(text) || MARKED_SECTION.test(texts[index + 1] ?? "")) sectionRank ??= rank;
    }
    const isInLabelled =
      labelled && (depth > labelled.depth || (depth === labelled.depth && isAside && labelled.isAside));
    if (!isInLabelled) labelled = kind === "prose" && !block.cell && isLabelled(block, text) ? block : undefined;
    return block.isInformative || sectionRank !== undefined || labelled !== undefined;
  });
}
