import { equalityKey, isRecord, type Path } from "../base/json.ts";

export interface DataOptions {
  /** Other people's data, read as their own tools do: the last of two equal keys mostly wins, and an unknown tag is passed over. */
  tolerant?: boolean;
  /** Makes a value of what YAML holds and JSON does not: `.nan`, `.inf` and `!!binary`. Without it they are refused. */
  beyondJson?(value: number | Uint8Array): unknown;
}

/** The content of a user's file, and the way back from any part of it to its line. */
export interface DataFile {
  /** As `displayPath` gives it. */
  file: string;
  /** Undefined for a file that holds nothing. */
  value: unknown;
  /** The line of an object in the top-level list. */
  itemLine(index: number): number | undefined;
  /** The line of the part at `path`, or of its nearest ancestor. */
  lineAt(path: Path): number;
}

/** In other people's data the last of two equal keys counts, unless the first holds objects of its own, which may be tests. */
export function whyKeyLosesTests(key: string, first: unknown, last: unknown): string | undefined {
  const holdsObjects = (value: unknown): boolean => [value].flat().some(isRecord);
  if (!holdsObjects(first) || !holdsObjects(last) || equalityKey(first) === equalityKey(last)) return undefined;
  return `duplicate key "${key}", whose values may be two tests, of which only the last would run. Rename one.`;
}
