import { UsageError } from "./errors.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const UNIT_BYTES: Record<string, number> = { "": 1, b: 1, k: 2 ** 10, m: 2 ** 20 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LONGEST_STRING_BYTES = 500 * 2 ** 20;

/** `500ms`, `2s`, `1m`; a bare number is seconds. */
export function parseDuration(value: string | number): number {
  const [, amount, unit = "s"] = /^(\d*\.?\d+)\s*(ms|s|m|h)?$/i.exec(String(value).trim()) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0);
  if (!(ms > 0)) throw new UsageError(`"${value}" is not a duration. Write it as 500ms, 2s or 1m.`);
  return Math.min(ms, LONGEST_TIMER_MS);
}

/** A duration, or `none`, which gives `Infinity`. */
export function parseTimeLimit(value: string | number): number {
  return value === "none" ? Infinity : parseDuration(value);
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${ms}ms` : `${ms / 1000}s`;
}

/** `512KiB`, `64MiB`; a bare number is bytes. */
export function parseSize(value: string | number): number {
  const [, amount, unit = ""] = /^(\d*\.?\d+)\s*(?:([km])i?)?b?$/i.exec(String(value).trim()) ?? [];
  const bytes = Math.floor(Number(amount) * (UNIT_BYTES[unit.toLowerCase()] ?? 0));
  if (!(bytes > 0 && bytes <= LONGEST_STRING_BYTES))
    throw new UsageError(`"${value}" is not a size up to 500MiB. Write it as 512KiB or 64MiB.`);
  return bytes;
}
