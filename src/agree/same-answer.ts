import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { equalityKey, getOwn, isRecord, type JsonObject, parsePath } from "../base/json.ts";
import type { Problem } from "../base/problem.ts";
import type { Call, Envelope } from "../model/adapter.ts";
import type { CaseInfo } from "../model/case.ts";
import type { SuiteSettings } from "../model/suite.ts";
import { withoutAllowedDifferences } from "./allowed-differences.ts";

export interface Exchange {
  call: Call;
  envelope: Envelope;
  /** Its place among the calls of its case, from 0. */
  place: number;
  /** The pattern that its case holds it to. */
  expect?: unknown;
}

function parseIgnored(path: string): string[] {
  const keys = parsePath(path);
  if (keys) return keys;
  throw new UsageError(`Cannot ignore "${path}": write a path such as result.id or result.items[*].id.`);
}

/** An item of a list becomes null, so that the others keep their places. */
function without(value: unknown, [wanted, ...rest]: readonly string[], onFound: () => void): unknown {
  const visit = (item: unknown, key: string): unknown => {
    if (wanted !== "*" && wanted !== key) return item;
    if (rest.length > 0) return without(item, rest, onFound);
    onFound();
    return undefined;
  };
  if (Array.isArray(value)) return value.map((item, index) => visit(item, String(index)) ?? null);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, visit(item, key)] as const);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** Some languages write every field of an envelope, with null for what they leave out. */
function withoutNulls(envelope: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(envelope).filter(([, value]) => value !== null));
}

/** A rule or a position counts where both give it. Wording does not. */
function sameDetails(a: unknown, b: unknown): boolean {
  if (!isRecord(a) || !isRecord(b)) return true;
  return Object.entries(a).every(([key, mine]) => {
    const theirs = getOwn(b, key);
    return key === "message" || mine == null || theirs == null || equalityKey(mine) === equalityKey(theirs);
  });
}

/** As comparing their equality keys, without writing out long texts. */
function sameValue(a: unknown, b: unknown): boolean {
  if (typeof a === "string" && typeof b === "string") return a === b;
  if (!isRecord(a) || !isRecord(b)) return equalityKey(a) === equalityKey(b);
  return Object.keys({ ...a, ...b }).every((key) => sameValue(getOwn(a, key), getOwn(b, key)));
}

function sameByDefault(a: Envelope, b: Envelope): boolean {
  const { error: errorA, error_details: detailsA, ...restA } = a;
  const { error: errorB, error_details: detailsB, ...restB } = b;
  return (
    sameValue(withoutNulls(restA), withoutNulls(restB)) &&
    sameDetails(errorA, errorB) &&
    sameDetails(detailsA, detailsB)
  );
}

/** What counts as the same answer: the format's word or the default, once the ignored paths are taken out. */
export class AnswerComparer {
  readonly #unusedPaths: Set<string>;
  readonly #suite: SuiteSettings;
  readonly #ignored: readonly { path: string; keys: string[] }[];

  constructor(suite: SuiteSettings, alsoIgnored: readonly string[] = []) {
    this.#suite = suite;
    this.#unusedPaths = new Set([...listOf(suite.agree?.ignore), ...alsoIgnored]);
    this.#ignored = [...this.#unusedPaths].map((path) => ({ path, keys: parseIgnored(path) }));
  }

  /** One for each ignored path that no answer has held, since that is mostly a mistake. */
  warnings(): Problem[] {
    return [...this.#unusedPaths].map((path) => ({
      kind: "unused-ignore",
      message: `no compared answer holds the ignored path ${path}. Paths start at the envelope, as in result.id.`,
    }));
  }

  /** The part of an envelope that is compared. */
  comparedPart(envelope: Envelope): Envelope {
    let left: unknown = envelope;
    for (const { path, keys } of this.#ignored) left = without(left, keys, () => this.#unusedPaths.delete(path));
    return left as Envelope;
  }

  /** As `comparedPart`, once the case has shaped the answer. */
  shaped({ envelope, place }: Exchange, testCase?: CaseInfo): Envelope {
    return this.comparedPart((testCase && this.#suite.shapeAnswer?.(envelope, testCase, place)) ?? envelope);
  }

  same(first: Exchange, second: Exchange, testCase?: CaseInfo): boolean {
    const a = this.shaped(first, testCase);
    const b = withoutAllowedDifferences(a, this.shaped(second, testCase), first.expect, first.call.input) as Envelope;
    if (this.#suite.agree?.errorText && equalityKey(a.error ?? null) !== equalityKey(b.error ?? null)) return false;
    return this.#suite.sameAnswer ? this.#suite.sameAnswer(a, b, first.call, testCase) : sameByDefault(a, b);
  }
}
