import { BraceMatcher } from "./braces.ts";
import { type Prop, SPREAD_PROP } from "./nodes.ts";

export interface TagToken {
  kind: "opening" | "closing" | "self-closing" | "malformed";
  name: string;
  props: Prop[];
  firstValue?: Prop["kind"];
  start: number;
  end: number;
}

const CLOSING = /<\/([A-Z][A-Za-z0-9._]*)>/y;
const OPENING = /<([A-Z][A-Za-z0-9._]*)(?=[\s>]|\/>|$)/y;
/** Also what is no tag for its name, such as `<assertEquals a=`, `< Assert a=`, `<Assert(` or `<Assertexpr=`. */
const WITH_VALUE = /(< ?([A-Za-z][\w.:-]*))(?:\/?\s+[\w$]+\s*=\s*(\{)?|(\s*\{|(?<=<[A-Z]\w*)[(=]))/y;
const WITHOUT_BRACKET = /([A-Z]\w*) \w+=.*\/>[ \t]*$/my;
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
    const [, head = "", written, brace, bare] = this.#take(WITH_VALUE) ?? [];
    const firstValue = written === undefined ? undefined : (brace ?? bare) ? "expression" : "literal";
    const malformed = (name: string, length: number): TagToken => ({
      kind: "malformed",
      name,
      props: [],
      firstValue,
      start,
      end: start + length,
    });
    this.#at = start;
    const [, name] = this.#take(OPENING) ?? [];
    if (!name) return written === undefined ? undefined : malformed(written, head.length);
    const props: Prop[] = [];
    for (;;) {
      const ending = this.#take(ENDING);
      if (ending)
        return { kind: ending[1] ? "self-closing" : "opening", name, props, firstValue, start, end: this.#at };
      const prop = this.#take(SPREAD) ? this.#expressionProp(SPREAD_PROP) : this.#prop();
      if (!prop) return malformed(name, 1 + name.length);
      props.push(prop);
    }
  }

  /** A line that would be a tag, had it begun with `<`. */
  readUnopened(start: number): TagToken | undefined {
    this.#at = start;
    const [, name] = this.#take(WITHOUT_BRACKET) ?? [];
    return name ? { kind: "malformed", name, props: [], start, end: start + name.length } : undefined;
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
    return opener === "{" ? this.#expressionProp(name) : undefined;
  }

  #expressionProp(name: string): Prop | undefined {
    const source = this.#upTo(this.braces.closerOf(this.#at) ?? -1);
    return source === undefined ? undefined : { name, kind: "expression", source };
  }

  /** Takes what lies between the delimiter at hand and the one at `closer`. */
  #upTo(closer: number): string | undefined {
    if (closer < 0) return undefined;
    const inner = this.#text.slice(this.#at + 1, closer);
    this.#at = closer + 1;
    return inner;
  }
}
