import { defineCommand } from "../command.ts";
import { DOCUMENT_KEYS, documentsFor } from "../document-flags.ts";
import { printDocuments } from "../document-run.ts";

export default defineCommand({
  description: "Run a Markdown document without its tests, and print it",
  operands: { "<doc>": "a Markdown file" },
  options: DOCUMENT_KEYS,
  examples: ["concordat render spec.md", "concordat render spec.md --raw > published.md"],
  run: async ({ operands, flags, io }) =>
    printDocuments(await documentsFor(operands, flags, { isTesting: false }), flags, io),
});
