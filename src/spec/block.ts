/** A piece of a spec's text, whatever its markup. A `break` is a ruled line, which ends the text of a rule. */
export interface Block {
  kind: "heading" | "prose" | "code" | "break";
  /** Without inline markup. */
  text: string;
  /** As it stands in the file, from the start of `line`. */
  written: string;
  line: number;
  /** Within ordered lists: the number of each item that it lies in, outermost first. */
  items: readonly number[];
  /** Greater than that of the text which leads into it, for an item of any list, a definition, a quotation or a cell. */
  depth: number;
  /** For a heading: its section holds those of a greater rank that follow it. */
  rank?: number;
  /** The markup calls it an example, a note or informative. */
  isInformative?: boolean;
  /** It is set apart from the running text, as in a block quote. */
  isAside?: boolean;
  cell?: CellPlace;
  /** The texts that are marked as code inside it. */
  codeSpans?: readonly string[];
}

export interface CellPlace {
  /** The same object for all cells of one table. */
  table: object;
  row: number;
  column: number;
  isHeader: boolean;
}

export interface SpecFile {
  /** As `displayPath` gives it. */
  file: string;
  text: string;
  blocks: readonly Block[];
}

export function collapseSpace(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
