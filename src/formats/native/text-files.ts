import { resolve } from "node:path";
import { ExactNumber, isNumber } from "../../base/exact-number.ts";
import { isRecord } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import { withoutByteOrderMark } from "../../base/utf8.ts";
import { realDestination } from "../../files/destinations.ts";
import { liesWithin } from "../../files/find.ts";
import { readExactText } from "../../files/read.ts";
import { missing } from "../../model/schemas/missing-field.ts";

const OPERAND_KEYS = ["path", "byteOrderMark"];

/** YAML takes some names for numbers. */
function asText(value: unknown): string | undefined {
  if (isNumber(value)) return value instanceof ExactNumber ? value.written : String(value);
  return typeof value === "string" ? value : undefined;
}

/** Reads `PATH` or `{path, byteOrderMark}`. Throws for anything else. */
function readOperand(operand: unknown): { path: string; byteOrderMark?: "keep" | "drop" } {
  if (!isRecord(operand)) {
    const path = asText(operand);
    if (!path) throw new Error("expected the path of a file");
    return { path };
  }
  const { byteOrderMark } = operand;
  const path = asText(operand.path);
  if (operand.path === undefined) throw new Error(missing(["path"]).message);
  if (!path) throw new Error(`path: ${path === "" ? "must not be empty" : "expected text"}`);
  if (byteOrderMark !== undefined && byteOrderMark !== "keep" && byteOrderMark !== "drop")
    throw new Error('byteOrderMark: expected one of "keep"|"drop"');
  const unknown = Object.keys(operand).find((key) => !OPERAND_KEYS.includes(key));
  if (unknown !== undefined) throw new Error(unknownName("field", unknown, OPERAND_KEYS));
  return { path, byteOrderMark };
}

/** The files that a suite's cases name with `$file`. Each is read once, so that its cases share one text. */
export class TextFiles {
  readonly #root: string;
  readonly #texts = new Map<string, string>();
  /** Those that some case uses as more than its expected text. */
  readonly #fixed = new Set<string>();
  #realFixed: Set<string> | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  has(path: string): boolean {
    return this.#texts.has(path);
  }

  /** Keeps a file from being a baseline, under whatever name a link gives it. */
  protect(path: string): void {
    this.#fixed.add(path);
  }

  /** Whether writing an answer to the file would change nothing but expectations. */
  isBaseline(path: string): boolean {
    this.#realFixed ??= new Set([...this.#fixed].map(realDestination));
    return !this.#realFixed.has(realDestination(path));
  }

  /** The text that a `$file` in a case file of `folder` stands for, and any mark dropped from it. Throws when there is none. */
  read(operand: unknown, folder: string, isExpectedText: boolean): { path: string; text: string; mark: string } {
    const { path: written, byteOrderMark } = readOperand(operand);
    const path = resolve(folder, written);
    const text = this.#texts.get(path) ?? this.#readInside(path, folder, written);
    this.#texts.set(path, text);
    if (!isExpectedText) this.protect(path);
    const unmarked = withoutByteOrderMark(text);
    if (byteOrderMark === undefined && unmarked.length < text.length)
      throw new Error(
        `"${written}" begins with a byte-order mark, which may be what the case tests. Remove the mark, or write {$file: {path: ${JSON.stringify(written)}, byteOrderMark: keep}}, or drop.`,
      );
    if (byteOrderMark === "keep") return { path, text, mark: "" };
    return { path, text: unmarked, mark: text.slice(0, text.length - unmarked.length) };
  }

  /** The case's own folder may be a link to somewhere else, and what lies beside the case is still the suite's. */
  #readInside(path: string, folder: string, written: string): string {
    if (!liesWithin(path, [this.#root, folder]))
      throw new Error(`"${written}" is outside the suite's folder. Move it inside.`);
    return readExactText(path);
  }
}
