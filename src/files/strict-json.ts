import { isRecord } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { outlineJson, parseJson } from "../base/parse-json.ts";

export interface StrictJson {
  value: unknown;
  /** The line of each object in a top-level list. */
  itemLines: readonly number[];
}

function countKeys(value: unknown): number {
  let keys = 0;
  if (Array.isArray(value)) for (let index = 0; index < value.length; index++) keys += countKeys(value[index]);
  else if (isRecord(value))
    for (const key in value) {
      const part = value[key];
      keys += typeof part === "object" ? 1 + countKeys(part) : 1;
    }
  return keys;
}

/** Parses JSON that is valid, repeats no key and is within the depth. Undefined means that the text needs a diagnostic. */
export function parseStrictJson(text: string, maxDepth?: number): StrictJson | undefined {
  try {
    const outline = outlineJson(text, maxDepth);
    const value = parseJson(text, outline);
    return countKeys(value) === outline.keys ? { value, itemLines: outline.itemLines } : undefined;
  } catch {
    return undefined;
  }
}

/** As `parseStrictJson`. An outline would slow a million short lines by a tenth, and one with a key for each colon needs none. */
export function parseStrictLine(text: string, maxDepth?: number): { value: unknown } | undefined {
  if (text.length > limits.nesting) return parseStrictJson(text, maxDepth);
  try {
    const value = parseJson(text);
    const keys = countKeys(value);
    let colons = 0;
    for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) colons++;
    return keys === colons || keys === outlineJson(text).keys ? { value } : undefined;
  } catch {
    return undefined;
  }
}
