import { createRequire } from "node:module";
import { marked } from "marked";

const { version } = createRequire(import.meta.url)("marked/package.json");

export const metadata = { implementation: "marked", version };

export function execute(_operation, { markdown }) {
  return { ok: true, result: { html: marked.parse(markdown) } };
}
