import type { Nodes, Table } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import type { Block } from "./block.ts";
import { htmlReader } from "./html.ts";

const KINDS: Partial<Record<Nodes["type"], Block["kind"]>> = {
  heading: "heading",
  paragraph: "prose",
  code: "code",
  thematicBreak: "break",
};

type Place = Pick<Block, "items" | "depth" | "isAside">;

function childrenOf(node: Nodes): readonly Nodes[] {
  return "children" in node ? node.children : [];
}

function textOf(node: Nodes): string {
  if (node.type === "html") return /^<br\b/i.test(node.value) ? "\n" : "";
  if (node.type === "break") return "\n";
  return "value" in node ? node.value : childrenOf(node).map(textOf).join("");
}

function codeSpansOf(node: Nodes): string[] {
  return node.type === "inlineCode" ? [node.value] : childrenOf(node).flatMap(codeSpansOf);
}

function lineOf(node: Nodes): number {
  return node.position?.start.line ?? 1;
}

/** A row's line, and after the first row the ruled line too, counts as written in its first cell. */
function cellsOf(table: Table, lines: readonly string[], place: Place): Block[] {
  return table.children.flatMap((tableRow, row) => {
    const line = lineOf(tableRow);
    return tableRow.children.map((node, column) => ({
      ...place,
      kind: "prose",
      text: textOf(node),
      written: column === 0 ? lines.slice(line - 1, row === 0 ? line + 1 : line).join("\n") : "",
      line,
      depth: place.depth + 1,
      cell: { table, row, column, isHeader: row === 0 },
      codeSpans: codeSpansOf(node),
    }));
  });
}

export function markdownBlocks(text: string): Block[] {
  const lines = text.split("\n");
  // One reader for all, since an element such as <div class="note"> may hold Markdown and close in a later block.
  const html = htmlReader();
  const visit = (node: Nodes, place: Place): Block[] => {
    const line = lineOf(node);
    if (node.type === "html")
      return html.read(node.value).map((block) => ({
        ...block,
        line: line + block.line - 1,
        items: [...place.items, ...block.items],
        depth: place.depth + block.depth,
      }));
    const isInformative = html.isInformative();
    if (node.type === "table") return cellsOf(node, lines, place).map((block) => ({ ...block, isInformative }));
    const kind = KINDS[node.type];
    if (kind) {
      const written = lines.slice(line - 1, node.position?.end.line).join("\n");
      const rank = node.type === "heading" ? node.depth : undefined;
      return [{ ...place, kind, text: textOf(node), written, line, rank, isInformative }];
    }
    const first = node.type === "list" && node.ordered ? (node.start ?? 1) : undefined;
    const isAside = place.isAside || node.type === "blockquote";
    const depth = place.depth + Number(node.type === "list" || node.type === "blockquote");
    return childrenOf(node).flatMap((child, index) =>
      visit(child, { items: first === undefined ? place.items : [...place.items, first + index], depth, isAside }),
    );
  };
  const tree = fromMarkdown(text, { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] });
  return visit(tree, { items: [], depth: 0 });
}
