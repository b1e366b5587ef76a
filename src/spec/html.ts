import { Parser } from "htmlparser2";
import type { Block, CellPlace } from "./block.ts";

function setOf(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

/** A browser shows any other element, such as a spec generator's own, within its sentence. */
const BLOCK_LEVEL = setOf(`address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol p pre section summary
  table tbody td tfoot th thead title tr ul xmp emu-clause emu-note emu-alg emu-grammar emu-example`);
const HIDDEN = setOf("head nav script style template");
const INDENTED = setOf("blockquote dd dl li td th");
/** As ReSpec, Bikeshed, ecmarkup and xml2rfc mark what demands nothing. */
const INFORMATIVE = {
  elements: setOf("aside emu-note emu-example"),
  classes: setOf("domintro ednote example illegal-example informative issue non-normative note"),
  ids: setOf("abstract sotd"),
};

interface Element extends Pick<Block, "items" | "depth" | "rank" | "isInformative" | "isAside" | "cell"> {
  kind: Block["kind"] | "hidden";
  /** For an `ol`: the number of its next item. */
  nextItem?: number;
  /** Spec generators mark a keyword with a class, and may leave its capitals to the style sheet. */
  isKeyword?: boolean;
  isCode?: boolean;
  sections: number;
  /** Inside a table: where its last cell was. */
  table?: { row: number; column: number };
}

function kindOf(name: string, parent: Element): Element["kind"] {
  if (HIDDEN.has(name)) return "hidden";
  if (parent.kind !== "prose") return parent.kind;
  return name === "pre" || name === "xmp" ? "code" : /^h[1-6]$/.test(name) ? "heading" : "prose";
}

function numberIn(attribute: string | undefined, otherwise: number): number {
  return /^\d+$/.test(attribute ?? "") ? Number(attribute) : otherwise;
}

function isMarkedInformative(name: string, { class: classes = "", id = "", role }: Record<string, string>): boolean {
  const hasClass = classes.split(/\s+/).some((one) => INFORMATIVE.classes.has(one));
  return (
    BLOCK_LEVEL.has(name) && (hasClass || role === "note" || INFORMATIVE.elements.has(name) || INFORMATIVE.ids.has(id))
  );
}

function cellOf(name: string, { table, cell }: Element): CellPlace | undefined {
  if (table && name === "tr") Object.assign(table, { row: table.row + 1, column: -1 });
  if (!table || (name !== "td" && name !== "th")) return cell;
  return { table, row: table.row, column: ++table.column, isHeader: name === "th" };
}

function elementOf(name: string, attributes: Record<string, string>, parent: Element): Element {
  let { items } = parent;
  if (name === "li" && parent.nextItem !== undefined) {
    items = [...items, numberIn(attributes.value, parent.nextItem)];
    parent.nextItem = (items.at(-1) as number) + 1;
  }
  const level = /^h([1-6])$/.exec(name)?.[1];
  return {
    kind: kindOf(name, parent),
    items,
    nextItem: name === "ol" ? numberIn(attributes.start, 1) : undefined,
    depth: parent.depth + Number(INDENTED.has(name)),
    // A ReSpec source has h2 at every level, and tells the levels by nesting sections.
    rank: level === undefined ? parent.rank : parent.sections * 6 + Number(level),
    sections: parent.sections + Number(name === "section"),
    isInformative: parent.isInformative || isMarkedInformative(name, attributes),
    isAside: parent.isAside || name === "blockquote",
    isKeyword: /\b(rfc2119|bcp14)\b/.test(attributes.class ?? ""),
    isCode: name === "code",
    table: name === "table" ? { row: -1, column: -1 } : parent.table,
    cell: cellOf(name, parent),
  };
}

export interface HtmlReader {
  /** The blocks of the next piece of HTML, with lines counted from its start. Elements stay open between pieces. */
  read(html: string): Block[];
  /** Whether an element that is open now is informative. */
  isInformative(): boolean;
}

export function htmlReader(): HtmlReader {
  const open: Element[] = [{ kind: "prose", items: [], depth: 0, sections: 0 }];
  const innermost = (): Element => open.at(-1) as Element;
  let blocks: Block[] = [];
  let current: (Block & { codeSpans: string[] }) | undefined;
  let piece = { html: "", start: 0, line: 1, counted: 0 };
  const lineAt = (offset: number): number => {
    for (; piece.start + piece.counted < offset; piece.counted++) if (piece.html[piece.counted] === "\n") piece.line++;
    return piece.line;
  };
  const add = (text: string): void => {
    const { kind, items, depth, rank, isInformative, isAside, cell, isKeyword, isCode } = innermost();
    if (kind === "hidden" || (!current && text.trim() === "")) return;
    if (!current) {
      const place = { line: lineAt(parser.startIndex), items, depth, rank, isInformative, isAside, cell };
      blocks.push((current = { kind, text: "", written: "", codeSpans: [], ...place }));
    }
    current.written = current.text += isKeyword ? text.toUpperCase() : text;
    if (isCode) current.codeSpans.push(text);
  };
  const parser = new Parser({
    onopentag(name, attributes) {
      const parent = innermost();
      open.push(elementOf(name, attributes, parent));
      if (name === "br") add("\n");
      if (BLOCK_LEVEL.has(name) && parent.kind === "prose") current = undefined;
    },
    ontext: add,
    onclosetag(name) {
      if (open.length > 1) open.pop();
      if (BLOCK_LEVEL.has(name) && innermost().kind === "prose") current = undefined;
    },
  });
  return {
    read(html) {
      // The line break ends an entity or a text that is still open.
      piece = { html: `${html}\n`, start: piece.start + piece.html.length, line: 1, counted: 0 };
      [blocks, current] = [[], undefined];
      parser.write(piece.html);
      return blocks;
    },
    isInformative: () => innermost().isInformative === true,
  };
}

export function htmlBlocks(html: string): Block[] {
  return htmlReader().read(html);
}
