import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { builtFile } from "../../base/paths.ts";
import { printable } from "../../base/text.ts";
import { readText } from "../../files/read.ts";

export interface PageContent {
  title: string;
  /** Plain lines, shown while a large page loads and to a reader who runs no scripts. */
  summary: readonly string[];
  /** JSON, or JSON lines, under the name by which the page's script finds it. */
  data: Iterable<[name: string, json: string]>;
}

function escapeHtml(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** An HTML parser reads CRLF as LF, and the policy's hashes must be of what it reads. */
function asset(name: string): string {
  return readText(builtFile(`page/${name}`)).replaceAll("\r\n", "\n");
}

function styleSheet(): string {
  const names = readdirSync(builtFile("page")).filter((name) => name.endsWith(".css"));
  return names.sort().map(asset).join("\n");
}

function allow(inline: string): string {
  return `'sha256-${createHash("sha256").update(inline).digest("base64")}'`;
}

/** The policy allows the page's own script and styles, and nothing else: no other code, and no request. */
function head(title: string, styles: string, script?: string): string {
  // Markup that no script builds can size its bars only through attributes.
  const own = script === undefined ? "style-src-attr 'unsafe-inline'" : `script-src ${allow(script)}`;
  const policy = `default-src 'none'; ${own}; style-src ${allow(styles)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Concordat">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>`;
}

/** Gives a function that makes a page with no script, from its title and the markup of its body. */
export function staticShell(): (title: string, body: string) => string {
  const styles = styleSheet();
  return (title, body) => `${head(title, styles)}\n<body>\n${body}\n</body>\n</html>\n`;
}

export function noResultPage(message: string): string {
  const lines = message.split("\n").map((line) => `<p>${escapeHtml(line)}</p>`);
  return staticShell()("No result", `<div class="page">\n<h1>No result</h1>\n${lines.join("\n")}\n</div>`);
}

/** One self-contained page, piece by piece, since a large one would not fit in a string. */
export function* pagePieces({ title, summary, data }: PageContent): Generator<string> {
  const script = asset("main.js");
  yield `${head(title, styleSheet(), script)}
<body>
<div id="summary" class="page">
<h1>${escapeHtml(title)}</h1>
${summary.map((line) => `<p>${escapeHtml(line)}</p>`).join("\n")}
<noscript><p>Turn on JavaScript to see the rest.</p></noscript>
</div>
`;
  // Only `<` can end a script element or open a comment in it, and JSON has it in strings alone.
  for (const [name, json] of data)
    yield `<script type="application/json" id="${name}">${json.replaceAll("<", "\\u003c")}</script>\n`;
  yield `<script type="module">${script}</script>
<!-- The script above includes these packages.

${asset("THIRD-PARTY-NOTICES.txt")}-->
</body>
</html>
`;
}
