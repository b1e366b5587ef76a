import { messageOf } from "../base/errors.ts";
import { type JsonObject, stringify } from "../base/json.ts";
import { findNonJson } from "../base/json-value.ts";
import { parseJson } from "../base/parse-json.ts";
import { unknownName } from "../base/suggest.ts";
import { type Bindings, evaluate, isIdentifier } from "./bindings.ts";
import { DocumentError, type Position } from "./errors.ts";
import { capture, type Frame, gather, isolated, type Run, type Write } from "./frame.ts";
import { runCode } from "./owners.ts";
import type { Scope } from "./scope.ts";
import { isBlank, type Prop, SPREAD_PROP, type TagNode, withLf } from "./syntax/nodes.ts";

interface ExpandOptions {
  /** A scope within the tag's own. */
  scope?: Scope;
  /** Expand with a copy of the bindings. */
  isolate?: boolean;
  /** Hand over each child's text only once that child has finished. */
  wholeChildren?: boolean;
}

const SIMPLE_CONSTANT = /^\s*(?:-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null|"[^"\\\n\t]*")\s*$/;
/** Only a call, a template or a pattern can keep an expression busy, or start anything. */
const MAY_RUN_LONG = /[(`/]/;

const STRING_OR_LONG_INTEGER =
  /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|(?<=^|[\s:,[(=-])([1-9]\d{15,20})(?=[\s,}\])]|$)/g;

/** An integer in an expression that JavaScript would silently take for its neighbour. */
function roundedIntegerIn(source: string): string | undefined {
  const integers = /\d{16}/.test(source)
    ? [...source.matchAll(STRING_OR_LONG_INTEGER)].map(([, digits]) => digits)
    : [];
  return integers.find(
    (digits) => digits && String(Number(digits)) !== digits && BigInt(Number(digits)) !== BigInt(digits),
  );
}

function parseIfJson(source: string): unknown {
  try {
    return parseJson(source);
  } catch {
    return undefined;
  }
}

/** The message of an error from a document's code, with the reason if a name is missing because of a replay. */
export function explainThrown(error: unknown, { unrestored }: Run): string {
  const message = messageOf(error);
  // The variables are a frozen object without a prototype, which V8 names in this way.
  const [, assigned] = /^Cannot assign to read only property '(.+)' of object '\[object Object\]'$/.exec(message) ?? [];
  if (assigned) return `${assigned} is read only here. To change a binding, declare it again with const or let.`;
  return unrestored.has(message.replace(/ is not defined$/, ""))
    ? `${message}: its block was replayed, and a journal keeps only JSON values. Start a new journal.`
    : message;
}

/** A tag that is about to be expanded, as an extension sees it. */
export class Invocation {
  readonly name: string;
  readonly position: Position;
  /** In the order written, and without `slot`, which is for the tag around this one. */
  readonly propNames: readonly string[];
  readonly scope: Scope;
  readonly meta: JsonObject;
  readonly bindings: Bindings;
  /** Adds to the output at once, ahead of what the expansion returns. */
  readonly write: Write;
  /** @internal */
  readonly node: TagNode;
  /** @internal */
  readonly frame: Frame;

  constructor(node: TagNode, frame: Frame) {
    this.node = node;
    this.frame = frame;
    this.name = node.name;
    this.position = node.position;
    this.propNames = node.props.map(({ name }) => name).filter((name) => name !== "slot" || node.name === "Content");
    this.scope = frame.scope;
    this.meta = frame.meta;
    this.bindings = frame.bindings;
    this.write = frame.write;
  }

  /** Whether it holds more than white space. */
  get hasContent(): boolean {
    return !isBlank(this.node.children);
  }

  /** An error that names this tag and its place. */
  error(message: string): DocumentError {
    return new DocumentError(`<${this.name}>: ${message}`, this.position);
  }

  /** Throws unless each prop is one of `known` (any, if that is undefined), written once, and all `required` are there. */
  checkProps(known: readonly string[] | undefined, required: readonly string[] = []): void {
    for (const [index, name] of this.propNames.entries()) {
      if (known && name === SPREAD_PROP) throw this.error("props cannot be spread. Write each one out.");
      if (known && !known.includes(name)) throw this.error(unknownName("prop", name, known));
      if (this.propNames.indexOf(name) < index && name !== SPREAD_PROP)
        throw this.error(`the prop "${name}" is given twice. Keep one.`);
    }
    const missing = required.find((name) => !this.has(name));
    if (missing !== undefined) throw this.error(`the required prop "${missing}" is missing`);
  }

  has(name: string): boolean {
    return this.propNames.includes(name);
  }

  /** @internal */
  written(name: string): Prop | undefined {
    return this.node.props.find((prop) => prop.name === name);
  }

  /** The live value of a prop. An expression is evaluated at each call. */
  prop(name: string): unknown {
    const prop = this.written(name);
    if (prop?.kind !== "expression") return typeof prop?.value === "string" ? withLf(prop.value) : prop?.value;
    const rounded = roundedIntegerIn(prop.source);
    if (rounded) throw this.error(`JavaScript would round the ${rounded} in "${name}". Write it as ${rounded}n.`);
    if (SIMPLE_CONSTANT.test(prop.source)) return JSON.parse(prop.source);
    const read = (): unknown => evaluate(prop.source, this.bindings.visibleTo(prop.source));
    try {
      return MAY_RUN_LONG.test(prop.source) ? runCode(this.scope, read) : read();
    } catch (error) {
      throw this.error(`the expression of "${name}" failed: ${explainThrown(error, this.frame.run)}`);
    }
  }

  /** A prop that must be a string if it is there. */
  textProp(name: string): string | undefined {
    const value = this.prop(name);
    if (value === undefined || typeof value === "string") return value;
    throw this.error(`the prop "${name}" must be a string, and is of type ${typeof value}`);
  }

  /** A copy of a prop, which must be one that JSON can hold. One that is written as JSON keeps the text of its numbers. */
  jsonProp(name: string): unknown {
    const prop = this.written(name);
    const constant =
      prop?.kind === "expression" && /^[\s\d"[{-]/.test(prop.source) ? parseIfJson(prop.source) : undefined;
    if (constant !== undefined) return constant;
    const value = this.prop(name);
    const problem = findNonJson(value, "serialisable", [name]);
    if (problem) throw this.error(`the prop "${name}" must be JSON: ${problem.message}`);
    return parseJson(stringify(value));
  }

  /** The name that `as` gives, if it is there. */
  bindingName(): string | undefined {
    const prop = this.written("as");
    if (!prop) return undefined;
    if (prop.kind === "literal" && prop.value !== true && isIdentifier(prop.value)) return prop.value;
    throw this.error('"as" takes a JavaScript identifier in quotes, such as as="result"');
  }

  /** The children, expanded into a value. */
  expand(): Promise<string> {
    return capture(this.node.children, this.frame);
  }

  /** Expands the children as output, and hands that to `write`. */
  async expandTo(write: Write, { scope = this.scope, isolate, wholeChildren }: ExpandOptions = {}): Promise<void> {
    const frame: Frame = { ...(isolate ? isolated(this.frame) : this.frame), scope, write };
    if (!wholeChildren) return frame.run.expand(this.node.children, frame);
    for (const child of this.node.children)
      write(await gather((keep) => frame.run.expand([child], { ...frame, write: keep })));
  }
}
