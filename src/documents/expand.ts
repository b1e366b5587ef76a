import { yieldIfDue } from "../base/deadline.ts";
import { runBlock } from "./blocks/run-block.ts";
import { BUILT_INS } from "./built-ins.ts";
import { expandComponent } from "./components.ts";
import { type DocumentError, fatal, toDocumentError } from "./errors.ts";
import { Execution } from "./execution.ts";
import type { Frame } from "./frame.ts";
import { interpolateText } from "./interpolate.ts";
import { Invocation } from "./invocation.ts";
import { documentLimits } from "./limits.ts";
import { checkBroken, checkHidden } from "./mistakes.ts";
import { type Node, type TagNode, withLf } from "./syntax/nodes.ts";
import { tooManyTags } from "./tag-limit.ts";

function textOf(written: string, frame: Frame): string {
  const text = frame.isCaptured ? withLf(written) : written;
  return text.includes("{") ? interpolateText(text, frame) : text;
}

async function expandAsUsual(tag: Invocation): Promise<string> {
  const builtIn = BUILT_INS.get(tag.name);
  await (builtIn ?? expandComponent)(tag);
  return "";
}

async function expandTag(node: TagNode, frame: Frame): Promise<string> {
  const { run, scope } = frame;
  if (++run.expansions > documentLimits.expansions) throw tooManyTags(node);
  const pause = yieldIfDue();
  if (pause) await scope.race(pause);
  // A tag that an extension takes, such as an assertion, is an action. Any other is one only through what it runs.
  run.actions++;
  const passedOn = (tag: Invocation): Promise<string> => {
    run.actions--;
    return expandAsUsual(tag);
  };
  return Execution.get(scope, "expandInvocation", passedOn)(new Invocation(node, frame));
}

function expandNode(node: Node, frame: Frame): string | Promise<string> {
  if (node.kind === "tag") return expandTag(node, frame);
  if (node.kind === "block") return runBlock(node, frame);
  if (node.kind === "broken") checkBroken(node, frame);
  if (node.kind === "hidden") checkHidden(node, frame);
  return textOf(node.text, frame);
}

/** Throws the error on, or gives the comment that stands in its place. */
function recover(error: DocumentError, { run, scope, isDocumentation }: Frame): string {
  scope.throwIfHalted();
  if (error.isFatal || isDocumentation || Execution.get(scope, "errorsAbort")()) throw fatal(error);
  run.errors.push(error.message);
  Execution.get(scope, "errorRendered")(error.message);
  return `<!-- ERROR: ${error.message.replace(/--(!?)>/g, "--$1&gt;")} -->`;
}

/** Expands nodes one after another, writing each one's text to the frame. */
export async function expand(nodes: readonly Node[], frame: Frame): Promise<void> {
  for (const node of nodes) {
    frame.scope.throwIfHalted();
    let text: string;
    try {
      text = await expandNode(node, frame);
    } catch (error) {
      text = recover(toDocumentError(error, node.position), frame);
    }
    if (text) frame.write(text);
  }
}
