import { messageOf } from "./errors.ts";
import { numberFromText } from "./exact-number.ts";
import { recordOf } from "./json.ts";
import { limits } from "./limits.ts";

export class NestingError extends Error {
  readonly line: number;

  constructor(line: number) {
    super(`nested deeper than the limit of ${limits.nesting} levels`);
    this.line = line;
  }
}

/** Why text is not JSON. The engine's own excerpt is left out, since it may hold too little of a secret for that to be found. */
export function whyNotJson(error: unknown): string {
  return messageOf(error).replace(/(^|, )(\.\.\.)?".*/s, "") || "Unexpected token";
}

/** What one pass over JSON text learns that `JSON.parse` does not tell. */
export interface JsonOutline {
  /** Keys as written. More of them than the parsed value holds means that one is repeated. */
  keys: number;
  numbersSurvive: boolean;
  /** The line on which each object of a top-level list begins, by index. */
  itemLines: number[];
}

const [LF, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [10, 44, 58, 91, 93, 123, 125];
/** Each number in a list or an object that is not a short integer, from the sign before it, and anything like one in a string. */
const RISKY_NUMBER = /[:,[]\s*(?:-?\d+[.eE][\d.eE+-]*|-?\d{16,}|-0)(?=[\s,\]}])/g;

/** Whether `JSON.parse` keeps every number of a list or an object. A string that looks like a number can only make this false. */
export function numbersSurviveIn(text: string): boolean {
  return text.match(RISKY_NUMBER)?.every((one) => typeof numberFromText(one.slice(1).trimStart()) === "number") ?? true;
}

/** Strings and indents are most of the text, and a regex drops them far quicker than a loop that is not yet compiled. */
function withoutStrings(text: string): string {
  return (text.includes("\\") ? text.replace(/\\./g, "") : text).replace(/ *"[^"]*"| +/g, "");
}

export function outlineJson(text: string, maxDepth: number = limits.nesting): JsonOutline {
  const bare = withoutStrings(text);
  const itemLines: number[] = [];
  let keys = 0;
  let depth = 0;
  let line = 1;
  let item = 0;
  for (let at = 0; at < bare.length; at++) {
    const code = bare.charCodeAt(at);
    if (code === LF) line++;
    else if (code === COLON) keys++;
    else if (code === COMMA) item += depth === 1 ? 1 : 0;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth === 1) itemLines[item] = line;
      if (++depth > maxDepth) throw new NestingError(line);
    }
  }
  return { keys, numbersSurvive: numbersSurviveIn(`[${bare}]`), itemLines };
}

/** Most lines are objects, too short to nest deeply and have no number but short integers, even in their strings. */
function isPlainLine(text: string): boolean {
  return text.length <= limits.nesting && text[0] === "{" && text.search(RISKY_NUMBER) < 0;
}

/** A key that JavaScript would move to the front of its object. */
const INDEX_KEY = /"(?:\d|\\u003\d)+"\s*:/;

/** The place after the string that opens at `start`, in valid JSON. */
export function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/** Builds the value of text that is known to be valid JSON. */
function parseExactly(text: string): unknown {
  const token = /[[\]{}"]|[^\s,:[\]{}"]+/g;
  const enclosing: unknown[][] = [];
  let items: unknown[] = [];
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [word] = found;
    if (word === "[" || word === "{") {
      enclosing.push(items);
      items = [];
    } else if (word === "]" || word === "}") {
      const parts = items;
      items = enclosing.pop() as unknown[];
      items.push(
        word === "]"
          ? parts
          : recordOf(Array.from({ length: parts.length / 2 }, (_, n) => [parts[2 * n] as string, parts[2 * n + 1]])),
      );
    } else if (word === '"') {
      token.lastIndex = endOfString(text, found.index);
      items.push(JSON.parse(text.slice(found.index, token.lastIndex)));
    } else items.push(/^[tfn]/.test(word) ? JSON.parse(word) : numberFromText(word));
  }
  return items[0];
}

/** `JSON.parse`, but numbers keep their text and keys their order. Throws `SyntaxError` or `NestingError`. */
export function parseJson(text: string, outline?: Pick<JsonOutline, "numbersSurvive">): unknown {
  const numbersSurvive = outline ? outline.numbersSurvive : isPlainLine(text) || outlineJson(text).numbersSurvive;
  const value: unknown = JSON.parse(text);
  return numbersSurvive && !INDEX_KEY.test(text) ? value : parseExactly(text);
}
