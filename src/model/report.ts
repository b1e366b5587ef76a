import type { JsonObject } from "../base/json.ts";
import type { Problem } from "../base/problem.ts";
import type { CaseInfo } from "./case.ts";
import type { ClaimRules } from "./claim.ts";
import type { Result, Summary, Verdict } from "./result.ts";
import type { Level, Rule } from "./rule.ts";

export const REPORT_VERSION = 1;

export interface Shard {
  /** From 1 to `count`. */
  index: number;
  count: number;
}

export interface Selection {
  filters: string[];
  shard: Shard | null;
  excludes?: string[];
  rules?: string[];
  profiles?: string[];
  tags?: string[];
}

export type SelectionFlag = "filter" | "exclude" | "rule" | "profile" | "tag";

/** Both are there where the suite has revisions. */
export interface RevisionScope {
  /** The one that was run. */
  revision?: string;
  /** Oldest first. */
  revisions?: string[];
}

/** The commit of a git repository that a suite's cases come from. */
export interface Upstream {
  git: string;
  commit: string;
}

export type CodeDigests = Pick<SuiteInfo, "code" | "data">;

export interface SuiteInfo extends RevisionScope {
  name: string;
  version?: string;
  format: string;
  /** Of the cases that apply in the revision. */
  digest: string;
  /** The digest of the suite's own modules, where it has any. */
  code?: string;
  /** Of the files that the code reads as it loads, if any. */
  data?: string;
  /** Covers the digest, the code and its data. Reports of earlier releases have none. */
  pin?: string;
  /** Its address has no login. */
  upstream?: Upstream;
  /** The defaults of its parameters. */
  params?: JsonObject;
  /** Cases in the whole suite, selected or not, those of other revisions too. */
  total: number;
}

/** How the suite was named, so that a rerun command can name it again. */
export interface RunInvocation {
  suite: string;
  format?: string;
  set?: Record<string, string>;
  /** The value of each of the suite's parameters. */
  params?: JsonObject;
  origins?: string[];
  noSkip?: true;
  /** The lowest level at which a `fail` counts. It is there exactly where the suite has levels. */
  require?: Level;
  /** Where it was chosen, and not left to the claim. */
  revision?: string;
  /** In milliseconds, where it is not the default. */
  timeout?: number;
  startTimeout?: number;
  /** In bytes, where it is not the default. */
  maxAnswer?: number;
  jobs?: number;
  /** The names of the headers of `--header`, in lower case. Their values may be credentials, and are not stored. */
  headers?: string[];
  /** The lists of known failures, but for those that the config names. */
  known?: string[];
  config?: string;
  /** For a report that `run` did not make: the arguments of `concordat` that run its cases again. */
  rerun?: string[];
}

/** How many of the suite's cases, selected or not, stand behind one combination of gates. */
export interface GateGroup {
  profile: string[];
  capabilities: string[];
  cases: number;
}

/** All that claim verdicts need of the suite, so that they can be made again from a report alone. */
export interface ClaimGates extends ClaimRules {
  groups: GateGroup[];
}

export interface CaseRecord extends CaseInfo {
  readonly hash: string;
  /** The case's place in the whole suite, from 0. */
  readonly index: number;
  /** For a step of a case with `separate`: that case. */
  readonly sequence?: { readonly id: string };
  /** Secrets were taken out of it, so only the suite can show that `hash` is its own. */
  readonly redacted?: true;
}

export interface RunHead {
  name: string;
  /** The implementation as `--impl` named it. An in-process adapter has none. */
  target?: string;
  /** As the implementation gave it; empty when it is unidentified. */
  claim: JsonObject;
  /** In a merged report whose runs had different parameters: its own, in place of the invocation's. */
  params?: JsonObject;
}

export interface RunTotals extends RunHead {
  problems: Problem[];
  warnings: Problem[];
  summary: Summary;
  /** How many failures are below the required level and not known, where there are any. */
  tolerated?: number;
  verdicts: Verdict[];
}

export interface RunRecord extends RunTotals {
  /** One for each of the report's cases, in the same order. */
  results: Result[];
}

export interface ReportHead {
  concordat: typeof REPORT_VERSION;
  /** When the run began, in ISO 8601. Reports of the first release have neither this nor `runnerVersion`. */
  created?: string;
  runnerVersion?: string;
  suite: SuiteInfo;
  selection: Selection;
  invocation: RunInvocation;
  requirements: ClaimGates;
  /** The rules of the suite's spec, in its order. A long text is cut. */
  rules?: Rule[];
}

export interface Report extends ReportHead {
  complete: boolean;
  cases: CaseRecord[];
  runs: RunRecord[];
}

export type ExitCode = 0 | 1 | 130;

/** One shard of several may be empty or all skipped, since the merged report is judged again. */
export function ranNothing({ summary }: RunTotals, { shard }: Selection): boolean {
  return summary.total === summary.skip && (shard?.count ?? 1) === 1;
}

/** How many results count against the run. */
export function unexcusedCount({ summary, tolerated = 0 }: Pick<RunTotals, "summary" | "tolerated">): number {
  return summary.fail + summary.error - summary.known - tolerated;
}

export function isGreen(run: RunTotals, selection: Selection): boolean {
  return run.problems.length === 0 && unexcusedCount(run) <= 0 && !ranNothing(run, selection);
}

export function exitCodeOf({
  complete,
  selection,
  runs,
}: {
  complete: boolean;
  selection: Selection;
  runs: readonly RunTotals[];
}): ExitCode {
  if (!complete) return 130;
  return runs.every((run) => isGreen(run, selection)) ? 0 : 1;
}

export function isWholeSuite(selection: Selection): boolean {
  return selection.shard === null && selectionFlags(selection).length === 0;
}

/** Each value of a selection, with the flag that gives it. The shard is not among them. */
export function selectionFlags({ filters, excludes, rules, profiles, tags }: Selection): [SelectionFlag, string][] {
  const lists = { filter: filters, exclude: excludes, rule: rules, profile: profiles, tag: tags };
  return (Object.keys(lists) as SelectionFlag[]).flatMap((flag) =>
    (lists[flag] ?? []).map((value): [SelectionFlag, string] => [flag, value]),
  );
}
