import { fileError } from "../../files/read.ts";
import { defineFormat } from "../../model/format.ts";
import type { CaseDefinition } from "../../model/suite-definition.ts";
import { switchOption } from "../options.ts";
import { findTests, LAYOUTS } from "./layouts.ts";
import { demand, stemOf, textSubject } from "./mapping.ts";
import { hasLostTreeTests } from "./moved-tests.ts";

const HEADINGS = ["#data", "#errors", "#new-errors", "#document-fragment", "#script-on", "#script-off", "#document"];

interface TreeTest {
  line: number;
  sections: Map<string, string[]>;
}

/** Any line may be data where `#errors` follows it. In a test without that section, data ends at the first heading. */
function sectionsIn(rows: readonly string[], line: number): TreeTest["sections"] {
  const hasErrors = rows.includes("#errors");
  const sections = new Map<string, string[]>([["#data", []]]);
  let heading = "#data";
  for (const [index, row] of rows.entries()) {
    const isData = heading === "#data" && hasErrors && row !== "#errors";
    const isHeading = !isData && HEADINGS.includes(row);
    const isFreeText = isData || heading === "#document";
    const at = line + index + 1;
    demand(isHeading || isFreeText || row[0] !== "#", at, `expected one of ${HEADINGS.join(", ")}.`);
    demand(!(isHeading && sections.has(row)), at, `a second ${row} in one test. Each test begins with #data.`);
    if (isHeading) sections.set((heading = row), []);
    else sections.get(heading)?.push(row);
  }
  return sections;
}

/** Only a line feed ends a line: a carriage return is part of a test's data. */
function testsIn(text: string): TreeTest[] {
  const rows = text.split("\n");
  const starts = rows.flatMap((row, index) => (row === "#data" ? index + 1 : []));
  demand(starts[0] === 1, 1, "expected #data, and then a line feed with no carriage return (see git's core.autocrlf).");
  return starts.map((line, index) => ({
    line,
    sections: sectionsIn(rows.slice(line, (starts[index + 1] ?? rows.length + 1) - 1), line),
  }));
}

function toCases({ line, sections }: TreeTest, id: string, skip?: string): CaseDefinition[] {
  const [html, context, dump] = ["#data", "#document-fragment", "#document"].map((name) =>
    sections.get(name)?.join("\n"),
  );
  demand(dump !== undefined, line, "a test needs #document.");
  const named = ["script-on", "script-off"].filter((mode) => sections.has(`#${mode}`));
  return (named.length > 0 ? named : ["script-on", "script-off"]).map((mode) => ({
    id: `${id}/${mode}`,
    line,
    skip,
    operation: "parse",
    input: { html, scripting: mode === "script-on", ...(context && { context }) },
    expect: { ok: true, result: dump.trimEnd() },
  }));
}

export default defineFormat({
  name: "html-tree",
  options: { scripted: "true runs the tests in scripted/ or scripted_*.dat, for a parser that executes scripts" },
  async load(context) {
    if (hasLostTreeTests(context.path))
      throw fileError(
        context.path,
        "has no tree tests: they have moved to web-platform-tests (WPT). Name html/syntax/parsing in a clone of that, or pin the last commit that had them with `concordat init FOLDER --format html-tree`.",
      );
    const { folder, files } = findTests(context.path, LAYOUTS["html-tree"]);
    const skip = switchOption(context, "scripted")
      ? undefined
      : "its scripts must be executed; run it with --set scripted";
    const map = (text: string, file: string): CaseDefinition[] =>
      testsIn(text).flatMap((test, index) =>
        toCases(test, `${stemOf(file)}/${index + 1}`, /^scripted[/_]/.test(file) ? skip : undefined),
      );
    const nested = context.path.endsWith(".dat") ? [] : ["*/**/*.dat"];
    return {
      name: "html-tree",
      cases: await context.mapFiles({ files: [...files, ...nested], as: "text", map }, folder),
      operations: { parse: [] },
      stubs: { "empty-page": () => ({ ok: true, result: "| <html>\n|   <head>\n|   <body>" }) },
      subject: textSubject("parse", "html", { scripting: false }),
    };
  },
});
