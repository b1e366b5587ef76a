import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as plainText } from "mdast-util-to-string";
import { select } from "unist-util-select";

/** The text of the first node that a CSS-style selector finds in `markdown`, or all of it when there is none. */
export function selectText(markdown: string, selector: string): string {
  const node = select(selector, fromMarkdown(markdown));
  return node ? plainText(node) : markdown;
}
