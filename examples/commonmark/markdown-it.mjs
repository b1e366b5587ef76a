import MarkdownIt from "markdown-it";

const markdownIt = new MarkdownIt("commonmark");

export const metadata = { implementation: "markdown-it" };

export function execute(_operation, { markdown }) {
  return { ok: true, result: { html: markdownIt.render(markdown) } };
}
