import { createRequire } from "node:module";
import MarkdownIt from "markdown-it";

const markdownIt = new MarkdownIt("commonmark");

const { version } = createRequire(import.meta.url)("markdown-it/package.json");

export const metadata = { implementation: "markdown-it", version };

export function execute(_operation, { markdown }) {
  return { ok: true, result: { html: markdownIt.render(markdown) } };
}
