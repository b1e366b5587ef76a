import type { JsonObject } from "../base/json.ts";
import { formatBytes } from "../base/limits.ts";
import type { Bindings } from "./bindings.ts";
import { DocumentError, fatal, type Position } from "./errors.ts";
import type { Inputs } from "./inputs.ts";
import type { Journal } from "./journal/journal.ts";
import { documentLimits } from "./limits.ts";
import type { Scope } from "./scope.ts";
import type { ParsedDocument } from "./syntax/document.ts";
import type { Node } from "./syntax/nodes.ts";

/** A fence that is about to run, as a modifier sees it. */
export interface Block {
  readonly language: string;
  readonly code: string;
  readonly position: Position;
  /** Ends with the block. */
  readonly scope: Scope;
}

/** Wraps the running of a block, and gives what the block renders. `value` is what follows `=` in the info string. */
export type BlockModifier = (
  block: Block,
  next: (block?: Block) => Promise<string>,
  value: string | undefined,
) => string | Promise<string>;

/** A file as it was when it was first read. */
export interface SourceFile {
  path: string;
  content: string;
}

export interface Daemon {
  readonly position: Position;
  readonly scope: Scope;
  /** The end of what it has printed. Empty where an error shows that already. */
  readLog(): Promise<string>;
}

/** What all of one execution shares. */
export interface Run {
  readonly journal: Journal;
  readonly componentDirs: readonly string[];
  readonly modifiers: Readonly<Record<string, BlockModifier>>;
  /** By path. */
  readonly parsed: Map<string, { content: string; document: ParsedDocument }>;
  /** Bindings that a replayed block could not bring back. */
  readonly unrestored: Set<string>;
  /** By name, as they were found since the document's code last ran. */
  readonly components: Map<string, SourceFile | undefined>;
  /** Each binding's text from before the implementation first answered, which is thus the author's own. */
  readonly ownTexts: Map<string, Set<string>>;
  hasAnswers: boolean;
  /** The errors that were rendered as comments. */
  readonly errors: string[];
  expansions: number;
  /** How many blocks, components and tags of extensions have run. */
  actions: number;
  /** The captured texts that begin with a line break. */
  readonly captures: Set<string>;
  readonly daemons: Daemon[];
  /** The scope of the eval block at work. */
  evaluating?: Scope;
  /** Given here because what it expands, such as a component or a block, expands in turn. */
  expand(nodes: readonly Node[], frame: Frame): Promise<void>;
}

export interface Component {
  meta: JsonObject;
  /** Undefined for a script that declares none, and so takes any props. */
  inputs: Inputs | undefined;
  canPlace(slot: string | undefined): boolean;
  expand(frame: Frame): Promise<void>;
}

export type Write = (text: string) => void;

/** Everything that decides what a node expands to. */
export interface Frame {
  readonly run: Run;
  readonly scope: Scope;
  readonly bindings: Bindings;
  readonly meta: JsonObject;
  readonly props: JsonObject;
  /** The components whose own text led here. Meeting one of them again is a cycle. */
  readonly ancestors: readonly string[];
  readonly depth: number;
  /** In a component: the children of its tag, and the frame in which they were written. */
  readonly caller?: { children: readonly Node[]; frame: Frame };
  /** Outside a file's `Output` regions, where an error ends the run. */
  readonly isDocumentation: boolean;
  /** The text becomes a value, which must not depend on the line ends that the file was saved with. */
  readonly isCaptured: boolean;
  readonly write: Write;
}

/** A frame whose bindings, and those of its callers, can change without anyone outside seeing it. */
export function isolated(frame: Frame): Frame {
  const caller = frame.caller && { ...frame.caller, frame: isolated(frame.caller.frame) };
  return { ...frame, bindings: frame.bindings.copy(), caller };
}

export function bind({ run, bindings }: Frame, name: string, value: unknown): void {
  bindings.set(name, value);
  if (typeof value === "string" && !run.hasAnswers)
    run.ownTexts.set(name, (run.ownTexts.get(name) ?? new Set<string>()).add(value));
}

export function checkLength(length: number): void {
  if (length > documentLimits.outputLength)
    throw fatal(
      new DocumentError(`the rendered text is over the limit of ${formatBytes(documentLimits.outputLength)}`),
    );
}

/** What `work` writes, as one text. */
export async function gather(work: (write: Write) => Promise<void>): Promise<string> {
  let text = "";
  await work((piece) => {
    checkLength(text.length + piece.length);
    text += piece;
  });
  return text;
}

/** Expands `nodes` into a value in place of the output. */
export function capture(nodes: readonly Node[], frame: Frame): Promise<string> {
  return gather((write) => frame.run.expand(nodes, { ...frame, write, isCaptured: true }));
}

/** The children of a `<Capture>` or an assertion, as text that is trimmed at the end. */
export async function captureTrimmed(nodes: readonly Node[], frame: Frame): Promise<string> {
  const text = (await capture(nodes, frame)).trimEnd();
  if (/^[ \t]*\n/.test(text)) frame.run.captures.add(text);
  return text;
}

/** Expands a whole file. */
export async function expandBody({ nodes, hasOutput }: ParsedDocument, frame: Frame): Promise<void> {
  if (!hasOutput) return frame.run.expand(nodes, frame);
  const documentation: Frame = { ...frame, isDocumentation: true, write: () => {} };
  for (const node of nodes) {
    const isRegion = node.kind === "tag" && node.name === "Output";
    await frame.run.expand([node], isRegion ? frame : documentation);
  }
}
