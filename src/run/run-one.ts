import type { Problem } from "../base/problem.ts";
import type { Case } from "../model/case.ts";
import type { ReportHead, RunTotals } from "../model/report.ts";
import type { Reporter } from "../model/reporter.ts";
import { countsAgainstRun, isSuiteSkip, type Result } from "../model/result.ts";
import { checkClaim, declinedClaim, namedClaims } from "./check-claim.ts";
import { inOrder } from "./in-order.ts";
import type { KnownFailures } from "./known-failures.ts";
import { misspeltPins, PinnedSkips, pinsFor } from "./pinned-skips.ts";
import type { Plan } from "./plan.ts";
import { resultTrimmer } from "./result-trimmer.ts";
import type { RunningImplementation } from "./session.ts";
import { Tally } from "./tally.ts";
import type { BaselineUpdate } from "./update-expected.ts";

/** Runs cases of the plan, each named by its place in the suite, and hands over their results. */
export type CaseOrder = (
  plan: Plan,
  resultOf: (index: number) => Result | Promise<Result>,
  take: (result: Result, index: number) => void,
) => Promise<void>;

const inSuiteOrder: CaseOrder = ({ indexes }, resultOf, take) => inOrder(indexes, resultOf, take);

export interface RunContext {
  plan: Plan;
  head: ReportHead;
  reporter: Required<Reporter>;
  baselines?: BaselineUpdate;
  order?: CaseOrder;
}

function withoutCredentials(result: Result, redact: RunningImplementation["redact"]): Result {
  const [answer, mismatches, reason] = [redact(result.answer), redact(result.mismatches), redact(result.reason)];
  const transcript = redact(result.transcript);
  if (answer === result.answer && mismatches === result.mismatches && reason === result.reason && !transcript)
    return result;
  return {
    ...result,
    answer,
    mismatches,
    reason,
    transcript,
    redacted: answer === result.answer ? undefined : true,
  } as Result;
}

/** Judges one implementation, hands each result to the reporter, stops the implementation, and sums the run up. */
export async function runOne(
  { started, resultOf, problems }: Plan["runs"][number],
  known: KnownFailures | undefined,
  { plan, head, reporter, baselines, order = inSuiteOrder }: RunContext,
): Promise<RunTotals> {
  const { suite } = plan;
  const { claim, implementation, redact } = started;
  const run = { name: implementation.name, target: implementation.text, claim: redact(claim) };
  const names = [run.name, String(claim.implementation)];
  const pins = pinsFor(suite.skips, names);
  const pinned = pins && new PinnedSkips(pins, plan.cases);
  const promised = namedClaims(claim, suite);
  const declined: Problem[] = [];
  const tally = new Tally(head.invocation.require);
  const trim = resultTrimmer(plan.cases.length);
  let hasSkipped = false;
  const take = (judged: Result, index: number): void => {
    const testCase = plan.cases[index] as Case;
    const isSkip = judged.status === "skip" && !isSuiteSkip(judged.reason);
    const result = isSkip && head.invocation.noSkip ? ({ ...judged, status: "fail" } as Result) : judged;
    const breach = isSkip && !pinned?.covers(result.id) ? declinedClaim(result, testCase, promised) : undefined;
    hasSkipped ||= isSkip;
    known?.mark(result, testCase, breach !== undefined || countsAgainstRun(result, testCase, head.invocation.require));
    if (breach && result.known === undefined) declined.push(breach);
    pinned?.check(result);
    baselines?.note(result, testCase);
    tally.add(result, testCase);
    reporter.result(trim(withoutCredentials(result, redact)), testCase);
  };
  reporter.beginRun(run);
  await order(plan, (index) => resultOf(plan.cases[index] as Case), take);
  const misspelt = misspeltPins(suite.skips, names);
  const findings = [
    await started.close(),
    checkClaim(claim, head.requirements, suite.version, head.suite.revisions),
    known?.findings() ?? {},
    baselines?.write() ?? {},
    { problems: [problems, declined, pinned?.problems ?? []].flat(), warnings: suite.warnings },
    hasSkipped ? { problems: misspelt } : { warnings: misspelt },
  ] as { problems?: readonly Problem[]; warnings?: readonly Problem[] }[];
  return {
    ...run,
    problems: redact(findings.flatMap((found) => found.problems ?? [])),
    warnings: redact(findings.flatMap((found) => found.warnings ?? [])),
    ...tally.totals(claim, head.requirements),
  };
}
