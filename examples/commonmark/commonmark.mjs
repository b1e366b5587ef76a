import { HtmlRenderer, Parser } from "commonmark";

export const metadata = { implementation: "commonmark" };

export function execute(_operation, { markdown }) {
  return { ok: true, result: { html: new HtmlRenderer().render(new Parser().parse(markdown)) } };
}
