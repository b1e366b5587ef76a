import { dirname, resolve } from "node:path";
import { FileError, messageOf } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { isScript } from "../../base/paths.ts";
import { withoutByteOrderMark } from "../../base/utf8.ts";
import { isDataFile, readDataFile } from "../../files/data-file.ts";
import { fileError } from "../../files/read.ts";
import { readerFor } from "../../files/reader.ts";
import type { CaseFiles, Reader, UserData } from "../../model/suite-definition.ts";

export interface Mapping extends Pick<CaseFiles, "as"> {
  map: NonNullable<CaseFiles["map"]>;
  /** Numbers an id that has come before. */
  distinctId(id: string): string;
  /** The suite file wrote it, and no format, so the user can change it. */
  isUsers?: boolean;
}

export interface MappedFile {
  cases: unknown[];
  isBlank: boolean;
  /** The other files that `map` read. */
  neighbours: string[];
  /** The files that the cases were made from, which an answer must never replace. */
  sources: string[];
  lineOf(written: unknown, index: number): number;
}

/** An error with a `line` is `map` telling what is wrong with the data, in this file or in its `file`. */
function blame(error: unknown, path: string): FileError {
  if (error instanceof FileError) return error;
  const { line, file } = isRecord(error) ? error : {};
  if (typeof line !== "number")
    return fileError(path, `the suite's \`cases.map\` threw on this file: ${messageOf(error)}`);
  return fileError(typeof file === "string" ? resolve(dirname(path), file) : path, messageOf(error), line);
}

function isEmpty(content: unknown): boolean {
  if (typeof content === "string") return !content.trim();
  return content == null || ((Array.isArray(content) || content instanceof Uint8Array) && content.length === 0);
}

function holdsText(value: unknown, holds: (text: string) => boolean): boolean {
  if (typeof value === "string") return holds(value);
  return typeof value === "object" && value !== null && Object.values(value).some((part) => holdsText(part, holds));
}

function sendsText(cases: readonly unknown[], holds: (text: string) => boolean): boolean {
  return cases.some((written) => isRecord(written) && holdsText([written.input, written.steps], holds));
}

/** The default text has lost its mark, which may be what a case that sends all of it tests. */
function refuseLostMark(cases: readonly unknown[], exact: string, path: string): void {
  const text = withoutByteOrderMark(exact);
  const lostMark = (part: string): boolean =>
    text === "" ? part === "" : part.includes(text) && !part.includes(exact);
  if (text !== exact && sendsText(cases, lostMark))
    throw fileError(
      path,
      "begins with a byte-order mark, and its whole text is an input. To keep the mark, use `read.text()`. Otherwise remove it.",
    );
}

/** A test may be broken on purpose, and is then not the user's to fix. */
function readAs(kind: NonNullable<Mapping["as"]>, read: Reader, isUsers = false): UserData {
  try {
    return read[kind]();
  } catch (error) {
    if (!(error instanceof FileError) || kind === "bytes" || !isUsers) throw error;
    const advice = `If the file is invalid on purpose, put \`as: "bytes"\`${kind === "data" ? ' or `as: "text"`' : ""} beside \`files\`, and \`map\` gets it unparsed.`;
    throw new FileError(
      error.problems.map(({ source, message }) => ({ source, message: `${message.replace(/\.?$/, ".")} ${advice}` })),
    );
  }
}

/** A walk that copies every object takes a number such as `1.0` apart, and its fields would be sent in its place. */
function refuseCopiedNumbers(cases: readonly unknown[], texts: ReadonlySet<string>, path: string): void {
  const seen = new Set<unknown>(cases);
  for (const value of seen) {
    if (isRecord(value) && Object.keys(value).join() === "text,written" && texts.has(value.text as string))
      throw fileError(
        path,
        `the suite's \`cases.map\` copied the number ${value.text} as if it were an object. Pass such a number on unchanged, so that it keeps its text. Copy the contents of a value only if it is a list, or if its \`constructor\` is \`Object\`.`,
      );
    if ((isRecord(value) && !ArrayBuffer.isView(value)) || Array.isArray(value))
      for (const part of Object.values(value)) if (typeof part === "object") seen.add(part);
  }
}

function objectsIn(value: unknown, depth: number): object[] {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return [];
  return [value, ...(depth > 0 ? Object.values(value).flatMap((part) => objectsIn(part, depth - 1)) : [])];
}

/** Gives one file to `map`. Throws `FileError`. */
export async function mapFile(
  path: string,
  name: string,
  { map, as, isUsers }: Mapping,
  root: string,
): Promise<MappedFile> {
  const { read, opened, itemLineOf, exactNumbers } = readerFor(path, root);
  const kind = as ?? (isDataFile(path) ? "data" : "text");
  const exact = kind === "data" && isScript(path) ? (await readDataFile(path)).value : readAs(kind, read, isUsers);
  const content = kind === "text" ? withoutByteOrderMark(exact) : exact;
  const isBlank = isEmpty(content);
  let mapped: unknown;
  let cases: unknown[];
  try {
    mapped = await map(content, name, read);
    cases = (await Promise.all([mapped].flat(2))).flat();
  } catch (error) {
    throw blame(error, path);
  }
  if (mapped === undefined)
    throw fileError(
      path,
      "the suite's `cases.map` returned nothing for this file. Return a list of cases, or [] to leave it out.",
    );
  if (kind === "text") refuseLostMark(cases, exact, path);
  if (exactNumbers.size > 0) refuseCopiedNumbers(cases, exactNumbers, path);
  // A case mostly carries objects of the item that it was made from, and those tell its line. Failing that, its place in the list does.
  const items = Array.isArray(content) && content.length === cases.length ? content : [];
  const lineOf = (written: unknown, index: number): number => {
    if (isRecord(written) && Number.isInteger(written.line)) return written.line as number;
    for (const part of [...objectsIn(written, 2), ...objectsIn(items[index], 0)]) {
      const line = itemLineOf(part);
      if (line !== undefined) return line;
    }
    return 1;
  };
  const neighbours = [...opened].filter((other) => other !== path);
  // The globs may match the output files, whose inputs lie beside them.
  const isOutput =
    kind === "text" && neighbours.length > 0 && (isBlank || !sendsText(cases, (part) => part.includes(content.trim())));
  return { cases, isBlank, neighbours, sources: isOutput ? neighbours : [path, ...neighbours], lineOf };
}
