import type { Caller, Envelope, Problem } from "./adapter.ts";
import type { AgreementTraits } from "./agreement-traits.ts";
import type { AuditTraits } from "./audit-traits.ts";
import type { Case, CaseInfo, Mismatch } from "./case.ts";
import type { ClaimRules } from "./claim.ts";
import type { Conventions } from "./conventions.ts";
import type { Invocation } from "./report.ts";
import type { Result } from "./result.ts";

/** What a suite that finds its cases by running is given, once for each implementation. */
export interface Discovery {
  /** Selects, gates and judges a case that was just found. Undefined means that the selection leaves it out. */
  judge(testCase: Case): Promise<Result | undefined>;
  /** For calls that belong to no case. */
  call: Caller;
  signal?: AbortSignal;
}

/** Everything about a suite but its cases. A format gives these, and a suite file may override them. */
export interface SuiteTraits extends ClaimRules, AuditTraits, AgreementTraits {
  name?: string;
  version?: string;
  /** The folder that the suite's own relative paths start from. */
  root?: string;
  conventions?: Conventions;
  /** By implementation: exactly the cases that it skips. */
  skips?: Readonly<Record<string, readonly string[]>>;
  /** Options that the format's own environment variables set. */
  defaults?: { impl?: string; noSkip?: boolean };
  /** Shown with every run. */
  warnings?: readonly Problem[];
  /** A demand on every answer, beside the case's own. */
  everyAnswer?(envelope: Envelope, testCase: CaseInfo): Mismatch[];
  /** In place of `cases`: runs the suite, hands each case to `judge`, and tells what went wrong outside any case. */
  discover?(discovery: Discovery): Promise<Problem[]>;
}

export interface Suite extends SuiteTraits {
  name: string;
  root: string;
  format: string;
  invocation: Pick<Invocation, "suite" | "format" | "set" | "rerun">;
  cases: readonly Case[];
}
