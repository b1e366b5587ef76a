import { yieldIfDue } from "../base/deadline.ts";
import { FileError } from "../base/errors.ts";
import type { Path } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { displayPath } from "../base/paths.ts";
import type { FileProblem } from "../base/problem.ts";
import type { DataFile } from "./data.ts";
import { PackedLines } from "./packed-lines.ts";
import { jsonLocator, type Locator } from "./positions.ts";
import { readUtf8Bytes } from "./read.ts";
import { parseStrictJson } from "./strict-json.ts";

const MOST_PROBLEMS = 50;
const LINES_IN_A_TURN = 1000;
const PACKED_FROM_BYTES = 32 * 1024 * 1024;

async function diagnose(text: string, file: string, firstLine: number, maxDepth?: number): Promise<FileProblem[]> {
  return (await import("./json-diagnosis.ts")).diagnoseJson(text, file, firstLine, maxDepth);
}

export async function parseJsonFile(text: string, file: string, maxDepth?: number): Promise<DataFile> {
  if (text.trim() === "") return { file, value: undefined, itemLine: () => undefined, lineAt: () => 1 };
  const parsed = parseStrictJson(text, maxDepth);
  if (!parsed) throw new FileError(await diagnose(text, file, 1, maxDepth));
  let locator: Locator | undefined;
  let itemLines: readonly number[] | undefined;
  const lineAt = (path: Path): number =>
    (locator ??= text.trimEnd().includes("\n") ? jsonLocator(text) : () => 1)(path);
  return { file, value: parsed.value, itemLine: (index) => (itemLines ??= parsed.itemLines())[index], lineAt };
}

export interface LinePlace {
  line: number;
  /** In a file that is too large to keep as it is: the lines around this one, and the number of the first. */
  block?: { lines: PackedLines; firstLine: number };
}

/** A large file is packed at once, so that its bytes are not held beside all that is made of them. */
function readBlocks(path: string): { blocks: (Buffer | PackedLines)[]; hasBareReturns: boolean; opensValue: boolean } {
  const bytes = readUtf8Bytes(path, limits.jsonLinesBytes);
  return {
    blocks: bytes.length < PACKED_FROM_BYTES ? [bytes] : PackedLines.split(bytes),
    hasBareReturns: !bytes.includes(10) && bytes.includes(13),
    opensValue: /^\s*[[{]\s*\n/.test(bytes.toString("utf8", 0, 64)),
  };
}

/** Hands over each line that is not blank, and waits where `take` gives a promise. Broken lines are thrown together at the end, as a `FileError`. */
export async function readJsonLines(
  path: string,
  take: (value: unknown, place: LinePlace) => unknown,
  maxDepth?: number,
): Promise<void> {
  const { blocks, hasBareReturns, opensValue } = readBlocks(path);
  const problems: FileProblem[] = [];
  let line = 1;
  for (const lines of blocks) {
    const block = lines instanceof PackedLines ? { lines, firstLine: line } : undefined;
    const bytes = lines instanceof PackedLines ? lines.unpack() : lines;
    for (let start = 0; start < bytes.length && problems.length < MOST_PROBLEMS; line++) {
      const lineEnd = bytes.indexOf(10, start);
      const end = lineEnd < 0 ? bytes.length : lineEnd;
      const text = bytes.toString("utf8", start, Math.min(end, start + limits.fileBytes));
      const parsed = text.trim() === "" ? null : parseStrictJson(text, maxDepth);
      const taking = parsed && take(parsed.value, { line, block });
      if (taking instanceof Promise) await taking;
      else if (parsed === undefined)
        problems.push(...(await diagnose(text.trimEnd(), displayPath(path), line, maxDepth)));
      start = end + 1;
      // A million lines take seconds, in which timers and signals must still be heard.
      if (line % LINES_IN_A_TURN === 0) await yieldIfDue();
    }
  }
  const [first] = problems;
  if (!first) return;
  if (hasBareReturns) first.message = "its lines end in a bare carriage return. Save it with LF or CRLF.";
  else if (opensValue) {
    const message = "JSON Lines holds one whole value on each line. If this is ordinary JSON, name the file .json.";
    throw new FileError([{ ...first, message }]);
  }
  throw new FileError(problems);
}
