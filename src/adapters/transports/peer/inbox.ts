import { appendTo } from "../../../base/collections.ts";
import { isNumber } from "../../../base/exact-number.ts";
import { getOwn, isRecord, stringify } from "../../../base/json.ts";
import { formatBytes } from "../../../base/limits.ts";
import { formatCount, plural, preview } from "../../../base/text.ts";
import { Undecided } from "../../../match/guarded-regex.ts";
import { match } from "../../../match/match.ts";
import type { ErrorReason } from "../../../model/adapter.ts";

const MOST_QUEUED = 100_000;
const MOST_SHOWN = 3;

export interface Message {
  value: unknown;
  bytes: number;
}

/** The messages by what each holds at one path. */
interface Index {
  path: readonly string[];
  byKey: Map<unknown, Message[]>;
}

/** How far one pattern has got through the messages that could match it. */
interface Search {
  candidates: readonly Message[];
  next: number;
}

/** Values that match each other have the same key, as `1` and `1.0` do. */
function keyOf(value: unknown): unknown {
  return isNumber(value) ? Number(value) : value;
}

function isScalar(value: unknown): boolean {
  return !isRecord(value) && !Array.isArray(value);
}

/** The places at which a pattern demands one scalar. */
function demandsOf(pattern: unknown, path: string[] = []): [path: string[], scalar: unknown][] {
  if (!isRecord(pattern)) return isScalar(pattern) ? [[path, pattern]] : [];
  const keys = Object.keys(pattern);
  if (!keys.some((key) => key[0] === "$")) return keys.flatMap((key) => demandsOf(pattern[key], [...path, key]));
  return "$exact" in pattern && isScalar(pattern.$exact) ? [[path, pattern.$exact]] : [];
}

function addToIndex({ path, byKey }: Index, message: Message): void {
  const value = path.reduce((part, key) => (isRecord(part) ? getOwn(part, key) : undefined), message.value);
  if (value !== undefined && isScalar(value)) appendTo(byKey, keyOf(value), message);
}

/**
 * What a peer has written, and no step has received. A peer may log much that no step wants, so a search goes through only
 * the messages that hold a value which its pattern demands, and no pattern tries a message twice.
 */
export class Inbox {
  /** Why nothing more can be read. The messages before it stay. */
  broken: ErrorReason | undefined;
  readonly #maxBytes: number;
  readonly #all: Message[] = [];
  readonly #queued = new Set<Message>();
  readonly #indexes = new Map<string, Index>();
  readonly #searches = new Map<string, Search>();
  readonly #oldest: Search = { candidates: this.#all, next: 0 };
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get hasHeard(): boolean {
    return this.#all.length > 0 || this.broken !== undefined;
  }

  add(value: unknown, bytes: number): void {
    if (this.broken) return;
    if (this.#queued.size >= MOST_QUEUED || this.#bytes + bytes > this.#maxBytes) {
      const limit = `${formatCount(MOST_QUEUED)} messages or ${formatBytes(this.#maxBytes)}`;
      this.broken = {
        kind: "limit",
        message: `the queue of messages that no step has received is over the limit of ${limit}`,
      };
      return;
    }
    const message = { value, bytes };
    this.#all.push(message);
    this.#queued.add(message);
    this.#bytes += bytes;
    for (const index of this.#indexes.values()) addToIndex(index, message);
  }

  /** Gives a function that finds the first queued message to match `where`. That may throw `Undecided`. */
  search(where: unknown): () => Message | undefined {
    const search = where === undefined ? this.#oldest : this.#searchFor(where);
    return () => {
      for (; search.next < search.candidates.length; search.next++) {
        const message = search.candidates[search.next] as Message;
        if (!this.#queued.has(message)) continue;
        const mismatches = where === undefined ? [] : match(message.value, where);
        const undecided = mismatches.find((mismatch) => mismatch.undecided);
        if (undecided) throw new Undecided(`where: ${undecided.message}`);
        if (mismatches.length === 0) return message;
      }
      return undefined;
    };
  }

  /** Takes a message off the queue, and gives its value. */
  take(message: Message): unknown {
    const { value, bytes } = message;
    this.#queued.delete(message);
    this.#bytes -= bytes;
    // The indexes keep the message, and must not keep what it held.
    message.value = undefined;
    return value;
  }

  /** Adds the queued messages to what is said of a wait, since no step's answer shows them. */
  explain(what: string): string {
    if (this.#queued.size === 0) return what;
    const latest = [...this.#queued].slice(-MOST_SHOWN).map(({ value }) => preview(value));
    return `${what}; ${plural(this.#queued.size, "message")} queued, ending with ${latest.join(", ")}`;
  }

  #searchFor(where: unknown): Search {
    const text = stringify(where);
    let search = this.#searches.get(text);
    if (search) return search;
    search = { ...this.#oldest };
    for (const [path, scalar] of demandsOf(where)) {
      const { byKey } = this.#indexAt(path);
      const candidates = byKey.get(keyOf(scalar)) ?? [];
      byKey.set(keyOf(scalar), candidates);
      if (candidates.length <= search.candidates.length - search.next) search = { candidates, next: 0 };
    }
    this.#searches.set(text, search);
    return search;
  }

  #indexAt(path: readonly string[]): Index {
    const name = JSON.stringify(path);
    let index = this.#indexes.get(name);
    if (index) return index;
    index = { path, byKey: new Map() };
    for (const message of this.#queued) addToIndex(index, message);
    this.#indexes.set(name, index);
    return index;
  }
}
