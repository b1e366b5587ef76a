import { audit, loadSuite, run } from "concordat";
import { expect, test } from "vitest";
import { folder } from "../support/cli.ts";

const MARKDOWN = `## 1 Terms

| A | B |
|---|---|
| x | y |

## 2 Codes

### 2.1 Families

| Family | Subject | Owner |
|---|---|---|
| \`CC-NN\`, \`CS-*\` (new) | Consistency | \`check\` |
| POL | Policy | check or edit |
| \`PROTO\` | Refusals | none: \`always\` owed |
| \`META\` | Metadata | retired |

| Other | Table |
|---|---|
| x | y |

## 3 Nothing
`;

const HTML = `<h2>2 Codes</h2><table><thead><tr><th>Family<th>Owner<tbody><tr><td><code>CC-NN</code> <code>CS-*</code><td>check
<tr><td>POL<td><p><code>check</code>, or</p><p><code>edit</code><tr><td>PROTO<td><tr><td>META<td>Retired</table>`;

const RFC = `Request for Comments: 9999\n\n2.  Codes

   +-------------+-------------+
   | Family      | Owner       |
   +-------------+-------------+
   | CC-NN, CS-* | check       |
   | POL         | check, edit |
   | PROTO       | -           |
   | META        | retired     |
   +-------------+-------------+\n`;

function suiteOn(name: string, text: string, codes: object, code = "PROTO-1") {
  const cases = [{ id: "a", operation: "a", expect: { ok: false, error_details: { code } } }];
  return folder({
    [name]: text,
    "suite.json": { spec: { files: name }, capabilities: ["check", "edit"], codes, cases },
  });
}

test.each([
  ["spec.md", MARKDOWN, "§2"],
  ["spec.md", MARKDOWN, 2.1],
  ["spec.md", `**F-Codes.** These:\n${MARKDOWN.split("Families")[1]}`, "F-Codes"],
  ["spec.html", HTML, "2 Codes"],
  ["rfc.txt", RFC, "2"],
])("the families of %s are those of the section's first table (%#)", async (name, text, table) => {
  expect((await loadSuite(suiteOn(name, text, { table }))).codes.families).toEqual({
    "CC-NN": { owner: ["check"] },
    "CS-*": { owner: ["check"] },
    POL: { owner: ["check", "edit"] },
    PROTO: { owner: [] },
    META: { retired: true },
  });
});

test("a code that the table lacks fails the audit, and with `enforce` the run", async () => {
  const suite = suiteOn("spec.md", MARKDOWN, { table: "2", enforce: true }, "NEW-1");
  const finding = (await audit(suite)).findings.find(({ kind }) => kind === "unregistered-code");
  expect(finding.message).toMatch(/NEW-1.*the table of the spec's section 2/);
  const impl = { metadata: {}, execute: () => ({ ok: false, error_details: { code: "NEW-1" } }) };
  expect((await run(suite, { impl })).report.runs[0].results[0].mismatches[0].message).toMatch(
    /registered code family/,
  );
});

test.each([
  [{ table: "9" }, MARKDOWN, /suite\.json:\d+: codes\.table: unknown section "9"/],
  [{ table: "3" }, MARKDOWN, /has no table/],
  [{ table: "2", families: {} }, MARKDOWN, /either `families` or `table`/],
  [{ enforce: true }, MARKDOWN, /either `families` or `table`/],
  [{ table: "2" }, MARKDOWN.replace("| POL", "| CS-*"), /spec\.md:14: .*CS-\* has two rows/],
  [{ table: "2" }, MARKDOWN.replace("| POL", "| POL codes"), /"POL codes" is no prefix/],
])("%j is refused (%#)", async (codes, text, message) => {
  await expect(loadSuite(suiteOn("spec.md", text, codes))).rejects.toThrow(message);
});
