import { ExactNumber, normalNumber, sameNumber } from "./exact-number.ts";

export type JsonObject = Record<string, unknown>;
export type Path = readonly (string | number)[];

export function isRecord(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** Reads a key without seeing `constructor`, `toString` and the rest of the prototype. */
export function getOwn<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** JavaScript moves keys such as "2" and "10" to the front of an object, and sorts them. This keeps their true places. */
const writtenOrder = new WeakMap<object, readonly string[]>();

function mayBeIndex(key: string): boolean {
  const code = key.charCodeAt(0);
  return code >= 48 && code <= 57;
}

/** `Object.fromEntries`, but `keysOf` and `stringify` give the keys in the order of the entries. */
export function recordOf<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  const record = Object.fromEntries(entries);
  if (entries.some(([key]) => mayBeIndex(key)))
    writtenOrder.set(
      record,
      entries.map(([key]) => key),
    );
  return record;
}

/** The keys in the order in which they were written. Any that were added later come last. */
export function keysOf(record: object): string[] {
  const [keys, written] = [Object.keys(record), writtenOrder.get(record)];
  return written ? [...new Set([...written.filter((key) => Object.hasOwn(record, key)), ...keys])] : keys;
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  return recordOf(keysOf(record).map((key) => [key, change(record[key] as T, key)]));
}

/** A copy in which every scalar has gone through `change`. */
export function mapScalars(value: unknown, change: (scalar: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, change));
  return isRecord(value) ? mapValues(value, (item) => mapScalars(item, change)) : change(value);
}

/** For users' own code, where `1.0 === 1` must hold. Only a number that a double cannot hold stays exact. */
export function withPlainNumbers<T>(value: T): T {
  const plain = (scalar: unknown): unknown =>
    scalar instanceof ExactNumber && sameNumber(scalar, Number(scalar)) ? Number(scalar) : scalar;
  return mapScalars(value, plain) as T;
}

/** `a.b[0]`, `a.b.0`, `a["b.c"]` and `a[*]`: what `formatPath` writes, and what people type. */
const PATH_KEY = /\.?([^.[\]]+)|\[(\d+|\*)\]|\[("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")\]/guy;

/** The keys of a path. Undefined when the text is no path. */
export function parsePath(path: string): string[] | undefined {
  if (/^\w+$/.test(path)) return [path];
  const parts = [...path.matchAll(PATH_KEY)];
  if (path === "" || parts.map(([text]) => text).join("") !== path) return undefined;
  return parts.map(([, key, index, quoted]) => key ?? index ?? JSON.parse(quoted as string));
}

/** The part of a value at a path. A broken path gives undefined. */
export function valueAt(root: unknown, path: string): unknown {
  let value = root;
  for (const key of parsePath(path) ?? path.split(".")) {
    if (Array.isArray(value)) value = /^\d+$/.test(key) ? value[Number(key)] : undefined;
    else value = isRecord(value) ? getOwn(value, key) : undefined;
  }
  return value;
}

export function formatPath(path: Path): string {
  let text = "";
  for (const key of path) {
    if (typeof key === "number") text += `[${key}]`;
    else if (/^[^\s.[\]"]+$/.test(key)) text += text ? `.${key}` : key;
    else text += `[${JSON.stringify(key)}]`;
  }
  return text || "<root>";
}

type Style = "as-written" | "canonical" | "by-value";

function write(value: unknown, style: Style, indent: string, margin: string): string | undefined {
  if (
    typeof value === "bigint" ||
    value instanceof ExactNumber ||
    (typeof value === "number" && style === "by-value")
  ) {
    return style === "by-value" ? normalNumber(value) : String(value);
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const record = value as JsonObject;
  if (typeof record.toJSON === "function") return write(record.toJSON(), style, indent, margin);
  const inner = margin + indent;
  const parts: string[] = [];
  if (Array.isArray(value)) {
    for (const item of value) parts.push(write(item, style, indent, inner) ?? "null");
  } else {
    const keys = keysOf(record);
    for (const key of style === "as-written" ? keys : keys.sort()) {
      const text = write(record[key], style, indent, inner);
      if (text !== undefined) parts.push(`${JSON.stringify(key)}:${indent ? " " : ""}${text}`);
    }
  }
  const body = indent && parts.length > 0 ? `\n${inner}${parts.join(`,\n${inner}`)}\n${margin}` : parts.join(",");
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function needsExactWriter(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "bigint";
  if (value instanceof ExactNumber) return true;
  if (Array.isArray(value)) return value.some(needsExactWriter);
  for (const key in value) {
    if (mayBeIndex(key) && writtenOrder.has(value)) return true;
    const part = (value as JsonObject)[key];
    if (typeof part !== "string" && needsExactWriter(part)) return true;
  }
  return false;
}

/** `JSON.stringify`, but numbers keep their text and keys their order. */
export function stringify(value: unknown, indent = 0): string {
  if (typeof value === "string") return JSON.stringify(value);
  const text = needsExactWriter(value)
    ? write(value, "as-written", " ".repeat(indent), "")
    : JSON.stringify(value, null, indent);
  return text ?? "null";
}

/** Sorted keys, numbers as written: the identity of a fixture. */
export function canonical(value: unknown): string {
  return write(value, "canonical", "", "") ?? "null";
}

/** Two values have the same key exactly when they are equal: key order is ignored and `1.0` is `1`. */
export function equalityKey(value: unknown): string {
  return write(value, "by-value", "", "") ?? "undefined";
}
