const WORD = /[\w$\u0080-\uffff]+/y;
const BEFORE_OPERAND = /^(?:return|typeof|instanceof|in|of|new|delete|void|throw|case|do|else|yield|await)$/;
const NONE = -1;

/** Finds the brace that closes a JavaScript expression, seeing past strings, templates, comments and patterns. */
export class BraceMatcher {
  /** Characters looked at so far. Remembering each outcome keeps this in proportion to the text. */
  steps = 0;
  readonly #text: string;
  readonly #closers = new Map<number, number>();

  constructor(text: string) {
    this.#text = text;
  }

  /** The offset of the brace that closes the one at `opener`. */
  closerOf(opener: number): number | undefined {
    if (!this.#closers.has(opener)) this.#match(opener);
    const closer = this.#closers.get(opener);
    return closer === NONE ? undefined : closer;
  }

  #match(opener: number): void {
    const text = this.#text;
    /** The offset of each open brace and template. */
    const open = [opener];
    let wantsOperand = true;
    let at = opener + 1;
    while (open.length > 0 && at < text.length) {
      const character = text[at] as string;
      const top = open.at(-1) as number;
      if (text[top] === "`") {
        if (character === "`") open.pop();
        else if (character === "\\") at++;
        else if (text.startsWith("${", at)) open.push(++at);
        wantsOperand = character === "$";
        at++;
      } else if (character === "{" || character === "`") {
        open.push(at++);
        wantsOperand = true;
      } else if (character === "}") {
        this.#closers.set(open.pop() as number, at++);
        wantsOperand = false;
      } else if (character <= " ") at++;
      else if (text.startsWith("//", at)) at = this.#after("\n", at);
      else if (text.startsWith("/*", at)) at = this.#after("*/", at + 2);
      else {
        const end = this.#endOfToken(at, wantsOperand);
        if (end === undefined) break;
        const token = text.slice(at, end);
        wantsOperand = end - at === 1 ? !/[\w$)\]\u0080-\uffff]/.test(token) : BEFORE_OPERAND.test(token);
        at = end;
      }
    }
    for (const unclosed of open) this.#closers.set(unclosed, NONE);
    this.steps += at - opener;
  }

  #after(closer: string, from: number): number {
    const found = this.#text.indexOf(closer, from);
    return found < 0 ? this.#text.length : found + closer.length;
  }

  /** Undefined for a string that does not end on its line. */
  #endOfToken(start: number, wantsOperand: boolean): number | undefined {
    const text = this.#text;
    const first = text[start];
    if (first === '"' || first === "'") return this.#endOfLiteral(start, first);
    if (first === "/" && wantsOperand) return this.#endOfLiteral(start, first) ?? start + 1;
    if (text.startsWith("++", start) || text.startsWith("--", start)) return start + 2;
    WORD.lastIndex = start;
    return WORD.test(text) ? WORD.lastIndex : start + 1;
  }

  #endOfLiteral(start: number, delimiter: string): number | undefined {
    const text = this.#text;
    let isInClass = false;
    let at = start + 1;
    for (; at < text.length && text[at] !== "\n"; at++) {
      if (text[at] === "\\") at += text[at + 1] === "\r" ? 2 : 1;
      else if (text[at] === delimiter && !isInClass) return at + 1;
      else if (delimiter === "/" && (text[at] === "[" || text[at] === "]")) isInClass = text[at] === "[";
    }
    this.steps += at - start;
    return undefined;
  }
}
