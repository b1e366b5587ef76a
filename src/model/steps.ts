import type { Source } from "../base/problem.ts";
import type { CaseInfo, StepInfo } from "./case.ts";

export interface PlacedStep extends StepInfo {
  readonly number: number;
  readonly source: Source;
}

/** Written steps count from 1, and an opening is step 0. */
export function stepNumber(steps: readonly Pick<StepInfo, "opens">[], index: number): number {
  return steps[0]?.opens ? index : index + 1;
}

/** A case's steps, each with its number and its place. Empty for a case that has none. */
export function stepsOf({ steps = [], source, stepLines }: CaseInfo): PlacedStep[] {
  return steps.map((step, index) => ({
    ...step,
    number: stepNumber(steps, index),
    source: { file: source.file, line: stepLines?.[index] ?? source.line },
  }));
}

export function stepNumbered(testCase: CaseInfo, number: number | undefined): PlacedStep | undefined {
  return number === undefined ? undefined : stepsOf(testCase).find((step) => step.number === number);
}

export function stepLabel({ name, number, phase }: Pick<PlacedStep, "name" | "number" | "phase">): string {
  if (number === 0) return "the opening";
  return name ?? `step ${number}${phase ? ` (${phase})` : ""}`;
}
