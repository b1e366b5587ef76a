import type { Position } from "../errors.ts";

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
  text: string;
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

export type Node = TextNode | TagNode | BrokenTagNode | BlockNode;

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
