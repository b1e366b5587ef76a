import { listOf, repeatNumberer } from "../base/collections.ts";
import type { SpecText } from "../model/audit-settings.ts";
import type { CaseInfo } from "../model/case.ts";
import { type Rule, ruleKey } from "../model/rule.ts";
import { type Block, collapseSpace, type SpecFile } from "./block.ts";
import { levelOf } from "./keywords.ts";
import { namedRules } from "./named-rules.ts";
import { readSpec, type SpecOfSuite } from "./read-spec.ts";
import { type Requirement, readRequirements, requirementsFileOf } from "./requirements.ts";

const NUMBERED_TITLE = /^(?:§\s*)?(\d+(?:\.\d+)*)\.?(?:[\s:)]|$)/;
const PRODUCTION = /^[ \t]*(<[^<>\n]+>)\s*::=.*(?:\n(?![ \t]*(?:$|`{3}|<[^<>\n]+>\s*::=)).*)*/gm;

function appendText(rule: Rule, text: string): void {
  rule.text = [rule.text, collapseSpace(text)].filter(Boolean).join("\n");
}

function sectionNumberOf({ kind, text }: Block): string | undefined {
  return kind === "heading" ? NUMBERED_TITLE.exec(text.trim())?.[1] : undefined;
}

/** A section's own text runs to the next heading. */
function numberedSections({ file, blocks }: SpecFile): Rule[] {
  const rules: Rule[] = [];
  let open: Rule | undefined;
  for (const block of blocks) {
    const number = sectionNumberOf(block);
    if (block.kind === "heading") open = undefined;
    if (number !== undefined) rules.push((open = { id: `§${number}`, source: { file, line: block.line } }));
    if (open) appendText(open, block.text);
  }
  return rules;
}

/** The items of each run of ordered lists. An item below a numbered heading is a part of that section. */
function listsIn({ file, blocks }: SpecFile): Rule[][] {
  const lists: Map<string, Rule>[] = [];
  let section: string[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.kind === "heading") section = listOf(sectionNumberOf(block));
    if (block.items.length > 0 && !blocks[index - 1]?.items.length) lists.push(new Map());
    for (const depth of block.items.keys()) {
      const id = `§${[...section, ...block.items.slice(0, depth + 1)].join(".")}`;
      const rule = lists.at(-1)?.get(id) ?? { id, source: { file, line: block.line } };
      lists.at(-1)?.set(id, rule);
      if (depth === block.items.length - 1) appendText(rule, block.text);
    }
  }
  return lists.map((list) => [...list.values()]);
}

/**
 * Where lists share numbers, the longest has them plain and the others gain `#2`. Such another list is left out if it has
 * no keyword of RFC 2119 while some list does, as a summary or an example has none.
 */
function numberedItems(files: readonly SpecFile[], sections: readonly Rule[]): Rule[] {
  const lists = files.flatMap(listsIn);
  const isNormative = (list: readonly Rule[]): boolean => list.some(({ text = "" }) => levelOf(text));
  const usesKeywords = lists.some(isNormative);
  const distinct = repeatNumberer(
    "#",
    sections.map(({ id }) => id),
  );
  const numbers = new Set<string>();
  const kept = new Set<Rule>();
  for (const list of lists.toSorted((a, b) => Number(isNormative(b)) - Number(isNormative(a)) || b.length - a.length)) {
    if (usesKeywords && !isNormative(list) && list.some(({ id }) => numbers.has(id))) continue;
    for (const rule of list) {
      numbers.add(rule.id);
      kept.add(Object.assign(rule, { id: distinct(rule.id) }));
    }
  }
  return lists.flat().filter((rule) => kept.has(rule));
}

/** A production runs to the next blank line, or the next production. */
function productions({ file, blocks }: SpecFile): Rule[] {
  return blocks.flatMap(({ written, line }) =>
    Array.from(written.matchAll(PRODUCTION), ({ 0: text, 1: id = "", index }) => ({
      id,
      source: { file, line: line + written.slice(0, index).split("\n").length - 1 },
      text: collapseSpace(text),
    })),
  );
}

function rulesMatching(pattern: string | RegExp, { file, text }: SpecFile): Rule[] {
  const flags = typeof pattern === "string" ? "" : pattern.flags.replace(/[gmy]/g, "");
  const rules: Rule[] = [];
  let [line, counted] = [1, 0];
  for (const found of text.matchAll(new RegExp(pattern, `gm${flags}`))) {
    line += text.slice(counted, found.index).split("\n").length - 1;
    counted = found.index;
    const id = (found.slice(1).find((group) => group !== undefined) ?? found[0]).trim();
    const paragraphEnd = text.indexOf("\n\n", found.index + found[0].length);
    const paragraph = text.slice(found.index, paragraphEnd < 0 ? undefined : paragraphEnd);
    if (id) rules.push({ id, source: { file, line }, text: collapseSpace(paragraph.slice(0, 2000)) });
  }
  return rules;
}

/** A spec with other rules may number its headings too, or hold a grammar. Those are then rules only when a case cites one. */
function rulesIn(files: readonly SpecFile[], spec: SpecText, cited: ReadonlySet<string>): Rule[] {
  const { ids, pattern, numbered, requirements } = spec;
  const sections = files.flatMap(numberedSections);
  const items = numbered ? numberedItems(files, sections) : [];
  if (pattern !== undefined) return [...files.flatMap((file) => rulesMatching(pattern, file)), ...items];
  if (ids === "headings") return [...sections, ...items];
  const isCited = (rules: readonly Rule[]): boolean => rules.some(({ id }) => cited.has(ruleKey(id)));
  const named = namedRules(files, [...cited]);
  const grammar = files.flatMap(productions);
  const hasOthers = named.areKnown || requirements !== undefined;
  return [
    ...(ids !== "named" && (!hasOthers || isCited(sections)) ? sections : []),
    ...items,
    ...named.rules,
    ...(numbered || isCited(grammar) ? grammar : []),
  ];
}

/** The rules of the text, as they are where a case cites `id`, with the numbered sections whatever else it has. */
export function rulesBeside(id: string, files: readonly SpecFile[], spec: SpecText): Rule[] {
  return [...rulesIn(files, spec, new Set([ruleKey(id)])), ...files.flatMap(numberedSections)];
}

export interface Spec {
  files: readonly SpecFile[];
  requirements: readonly Requirement[];
  /** By `ruleKey`, requirements included. A rule that is defined twice has the place of the first, and the text of both. */
  rules: ReadonlyMap<string, Rule>;
}

export function citedBy({ gates }: CaseInfo): string[] {
  return gates.rules?.map(ruleKey) ?? [];
}

/** Reads a suite's spec. What its cases cite tells which kinds of rule count. Throws `FileError`. */
export async function readRules(suite: SpecOfSuite, cases: readonly CaseInfo[]): Promise<Spec> {
  const { spec = {} } = suite;
  const files = await readSpec(suite);
  const path = requirementsFileOf(suite);
  const requirements = path === undefined ? [] : await readRequirements(path);
  const rules = new Map<string, Rule>();
  for (const rule of [
    ...rulesIn(files, spec, new Set(cases.flatMap(citedBy))),
    ...(spec.rules ?? []).map((id): Rule => ({ id })),
  ]) {
    const first = rules.get(ruleKey(rule.id));
    if (!first) rules.set(ruleKey(rule.id), rule);
    else if (rule.text) appendText(first, rule.text);
  }
  for (const requirement of requirements) rules.set(ruleKey(requirement.id), requirement);
  return { files, requirements, rules };
}
