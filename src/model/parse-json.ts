import { parse as parseLossless } from "lossless-json";
import { numberFromText } from "./exact-number.ts";
import { limits } from "./limits.ts";

export class NestingError extends Error {
  readonly line: number;

  constructor(line: number) {
    super(`nested deeper than the limit of ${limits.nesting} levels`);
    this.line = line;
  }
}

/** What one pass over JSON text learns that `JSON.parse` does not tell. */
export interface JsonOutline {
  /** Keys as written. More of them than the parsed value holds means that one is repeated. */
  keys: number;
  numbersSurvive: boolean;
  /** The line on which each object of a top-level list begins, by index. */
  itemLines: number[];
}

const [LF, QUOTE, PLUS, COMMA, MINUS, DOT, COLON, BACKSLASH] = [10, 34, 43, 44, 45, 46, 58, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const DIGITS_ALWAYS_SAFE = 15;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

export function outlineJson(text: string, maxDepth: number = limits.nesting): JsonOutline {
  const outline: JsonOutline = { keys: 0, numbersSurvive: true, itemLines: [] };
  let depth = 0;
  let line = 1;
  let item = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32) {
      if (code === LF) line++;
    } else if (code === QUOTE) at = endOfString(text, at);
    else if (code === COLON) outline.keys++;
    else if (code === COMMA) item += depth === 1 ? 1 : 0;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth === 1) outline.itemLines[item] = line;
      if (++depth > maxDepth) throw new NestingError(line);
    } else if (code === MINUS || isDigit(code)) {
      const start = at;
      let onlyDigits = code !== MINUS;
      for (let next = text.charCodeAt(at + 1); ; next = text.charCodeAt(++at + 1)) {
        if (isDigit(next)) continue;
        if (next !== DOT && next !== PLUS && next !== MINUS && (next | 32) !== 101) break;
        onlyDigits = false;
      }
      if (!onlyDigits || at - start >= DIGITS_ALWAYS_SAFE) {
        outline.numbersSurvive &&= typeof numberFromText(text.slice(start, at + 1)) === "number";
      }
    }
  }
  return outline;
}

/** `JSON.parse`, but numbers keep their text. Throws `SyntaxError` or `NestingError`. */
export function parseJson(text: string, outline: JsonOutline = outlineJson(text)): unknown {
  if (outline.numbersSurvive) return JSON.parse(text);
  return parseLossless(text, null, { parseNumber: numberFromText, onDuplicateKey: ({ newValue }) => newValue });
}
