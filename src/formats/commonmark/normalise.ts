import { QuoteType, Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { BLOCK_TAGS, HTML4_REFERENCES } from "./html-names.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#x27;",
};
const LAST_CODE_POINT = 0x10ffff;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the spec's normaliser counts these separators as white space
const WHITE_SPACE = /(?:[^\S\ufeff]|[\x1c-\x1f\x85])+/g;

/** `decoded` is what HTML5 makes of `written`. */
function normalReference(written: string, decoded: number): string {
  const name = written.replace(/^&|;$/g, "");
  const isNumeric = name.startsWith("#");
  const code = isNumeric ? Number(name.replace("#", "0")) : decoded;
  if (isNumeric ? code > LAST_CODE_POINT : !HTML4_REFERENCES.has(name)) return written;
  return String.fromCodePoint(code).replace(/[&<>"]/, (found) => ESCAPES[found] as string);
}

class Normaliser implements TokenizerCallbacks {
  readonly #html: string;
  readonly #parts: string[] = [];
  /** All the input before this index has been dealt with. The text from here to the next token is still to be written. */
  #done = 0;
  #inPre = false;
  /** The last token, if it was a tag. */
  #after: { name: string; isEnd: boolean } | undefined;
  #tag = { name: "", attributes: [] as string[] };
  #attribute = { name: "", value: "" };

  constructor(html: string) {
    this.#html = html;
  }

  get output(): string {
    return this.#parts.join("");
  }

  /** Text is taken from between the tokens, so that what the tokenizer drops, such as an unfinished tag, still counts. */
  #writeTextUpTo(end: number): void {
    if (end <= this.#done) return;
    let text = this.#html.slice(this.#done, end);
    const after = this.#after;
    if (after?.name === "br") text = text.replace(/^\n+/, "");
    if (!this.#inPre) {
      text = text.replace(WHITE_SPACE, " ");
      if (after && BLOCK_TAGS.has(after.name)) text = text.replace(after.isEnd ? /^ | $/g : /^ /, "");
    }
    this.#write(text, end);
  }

  #write(text: string, end: number, tag?: { name: string; isEnd: boolean }): void {
    this.#parts.push(text);
    this.#done = end;
    this.#after = tag;
  }

  #dropTrailingSpace(): void {
    let last = "";
    while (last === "" && this.#parts.length > 0) last = this.#parts.pop()?.trimEnd() ?? "";
    this.#parts.push(last);
  }

  #writeStartTag(closingBracket: number, isEnd: boolean): void {
    const { name, attributes } = this.#tag;
    if (name === "pre") this.#inPre = true;
    if (BLOCK_TAGS.has(name)) this.#dropTrailingSpace();
    this.#write(`<${[name, ...attributes.sort()].join(" ")}>`, closingBracket + 1, { name, isEnd });
  }

  #passThrough(start: number, closingBracket: number): void {
    this.#writeTextUpTo(this.#html.lastIndexOf("<", start - 1));
    this.#write(this.#html.slice(this.#done, closingBracket + 1), closingBracket + 1);
  }

  ontext(): void {}

  ontextentity(decoded: number, end: number): void {
    // A reference to two characters is reported twice.
    if (end === this.#done) return;
    const start = this.#html.lastIndexOf("&", end - 1);
    this.#writeTextUpTo(start);
    this.#write(normalReference(this.#html.slice(start, end), decoded), end);
  }

  onopentagname(start: number, end: number): void {
    this.#writeTextUpTo(start - "<".length);
    this.#tag = { name: this.#html.slice(start, end).toLowerCase(), attributes: [] };
  }

  onattribname(start: number, end: number): void {
    this.#attribute = { name: this.#html.slice(start, end).toLowerCase(), value: "" };
  }

  onattribdata(start: number, end: number): void {
    this.#attribute.value += this.#html.slice(start, end);
  }

  onattribentity(decoded: number): void {
    this.#attribute.value += String.fromCodePoint(decoded);
  }

  onattribend(quote: QuoteType): void {
    const { name, value } = this.#attribute;
    const escaped = value.replace(/[&<>"']/g, (found) => ESCAPES[found] as string);
    this.#tag.attributes.push(quote === QuoteType.NoValue ? name : `${name}="${escaped}"`);
  }

  onopentagend(end: number): void {
    this.#writeStartTag(end, false);
  }

  onselfclosingtag(end: number): void {
    this.#writeStartTag(end, true);
  }

  onclosetag(start: number, end: number): void {
    const closingBracket = this.#html.indexOf(">", end);
    if (closingBracket < 0) return;
    this.#writeTextUpTo(this.#html.lastIndexOf("<", start));
    const name = this.#html.slice(start, end).toLowerCase();
    if (name === "pre") this.#inPre = false;
    else if (BLOCK_TAGS.has(name)) this.#dropTrailingSpace();
    this.#write(`</${name}>`, closingBracket + 1, { name, isEnd: true });
  }

  oncomment(start: number, end: number): void {
    this.#passThrough(start, end);
  }

  oncdata(start: number, end: number): void {
    this.#passThrough(start, end);
  }

  ondeclaration(start: number, end: number): void {
    this.#passThrough(start, end);
  }

  onprocessinginstruction(start: number, end: number): void {
    this.#passThrough(start, end);
  }

  onend(): void {
    this.#writeTextUpTo(this.#html.length);
  }
}

/** The form in which the CommonMark spec compares HTML: what cannot matter to a reader is made uniform. */
export function normaliseHtml(html: string): string {
  const normaliser = new Normaliser(html);
  const tokenizer = new Tokenizer({}, normaliser);
  tokenizer.write(html);
  tokenizer.end();
  return normaliser.output;
}
