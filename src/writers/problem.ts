import type { Attempt } from "../base/attempt.ts";
import { messageOf } from "../base/errors.ts";
import type { Problem } from "../base/problem.ts";
import { clip, shellWord } from "../base/text.ts";
import type { ErrorReason } from "../model/adapter.ts";

/**
 * A function of the contract went wrong, which ends the run unless a failed write explains it. Any failed write may leave a
 * value missing, but only its own document can give one the wrong type.
 */
export type Mistake = Problem<"mistake"> & { isWrongType?: boolean };

/** A violation makes a failure. An `ErrorReason` says that there was nothing to judge, and makes an error. */
export type ContractProblem = Problem<"violation"> | Mistake | ErrorReason;

export type Attempted<T> = Attempt<T, ContractProblem>;

export function violation(message: string): ContractProblem {
  return { kind: "violation", message };
}

export function problemsIn(attempt: Attempted<unknown>): ContractProblem[] {
  return attempt.ok ? [] : [attempt.error];
}

/** Names the step or item that problems belong to, inside a check that covers several. */
export function within(label: string, problems: readonly ContractProblem[]): ContractProblem[] {
  return problems.map((problem) => ({ ...problem, message: `${label}: ${problem.message}` }));
}

export function threw(subject: string, error: unknown): ContractProblem {
  return { kind: "threw", message: `${subject} threw: ${messageOf(error)}` };
}

/** Carries a problem of the host or of an earlier step out through a contract's own function. */
export class ContractProblemError extends Error {
  readonly problem: ContractProblem;

  constructor(problem: ContractProblem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function showCall(argv: readonly string[]): string {
  return `\`${clip(argv.map(shellWord).join(" "), 300)}\``;
}
