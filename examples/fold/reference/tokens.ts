import { type Token as AcornToken, getLineInfo, tokenizer, tokTypes } from "acorn";

export interface Token {
  /** `invalid` is text that is no token of S-Token. `chunk` is the text between a template's substitutions. */
  kind: "word" | "number" | "string" | "chunk" | "symbol" | "invalid" | "end";
  /** As written. */
  text: string;
  value?: unknown;
  at: number;
}

/** Why a module must run. */
export class Rejection extends Error {
  readonly rule: string;
  readonly at: number;

  constructor(rule: string, at: number, message: string) {
    super(message);
    this.rule = rule;
    this.at = at;
  }

  locatedIn(source: string): { rule: string; line: number; column: number; message: string } {
    const { line, column } = getLineInfo(source, this.at);
    return { rule: this.rule, line, column: column + 1, message: this.message };
  }
}

export const CONSTANTS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["undefined", undefined],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
]);

const RESERVED = new Set(
  `await break case catch class const continue debugger default delete do else enum export extends finally for function
  if implements import in instanceof interface let new package private protected public return static super switch this
  throw try typeof var void while with yield`.split(/\s+/),
);

const WORD_PART = /^[\p{ID_Continue}$\\\u200c-\u200d]/u;

function isWord(text: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(text);
}

export function isName(text: string): boolean {
  return isWord(text) && !RESERVED.has(text) && !CONSTANTS.has(text);
}

function kindOf({ type, value }: AcornToken & { value?: unknown }, text: string): Token["kind"] {
  if (type === tokTypes.eof) return "end";
  if (type === tokTypes.name || type.keyword) return isWord(text) ? "word" : "invalid";
  if (type === tokTypes.num) return typeof value === "number" ? "number" : "invalid";
  if (type === tokTypes.string) return "string";
  if (type === tokTypes.template) return "chunk";
  return type === tokTypes.invalidTemplate ? "invalid" : "symbol";
}

/** Gives the next token on each call. */
export function scan(source: string): () => Token {
  const scanner = tokenizer(source, { ecmaVersion: 2022, sourceType: "module", allowHashBang: false });
  return () => {
    try {
      const token: AcornToken & { value?: unknown } = scanner.getToken();
      const text = source.slice(token.start, token.end);
      const runsOn = token.type === tokTypes.num && WORD_PART.test(source.slice(token.end, token.end + 2));
      return { kind: runsOn ? "invalid" : kindOf(token, text), text, value: token.value, at: token.start };
    } catch (error) {
      // acorn points into the faulty token, and the spec at its start. A comment is no token, so there the error is right.
      const { message, pos } = error as SyntaxError & { pos: number };
      const { start } = scanner as unknown as { start: number };
      return { kind: "invalid", text: "", at: message.startsWith("Unterminated comment") ? pos : start };
    }
  };
}
