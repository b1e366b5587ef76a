import type { Attempt } from "../base/attempt.ts";
import { groupBy } from "../base/collections.ts";
import { FileError } from "../base/errors.ts";
import { recordOf } from "../base/json.ts";
import type { FileProblem } from "../base/problem.ts";
import { unknownName } from "../base/suggest.ts";
import type { CodeFamily } from "../model/audit-settings.ts";
import { type Rule, ruleKey } from "../model/rule.ts";
import { type Block, collapseSpace, type SpecFile } from "./block.ts";
import { readSpec, type SpecOfSuite } from "./read-spec.ts";
import { rulesBeside } from "./rules.ts";

const NO_OWNER = /^(?:\(?(?:none|n\/a)\b(?![-_])|[-–—]*$)/i;
const RETIRED = /^\(?retired\b(?![-_])/i;

/** From the line that defines a rule to the next heading, or for a heading to the end of its subsections. */
function sectionOf({ source, text = "" }: Rule, { blocks }: SpecFile): Block[] {
  const line = source?.line ?? 1;
  // One line of HTML may hold many blocks.
  const own = blocks.findIndex((block) => block.line === line && text.startsWith(collapseSpace(block.written)));
  const start = own >= 0 ? own : blocks.findLastIndex((block) => block.line <= line);
  const { rank = Infinity } = blocks[start] ?? {};
  const rest = blocks.slice(start + 1);
  const end = rest.findIndex((block) => block.kind === "heading" && (block.rank ?? 0) <= rank);
  return end < 0 ? rest : rest.slice(0, end);
}

function textOf(cell: readonly Block[]): string {
  return collapseSpace(cell.map(({ text }) => text).join(" "));
}

/** What a cell marks as code, or else all its words. */
function namesIn(cell: readonly Block[]): string[] {
  const marked = cell.flatMap(({ codeSpans = [] }) => codeSpans);
  const names = marked.length > 0 ? marked : textOf(cell).split(/[,;]|\bor\b(?![-_])/);
  return names.map((name) => name.trim()).filter(Boolean);
}

function familyIn(cell: readonly Block[]): CodeFamily {
  if (RETIRED.test(textOf(cell))) return { retired: true };
  return { owner: NO_OWNER.test(textOf(cell)) ? [] : namesIn(cell) };
}

/** Throws `FileError`. */
function familiesIn(file: string, cells: readonly Block[]): Record<string, CodeFamily> {
  const lastColumn = cells.reduce((most, { cell }) => Math.max(most, cell?.column ?? 0), 0);
  const families = new Map<string, CodeFamily>();
  const problems: FileProblem[] = [];
  for (const row of groupBy(cells, ({ cell }) => cell?.row).values()) {
    if (row.every(({ cell }) => cell?.isHeader)) continue;
    const at = (column: number): Block[] => row.filter(({ cell }) => cell?.column === column);
    const refuse = (message: string): void =>
      void problems.push({ source: { file, line: row[0]?.line }, message: `codes.table: ${message}` });
    const prefixes = namesIn(at(0));
    if (lastColumn === 0) refuse("the table has one column. Add a last one for the owning capabilities.");
    else if (prefixes.length === 0) refuse("this row names no family. Write its prefix in the first column.");
    for (const prefix of prefixes) {
      if (/\s/.test(prefix)) refuse(`"${prefix}" is no prefix of a code. Mark the prefix as code, or write it alone.`);
      else if (families.has(prefix)) refuse(`the family ${prefix} has two rows. Join them.`);
      families.set(prefix, familyIn(at(lastColumn)));
    }
  }
  if (problems.length > 0) throw new FileError(problems);
  return recordOf([...families]);
}

/** The families in the first table of a section, or why there is no such table. Throws `FileError` for a row that is wrong. */
export async function readCodeTable(
  id: string,
  suite: SpecOfSuite,
): Promise<Attempt<Record<string, CodeFamily>, string>> {
  const files = await readSpec(suite);
  if (files.length === 0)
    return { ok: false, error: "it needs the spec's text. Name that, as in spec: { files: [spec.md] }." };
  const headings = files.flatMap(({ file, blocks }) =>
    blocks.flatMap(({ kind, text, line }) =>
      kind === "heading" ? { id: collapseSpace(text), text: collapseSpace(text), source: { file, line } } : [],
    ),
  );
  const rules = [...rulesBeside(id, files, suite.spec ?? {}), ...headings];
  const rule = rules.find((one) => ruleKey(one.id) === ruleKey(id));
  const file = files.find((one) => one.file === rule?.source?.file);
  if (!rule || !file) return { ok: false, error: unknownName("section", id, new Set(rules.map((one) => one.id))) };
  const section = sectionOf(rule, file);
  const table = section.find(({ cell }) => cell)?.cell?.table;
  const families = familiesIn(
    file.file,
    section.filter(({ cell }) => cell && cell.table === table),
  );
  if (Object.keys(families).length > 0) return { ok: true, value: families };
  return {
    ok: false,
    error: `the section ${id} of ${file.file} has no table with rows. Name the section that has it.`,
  };
}
