import { BraceMatcher } from "./braces.ts";
import type { Prop } from "./nodes.ts";

export interface TagToken {
  kind: "opening" | "closing" | "self-closing" | "malformed";
  name: string;
  props: Prop[];
  start: number;
  end: number;
}

const CLOSING = /<\/([A-Z][A-Za-z0-9._]*)>/y;
const OPENING = /<([A-Z][A-Za-z0-9._]*)(?=[\s>]|\/>|$)/y;
const ENDING = /\s*(\/?)>/y;
const SPREAD = /\s*(?=\{\s*\.\.\.)/y;
const PROP_NAME = /\s*([A-Za-z_$][\w$.:-]*)(\s*=\s*)?/y;

/** Reads single tags. Pairing them is for the scanner. */
export class TagReader {
  readonly braces: BraceMatcher;
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    this.braces = new BraceMatcher(text);
  }

  /** Undefined when what is at `start` does not even begin like a tag. */
  read(start: number): TagToken | undefined {
    this.#at = start;
    const [, closed] = this.#take(CLOSING) ?? [];
    if (closed) return { kind: "closing", name: closed, props: [], start, end: this.#at };
    const [, name] = this.#take(OPENING) ?? [];
    if (!name) return undefined;
    const props: Prop[] = [];
    for (;;) {
      const ending = this.#take(ENDING);
      if (ending) return { kind: ending[1] ? "self-closing" : "opening", name, props, start, end: this.#at };
      if (this.#take(SPREAD) && this.#expression() !== undefined) continue;
      const prop = this.#prop();
      if (!prop) return { kind: "malformed", name, props: [], start, end: start + 1 + name.length };
      props.push(prop);
    }
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #prop(): Prop | undefined {
    const [, name, equals] = this.#take(PROP_NAME) ?? [];
    if (!name) return undefined;
    if (!equals) return { name, kind: "literal", value: true };
    const opener = this.#text[this.#at];
    if (opener === '"' || opener === "'") {
      const value = this.#upTo(this.#text.indexOf(opener, this.#at + 1));
      return value === undefined ? undefined : { name, kind: "literal", value };
    }
    const source = opener === "{" ? this.#expression() : undefined;
    return source === undefined ? undefined : { name, kind: "expression", source };
  }

  #expression(): string | undefined {
    return this.#upTo(this.braces.closerOf(this.#at) ?? -1);
  }

  /** Takes what lies between the delimiter at hand and the one at `closer`. */
  #upTo(closer: number): string | undefined {
    if (closer < 0) return undefined;
    const inner = this.#text.slice(this.#at + 1, closer);
    this.#at = closer + 1;
    return inner;
  }
}
