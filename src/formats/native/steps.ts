import { appendTo } from "../../base/collections.ts";
import { valueAt } from "../../base/json.ts";
import { formatDuration } from "../../base/units.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import type { Envelope } from "../../model/adapter.ts";
import {
  type Ask,
  type Baseline,
  type Case,
  type Judgement,
  type Mismatch,
  type StepInfo,
  Unanswered,
} from "../../model/case.ts";
import type { Params } from "../../model/params.ts";
import { stepLabel, stepNumber } from "../../model/steps.ts";
import type { Protocol } from "../protocols/protocol.ts";
import type { CallJudge, JudgingDetail } from "./judging.ts";
import { askForFacts, paramIn } from "./params.ts";
import { Poll } from "./poll.ts";
import { substitute } from "./substitute.ts";

export interface Step extends Pick<StepInfo, "name" | "phase" | "opens" | "operation" | "within"> {
  line?: number;
  input: unknown;
  skipIf?: unknown;
  expect: unknown;
  /** `input`, `expect` or `skipIf` holds a substitution. */
  isTemplate?: boolean;
  /** The earlier steps whose answers it uses. */
  uses?: Set<string>;
  /** The suite's, where it uses one. */
  params?: Params;
  /** Its call waits for `within` by itself, and is not repeated. */
  waits?: boolean;
  detail?: JudgingDetail;
  judge: CallJudge;
  /** For `skipIf`. */
  matches?: CallJudge;
  valueIn?: Protocol["valueIn"];
  baselines?: Omit<Baseline, "place">[];
}

/** The answers of named steps so far, or why a step got none. */
export type Answers = Map<string, Envelope | Unanswered>;

/** A step's name may hold dots, so the longest name that fits is the one meant. */
export function stepNamedBy(path: string, names: { has(name: string): boolean }): string | undefined {
  for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1))
    if (names.has(path.slice(0, end))) return path.slice(0, end);
  return undefined;
}

export function isPass({ mismatches, declined, error, step }: Judgement): boolean {
  return mismatches.length === 0 && declined === undefined && !error && step === undefined;
}

/** Fills in templates from the parameters and the earlier answers, and notes what they lack. */
export class Filling {
  readonly mismatches: Mismatch[] = [];
  declined: string | undefined;
  isUsed = false;
  readonly #earlier: Answers;
  readonly #params: Params["values"] | undefined;
  readonly #valueIn: NonNullable<Protocol["valueIn"]>;

  constructor(earlier: Answers, params: Params["values"] | undefined, valueIn: Protocol["valueIn"] = valueAt) {
    this.#earlier = earlier;
    this.#params = params;
    this.#valueIn = valueIn;
  }

  input(template: unknown): unknown {
    return substitute(template, "data", (path) => this.#lookUp(path, template));
  }

  pattern(template: unknown): unknown {
    return substitute(template, "pattern", (path) => this.#lookUp(path));
  }

  #lookUp(path: string, input?: unknown): unknown {
    this.isUsed = true;
    const param = paramIn(path);
    if (param !== undefined && this.#params) return this.#params[param];
    const name = stepNamedBy(path, this.#earlier) ?? path;
    const found = this.#earlier.get(name);
    const answer = found instanceof Unanswered ? undefined : found;
    const value = path === name || !answer ? answer : this.#valueIn(answer, path.slice(name.length + 1), input);
    if (found instanceof Unanswered && found.declined)
      this.declined = `it needs the answer of ${name}, which was declined`;
    else if (value === undefined)
      this.mismatches.push({ path, actual: answer, message: `the answer of ${name} does not hold this` });
    return value;
  }
}

async function repeat(ms: number, attempt: () => Promise<Judgement>, ask: Ask, index: number): Promise<Judgement> {
  const poll = new Poll(ms);
  try {
    for (;;) {
      const found = await attempt();
      if (found.mismatches.length === 0 || found.mismatches.some(({ undecided }) => undecided)) return found;
      if (await poll.again(ask, 1, index)) continue;
      const after = `still after ${formatDuration(ms)}`;
      return { ...found, mismatches: found.mismatches.map((one) => withRemark(one, after)) };
    }
  } finally {
    poll.stop();
  }
}

/** For the answer of a call that waited in vain. */
export function didNotCome({ error }: Envelope): Mismatch {
  return { path: "<root>", message: String(error) };
}

function withRemark(mismatch: Mismatch, remark: string): Mismatch {
  return { ...mismatch, message: mismatch.message ? `${remark}: ${mismatch.message}` : remark };
}

/** Rejects with `Unanswered` when the call gets no answer. */
export async function runStep(step: Step, earlier: Answers, ask: Ask, index = 0): Promise<Judgement> {
  const params = step.params && (await askForFacts(ask, step.params, index)).params;
  const filling = new Filling(earlier, params, step.valueIn);
  // Filling also makes a copy, which only a suite's own assertion could change.
  const needsFilling = step.isTemplate || step.detail;
  const call = needsFilling
    ? { input: filling.input(step.input), expect: filling.pattern(step.expect) }
    : { input: step.input, expect: step.expect };
  const skipIf = filling.pattern(step.skipIf);
  const keep = (outcome: Envelope | Unanswered): void =>
    void (step.name !== undefined && earlier.set(step.name, outcome));
  if (filling.mismatches.length > 0 || filling.declined) {
    keep(new Unanswered(filling.mismatches.length === 0));
    return { mismatches: filling.mismatches, declined: filling.declined };
  }
  const invalid = Object.entries(filling.isUsed ? { expect: call.expect, skipIf } : {}).flatMap(([key, pattern]) =>
    pattern === undefined ? [] : checkPattern(pattern, [key], { input: call.input }),
  );
  if (invalid.length > 0) return { mismatches: invalid.map(({ message }) => ({ path: "<root>", message })) };
  const attempt = async (): Promise<Judgement> => {
    const envelope = await ask(step.operation, call.input, { step: index }).catch((error: unknown) => {
      if (error instanceof Unanswered) keep(error);
      throw error;
    });
    keep(envelope);
    const unlike = await step.matches?.(envelope, { input: call.input, expect: skipIf });
    if (unlike?.some(({ undecided }) => undecided)) return { mismatches: unlike, answer: envelope };
    if (unlike?.length === 0) {
      keep(new Unanswered(true));
      return { mismatches: [], declined: `the answer to ${step.name ?? step.operation} matches its skipIf` };
    }
    const mismatches = await step.judge(envelope, call);
    const isLate = step.waits && !envelope.ok && mismatches.length > 0;
    return { mismatches: isLate ? [didNotCome(envelope)] : mismatches, answer: envelope };
  };
  return step.within === undefined || step.waits ? attempt() : repeat(step.within, attempt, ask, index);
}

/**
 * The first step that misses its expectation or gets no answer decides. After it, only those under `finally` run.
 * `only` are the places of the steps to run.
 */
export async function runSteps(
  steps: readonly Step[],
  earlier: Answers,
  ask: Ask,
  only: Iterable<number> = steps.keys(),
): Promise<Judgement> {
  let stopped: Judgement | undefined;
  let thrown: { error: unknown } | undefined;
  for (const index of only) {
    const step = steps[index] as Step;
    if (stopped && step.phase !== "finally") continue;
    const found = await runStep(step, earlier, ask, index).catch((error: unknown): Judgement | undefined => {
      if (!(error instanceof Unanswered)) thrown ??= { error };
      else if (!error.declined) return { mismatches: [], error: error.reason };
      return undefined;
    });
    if (stopped || (found && isPass(found))) continue;
    const number = stepNumber(steps, index);
    const where = `in ${stepLabel({ ...step, number })}`;
    stopped = { ...found, step: number, mismatches: (found?.mismatches ?? []).map((one) => withRemark(one, where)) };
  }
  if (thrown) throw thrown.error;
  return stopped ?? { mismatches: [] };
}

export function partsOf(steps: readonly Step[]): Case["partsOf"] {
  return (answers) => {
    const earlier: Answers = new Map();
    const users = new Map<string, number[]>();
    for (const [index, { name, uses = [] }] of steps.entries()) {
      const answer = answers.get(index);
      if (name !== undefined && answer) earlier.set(name, answer);
      for (const used of uses) appendTo(users, used, index);
    }
    return (index) => {
      const { name } = steps[index] as Step;
      const part = [index, ...((name !== undefined && users.get(name)) || [])];
      const restore = (): void => {
        for (const place of part) {
          const [own, answer] = [steps[place]?.name, answers.get(place)];
          if (own !== undefined && answer) earlier.set(own, answer);
        }
      };
      return { steps: part, check: (ask) => runSteps(steps, earlier, ask, part).finally(restore) };
    };
  };
}
