import { isRecord, type JsonObject } from "../../base/json.ts";

// Loading the schema library takes longer than a short run, and nearly all that people write is plainly right. A plain
// reader takes such a value, and gives what its schema would. It never refuses: all else is left to the schema.
// test/suites/plain-readers.test.ts holds each reader to its schema.

export const NOT_PLAIN = Symbol("not plain");

export type PlainReader<T = unknown> = (value: unknown) => T | typeof NOT_PLAIN;

/** A reader for each key of a type, and for no other. */
export type PlainReaders<Fields> = { [Key in keyof Fields]-?: PlainReader };

function when<T>(holds: (value: unknown) => boolean): PlainReader<T> {
  return (value) => (holds(value) ? (value as T) : NOT_PLAIN);
}

function isLiteralObject(value: unknown): value is JsonObject {
  return isRecord(value) && Object.getPrototypeOf(value) === Object.prototype;
}

/** For a field that only its schema reads. */
export const never: PlainReader<never> = () => NOT_PLAIN;
export const anything: PlainReader = (value) => value;
export const flag = when<boolean>((value) => typeof value === "boolean");
export const text = when<string>((value) => typeof value === "string");
export const name = when<string>((value) => typeof value === "string" && value !== "");
export const count = when<number>((value) => Number.isSafeInteger(value) && (value as number) >= 0);
export const object = when<JsonObject>(isLiteralObject);

export function oneOf<T>(options: readonly T[]): PlainReader<T> {
  return when((value) => options.includes(value as T));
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
    const items = Array.from(value, reader);
    return items.includes(NOT_PLAIN) ? NOT_PLAIN : (items as T[]);
  };
}

const nameList = listOf(name);

/** A list of names, or one name alone. */
export const names: PlainReader<string[]> = (value) => nameList(Array.isArray(value) ? value : [value]);

function readKeys(value: unknown, readerOf: (key: string) => PlainReader | undefined): JsonObject | typeof NOT_PLAIN {
  if (!isLiteralObject(value)) return NOT_PLAIN;
  const read: JsonObject = {};
  for (const key in value) {
    const part = (readerOf(key) ?? never)(value[key]);
    if (part === NOT_PLAIN) return NOT_PLAIN;
    read[key] = part;
  }
  return read;
}

/** An object whose keys are words of the user's choice. */
export function recordOf(reader: PlainReader): PlainReader {
  return (value) => readKeys(value, (key) => (/^[a-z\d][\w.-]*$/i.test(key) ? reader : undefined));
}

export function fields<Fields>(
  readers: Readonly<Record<string, PlainReader>>,
  required: readonly string[] = [],
): PlainReader<Fields> {
  const byKey = new Map(Object.entries(readers));
  const readerOf = (key: string): PlainReader | undefined => byKey.get(key);
  return (value) => {
    const read = readKeys(value, readerOf);
    return read !== NOT_PLAIN && required.every((key) => key in read) ? (read as Fields) : NOT_PLAIN;
  };
}
