import { readFileSync } from "node:fs";
import { HtmlRenderer, Parser } from "commonmark";

// The package does not export its package.json.
const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.resolve("commonmark")), "utf8"));

export const metadata = { implementation: "commonmark", version };

export function execute(_operation, { markdown }) {
  return { ok: true, result: { html: new HtmlRenderer().render(new Parser().parse(markdown)) } };
}
