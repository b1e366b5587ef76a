import { groupBy } from "../base/collections.ts";
import { IdPatterns } from "../base/id-patterns.ts";
import { match } from "../match/match.ts";
import type { CaseInfo } from "../model/case.ts";
import { isFailing, type Result } from "../model/result.ts";
import { stepNumbered } from "../model/steps.ts";
import type { KnownEntry, WrittenEntry } from "./known-list.ts";

/** How a case ended, in the terms of a known entry. */
export interface Ending {
  /** A skip that `--no-skip` made a failure is still a skip here, since it gave no wrong answer. */
  status: Result["status"];
  isFailing: boolean;
  step?: number;
  stepName?: string;
  answer?: unknown;
}

export function endingOf(result: Result, testCase: CaseInfo): Ending {
  const { status, reason, step, answer } = result;
  return {
    status: status === "fail" && reason ? "skip" : status,
    isFailing: isFailing(result),
    step,
    stepName: stepNumbered(testCase, step)?.name,
    answer,
  };
}

export function excuses({ status, step, answer }: WrittenEntry, ending: Ending): boolean {
  if (status === undefined ? !ending.isFailing : status !== ending.status) return false;
  if (step !== undefined && String(step) !== ending.stepName && step !== ending.step) return false;
  return answer === undefined || (ending.status === "fail" && match(ending.answer, answer).length === 0);
}

/** By case, its earlier ids. One that another case has now belongs to that case alone. */
function formerIdsOf(cases: readonly CaseInfo[]): Map<string, string[]> {
  const renamed = cases.filter(({ formerly }) => formerly?.length);
  const present = new Set(renamed.length > 0 ? cases.map(({ id }) => id) : []);
  return new Map(renamed.map(({ id, formerly = [] }) => [id, formerly.filter((one) => !present.has(one))]));
}

/** One list's entries, by the cases that they stand for. A renamed case keeps the entries of its earlier ids. */
export class KnownIndex {
  readonly entries: readonly KnownEntry[];
  readonly #patterns: IdPatterns;
  readonly #byPattern: Map<string, KnownEntry[]>;
  readonly #formerIds: Map<string, string[]>;
  /** Every case, under its present and its earlier ids. */
  readonly #named: readonly { id: string }[];

  constructor(entries: readonly KnownEntry[], cases: readonly CaseInfo[]) {
    this.entries = entries;
    this.#byPattern = groupBy(entries, ({ id }) => id);
    this.#formerIds = formerIdsOf(cases);
    this.#named = [...cases, ...[...this.#formerIds.values()].flat().map((id) => ({ id }))];
    this.#patterns = new IdPatterns(this.#byPattern.keys(), this.#named);
  }

  /** A case's id, and then its earlier ones. */
  idsOf(id: string): string[] {
    return [id, ...(this.#formerIds.get(id) ?? [])];
  }

  /** The ids and patterns of the list that stand for a case. */
  covering(id: string): string[] {
    return [...new Set(this.idsOf(id).flatMap((one) => this.#patterns.covering(one)))];
  }

  /** The entries for the very case, and only where there are none, those whose pattern covers it. */
  entriesFor(id: string): readonly KnownEntry[] {
    const entriesUnder = (patterns: string[]): KnownEntry[] =>
      patterns.flatMap((one) => this.#byPattern.get(one) ?? []);
    const own = entriesUnder(this.idsOf(id));
    return own.length > 0 ? own : entriesUnder(this.covering(id));
  }

  /** The entries that stand for no case. */
  unmatched(): KnownEntry[] {
    return this.#patterns.unmatched(this.#named).flatMap((pattern) => this.#byPattern.get(pattern) ?? []);
  }
}
