import { join } from "node:path";
import { audit } from "concordat";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { draftRequirements } from "../../src/audit/draft.ts";
import { concordat, folder, read, write } from "../support/cli.ts";

const BOILERPLATE = 'The key words "MUST", "SHOULD" and "MAY" are to be read as in RFC 2119.';

const MARKDOWN = `# Clocks

${BOILERPLATE}

1. A clock **MUST** tick, e.g. once a
   second. It MAY chime.

\`\`\`
// A comment MUST NOT count.
\`\`\`

<!-- Nor MUST this. -->
`;

const HTML = `<head><title>MUST</title></head><h1>Clocks</h1><p>${BOILERPLATE}</p>
<ol><li>A clock <em class="rfc2119">must</em> tick, e.g. once a
second. It MAY&nbsp;chime.</ol><pre>A comment <b>MUST</b> NOT count.</pre><script>"MUST"</script>`;

const RFC = `Request for Comments: 9999

1.  Clocks

   ${BOILERPLATE}

   A clock MUST tick, e.g. once

Example                      Standards Track                    [Page 1]
\f
RFC 9999                         Clocks                     January 2026

   a second.  It MAY chime.

     tick = "t" ; A comment MUST NOT count.
`;

const suiteOn = (name: string, text: string) => folder({ "suite.json": { spec: { files: name } }, [name]: text });

test.each([
  ["spec.md", MARKDOWN],
  ["spec.html", HTML],
  ["rfc.txt", RFC.replaceAll("\n", "\r\n")],
])("the requirements of %s are its sentences with a keyword, and no code or boilerplate", async (name, text) => {
  const cwd = suiteOn(name, text);
  await draftRequirements(cwd, join(cwd, "requirements.yaml"));
  expect(parse(read(cwd, "requirements.yaml"))).toEqual([
    { id: "REQ-1", level: "must", quote: "A clock MUST tick, e.g. once a second." },
    { id: "REQ-2", level: "may", quote: "It MAY chime." },
  ]);
});

test("a level that was set by hand outlasts a rewording that keeps the keyword", async () => {
  const cwd = suiteOn("spec.md", "A bell SHOULD ring on every hour.");
  write(cwd, { "requirements.yaml": "- {id: BELL, level: may, quote: A bell SHOULD ring on the hour.}" });
  await concordat(["audit", "--draft-requirements", "requirements.yaml"], { cwd });
  expect(parse(read(cwd, "requirements.yaml"))).toEqual([
    { id: "BELL", level: "may", quote: "A bell SHOULD ring on every hour." },
  ]);
});

test("drafting again keeps ids, addresses and comments through edits, moves and repeats", async () => {
  const cwd = suiteOn("spec.md", "A bell SHOULD ring on the hour. Hands MUST turn. Hands MUST turn. A face MAY glow.");
  const draft = () => concordat(["audit", "--draft-requirements", "requirements.yaml"], { cwd });
  await draft();
  const edited = read(cwd, "requirements.yaml").replace(
    "- id: REQ-1",
    "# Mine.\n- url: https://example.org/#bell\n  id: 1.10",
  );
  write(cwd, {
    "requirements.yaml": edited,
    "spec.md": "Springs MUST be wound. Hands MUST turn.\n\nHands _MUST_ turn. A bell MUST ring on every hour.",
  });
  expect((await draft()).stdout).toMatch(/1 requirement added, 1 reworded, 2 unchanged[\s\S]*no longer holds.*REQ-4/);
  const text = read(cwd, "requirements.yaml");
  expect(text).toContain("# Mine.");
  expect(parse(text, { schema: "failsafe" }).map(Object.values)).toEqual([
    ["https://example.org/#bell", "1.10", "must", "A bell MUST ring on every hour."],
    ["REQ-2", "must", "Hands MUST turn."],
    ["REQ-3", "must", "Hands MUST turn."],
    ["REQ-4", "may", "A face MAY glow."],
    ["REQ-5", "must", "Springs MUST be wound."],
  ]);
});

const citing = (spec: object, rules: string[], files: object) =>
  folder({
    "suite.json": { spec, cases: [{ id: "a", operation: "a", rules, expect: { ok: true, result: 3 } }] },
    ...files,
  });

test("an audit gives coverage by level, and fails on a quote that the spec no longer holds", async () => {
  const requirements = [
    { id: "tick", level: "MUST", quote: "A clock **MUST** tick, e.g.\nonce a second" },
    { id: "chime", level: "may", quote: "It MAY chime." },
    { id: "hidden", level: "should", quote: "Nor MUST this." },
  ];
  const spec = { files: "spec.md", requirements: "requirements.json" };
  const { coverage, findings } = await audit(
    citing(spec, ["tick", "hidden"], { "spec.md": MARKDOWN, "requirements.json": requirements }),
  );
  expect(coverage.levels).toEqual({
    must: { defined: 1, covered: 1 },
    should: { defined: 1, covered: 1 },
    may: { defined: 1, covered: 0 },
  });
  expect(findings.map(({ kind, subject }) => `${kind} ${subject}`)).toEqual([
    "stale-quote hidden",
    "uncovered-rule chime",
  ]);
});

test.each([
  [
    "spec.md",
    "1. A\n1. B\n\n   1. C\n   1. D\n\nText.\n\n2. E\n\n## 7 Lists\n\n1. F\n\n```\n<a b> ::= x\n  | y\n<c> ::= z\n```",
  ],
  [
    "spec.html",
    '<ol><li>A<li>B<ol><li>C<li>D</ol></ol><p>Text.<ol start="2"><li>E</ol><h2>7 Lists</h2><ol><li>F</ol><pre>&lt;a b> ::= x\n&lt;c> ::= z</pre>',
  ],
])("with `numbered`, the items of %s are rules as they render, and so are its productions", async (name, text) => {
  const { coverage } = await audit(citing({ files: name, numbered: true }, ["2.2", "a b"], { [name]: text }));
  expect(coverage.rules.map(({ id }) => id)).toEqual([
    "§7",
    "§1",
    "§2",
    "§2.1",
    "§2.2",
    "§2#2",
    "§7.1",
    "<a b>",
    "<c>",
  ]);
  expect(coverage.rules.filter(({ cases }) => cases.length > 0).map(({ id }) => id)).toEqual(["§2", "§2.2", "<a b>"]);
});
