import { isRecord, keysOf, recordOf } from "../base/json.ts";
import { clip, formatCount, plural } from "../base/text.ts";
import type { Mismatch } from "../model/case.ts";
import type { Result, TranscriptEntry } from "../model/result.ts";

// Sizes are roughly the characters of the JSON.
const KiB = 1024;
const MiB = 1024 * KiB;
const SCALAR_SIZE = 8;
/** What all the results of a run may hold, shared out equally within these bounds. */
const SHARED_SIZE = 64 * MiB;
const SHARE = { least: 256, most: 32 * KiB };
/** Beyond its share a result draws on a reserve while that lasts. Passes have their own, so they take none from failures. */
const RESERVE_SIZE = 8 * MiB;
const LARGEST_RESULT = MiB;
const LARGEST_TRANSCRIPT = 32 * KiB;

/** May stop counting once it is past `limit`. */
export function sizeOf(value: unknown, limit: number): number {
  if (typeof value === "string") return value.length + 3;
  if (typeof value !== "object" || value === null) return SCALAR_SIZE;
  let size = 2;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size <= limit; index++) size += sizeOf(value[index], limit - size);
    return size;
  }
  for (const key in value) {
    if (size > limit) break;
    size += key.length + sizeOf((value as Record<string, unknown>)[key], limit - size);
  }
  return size;
}

/** A copy, since a slice would keep the whole text in memory. */
function cutText(text: string, size: number, from = 0): string {
  const start = /[\udc00-\udfff]/.test(text[from] ?? "") ? from - 1 : from;
  const kept = clip(text.slice(start), Math.max(size, SCALAR_SIZE));
  if (start === 0 && kept === text) return text;
  return structuredClone(`${start > 0 ? "…" : ""}${kept} [cut from ${formatCount(text.length)} characters]`);
}

/** Each part may take half of the room that is left, so that one huge part does not hide those after it. */
function cutParts<Part>(parts: readonly Part[], size: number, cutPart: (part: Part, size: number) => Part): Part[] {
  const kept: Part[] = [];
  for (let room = size; kept.length < parts.length && (room > SHARE.least / 4 || kept.length === 0); ) {
    kept.push(cutPart(parts[kept.length] as Part, kept.length === parts.length - 1 ? room : room / 2));
    room -= sizeOf(kept.at(-1), room);
  }
  return kept;
}

export function cutValue(value: unknown, size: number): unknown {
  if (sizeOf(value, size) <= size) return value;
  if (typeof value === "string") return cutText(value, Math.floor(size));
  if (Array.isArray(value)) {
    const items = cutParts(value, size, cutValue);
    return items.length < value.length ? [...items, `[cut from ${plural(value.length, "item")}]`] : items;
  }
  if (!isRecord(value)) return value;
  const all = keysOf(value).map((key): [string, unknown] => [key, value[key]]);
  const entries = cutParts(all, size, ([key, part], room): [string, unknown] => [
    clip(key, SHARE.least),
    cutValue(part, room),
  ]);
  return recordOf(
    entries.length < all.length ? [...entries, ["…", `[cut from ${plural(all.length, "key")}]`]] : entries,
  );
}

/** Two long texts are cut around the first place where they differ. */
export function cutMismatch(mismatch: Mismatch, size: number): Mismatch {
  const { path, expected, actual, message } = mismatch;
  const room = Math.floor(size / 2);
  const cut = { ...mismatch, path: clip(path, SHARE.least), message: message && cutText(message, room + SHARE.least) };
  if (typeof expected !== "string" || typeof actual !== "string")
    return { ...cut, expected: cutValue(expected, room), actual: cutValue(actual, room) };
  let same = 0;
  while (same < actual.length && actual[same] === expected[same]) same++;
  const from = same < room / 2 ? 0 : same - Math.floor(room / 4);
  return { ...cut, expected: cutText(expected, room, from), actual: cutText(actual, room, from) };
}

function cutResult(result: Result, size: number): Result {
  const { answer, mismatches, reason } = result;
  const cut: Result = { ...result, answer: cutValue(answer, size / 2), cut: true };
  if (mismatches) cut.mismatches = cutParts(mismatches, size / 2, cutMismatch);
  const room = Math.floor(size / 4) + SHARE.least;
  if (reason) cut.reason = { ...reason, message: cutText(reason.message, room) };
  if (cut.status === "error" && cut.reason.stderr) cut.reason.stderr = cut.reason.stderr.slice(-room);
  return cut;
}

function cutEntry(entry: TranscriptEntry, size: number): TranscriptEntry {
  const { input, answer, unanswered } = entry;
  const room = Math.floor(size / 2);
  return {
    ...entry,
    input: cutValue(input, room),
    answer: cutValue(answer, room),
    unanswered: unanswered && cutText(unanswered, room + SHARE.least),
  };
}

/** Gives the function that cuts huge answers, so that a run's report has a bounded size however many of them there are. */
export function resultTrimmer(caseCount: number): (result: Result) => Result {
  const share = Math.max(SHARE.least, Math.min(SHARE.most, SHARED_SIZE / caseCount));
  const reserves = { pass: RESERVE_SIZE, other: RESERVE_SIZE, transcript: RESERVE_SIZE };
  /** The size to cut a value to, or undefined where it fits. */
  const roomFor = (value: unknown, reserve: keyof typeof reserves, largest: number): number | undefined => {
    const size = sizeOf(value, largest);
    if (size <= share) return undefined;
    const allowed = Math.min(largest, share + reserves[reserve]);
    reserves[reserve] -= Math.min(size, allowed) - share;
    return size <= allowed ? undefined : allowed;
  };
  return (result) => {
    const { answer, mismatches, reason, status, transcript } = result;
    const room =
      status === "pass"
        ? roomFor(answer, "pass", LARGEST_RESULT)
        : roomFor([answer, mismatches, reason], "other", LARGEST_RESULT);
    const trimmed = room === undefined ? result : cutResult(result, room);
    const transcriptRoom = transcript && roomFor(transcript, "transcript", LARGEST_TRANSCRIPT);
    if (!transcriptRoom) return trimmed;
    // The last calls are the nearest to the failure, so they get the most room.
    return { ...trimmed, transcript: cutParts(transcript.toReversed(), transcriptRoom, cutEntry).reverse() };
  };
}
