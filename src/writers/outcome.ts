import { printable } from "../base/text.ts";
import type { Contract } from "./contract.ts";
import type { ContractProblem } from "./problem.ts";

/** What each check's problems begin with, in the order in which a report lists them. */
const CHECK_LABELS = {
  concurrent: "concurrent",
  facts: "facts",
  state: "state",
  amnesia: "amnesia",
  holds: "holds",
  readBack: "read back",
} as const;

export type CheckName = keyof typeof CHECK_LABELS;

export const CHECK_NAMES = Object.keys(CHECK_LABELS) as CheckName[];

/** A step or a check. Each becomes one case, and one test. */
export type Part = { kind: "step"; id: string; action: string } | { kind: "check"; name: CheckName };

export type StepOutcome = Extract<Part, { kind: "step" }> & {
  by: "writer" | "suite";
  args: string[];
  problems: ContractProblem[];
};

export interface CheckOutcome {
  problems: ContractProblem[];
  /** Why the check was not made. */
  skipped?: string;
}

export type PartOutcome = StepOutcome | (Extract<Part, { kind: "check" }> & CheckOutcome);

/** A check that the contract gives nothing to check is left out, since it could not fail. */
export function partsOf({ steps, actions, concurrent }: Contract): Part[] {
  const applies: Partial<Record<CheckName, boolean>> = {
    concurrent: concurrent !== undefined,
    readBack: Object.values(actions).some(({ readBack }) => readBack !== undefined),
  };
  return [
    ...steps.map(({ id, action }): Part => ({ kind: "step", id, action })),
    ...CHECK_NAMES.filter((name) => applies[name] ?? true).map((name): Part => ({ kind: "check", name })),
  ];
}

export function caseIdOf(part: Part): string {
  return part.kind === "step" ? `step/${part.id}` : `after/${part.name}`;
}

export function messagesOf(outcome: PartOutcome): string[] {
  const label = outcome.kind === "step" ? `${outcome.id} (${outcome.action})` : CHECK_LABELS[outcome.name];
  return outcome.problems.map((problem) => printable(`${label}: ${problem.message}`));
}

export const NOT_PERFORMED = "its action is not among the writer's `actions`";

/** Why an outcome is a skip. One with a problem never is, even where the suite performed the step. */
export function skipReasonOf(outcome: PartOutcome): string | undefined {
  if (outcome.problems.length > 0) return undefined;
  if (outcome.kind === "check") return outcome.skipped;
  return outcome.by === "suite" ? NOT_PERFORMED : undefined;
}
