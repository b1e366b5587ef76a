import { hideReason } from "../adapters/secrets/hidden.ts";
import type { Problem } from "../base/problem.ts";
import type { Case } from "../model/case.ts";
import type { ReportHead, RunTotals } from "../model/report.ts";
import type { Reporter } from "../model/reporter.ts";
import { countsAgainstRun, isSuiteSkip, type Result } from "../model/result.ts";
import { checkClaim, declinedClaim, namedClaims } from "./check-claim.ts";
import { inOrder } from "./in-order.ts";
import type { KnownFailures } from "./known-failures.ts";
import { misspelledPins, PinnedSkips, pinsFor } from "./pinned-skips.ts";
import type { Plan } from "./plan.ts";
import { ResultDelivery } from "./result-delivery.ts";
import { Tally } from "./tally.ts";
import type { BaselineUpdate } from "./update-expected.ts";

/** Runs cases of the plan, each named by its place in the suite, and hands over their results. */
export type CaseOrder = (
  plan: Plan,
  resultOf: (index: number) => Result | Promise<Result>,
  take: (result: Result, index: number) => void,
) => Promise<void>;

export interface RunContext {
  plan: Plan;
  head: ReportHead;
  reporter: Required<Reporter>;
  baselines?: BaselineUpdate;
  order?: CaseOrder;
  /** Each case ends before the next begins. */
  isOneAtATime?: boolean;
}

/** Judges one implementation, hands each result to the reporter, stops the implementation, and sums the run up. */
export async function runOne(
  { started, resultOf, problems }: Plan["runs"][number],
  known: KnownFailures | undefined,
  { plan, head, reporter, baselines, order, isOneAtATime }: RunContext,
): Promise<RunTotals> {
  const { suite } = plan;
  const { claim, implementation, secrets } = started;
  const run = { name: implementation.name, target: secrets.hideInLog(implementation.text), claim: secrets.hide(claim) };
  const names = [run.name, String(claim.implementation)];
  const pins = pinsFor(suite.skips, names);
  const pinned = pins && new PinnedSkips(pins, plan.cases);
  const promised = namedClaims(claim, suite);
  const declined: Problem[] = [];
  const tally = new Tally(head.invocation.require);
  // Whoever sets the order waits for each result before asking for the next.
  const delivery = new ResultDelivery(started, plan, reporter, { mayHold: !order });
  let hasSkipped = false;
  const take = (judged: Result, index: number): void => {
    const testCase = plan.cases[index] as Case;
    started.judged?.(judged, testCase);
    const isSkip = judged.status === "skip" && !isSuiteSkip(judged.reason);
    const result = isSkip && head.invocation.noSkip ? ({ ...judged, status: "fail" } as Result) : judged;
    const breach = isSkip && !pinned?.covers(result.id) ? declinedClaim(result, testCase, promised) : undefined;
    hasSkipped ||= isSkip;
    known?.mark(result, testCase, breach !== undefined || countsAgainstRun(result, testCase, head.invocation.require));
    if (breach && result.known === undefined) declined.push(breach);
    pinned?.check(result);
    baselines?.note(result, testCase);
    tally.add(result, testCase);
    delivery.add(result, testCase);
  };
  reporter.beginRun(run);
  const start = (index: number): Result | Promise<Result> => resultOf(plan.cases[index] as Case);
  await (order ? order(plan, start, take) : inOrder(plan.indexes, start, take, isOneAtATime ? 1 : undefined));
  const closed = await started.close();
  delivery.finish();
  const misspelled = misspelledPins(suite.skips, names);
  const findings = [
    closed,
    checkClaim(claim, head.requirements, suite.version, head.suite.revisions),
    known?.findings() ?? {},
    baselines?.write() ?? {},
    { problems: [problems, declined, pinned?.problems ?? []].flat(), warnings: suite.warnings },
    hasSkipped ? { problems: misspelled } : { warnings: misspelled },
  ] as { problems?: readonly Problem[]; warnings?: readonly Problem[] }[];
  return {
    ...run,
    problems: findings.flatMap((found) => found.problems ?? []).map((problem) => hideReason(problem, secrets)),
    warnings: findings.flatMap((found) => found.warnings ?? []).map((warning) => hideReason(warning, secrets)),
    ...tally.totals(claim, head.requirements),
  };
}
