import type { Block } from "./block.ts";
import { tableCells } from "./rfc-table.ts";

const TITLE_PAGE = /^(Request for Comments:|Internet[- ]Draft\s)/im;
const PAGE_FOOTER = /\[Page \w+\]\s*$/;
const PAGE_HEADER = /^\f?(RFC \d+|Internet[- ]Draft) {2,}.*\d{4}\s*$/i;
const ABNF_RULE = /^\s*[\w-]+\s+=\/?\s/;
const LIST_MARKER = /^\s*(?:[o*+-]|\d+[.)]|[a-z]\)|[a-zA-Z]\.(?= {2})|\(\w{1,4}\)) +/;
const SECTION_NUMBER = /^(?:Appendix [A-Z]|[A-Z](?=\.)|\d+)((?:\.\d+)*)\.?\s/;
const ASIDE_MARGIN = /^ *\|(?: {2}|$)/gm;
/** Lines are filled to 72 characters, so one that ends well before that was ended on purpose. */
const SHORT_LINE = 60;

interface Paragraph {
  lines: string[];
  line: number;
}

export function isRfcText(text: string): boolean {
  return TITLE_PAGE.test(text.slice(0, 2000));
}

function indentOf(line: string): number {
  return line.search(/\S/);
}

/** Where the words of a paragraph's first line begin, after any list marker. */
function textColumn(line: string): number {
  return LIST_MARKER.exec(line)?.[0].length ?? indentOf(line);
}

function goesOnAfterPageBreak({ lines }: Paragraph, next: string): boolean {
  const [first = "", last = ""] = [lines[0], lines.at(-1)];
  if (/^\s*[+|]/.test(last)) return /^\s*[+|]/.test(next);
  const isInLine = indentOf(next) === (lines.length > 1 ? indentOf(last) : textColumn(first));
  const isUnfinished = /[^.:\s]\s*$/.test(last) || /^\s*[a-z]/.test(next);
  return (
    /^ /.test(first) &&
    /^ /.test(next) &&
    isUnfinished &&
    !LIST_MARKER.test(next) &&
    (isInLine || last.length > SHORT_LINE)
  );
}

/** Paragraphs lie between blank lines, and one that a page break cut in two is joined again. */
function paragraphsOf(text: string): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let gap: "none" | "blank" | "page" = "blank";
  for (const [index, line] of text.split("\n").entries()) {
    const last = paragraphs.at(-1);
    if (PAGE_FOOTER.test(line) || PAGE_HEADER.test(line) || line.includes("\f")) gap = "page";
    else if (line.trim() === "") gap = gap === "page" ? gap : "blank";
    else {
      if (last && (gap === "none" || (gap === "page" && goesOnAfterPageBreak(last, line)))) last.lines.push(line);
      else paragraphs.push({ lines: [line], line: index + 1 });
      gap = "none";
    }
  }
  return paragraphs;
}

/** A line of running text may happen to begin with "4." or "-", so an item must also stand where one would. */
function beginsPart({ lines }: Paragraph, line: string): boolean {
  const [first = "", last = ""] = [lines[0], lines.at(-1)];
  if (LIST_MARKER.test(line))
    return (
      /:\s*$/.test(last) ||
      (LIST_MARKER.test(first)
        ? indentOf(line) < textColumn(first) || /^\s*[o*+-] {2}/.test(line)
        : last.length < SHORT_LINE)
    );
  // A term on a line of its own, with its definition indented below it.
  const isTerm = lines.length === 1 && /^ /.test(first) && first.length + line.trim().search(/\s|$/) < SHORT_LINE;
  return isTerm && indentOf(line) > textColumn(first);
}

/** The items and definitions of a list that has no blank lines. */
function partsOf({ lines, line }: Paragraph): Paragraph[] {
  const parts: Paragraph[] = [];
  for (const [index, text] of lines.entries()) {
    const last = parts.at(-1);
    if (last && !beginsPart(last, text)) last.lines.push(text);
    else parts.push({ lines: [text], line: line + index });
  }
  return parts;
}

function proseOf({ lines, line }: Paragraph): Block {
  const written = lines.join("\n");
  const isAside = lines.every((text) => /^ *\|( {2}|$)/.test(text));
  const text = written
    .replace(LIST_MARKER, "")
    .replace(ASIDE_MARGIN, "")
    .replace(/(?<=\w[-/])\n */g, "");
  return { kind: "prose", text, written, line, items: [], depth: textColumn(written), isAside };
}

/** A comment or a drawing tells ABNF and figures from prose. */
function looksLikeCode(written: string): boolean {
  return ABNF_RULE.test(written) || /^\s*(;|\+-{3,}|\+-\+-)/m.test(written);
}

/** Early RFCs have their text in the first column too, so a heading must also be numbered or be no sentence. */
function looksLikeHeading({ lines }: Paragraph, written: string): boolean {
  return /^\S/.test(written) && lines.length <= 2 && (SECTION_NUMBER.test(written) || !/[.:]\s*$/.test(written));
}

export function rfcBlocks(text: string): Block[] {
  let isMarkedAsCode = false;
  return paragraphsOf(text).flatMap((paragraph): Block[] => {
    const written = paragraph.lines.join("\n");
    const whole = { text: written, written, line: paragraph.line, items: [], depth: indentOf(written) };
    const isCode = isMarkedAsCode || written.includes("<CODE BEGINS>");
    isMarkedAsCode = isCode && !written.includes("<CODE ENDS>");
    const cells = isCode ? undefined : tableCells(whole);
    if (cells) return cells;
    if (isCode || looksLikeCode(written)) return [{ ...whole, kind: "code" }];
    if (!looksLikeHeading(paragraph, written)) return partsOf(paragraph).map(proseOf);
    return [{ ...whole, kind: "heading", rank: (SECTION_NUMBER.exec(written)?.[1] ?? "").split(".").length }];
  });
}
