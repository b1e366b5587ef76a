import type { Position } from "../errors.ts";

/** The name of the prop that stands for `{...rest}`. */
export const SPREAD_PROP = "...";

export type Prop = { name: string } & (
  | { kind: "literal"; value: string | true }
  | { kind: "expression"; source: string }
);

interface TextNode {
  kind: "text";
  text: string;
  position: Position;
}

export interface TagNode {
  kind: "tag";
  name: string;
  props: Prop[];
  children: Node[];
  /** As written, from `<` to the end of the closing tag. */
  text: string;
  position: Position;
}

/** Something that begins like a tag and is not one. It is text, unless its name shows that a tag was meant. */
export interface BrokenTagNode {
  kind: "broken";
  name: string;
  fault: "unclosed" | "unopened" | "malformed";
  /** How the value of its first prop is written, if that has one. */
  firstValue?: Prop["kind"];
  text: string;
  position: Position;
}

/** Tags, or a running fence, that a likely mistake has turned into text. */
export interface Hidden {
  by: "fence" | "comment" | "backtick" | "indent" | "info" | "brackets";
  tagNames: string[];
  hasBlock: boolean;
}

/** Marks the place of such a mistake. The text itself is in the nodes that follow. */
export interface HiddenNode extends Hidden {
  kind: "hidden";
  text: "";
  position: Position;
}

export interface Modifier {
  name: string;
  value?: string;
}

/** A fence that runs. */
export interface BlockNode {
  kind: "block";
  language: string;
  modifiers: Modifier[];
  /** With LF line ends, whatever the file has. */
  code: string;
  isClosed: boolean;
  position: Position;
}

export type Node = TextNode | TagNode | BrokenTagNode | HiddenNode | BlockNode;

export function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

export function isBlank(nodes: readonly Node[]): boolean {
  return nodes.every((node) => node.kind === "text" && node.text.trim() === "");
}

/** Every node, parents before their children. */
export function* descendants(nodes: readonly Node[]): Generator<Node> {
  const pending = nodes.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    if (node.kind === "tag") for (const child of node.children.toReversed()) pending.push(child);
  }
}
