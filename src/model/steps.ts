import type { Source } from "../base/problem.ts";
import type { CaseInfo, StepInfo } from "./case.ts";

export interface PlacedStep extends StepInfo {
  /** From 1. */
  readonly number: number;
  readonly source: Source;
}

/** A case's steps, each with its number and its place. Empty for a case that has none. */
export function stepsOf({ steps = [], source, stepLines }: CaseInfo): PlacedStep[] {
  return steps.map((step, index) => ({
    ...step,
    number: index + 1,
    source: { file: source.file, line: stepLines?.[index] ?? source.line },
  }));
}

export function stepLabel({ name, number, phase }: Pick<PlacedStep, "name" | "number" | "phase">): string {
  return name ?? `step ${number}${phase ? ` (${phase})` : ""}`;
}
