import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { FileError } from "../base/errors.ts";
import { ExactNumber } from "../base/exact-number.ts";
import { isRecord, type Path } from "../base/json.ts";
import { parseJson } from "../base/parse-json.ts";
import { displayPath, extensionOf } from "../base/paths.ts";
import type { NumberedText, Reader } from "../model/suite-definition.ts";
import type { DataFile } from "./data.ts";
import { isJsonLines } from "./data-file.ts";
import { liesWithin } from "./find.ts";
import { diagnoseJson, lostTests } from "./json-diagnosis.ts";
import { jsonLocator, type Locator } from "./positions.ts";
import { fileError, readBytes, readExactText, readText } from "./read.ts";
import { parseStrictJson } from "./strict-json.ts";
import { readYamlFile } from "./yaml-file.ts";

type Data = Pick<DataFile, "value" | "lineAt">;

/** Where an object or a list lies in the file that it was read from. */
interface Place {
  path: string;
  data: Data;
  parent?: Place;
  key?: string | number;
}

function linesOf(path: string): NumberedText[] {
  const lines = readText(path).split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines.map((text, index) => ({ text, line: index + 1 }));
}

function blocksOf(path: string): NumberedText[] {
  const blocks: NumberedText[] = [];
  let open: NumberedText | undefined;
  for (const line of linesOf(path)) {
    if (line.text.trim() === "") open = undefined;
    else if (open) open.text += `\n${line.text}`;
    else blocks.push((open = line));
  }
  return blocks;
}

function parseForeignJson({ text, line }: NumberedText, path: string): unknown {
  if (text.trim() === "") return undefined;
  const strict = parseStrictJson(text);
  if (strict) return strict.value;
  let value: unknown;
  try {
    value = parseJson(text);
  } catch {
    throw new FileError(diagnoseJson(text, displayPath(path), line));
  }
  const problems = lostTests(text, displayPath(path), line);
  if (problems.length > 0) throw new FileError(problems);
  return value;
}

/** Other people's data, as their own tools read it. */
function readForeignData(path: string): Data {
  if (isJsonLines(path)) {
    const lines = linesOf(path).filter(({ text }) => text.trim() !== "");
    return {
      value: lines.map((line) => parseForeignJson(line, path)),
      lineAt: ([index]) => lines[Number(index)]?.line ?? 1,
    };
  }
  if (extensionOf(path) !== "json") return readYamlFile(path, { tolerant: true, beyondJson: (value) => value });
  const text = readText(path);
  let locator: Locator | undefined;
  return { value: parseForeignJson({ text, line: 1 }, path), lineAt: (keys) => (locator ??= jsonLocator(text))(keys) };
}

function keysTo({ parent, key }: Place): Path {
  return parent && key !== undefined ? [...keysTo(parent), key] : [];
}

interface FileReader {
  /** What `map` is given. Each of its functions throws `FileError`. */
  read: Reader;
  /** The absolute paths of the files that `read` was asked to open by name. */
  opened: ReadonlySet<string>;
  /** The texts of the numbers in the data that are objects. */
  exactNumbers: ReadonlySet<string>;
  /** For a part of the file's data, the line of the list item that holds it. */
  itemLineOf(part: object): number | undefined;
}

export function readerFor(file: string, root: string): FileReader {
  const opened = new Set<string>();
  const exactNumbers = new Set<string>();
  // Noted as the data is read, since `map` may go on to change it.
  const places = new Map<unknown, Place>();
  const note = (value: unknown, place: Place): void => {
    places.set(value, place);
    for (const [key, part] of Array.isArray(value) ? value.entries() : Object.entries(value as object))
      if (hasParts(part)) note(part, { ...place, parent: place, key });
      else if (part instanceof ExactNumber) exactNumbers.add(part.text);
  };
  const hasParts = (value: unknown): boolean =>
    Array.isArray(value) || (isRecord(value) && !(value instanceof Uint8Array));
  const locate = (name: string | undefined): string => {
    if (name === undefined) return file;
    const path = resolve(dirname(file), name);
    if (liesWithin(path, [root, dirname(file)])) return path;
    throw fileError(file, `\`map\` reads "${name}", which is outside the suite's folder. Move it inside.`);
  };
  const open = (name: string | undefined): string => {
    const path = locate(name);
    if (name !== undefined) opened.add(path);
    return path;
  };
  const read: Reader = {
    text: (name) => readExactText(open(name)),
    bytes: (name) => readBytes(open(name)),
    data(name) {
      const path = open(name);
      const data = readForeignData(path);
      if (hasParts(data.value)) note(data.value, { path, data });
      return data.value;
    },
    exists: (name) => existsSync(locate(name)),
    lines: (name) => linesOf(open(name)),
    blocks: (name) => blocksOf(open(name)),
    lineOf(value) {
      const place = places.get(value);
      return place?.data.lineAt(keysTo(place));
    },
  };
  const itemLineOf = (part: object): number | undefined => {
    const place = places.get(part);
    if (place?.path !== file) return undefined;
    const keys = keysTo(place);
    return place.data.lineAt(keys.slice(0, keys.findLastIndex((key) => typeof key === "number") + 1 || undefined));
  };
  return { read, opened, exactNumbers, itemLineOf };
}
