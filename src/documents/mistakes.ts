// Markdown has no syntax errors, so a mistyped tag is text, and a test that is text cannot fail. This refuses such mistakes.
import { nearMissOf } from "../base/near-miss.ts";
import { BUILT_INS, slotContent, slotOf } from "./built-ins.ts";
import { DocumentError, fatal } from "./errors.ts";
import { Execution } from "./execution.ts";
import type { Frame } from "./frame.ts";
import { findComponent } from "./sources.ts";
import { type BrokenTagNode, descendants, type HiddenNode, type Node, type TagNode } from "./syntax/nodes.ts";

/** A shorter name is too near to ordinary words to tell a mistake from prose. */
const SHORTEST_TELLING_NAME = 6;
const HTML_NAMES = ["output", "content", "caption"];

const CAUSES: Record<HiddenNode["by"], (what: string) => string> = {
  fence: (what) => `this fence extends over ${what}. Close it, and any other that is left open.`,
  comment: (what) => `this comment extends over ${what}. Close it with -->.`,
  backtick: (what) => `this backtick opens a code span that extends over ${what}. Close it, or write it as \\\`.`,
  indent: (what) => `${what} is indented as code, and does not run. Indent it less, or show it in a fence.`,
  info: () => "this fence does not run. Begin a line with three backticks, its language, and exec or eval.",
  brackets: () => "this fence does not run. Write exec or eval after its language as a word, as in ```sh exec.",
};

/** The built-in tag that a broken one was meant to be. */
function meantBy({ name, firstValue }: BrokenTagNode, builtIn: readonly string[]): string | undefined {
  if (!firstValue) return builtIn.find((known) => known === name);
  if (firstValue === "literal" && HTML_NAMES.includes(name)) return undefined;
  const plain = name.toLowerCase();
  const telling = builtIn.filter(({ length }) => length >= SHORTEST_TELLING_NAME);
  const same = builtIn.find((known) => known.toLowerCase() === plain);
  if (firstValue === "literal")
    return same ?? (name.length > SHORTEST_TELLING_NAME ? nearMissOf(name, telling) : undefined);
  return same ?? nearMissOf(name, telling) ?? telling.find((known) => plain.startsWith(known.toLowerCase()));
}

function describeBroken({ name, fault, text }: BrokenTagNode, meant: string): string {
  if (!text.startsWith("<")) return `${name} is not a tag, because its < is missing. Write <${name}.`;
  if (meant !== name || text.startsWith("< "))
    return `${text.replace(/(\w)\s.*|>$/s, "$1")}> is not a tag; did you mean <${meant}>?`;
  if (fault === "unclosed") return `unclosed <${name}>. Add </${name}>, or end the tag with />.`;
  if (fault === "unopened") return `</${name}> closes no tag. Add <${name}> before it, or remove it.`;
  return `malformed <${name}>. Write each prop as a="text" or a={expression}, and end the tag with > or />.`;
}

/** Why a broken tag cannot pass as text, when its name shows that one of `known` was meant. */
export function brokenTagError(node: BrokenTagNode, known: readonly string[]): DocumentError | undefined {
  const meant = meantBy(node, known);
  return meant === undefined ? undefined : fatal(new DocumentError(describeBroken(node, meant), node.position));
}

function isStrict({ scope }: Frame): boolean {
  return Execution.get(scope, "errorsAbort")();
}

export function checkBroken(node: BrokenTagNode, frame: Frame): void {
  const isComponent = isStrict(frame) && /^[A-Z][\w.]*$/.test(node.name) && findComponent(node.name, frame);
  const error = brokenTagError(node, isComponent ? [node.name] : Execution.get(frame.scope, "tagNames")());
  if (error) throw error;
}

/** Whether a tag is an extension's, such as a test or an assertion, or a component that leads to one. */
function leadsToTests(name: string, frame: Frame, seen = new Set<string>()): boolean {
  if (BUILT_INS.has(name) || seen.has(name)) return false;
  if (Execution.get(frame.scope, "tagNames")().includes(name)) return true;
  seen.add(name);
  const inner = findComponent(name, frame)?.content.match(/(?<=^[ \t]*<|><)[A-Z][\w.]*/gm) ?? [];
  return inner.some((other) => leadsToTests(other, frame, seen));
}

export function checkHidden({ by, tagNames, hasBlock, position }: HiddenNode, frame: Frame): void {
  if (!isStrict(frame)) return;
  const name = tagNames.find((candidate) => leadsToTests(candidate, frame));
  if (name !== undefined || hasBlock)
    throw fatal(new DocumentError(CAUSES[by](name === undefined ? "a running fence" : `<${name}>`), position));
}

function firstTestIn(nodes: readonly Node[], frame: Frame): TagNode | undefined {
  for (const node of descendants(nodes)) {
    if (node.kind !== "tag") continue;
    if (leadsToTests(node.name, frame)) return node;
    const { caller } = frame;
    const placed = node.name === "Content" && caller && firstTestIn(slotContent(frame, slotOf(node)), caller.frame);
    if (placed) return placed;
  }
  return undefined;
}

/** A component may choose not to place its children. One that has no way to place them would lose their tests. */
export function checkPlaced(tag: TagNode, frame: Frame, canPlace: (slot: string | undefined) => boolean): void {
  for (const child of tag.children.length > 0 && isStrict(frame) ? tag.children : []) {
    const slot = slotOf(child);
    const lost = child.kind === "tag" && !canPlace(slot) && firstTestIn([child], frame);
    if (!lost) continue;
    const content = slot === undefined ? "<Content />" : `<Content slot="${slot}" />`;
    const message = `<${lost.name}> never runs, since <${tag.name}> has no ${content}. Add that, or move this out.`;
    throw new DocumentError(message, lost.position);
  }
}
