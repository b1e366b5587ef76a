import type { Problem } from "../base/problem.ts";
import type { Level } from "../model/rule.ts";

export type Check = "coverage" | "citations" | "stubs" | "mutants" | "order" | "code-families" | "lint";

/** An error is a broken gate. `kind` says which of the check's faults it is, such as `unknown-rule`. */
export interface Finding extends Problem {
  check: Check;
  level: "error" | "warning";
  /** The rule, operation or other name that it is about. Findings of one kind that have one are shown as one cause. */
  subject?: string;
  cases: string[];
  /** The line that the message ends with, to be copied into a file as it is. */
  lineToAdd?: string;
  /** Of the shuffle that looked for a case that depends on order. */
  seed?: number;
}

/** A check, or a part of one, that could not run. It is no finding, and it is never passed over in silence. */
export interface NotRun {
  check: Check;
  reason: string;
  /** The rest of the check did run. */
  partly?: true;
}

export interface RuleCoverage {
  id: string;
  level?: Level;
  /** Those that cite it or, for a section, one of its subsections. */
  cases: string[];
  /** Why it has no case, as the list of uncovered rules gives it. */
  reason?: string;
}

export interface Coverage {
  defined: number;
  covered: number;
  uncovered: string[];
  /** Where the spec has requirements. */
  levels?: Record<Level, { defined: number; covered: number }>;
  rules: RuleCoverage[];
  notRun?: string;
}

export interface StubScore {
  name: string;
  passed: number;
  total: number;
  cases: string[];
}

export type Mutation = "drop-key" | "flip-boolean" | "change-number" | "change-string" | "drop-item" | "swap-items";

export interface Survivor {
  operation: string;
  /** `[*]` stands for any item of a list. */
  path: string;
  mutation: Mutation;
  cases: string[];
}

export interface Mutants {
  total: number;
  caught: number;
  survivors: Survivor[];
  /** How many passing cases had their answers damaged. */
  damaged: number;
  /** Mutants that were not made, since the suite marks their path as free. */
  free: number;
  notRun?: string;
}

/** What each check hands back, beside its own figures. */
export interface CheckResult {
  findings: Finding[];
  notRun: NotRun[];
}

/** What `--json` prints. */
export interface Audit extends CheckResult {
  suite: { name: string; version?: string; format: string; total: number };
  coverage: Coverage;
  stubs: StubScore[];
  mutants: Mutants;
  /** The file and line of each case, by id. */
  places: Record<string, string>;
}

export function idsOf(cases: Iterable<{ id: string }>): string[] {
  return Array.from(cases, ({ id }) => id);
}

export function hasFailed({ findings }: CheckResult, strict: boolean): boolean {
  return findings.some(({ level }) => strict || level === "error");
}
