import type { Problem } from "../base/problem.ts";
import type { Call, ErrorKind, ErrorReason } from "../model/adapter.ts";
import type { Texts } from "../model/agreement-hooks.ts";
import type { Gates } from "../model/case.ts";
import type { SkipReason } from "../model/result.ts";

export type InputSource = "suite" | "corpus" | "explore";

/** Why an input was not compared. */
export type NotComparedCause = ErrorKind | SkipReason["kind"] | "no-call" | "unreadable";

export interface AnswerGroup {
  implementations: string[];
  /** Its first member's envelope for each call of the finding. Undefined where it gave none. */
  answers: unknown[];
  /** What was compared of each answer. */
  compared?: unknown[];
  /** In place of answers, for those that crashed, threw or hung. */
  error?: ErrorReason;
  /** For a case of the suite: every member passes it. */
  passes?: boolean;
}

export interface Shrinking {
  /** In characters, before and after. */
  from: number;
  to: number;
  calls: number;
  /** False when the budget or the implementations ran out, so that a smaller input may exist. */
  finished: boolean;
}

export interface Disagreement {
  id: string;
  source: InputSource;
  /** The calls on which the groups differ. */
  calls: Call[];
  /** The earlier calls of a case whose calls share state, each with whether it was accepted. */
  before?: (Call & { ok: boolean })[];
  texts?: Texts;
  gates: Gates;
  /** The largest first. */
  groups: AnswerGroup[];
  /** How many inputs were folded into this one. */
  count: number;
  /** The first few of the files that they were read from, or of the cases that they were made from. */
  origins: string[];
  shrinking?: Shrinking;
  /** The id of a case, or of an earlier disagreement, that probably has the same cause. */
  like?: string;
  /** The reason that the list of known disagreements gives. */
  known?: string;
  /** Its answers were too large to keep whole. */
  cut?: true;
}

/** A case that all who answered fail in the same way. */
export interface Suspect {
  id: string;
  /** Its file and line. */
  place: string;
  implementations: string[];
  mismatch: string;
}

/** The inputs of one source on which one implementation had errors of one kind. */
export interface ErrorGroup {
  implementation: string;
  source: InputSource;
  count: number;
  origins: string[];
  /** The smallest of them, and what happened on it. */
  call?: Call;
  reason: ErrorReason;
}

export interface InputCounts {
  compared: number;
  /** Of the compared: those on which the implementations differ. */
  disagreed: number;
  /** Of the compared: those that some implementation did not answer, or not in full. */
  partly: number;
  notCompared: number;
  causes: Partial<Record<NotComparedCause, number>>;
}

export interface Agreement {
  suite: string;
  /** Only where that is not the whole suite. */
  selection?: { flags: string; cases: number; of: number };
  implementations: string[];
  sources: Partial<Record<InputSource, InputCounts>>;
  seed?: number;
  shrinkBudget: number;
  disagreements: Disagreement[];
  suspects: Suspect[];
  errors: ErrorGroup[];
  problems: Problem[];
  warnings: Problem[];
  saved?: { folder: string; written: number; kept: number };
  /** False after an interrupt. */
  complete: boolean;
}

/** Accepted disagreements go last. Of the new ones that are like an accepted one, the first stands for the others. */
export function newOnesFirst(disagreements: readonly Disagreement[]): Disagreement[] {
  const accepted = disagreements.filter(({ known }) => known !== undefined);
  const acceptedIds = new Set(accepted.map(({ id }) => id));
  const firstLike = new Map<string, string>();
  const fresh = disagreements
    .filter(({ known }) => known === undefined)
    .map((one) => {
      if (one.like === undefined || !acceptedIds.has(one.like)) return one;
      const first = firstLike.get(one.like);
      if (first === undefined) firstLike.set(one.like, one.id);
      return { ...one, like: first ?? one.like };
    });
  return [...fresh, ...accepted];
}

/** Those that show something new: a repeat is left out, unless what it repeats is known and it is not. */
export function newDisagreements({ disagreements }: Pick<Agreement, "disagreements">): Disagreement[] {
  const known = new Set(disagreements.flatMap(({ id, known }) => (known === undefined ? [] : id)));
  return disagreements.filter(({ id, like }) => like === undefined || (known.has(like) && !known.has(id)));
}

export function total({ sources }: Pick<Agreement, "sources">, count: "compared" | "notCompared"): number {
  return Object.values(sources).reduce((sum, counts) => sum + counts[count], 0);
}

export function agreementExitCode({ complete, disagreements, problems }: Agreement): 0 | 1 | 130 {
  if (!complete) return 130;
  return problems.length > 0 || disagreements.some(({ known }) => known === undefined) ? 1 : 0;
}

/** Whoever differs from all the others while those agree. Of two implementations, neither does. */
export function standingAlone({ groups }: Pick<Disagreement, "groups">): string | undefined {
  const [most = [], rest = []] = groups.map((group) => group.implementations);
  return groups.length === 2 && most.length > 1 && rest.length === 1 ? rest[0] : undefined;
}
