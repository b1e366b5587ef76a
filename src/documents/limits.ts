import { limits } from "../base/limits.ts";
import { parseDuration } from "../base/units.ts";

const MiB = 1024 * 1024;

export const DEFAULT_COMPONENT_DIRS: readonly string[] = ["components", "."];

/** docs/reference/document-language.md gives the same figures. */
export const documentLimits = {
  fileBytes: 8 * MiB,
  /** Of tags in one file, and of quotes and lists on one line. */
  nesting: limits.nesting,
  componentNesting: 64,
  expansions: 1_000_000,
  /** Of a rendered document, a capture and a command's output. */
  outputLength: 64 * MiB,
  commandMs: 30_000,
  cleanupMs: 5000,
} as const;

/** A time limit as a document writes it, where a bare number is milliseconds. */
export function parseTimeout(value: string): number {
  return parseDuration(/^[\d.]+$/.test(value) ? `${value}ms` : value);
}
