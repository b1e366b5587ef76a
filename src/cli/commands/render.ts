import { installTestingVocabulary } from "../../documents/testing/install.ts";
import { defineCommand } from "../command.ts";
import { DOCUMENT_KEYS, printDocuments } from "../document-run.ts";

export default defineCommand({
  description: "Run a Markdown document without its tests, and print it",
  operands: { "<doc>": "a Markdown file" },
  options: DOCUMENT_KEYS,
  examples: ["concordat render spec.md", "concordat render spec.md --raw > published.md"],
  run: ({ operands, flags, io }) => printDocuments(operands, flags, io, installTestingVocabulary),
});
