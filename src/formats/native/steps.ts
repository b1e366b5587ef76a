import { valueAt } from "../../base/json.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import type { Envelope } from "../../model/adapter.ts";
import { type Ask, type Baseline, type Judgement, type Mismatch, type StepInfo, Unanswered } from "../../model/case.ts";
import { stepLabel } from "../../model/steps.ts";
import type { CallJudge, JudgingDetail } from "./judging.ts";
import { substitute } from "./substitute.ts";

export interface Step {
  name?: string;
  phase?: StepInfo["phase"];
  line?: number;
  operation: string;
  input: unknown;
  expect: unknown;
  /** `input` or `expect` holds a substitution. */
  isTemplate?: boolean;
  detail?: JudgingDetail;
  judge: CallJudge;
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

/** Rejects with `Unanswered` when the call gets no answer. */
export async function runStep(step: Step, earlier: Answers, ask: Ask, index = 0): Promise<Judgement> {
  const broken: Mismatch[] = [];
  let usesAnswers = false;
  let declined: string | undefined;
  const lookUp = (path: string): unknown => {
    usesAnswers = true;
    const name = stepNamedBy(path, earlier) ?? path;
    const found = earlier.get(name);
    const answer = found instanceof Unanswered ? undefined : found;
    const value = path === name ? answer : valueAt(answer, path.slice(name.length + 1));
    if (found instanceof Unanswered && found.declined) declined = `it needs the answer of ${name}, which was declined`;
    else if (value === undefined)
      broken.push({ path, actual: answer, message: `the answer of ${name} does not hold this` });
    return value;
  };
  const call = { input: substitute(step.input, "data", lookUp), expect: substitute(step.expect, "pattern", lookUp) };
  const keep = (outcome: Envelope | Unanswered): void =>
    void (step.name !== undefined && earlier.set(step.name, outcome));
  if (broken.length > 0 || declined) {
    keep(new Unanswered(broken.length === 0));
    return { mismatches: broken, declined };
  }
  const invalid =
    usesAnswers && call.expect !== undefined ? checkPattern(call.expect, ["expect"], { input: call.input }) : [];
  if (invalid.length > 0) return { mismatches: invalid.map(({ message }) => ({ path: "<root>", message })) };
  const envelope = await ask(step.operation, call.input, { step: index }).catch((error: unknown) => {
    if (error instanceof Unanswered) keep(error);
    throw error;
  });
  keep(envelope);
  const mismatches = await step.judge(envelope, call);
  return { mismatches, answer: envelope };
}

/** The first step that misses its expectation or gets no answer decides. After it, only those under `finally` run. */
export async function runSteps(steps: readonly Step[], earlier: Answers, ask: Ask): Promise<Judgement> {
  let stopped: Judgement | undefined;
  let thrown: { error: unknown } | undefined;
  for (const [index, step] of steps.entries()) {
    if (stopped && step.phase !== "finally") continue;
    const found = await runStep(step, earlier, ask, index).catch((error: unknown): Judgement | undefined => {
      if (!(error instanceof Unanswered)) thrown ??= { error };
      else if (error.reason) return { mismatches: [], error: error.reason };
      return undefined;
    });
    if (stopped || (found?.mismatches.length === 0 && !found.declined && !found.error)) continue;
    const where = `in ${stepLabel({ ...step, number: index + 1 })}`;
    const mismatches = (found?.mismatches ?? []).map((one) => ({
      ...one,
      message: one.message ? `${where}: ${one.message}` : where,
    }));
    stopped = { ...found, step: index + 1, mismatches };
  }
  if (thrown) throw thrown.error;
  return stopped ?? { mismatches: [] };
}
