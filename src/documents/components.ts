import { messageOf } from "../base/errors.ts";
import { type JsonObject, withPlainNumbers } from "../base/json.ts";
import { isScript } from "../base/paths.ts";
import { Bindings } from "./bindings.ts";
import { RENDERING_NAME } from "./blocks/content-names.ts";
import { slotOf } from "./built-ins.ts";
import { bind, type Component, expandBody, type Frame, gather, type SourceFile, type Write } from "./frame.ts";
import { applyInputs } from "./inputs.ts";
import type { Invocation } from "./invocation.ts";
import { documentLimits } from "./limits.ts";
import { checkPlaced } from "./mistakes.ts";
import { scoped } from "./scope.ts";
import { loadComponent, parseSource } from "./sources.ts";
import { descendants, type Node, SPREAD_PROP } from "./syntax/nodes.ts";

function places(node: Node, slot: string | undefined): boolean {
  if (node.kind === "block") return RENDERING_NAME.test(node.code);
  return node.kind === "tag" && node.name === "Content" && slotOf(node) === slot;
}

async function markdownComponent(source: SourceFile, tag: Invocation): Promise<Component> {
  const document = await parseSource(source, tag.frame.run);
  return {
    meta: document.meta,
    inputs: document.inputs,
    canPlace: (slot) => [...descendants(document.nodes)].some((node) => places(node, slot)),
    expand: (frame) => expandBody(document, frame),
  };
}

function propsFor(tag: Invocation, { inputs }: Component): JsonObject {
  tag.checkProps(undefined);
  const names = tag.propNames.filter((name) => name !== "as" && name !== SPREAD_PROP);
  const props = Object.fromEntries(names.map((name) => [name, withPlainNumbers(tag.jsonProp(name))]));
  try {
    return inputs ? applyInputs(inputs, props) : props;
  } catch (error) {
    throw tag.error(messageOf(error));
  }
}

function checkNesting(tag: Invocation): void {
  const { ancestors, depth } = tag.frame;
  if (ancestors.includes(tag.name))
    throw tag.error(
      `a cycle of components: ${[...ancestors.slice(ancestors.indexOf(tag.name)), tag.name].join(" → ")}`,
    );
  if (depth >= documentLimits.componentNesting)
    throw tag.error(`components are nested deeper than the limit of ${documentLimits.componentNesting} levels`);
}

/** Expands a tag that a file defines. The daemons and persisted tasks of that file end with this call. */
export async function expandComponent(tag: Invocation): Promise<void> {
  const { frame } = tag;
  checkNesting(tag);
  const bindingName = tag.bindingName();
  const source = await loadComponent(tag);
  const load = isScript(source.path)
    ? (await import("./blocks/script-component.ts")).scriptComponent
    : markdownComponent;
  const component = await load(source, tag);
  const props = propsFor(tag, component);
  checkPlaced(tag.node, frame, component.canPlace);
  const inner: Frame = {
    ...frame,
    bindings: new Bindings(),
    meta: component.meta,
    props,
    ancestors: [...frame.ancestors, tag.name],
    depth: frame.depth + 1,
    caller: { children: tag.node.children, frame },
    isCaptured: frame.isCaptured || bindingName !== undefined,
  };
  for (const [name, value] of Object.entries(props)) bind(inner, name, value);
  const expandTo = (write: Write): Promise<void> =>
    scoped((scope) => component.expand({ ...inner, scope, write }), frame.scope);
  if (bindingName === undefined) await expandTo(frame.write);
  else bind(frame, bindingName, await gather(expandTo));
}
