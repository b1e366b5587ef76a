import { join } from "node:path";
import { audit } from "concordat";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeDraft, draftRequirements } from "../../src/audit/draft.ts";
import { offsetFinder } from "../../src/spec/quotes.ts";
import { folder, readJson, write } from "../support/cli.ts";

const RFC = "Request for Comments: 9999\n\n1.  Gates\n\n";

function suiteOn(name: string, text: string, files = {}) {
  const cases = [{ id: "a", operation: "a", expect: { result: 3 } }];
  return folder({ "suite.json": { spec: { files: name, requirements: "req.json" }, cases }, [name]: text, ...files });
}

const staleIn = async (cwd) => (await audit(cwd)).findings.filter(({ kind }) => kind === "stale-quote");

test.each([
  [
    "a sentence that runs on into a list, past a note",
    "spec.html",
    '<p>A gate SHOULD open for</p><ul><li>carts, and<p class="note">Even big ones.</li><li>horses.</li></ul><p>It is red.',
    ["should A gate SHOULD open for carts, and […] horses."],
  ],
  [
    "items that end the sentence before them",
    "spec.md",
    "Gates differ. A toll gate:\n\n- MUST count carts\n- MAY count horses\n",
    ["must A toll gate: MUST count carts", "may A toll gate: […] MAY count horses"],
  ],
  [
    "a long list, by the start of each item",
    "spec.md",
    `A gate MUST do the following.\n\n1. Open. ${"Slowly so. ".repeat(120)}\n2. Close.\n`,
    ["must A gate MUST do the following. Open. […] Close."],
  ],
  [
    "a sentence that runs on into code",
    "spec.md",
    "A name MUST match:\n\n```\n[a-z]+\n```\n",
    ["must A name MUST match: [a-z]+"],
  ],
  [
    "sentences that begin in lower case, and stops that end none",
    "spec.md",
    "A gate MUST shut. `delay` MAY be 1, 2, etc. and so on (see Fig. 2. It is clear). It SHOULD creak, e.g. loudly.",
    [
      "must A gate MUST shut.",
      "may delay MAY be 1, 2, etc. and so on (see Fig. 2. It is clear).",
      "should It SHOULD creak, e.g. loudly.",
    ],
  ],
  [
    "a table without outer pipes, and a cell that is only a keyword",
    "spec.md",
    "Part | Rule\n--- | ---\nbolt | It MUST slide\nbell | OPTIONAL\n",
    ["must It MUST slide", "may bell | OPTIONAL"],
  ],
  [
    "an unknown inline element, and a link to the paragraph",
    "spec.html",
    '<p>A <x-ref>gate</x-ref> <span class="bcp14">MUST</span> shut.<a class="pilcrow">¶</a></p>',
    ["must A gate MUST shut."],
  ],
  [
    "informative parts of HTML",
    "spec.html",
    `<div class="example"><p>It MUST wait.</div><aside>It MAY hum.</aside><section class="informative"><h2>A</h2><p>It MAY sag.</section>
    <h2>B</h2><p><em>This section is non-normative.</em><h3>B.1</h3><p>It MAY rust.<h2>C</h2><p>It MUST shut.`,
    ["must It MUST shut."],
  ],
  [
    "informative parts of Markdown",
    "spec.md",
    `## A (informative)\n\nIt MAY sag.\n\n## B\n\n> [!NOTE]\n> One.\n>\n> It MUST hum.\n\n<div class="example">\n\nIt MUST wait.\n\n</div>
\nNote: It MAY rust.\n\nNote: It MUST shut.`,
    ["must Note: It MUST shut."],
  ],
  [
    "the notes of an RFC that says they are not normative",
    "rfc.txt",
    `${RFC}   All notes are non-normative.  It MAY shut.\n\n   NOTE: It MUST hum.\n\n      It MUST wait.\n\n      |  Note: One.\n      |\n      |  It MUST sag.\n`,
    ["may It MAY shut."],
  ],
  [
    "keywords that a spec writes in lower case",
    "spec.html",
    '<p>A gate must shut. A bell is optional.<p>"must" and its kin are keywords. These words do not appear in all uppercase letters.',
    ["must A gate must shut."],
  ],
  [
    "an RFC's compact list, and a line that only looks like an item",
    "rfc.txt",
    `${RFC}   Rules:\n   *  A bolt MUST slide as far as it can, by the rules in Section\n      4.  It is iron.\n   *  A bell MAY ring.\n`,
    ["must A bolt MUST slide as far as it can, by the rules in Section 4.", "may A bell MAY ring."],
  ],
  [
    "an RFC's definitions",
    "rfc.txt",
    `${RFC}   gate_id\n         REQUIRED.  The name of the gate.  It is short.\n\n   delay:  OPTIONAL.  In seconds.\n`,
    ["must gate_id REQUIRED. The name of the gate.", "may delay: OPTIONAL. In seconds."],
  ],
  [
    "an RFC's table, whose cells have several lines",
    "rfc.txt",
    `${RFC}   +======+==========+
   | Part | Rule     |
   +======+==========+
   | bolt | It MUST  |
   |      | slide.   |
   +------+----------+
   | bell | MAY ring |
   +------+----------+\n`,
    ["must It MUST slide.", "may bell | MAY ring"],
  ],
  [
    "a comment in ABNF",
    "rfc.txt",
    `${RFC}      gate = 1*DIGIT\n      bolt = DIGIT\n             ; MUST be odd\n`,
    ["must bolt = DIGIT ; MUST be odd"],
  ],
  ["an early RFC, which is not indented", "rfc.txt", `${RFC}A gate MUST shut.\n`, ["must A gate MUST shut."]],
])("drafting reads %s, and the audit finds each quote", async (_, name, text, wanted) => {
  const cwd = suiteOn(name, text);
  await draftRequirements(cwd, join(cwd, "req.json"));
  expect(readJson(cwd, "req.json").map(({ level, quote }) => `${level} ${quote}`)).toEqual(wanted);
  expect(await staleIn(cwd)).toEqual([]);
  expect(await draftRequirements(cwd, join(cwd, "req.json"))).toMatchObject({ added: [], reworded: [], gone: [] });
});

test("a draft says where it left a keyword out", async () => {
  const cwd = suiteOn("spec.md", "It MUST shut.\n\nExample: It MAY hum.\n");
  expect(describeDraft("req.json", await draftRequirements(cwd, join(cwd, "req.json")))).toMatch(
    /left out: .*spec\.md:3\n/,
  );
});

test("quotes that earlier drafts made still hold and are not drafted twice, and parts out of order do not hold", async () => {
  const quotes = ["A gate SHOULD open for", "Part | Rule --- | --- bolt | It MUST slide", "horses. […] carts"];
  const cwd = suiteOn(
    "spec.md",
    "A gate SHOULD open for\n\n- carts\n- horses.\n\nPart | Rule\n--- | ---\n[bolt](#b) | It MUST slide\n",
    {
      "req.json": quotes.map((quote, n) => ({ id: `R${n}`, level: "must", quote })),
    },
  );
  expect(await staleIn(cwd)).toMatchObject([{ subject: "R2" }]);
  expect(await draftRequirements(cwd, join(cwd, "req.json"))).toMatchObject({ kept: ["R0", "R1"], added: [] });
});

test("each of many like sentences keeps its id when a word changes in all", async () => {
  const spec = (who) => Array.from({ length: 300 }, (_, n) => `A ${who} MUST send field ${n % 20} to port ${n % 17}.`);
  const cwd = suiteOn("spec.md", spec("server").join("\n\n"));
  await draftRequirements(cwd, join(cwd, "req.json"));
  write(cwd, { "spec.md": spec("host").join("\n\n") });
  await draftRequirements(cwd, join(cwd, "req.json"));
  expect(readJson(cwd, "req.json").map(({ quote }) => quote)).toEqual(spec("host"));
});

test("the index finds the offsets that a plain search does", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "a", "a", "b"), minLength: 60, maxLength: 90 });
  const property = fc.property(text, fc.nat(40), fc.integer({ min: 1, max: 40 }), (whole, from, length) => {
    const part = whole.slice(from, from + length);
    expect(offsetFinder(whole)(part)).toEqual([...whole].flatMap((_, at) => (whole.startsWith(part, at) ? at : [])));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
