import { FileError, UsageError } from "../base/errors.ts";
import type { Problem } from "../base/problem.ts";
import type { Case } from "../model/case.ts";
import { resolveClaim } from "../model/claim.ts";
import { plannedSkip } from "../model/planned-skip.ts";
import type { Selection } from "../model/report.ts";
import type { Result } from "../model/result.ts";
import { scopeOf } from "../model/revision-scope.ts";
import type { Suite } from "../model/suite.ts";
import { printToStderr } from "../report/terminal.ts";
import { caseJudge } from "./case-judge.ts";
import { selectCases, selector } from "./select.ts";
import type { RunningImplementation, Session, SessionOptions } from "./session.ts";
import { isListable, requireListable, visitCases } from "./suite-kinds.ts";

type PlanOptions = Pick<SessionOptions, "signal" | "io">;

export type CaseRunner = (testCase: Case) => Result | Promise<Result>;

/** Fixed before any result is reported. Every selected case gets one result from each run. */
export interface Plan {
  /** At the revision that is run. */
  suite: Suite;
  /** The whole suite. */
  cases: readonly Case[];
  /** The places in `cases` of the selected ones. */
  indexes: readonly number[];
  runs: { started: RunningImplementation; resultOf: CaseRunner; problems: Problem[] }[];
}

export function notRun(id: string, message: string): Result {
  return { id, status: "error", reason: { kind: "not-run", message } };
}

/** Gates a case by the claim, and judges it if it is let through. */
export function caseRunner(
  suite: Suite,
  { adapter, claim }: Pick<RunningImplementation, "adapter" | "claim">,
  signal?: AbortSignal,
): CaseRunner {
  const claimed = resolveClaim(claim, suite);
  const scope = scopeOf(suite);
  const judge = caseJudge(suite, adapter, signal);
  return (testCase) => {
    const reason = plannedSkip(testCase, claimed, scope);
    if (reason) return { id: testCase.id, status: "skip", reason };
    return signal?.aborted ? notRun(testCase.id, "the run was interrupted") : judge(testCase);
  };
}

/** Such a suite is run for each implementation first. The plan is then all the cases that any of those runs found. */
async function discoverPlan(
  suite: Suite,
  all: readonly RunningImplementation[],
  selection: Selection,
  { signal, io = process }: PlanOptions,
): Promise<Plan> {
  const found = new Map<string, Case>();
  const isSelected = selector(selection, { profiles: suite.profiles, cases: [] });
  const runs: Plan["runs"] = [];
  for (const started of all) {
    const results = new Map<string, Result>();
    const runCase = caseRunner(suite, started, signal);
    const problems = await visitCases(suite, {
      judge(testCase) {
        if (!found.has(testCase.id)) found.set(testCase.id, testCase);
        return isSelected(testCase) ? runCase(testCase) : undefined;
      },
      take: (result) => void (result && results.set(result.id, result)),
      adapter: started.adapter,
      log: (text) => printToStderr(io, started.secrets.hideInLog(text)),
      onVariables: (variables) => started.secrets.addVariables(variables),
      signal,
    });
    runs.push({
      started,
      problems,
      resultOf: ({ id }) => results.get(id) ?? notRun(id, "this run never reached the test"),
    });
  }
  const cases = [...found.values()];
  // A run that broke off has not found every case, so it cannot tell that a selection matches none.
  if (signal?.aborted || runs.some(({ problems }) => problems.length > 0))
    return { suite, cases, indexes: cases.flatMap((testCase, index) => (isSelected(testCase) ? [index] : [])), runs };
  if (cases.length === 0) throw new UsageError(`${suite.invocation.suite}: no tests were found.`);
  return {
    suite,
    cases,
    indexes: selectCases({ profiles: suite.profiles, cases, isDiscovered: true }, selection),
    runs,
  };
}

export async function makePlan(session: Session, selection: Selection, options: PlanOptions): Promise<Plan> {
  if (selection.shard) requireListable(session.suite, "--shard");
  // Every revision has all the cases, so a wrong selection is refused before any claim chooses one.
  const indexes = isListable(session.suite) ? selectCases(session.suite, selection) : undefined;
  const unusable = indexes?.flatMap((index) => session.suite.cases[index]?.unusable ?? []) ?? [];
  if (unusable.length > 0) throw new FileError(unusable);
  const all = await session.start({ keepsOutput: indexes?.length === 1 });
  const suite = session.suiteFor(all);
  if (!indexes) return discoverPlan(suite, all, selection, options);
  const runs = all.map((started) => ({ started, resultOf: caseRunner(suite, started, options.signal), problems: [] }));
  return { suite, cases: suite.cases, indexes, runs };
}
