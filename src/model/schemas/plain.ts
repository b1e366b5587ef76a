import { isRecord, type JsonObject } from "../../base/json.ts";

// Loading the schema library takes longer than a short run, and nearly all that people write is plainly right. A plain
// reader takes such a value, and gives what its schema would. It never refuses: all else is left to the schema.
// test/suites/plain-readers.test.ts holds each reader to its schema.

export const NOT_PLAIN = Symbol("not plain");

export type PlainReader<T = unknown> = (value: unknown) => T | typeof NOT_PLAIN;

/** A reader for each key of a type, and for no other. */
export type PlainReaders<Fields> = { [Key in keyof Fields]-?: PlainReader };

function isLiteralObject(value: unknown): value is JsonObject {
  return isRecord(value) && Object.getPrototypeOf(value) === Object.prototype;
}

/** For a field that only its schema reads. */
export const never: PlainReader<never> = () => NOT_PLAIN;
export const anything: PlainReader = (value) => value;
export const flag: PlainReader<boolean> = (value) => (typeof value === "boolean" ? value : NOT_PLAIN);
export const text: PlainReader<string> = (value) => (typeof value === "string" ? value : NOT_PLAIN);
export const name: PlainReader<string> = (value) => (typeof value === "string" && value !== "" ? value : NOT_PLAIN);
export const count: PlainReader<number> = (value) =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : NOT_PLAIN;
export const object: PlainReader<JsonObject> = (value) => (isLiteralObject(value) ? value : NOT_PLAIN);

export function oneOf<T>(options: readonly T[]): PlainReader<T> {
  return (value) => (options.includes(value as T) ? (value as T) : NOT_PLAIN);
}

export function either(first: PlainReader, second: PlainReader): PlainReader {
  return (value) => {
    const read = first(value);
    return read === NOT_PLAIN ? second(value) : read;
  };
}

export function nullish(reader: PlainReader): PlainReader {
  return (value) => (value == null ? value : reader(value));
}

export function listOf<T>(reader: PlainReader<T>, least = 0): PlainReader<T[]> {
  return (value) => {
    if (!Array.isArray(value) || value.length < least) return NOT_PLAIN;
    let items: unknown[] = value;
    for (let index = 0; index < value.length; index++) {
      const item = reader(value[index]);
      if (item === NOT_PLAIN) return NOT_PLAIN;
      if (item === value[index]) continue;
      if (items === value) items = value.slice();
      items[index] = item;
    }
    return items as T[];
  };
}

const nameList = listOf(name);

/** A list of names, or one name alone. */
export const names: PlainReader<string[]> = (value) => nameList(Array.isArray(value) ? value : [value]);

/** Most readers give what they were given, and then so does this. */
function readKeys(value: unknown, readers: Pick<Map<string, PlainReader>, "get">): JsonObject | typeof NOT_PLAIN {
  if (!isLiteralObject(value)) return NOT_PLAIN;
  let read = value;
  for (const key in value) {
    const written = value[key];
    const part = (readers.get(key) ?? never)(written);
    if (part === NOT_PLAIN) return NOT_PLAIN;
    if (part === written) continue;
    if (read === value) read = { ...value };
    read[key] = part;
  }
  return read;
}

/** An object whose keys are words of the user's choice. */
export function recordOf(reader: PlainReader): PlainReader {
  return (value) => readKeys(value, { get: (key) => (/^[a-z\d][\w.-]*$/i.test(key) ? reader : undefined) });
}

export function fields<Fields>(
  readers: Readonly<Record<string, PlainReader>>,
  required: readonly string[] = [],
): PlainReader<Fields> {
  const byKey = new Map(Object.entries(readers));
  return (value) => {
    const read = readKeys(value, byKey);
    return read !== NOT_PLAIN && required.every((key) => key in read) ? (read as Fields) : NOT_PLAIN;
  };
}
