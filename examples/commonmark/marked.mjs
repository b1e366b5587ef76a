import { marked } from "marked";

export const metadata = { implementation: "marked" };

export function execute(_operation, { markdown }) {
  return { ok: true, result: { html: marked.parse(markdown) } };
}
