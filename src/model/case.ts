import type { FileProblem, Source } from "../base/problem.ts";
import type { Call, Envelope, ErrorReason } from "./adapter.ts";
import type { Level } from "./rule.ts";

export interface Gates {
  /** Any one of these will do. */
  profile?: readonly string[];
  /** All of these are needed. */
  capabilities?: readonly string[];
  /** The rules of the spec that the case exercises. */
  rules?: readonly string[];
}

/** One difference between an answer and its expectation. A missing `actual` or `expected` means "absent". */
export interface Mismatch {
  path: string;
  expected?: unknown;
  actual?: unknown;
  message?: string;
  /** The comparison hit a limit and has no outcome, which makes the case an error. */
  undecided?: true;
}

/** What a check rejects with when a call got no envelope. The judge has already noted why. */
export class Unanswered {
  readonly declined: boolean;
  readonly reason: ErrorReason | undefined;

  constructor(declined: boolean, reason?: ErrorReason) {
    this.declined = declined;
    this.reason = reason;
  }
}

export interface AskOptions {
  /** The step that the call is made for, from 0. */
  step?: number;
  /** In place of the case's limit for a call. */
  timeoutMs?: number;
}

/** Makes a call for a check. Whatever the check does next, a call without an answer keeps the case from passing. */
export type Ask = (operation: string, input: unknown, options?: AskOptions) => Promise<Envelope>;

/** Lets a check go on to its other half after "unavailable": a mismatch there outranks the skip. */
export async function unlessDeclined(asked: Promise<Envelope>): Promise<Envelope | undefined> {
  try {
    return await asked;
  } catch (error) {
    if (error instanceof Unanswered && error.declined) return undefined;
    throw error;
  }
}

export interface Judgement {
  mismatches: Mismatch[];
  /** Part of the case could not be judged, so without a mismatch it is a skip. */
  declined?: string;
  /** The answer was unusable. */
  error?: ErrorReason;
  /** What to report as the answer, in place of the last envelope. */
  answer?: unknown;
  /** How long the case took, where the check knows better than the clock. */
  ms?: number;
  /** The number of the step at which a case with steps stopped: it missed, or its call got no answer. */
  step?: number;
  /** The line at which a script stopped. */
  source?: Source;
}

/** One of a case's calls. Its input and its patterns may still hold `$from`, `$param` and `$literal`. */
export interface StepInfo {
  readonly name?: string;
  /** Where it was written, if not under the case's `steps`. */
  readonly phase?: "before" | "finally";
  /** It opens the conversation, as a WebSocket's upgrade does. Nobody wrote it as a step, so its number is 0. */
  readonly opens?: true;
  readonly operation: string;
  readonly input: unknown;
  readonly expect?: unknown;
  readonly assertion?: string;
  readonly masks?: readonly string[];
  readonly project?: string;
  /** For how many milliseconds the call is repeated, or waits, until its answer matches. */
  readonly within?: number;
  /** A pattern for an envelope that makes the case a skip. */
  readonly skipIf?: unknown;
}

/** A case as data: what reports hold. `hashCase` tells which of it the digest covers. */
export interface CaseInfo {
  readonly id: string;
  readonly source: Source;
  readonly gates: Gates;
  /** `--tag` selects by these. */
  readonly tags?: readonly string[];
  readonly note?: string;
  /** Why the suite sets the case aside. It is then a skip that does not count against the implementation. */
  readonly skip?: string;
  /** Its own, or the highest of the requirements that it cites. Undefined counts as `must`. */
  readonly level?: Level;
  /** The first and the last revision in which it applies. */
  readonly since?: string;
  readonly until?: string;
  /** Its earlier ids. */
  readonly formerly?: readonly string[];
  readonly operation?: string;
  readonly input?: unknown;
  readonly expect?: unknown;
  /** Everything else that decides the verdict, such as the assertion's name. */
  readonly detail?: Readonly<Record<string, unknown>>;
  /** In place of `operation`, `input` and `expect`: its calls in order, the suite's `before` steps first. */
  readonly steps?: readonly StepInfo[];
  /** The text of its script. Its `steps` are then those that run before and after that. */
  readonly script?: string;
  /** The line of each step in the file of `source`. */
  readonly stepLines?: readonly number[];
}

/** The steps of a case with `separate`, each of which is a case. They run in order, with one process to themselves. */
export interface Sequence {
  /** The id of the case as it was written. */
  readonly id: string;
  /** All its cases, for one run: each makes only its own calls, and sees the answers that those before it got. */
  begin(): readonly Case[];
}

/** A file that holds what a case expects. */
export interface Baseline {
  /** Absolute. */
  readonly file: string;
  /** Which of the case's steps it is for, from 0. In a case without steps, which of its calls. */
  readonly place: number;
  /** What the file, whose text is `present`, must hold to fit the answer. Undefined when the answer has nothing for it. */
  rewrite(envelope: Envelope, present: string): string | undefined;
}

export interface OneCall extends Call {
  judge(envelope: Envelope): Mismatch[] | Judgement | Promise<Mismatch[] | Judgement>;
}

export interface Case extends CaseInfo {
  /** A test's name, where its id begins with its document. A filter matches either. */
  readonly shortId?: string;
  /** Its own limit for a call. */
  readonly timeoutMs?: number;
  /** It needs a new process. */
  readonly fresh?: boolean;
  /** The cases of one sequence share this object, and follow one another in the suite. */
  readonly sequence?: Sequence;
  readonly baselines?: readonly Baseline[];
  /** Its calls share state, so they need one process to themselves. */
  readonly stateful?: boolean;
  /** It is sure to make exactly one call, whose envelope alone decides. */
  readonly makesOneCall?: boolean;
  /** What `check` does, where that is to make one call and judge its envelope. A run then needs no promise between the two. */
  readonly oneCall?: OneCall;
  /** Problems that stop only a run which selects the case. */
  readonly unusable?: readonly FileProblem[];
  /**
   * For judging a long case again and again. Given the answers that its steps passed with, it gives for any step the
   * check of just that step and those that use its answer.
   */
  partsOf?(
    answers: ReadonlyMap<number, Envelope>,
  ): (step: number) => Pick<Case, "check"> & { steps: readonly number[] };
  /** Must depend on the answers alone: audits run it again on damaged ones. An empty list is a pass. */
  check(ask: Ask): Promise<Mismatch[] | Judgement>;
}

/** Stored reports and their hashes have a case's steps inside its `detail`. */
export function storedDetail({ detail, steps }: CaseInfo): CaseInfo["detail"] {
  return steps ? { ...detail, steps } : detail;
}

/** A plain copy of a case's data, which a class may keep behind getters. */
export function infoOf(testCase: CaseInfo): CaseInfo {
  const { id, source, gates, tags, note, skip, level, since, until, formerly } = testCase;
  const { operation, input, expect, detail, steps, script, stepLines } = testCase;
  return {
    id,
    source,
    gates,
    tags,
    note,
    skip,
    level,
    since,
    until,
    formerly,
    operation,
    input,
    expect,
    detail,
    steps,
    script,
    stepLines,
  };
}
