import { parse, postprocess, preprocess } from "micromark";

export interface Fence {
  kind: "fence";
  start: number;
  end: number;
  info: string;
  code: string;
  isClosed: boolean;
}

/** A stretch of Markdown that no code span can cross. */
export type LeafBlock = Fence | { kind: "prose" | "indented"; start: number; end: number };

/** With HTML on, a fence right under a tag would be part of an HTML block. Spans are left to the scanner, which knows props. */
const DISABLED = [
  "htmlFlow",
  "htmlText",
  "attention",
  "autolink",
  "characterEscape",
  "characterReference",
  "codeText",
  "definition",
  "hardBreakEscape",
  "labelEnd",
  "labelStartImage",
  "labelStartLink",
];

const KINDS: Readonly<Record<string, "prose" | "indented">> = {
  paragraph: "prose",
  atxHeading: "prose",
  setextHeading: "prose",
  codeIndented: "indented",
};

/** The fences, indented code, paragraphs and headings of `text` from the offset `from`, in order. */
export function findLeafBlocks(text: string, from: number): LeafBlock[] {
  const parser = parse({ extensions: [{ disable: { null: DISABLED } }] });
  const events = postprocess(parser.document().write(preprocess()(text.slice(from), undefined, true)));
  const blocks: LeafBlock[] = [];
  let fence: Fence | undefined;
  let fenceLines = 0;
  for (const [edge, token, context] of events) {
    if (edge === "exit") {
      if (token.type !== "codeFenced" || !fence) continue;
      // The first line end is that of the opening line.
      Object.assign(fence, { code: fence.code.slice(1), isClosed: fenceLines === 2 });
      fence = undefined;
      continue;
    }
    const [start, end] = [from + token.start.offset, from + token.end.offset];
    const kind = KINDS[token.type];
    if (kind) blocks.push({ kind, start, end });
    else if (token.type === "codeFenced") {
      fence = { kind: "fence", start, end, info: "", code: "", isClosed: false };
      fenceLines = 0;
      blocks.push(fence);
    } else if (!fence) continue;
    else if (token.type === "codeFencedFence") fenceLines++;
    else if (token.type === "codeFencedFenceInfo") fence.info = text.slice(start, end);
    else if (token.type === "codeFencedFenceMeta") fence.info += ` ${text.slice(start, end)}`;
    else if (token.type === "codeFlowValue") fence.code += context.sliceSerialize(token);
    else if (token.type === "lineEnding") fence.code += "\n";
  }
  return blocks;
}
