import type { Block } from "./block.ts";

const RULED_LINE = /^\s*\+[-=+]+\+\s*$/;

/** A table has columns at the `+` of its first line. A drawing of a packet, which has one at every bit, has none. */
function columnsOf(lines: readonly string[]): number[] | undefined {
  const [first = ""] = lines;
  if (!RULED_LINE.test(first) || /\+-\+/.test(first)) return undefined;
  const columns = Array.from(first.matchAll(/\+/g), ({ index }) => index);
  const isRow = (line: string): boolean => line[columns[0] as number] === "|" && line.trimEnd().endsWith("|");
  return lines.every((line) => RULED_LINE.test(line) || isRow(line)) ? columns : undefined;
}

function cellsIn(line: string, columns: readonly number[]): string[] {
  const isAligned = columns.every((at) => line[at] === "|");
  const cells = isAligned
    ? columns.slice(1).map((at, index) => line.slice((columns[index] as number) + 1, at))
    : line.split("|").slice(1, -1);
  return cells.map((cell) => cell.trim());
}

/** The cells of a table that is drawn with `+`, `-` and `|`, or undefined if the paragraph is none. */
export function tableCells(paragraph: Pick<Block, "written" | "line" | "depth">): Block[] | undefined {
  const lines = paragraph.written.split("\n");
  const columns = columnsOf(lines);
  if (!columns) return undefined;
  // Without a ruled or empty line between the rows, each line that has a first cell begins one.
  const hasDividers = lines.filter((line) => RULED_LINE.test(line) || /^[\s|]+$/.test(line)).length > 3;
  const rows: { line: number; cells: string[] }[] = [];
  let isDivided = true;
  for (const [index, line] of lines.entries()) {
    const cells = RULED_LINE.test(line) ? [] : cellsIn(line, columns);
    const last = rows.at(-1);
    if (!cells.some(Boolean)) isDivided = true;
    else if (last && !isDivided && (hasDividers || !cells[0] || cells.length === 1))
      last.cells = last.cells.map((cell, column) => `${cell}\n${cells[column] ?? ""}`.trim());
    else {
      rows.push({ line: paragraph.line + index, cells });
      isDivided = false;
    }
  }
  const blocks = rows.flatMap(({ line, cells }, row) =>
    cells.map(
      (text, column): Block => ({
        kind: "prose",
        text: text.replace(/(?<=\w[-/])\n/g, ""),
        written: "",
        line,
        items: [],
        depth: paragraph.depth + 1,
        cell: { table: rows, row, column, isHeader: row === 0 && rows.length > 1 },
      }),
    ),
  );
  return blocks.length > 0
    ? blocks.with(0, { ...(blocks[0] as Block), written: paragraph.written, line: paragraph.line })
    : undefined;
}
