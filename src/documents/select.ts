import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as plainText } from "mdast-util-to-string";
import { select } from "unist-util-select";
import { endOf } from "./blocks/printed.ts";

/** The text of the first node that a CSS-style selector finds in `markdown`. Throws when there is none. */
export function selectText(markdown: string, selector: string): string {
  const node = select(selector, fromMarkdown(markdown));
  if (node) return plainText(node);
  throw new Error(`nothing in the captured text matches it. The text is:\n${endOf(markdown)}`);
}
