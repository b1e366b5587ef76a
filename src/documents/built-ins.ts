import { messageOf } from "../base/errors.ts";
import { DocumentError } from "./errors.ts";
import { bind, captureTrimmed, type Frame } from "./frame.ts";
import type { Invocation } from "./invocation.ts";
import type { Node } from "./syntax/nodes.ts";

const SLOT_NAME = /^[a-zA-Z][a-zA-Z0-9_-]*$/;

export function slotOf(node: Node): string | undefined {
  const prop = node.kind === "tag" ? node.props.find(({ name }) => name === "slot") : undefined;
  if (!prop) return undefined;
  if (prop.kind === "literal" && prop.value !== true && SLOT_NAME.test(prop.value)) return prop.value;
  throw new DocumentError('"slot" takes a name in quotes: a letter, then letters, digits, _ or -', node.position);
}

/** The caller's children for a slot, or for the default one. */
export function slotContent({ caller }: Frame, slot: string | undefined): Node[] {
  return caller?.children.filter((child) => slotOf(child) === slot) ?? [];
}

/** The frame in which the caller's children expand as if they stood where they were written, but live as long as `frame`. */
export function callerFrame(frame: Frame): Frame {
  const { bindings, meta, props, ancestors, caller } = frame.caller?.frame ?? frame;
  return { ...frame, bindings, meta, props, ancestors, caller };
}

/** As `callerFrame`, with what the component knows laid over what the caller does. */
export function placedFrame(frame: Frame): Frame {
  const outer = callerFrame(frame);
  return {
    ...outer,
    bindings: frame.bindings.over(outer.bindings),
    meta: { ...outer.meta, ...frame.meta },
    props: { ...outer.props, ...frame.props },
  };
}

async function expandContent(tag: Invocation): Promise<void> {
  const { frame, node } = tag;
  tag.checkProps(["slot"]);
  if (tag.hasContent) throw tag.error("it takes no children. End the tag with />.");
  if (!frame.caller) throw tag.error("it works only in a component, and this is the root document");
  await frame.run.expand(slotContent(frame, slotOf(node)), placedFrame(frame));
}

async function expandCapture(tag: Invocation): Promise<void> {
  tag.checkProps(["as", "select"], ["as"]);
  const name = tag.bindingName() as string;
  const selector = tag.textProp("select");
  if (tag.node.children.length === 0) throw tag.error("there is nothing to capture. Put content between its tags.");
  const text = await captureTrimmed(tag.node.children, tag.frame);
  if (selector === undefined) return bind(tag.frame, name, text);
  const { selectText } = await import("./select.ts");
  try {
    bind(tag.frame, name, selectText(text, selector));
  } catch (error) {
    throw tag.error(`cannot select ${JSON.stringify(selector)}: ${messageOf(error)}`);
  }
}

async function expandOutput(tag: Invocation): Promise<void> {
  tag.checkProps([]);
  await tag.expandTo(tag.write);
}

export const BUILT_INS: ReadonlyMap<string, (tag: Invocation) => Promise<void>> = new Map([
  ["Capture", expandCapture],
  ["Content", expandContent],
  ["Output", expandOutput],
]);
