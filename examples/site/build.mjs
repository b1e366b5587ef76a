// Runs CommonMark's examples on three libraries, one of them in two versions, and builds a site of the reports.
import { join } from "node:path";
import { run, site } from "concordat";

const out = process.argv[2] ?? join(import.meta.dirname, "out");
const beside = (path) => join(import.meta.dirname, path);
const suite = "commonmark-spec";

const runs = {
  "marked-4": { impl: beside("marked-4.mjs") },
  marked: { impl: beside("../commonmark/marked.mjs"), known: beside("../commonmark/marked.known.yaml") },
  "markdown-it": { impl: beside("../commonmark/markdown-it.mjs") },
  commonmark: { impl: beside("../commonmark/commonmark.mjs") },
};

const reports = [];
for (const [name, options] of Object.entries(runs)) {
  const report = join(out, "reports", `${name}.json`);
  await run(suite, { ...options, reporter: `json=${report}` });
  reports.push(report);
}
await site(reports, { suite, out });
console.log(`Open ${join(out, "index.html")}`);
