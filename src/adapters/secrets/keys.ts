import { isNumber } from "../../base/exact-number.ts";
import { isRecord, mapValues } from "../../base/json.ts";
import type { Visit } from "./places.ts";

// The keys, at any depth of an input or an answer, that make their values secret.

/** A declared key covers all values under it. One of OAuth's covers only a text, since a schema has such keys too. */
export type Coverage = (key: string) => "all" | "text" | undefined;

const JSON_KEY = /"([\w.-]+)":\s*/g;
const JSON_TOKEN = /"([^"\\]*(?:\\.[^"\\]*){0,1000})"(:?)|[\w.+-]+|[[\]{}]/g;

/** A pattern or a `$from` is left as it is. */
function mapAll(value: unknown, lead: string, visit: Visit): unknown {
  if (Array.isArray(value)) return value.map((item) => mapAll(item, lead, visit));
  if (!isRecord(value))
    return (typeof value === "string" && value) || isNumber(value) ? visit(String(value), lead) : value;
  const isDirective = Object.keys(value).some((key) => key.startsWith("$"));
  return isDirective ? value : mapValues(value, (part) => mapAll(part, lead, visit));
}

/** The end of the value that begins at `start`, or of the text if that was cut. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  JSON_TOKEN.lastIndex = start;
  for (let token = JSON_TOKEN.exec(text); token; token = JSON_TOKEN.exec(text)) {
    depth += /^[[{]/.test(token[0]) ? 1 : /^[\]}]/.test(token[0]) ? -1 : 0;
    if (depth <= 0) return JSON_TOKEN.lastIndex;
  }
  return text.length;
}

function mapJsonText(text: string, coverageOf: Coverage, visit: Visit): string {
  let [mapped, done] = ["", 0];
  for (const { 0: lead, 1: key = "", index } of text.matchAll(JSON_KEY)) {
    const start = index + lead.length;
    const coverage = index < done ? undefined : coverageOf(key);
    if (!coverage || (coverage === "text" && text[start] !== '"')) continue;
    const end = endOfValue(text, start);
    const mapToken = (token: string, written?: string, colon?: string): string => {
      const secret = colon ? "" : (written ?? (/^-?\d/.test(token) ? token : ""));
      const shown = secret && visit(secret, `${key}=`);
      return shown === secret ? token : `"${shown}"`;
    };
    mapped += text.slice(done, start) + text.slice(start, end).replace(JSON_TOKEN, mapToken);
    done = end;
  }
  return done === 0 ? text : mapped + text.slice(done);
}

/** The value of any key, with its secrets visited. A text may hold JSON, as a tool's result in MCP does. */
export function mapKey(key: string, value: unknown, coverageOf: Coverage, visit: Visit): unknown {
  const coverage = coverageOf(key);
  const isText = typeof value === "string";
  if (coverage === "all" || (coverage && isText)) return mapAll(value, `${key}=`, visit);
  return isText && value.includes('":') ? mapJsonText(value, coverageOf, visit) : value;
}
