import { loadSuite, run } from "concordat";
import { describe, expect, test } from "vitest";
import { normaliseHtml } from "../../src/formats/commonmark/normalise.ts";
import { concordat, folder, runReport } from "../support/cli.ts";

const FENCE = "`".repeat(32);
const example = (markdown, html, words = "") => `${FENCE} example${words}\n${markdown}.\n${html}${FENCE}\n`;

describe("normalisation", () => {
  test.each([
    ["<p>a  \t b\n</p>\n", "<p> a b</p>"],
    ["<p>a\u00a0b</p>", "<p>a b</p>"],
    ["<ul>\n<li>a</li>\n</ul>\n", "<ul><li>a</li></ul>"],
    ["a<br />\nb", "a<br>b"],
    [`<A TITLE='x "y"' href=z>t</A >`, '<a href="z" title="x &quot;y&quot;">t</a>'],
    ['<a title="&ouml;&Dcaron;&#39;">', `<a title="öĎ'">`],
    ["&copy;&#169;&#xA9; &#60;&#34;", "©©© &lt;&quot;"],
    ["<hr/>\n<!-- a  b -->", "<hr><!-- a  b -->"],
  ])("%j is the same as %j", (a, b) => expect(normaliseHtml(a)).toBe(normaliseHtml(b)));

  test.each([
    ["<pre>a  b</pre>", "<pre>a b</pre>"],
    ["<pre>a\n</pre>", "<pre>a</pre>"],
    ["<p>a&nbsp;b</p>", "<p>a b</p>"],
    ["<em>a</em> b", "<em>a</em>b"],
    ['"', "&quot;"],
    ["&Dcaron;", "Ď"],
    ["&ngE;x", "x"],
    ['<a href="f%C3%B6">', '<a href="fö">'],
    ["<!-- a  b -->", "<!-- a b -->"],
    ["<![CDATA[a  b]]>", "<![CDATA[a b]]>"],
    ["<?php a  b ?>", "<?php a b ?>"],
    ["<p>a</p>", "<p>a"],
    ["<p>a</p></div>", "<p>a</p>"],
    ['<p>a</p><div id="b"', "<p>a</p>"],
    ["<p>a</p><!-- b", "<p>a</p>"],
    ["<p>a</p", "<p>a</p>"],
    ['<a b="1" b="2">', '<a b="1">'],
    ['<a title="x>y">', '<a title="x>z">'],
  ])("%j differs from %j", (a, b) => expect(normaliseHtml(a)).not.toBe(normaliseHtml(b)));
});

describe("the real spec", () => {
  const config = ["--config", "examples/commonmark/concordat.config.yaml"];

  test("sections are the rules", async () => {
    const { run } = await runReport([
      "node_modules/commonmark-spec",
      ...config,
      "--impl",
      "commonmark",
      "--rule",
      "Tabs",
    ]);
    expect(run.summary).toMatchObject({ total: 11, pass: 11 });
  });
});

test("a spec saved with a byte-order mark and CRLF gives the same examples", async () => {
  const text = `# One\n\n${example("# no section\n→é\n", "")}## Two\n${example("", "<p>→</p>\n")}`;
  const { cases } = await loadSuite(folder({ "spec.txt": `\ufeff${text.replaceAll("\n", "\r\n")}` }));
  expect(cases.map(({ id, gates, input, expect, source }) => [id, gates.rules, input, expect, source.line])).toEqual([
    ["1", ["One"], { markdown: "# no section\n\té\n" }, { ok: true, result: { html: "" } }, 3],
    ["2", ["Two"], { markdown: "" }, { ok: true, result: { html: "<p>\t</p>\n" } }, 9],
  ]);
});

test("an unfinished example breaks the suite, at its line", async () => {
  const cwd = folder({ "spec.txt": `${FENCE} example\na\n${FENCE}\n${FENCE} example\na\n.\n${example("b\n", "b\n")}` });
  const { code, stderr } = await concordat(["list", "spec.txt"], { cwd });
  expect(stderr).toContain("spec.txt:1: this example has no HTML");
  expect(stderr).toContain("spec.txt:4: this example is never closed");
  expect(code).toBe(2);
});

test("a program that filters standard input is a plain command, and a non-zero exit or invalid UTF-8 is an error", async () => {
  const cwd = folder({
    "spec.txt":
      example("é\n", "<p>é</p>\n") +
      example("a\n", "<p>b</p>\n") +
      example("die\n", "<p>die</p>\n") +
      example("byte\n", "\ufffd\n"),
    "filter.cjs": `const text = require("fs").readFileSync(0, "utf8");
      process.stdout.write(text === "byte\\n" ? Buffer.from([0xff, 10]) : "<p>" + text + "</p>");
      process.exitCode = text === "die\\n" ? 1 : 0;`,
  });
  const { statuses } = await runReport([".", "--impl", "node filter.cjs"], { cwd });
  expect(statuses).toEqual({ 1: "pass", 2: "fail", 3: "error", 4: "error" });
});

test("a mistyped option value is refused", async () => {
  const { code, stderr } = await concordat(["list", "commonmark-spec", "--set", "exact=ture"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('did you mean "true"')]);
});

test("the reference's own command, which opens /dev/stdin, works unchanged", async () => {
  const { statuses } = await runReport(["commonmark-spec", "--impl", "node_modules/.bin/commonmark", "--filter", "1"]);
  expect(statuses).toEqual({ 1: "pass" });
});

test.each([`${FENCE} exmaple`, `${FENCE}example`, `${FENCE.slice(1)} example`, FENCE])(
  "an example that begins with %s is not passed over",
  async (opening) => {
    const root = folder({ "spec.txt": `${example("a\n", "a\n")}${opening}\nb\n.\nb\n${FENCE}\n` });
    await expect(loadSuite(root)).rejects.toThrow("spec.txt:6: this fence opens no example");
  },
);

test("an example after the mark that ends the tests still runs", async () => {
  const text = `${example("a\n", "a\n")}<!-- END TESTS -->\n${example("b\n", "b\n")}`;
  expect((await loadSuite(folder({ "spec.txt": text }))).cases).toHaveLength(2);
});

describe("GitHub's form of the spec", () => {
  const SPEC = [
    example("a\n", "\n"),
    example("b\n", "never\n", " disabled"),
    example("c\n", "-e table -e autolink\n", " table autolink"),
    example("d\n", "<IGNORE>\n"),
  ].join("");

  test("a plain command is told the extensions, and a disabled example spoils no verdict", async () => {
    const cwd = folder({ "spec.txt": SPEC, "show.sh": `printf '%s\\n' "$*"` });
    const { code, statuses, byId } = await runReport([".", "--impl", "sh show.sh", "--no-skip"], { cwd });
    expect([code, statuses]).toEqual([0, { 1: "pass", 2: "skip", 3: "pass", 4: "pass" }]);
    expect(byId[2].reason.kind).toBe("set-aside");
  });

  test("extensions are capabilities, and <IGNORE> still wants HTML", async () => {
    const impl = { metadata: { capabilities: ["table"] }, execute: () => ({ ok: false, error: "no" }) };
    const { report } = await run(folder({ "spec.txt": SPEC }), { impl });
    expect(report.runs[0].results.slice(2)).toMatchObject([{ reason: { missing: ["autolink"] } }, { status: "fail" }]);
  });
});
