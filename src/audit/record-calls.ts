import { withOwnCalls } from "../adapters/own-calls.ts";
import type { Problem } from "../base/problem.ts";
import { type Adapter, type Caller, failure } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import { countedCalls } from "../model/own-calls.ts";
import type { Status } from "../model/result.ts";
import type { Suite } from "../model/suite.ts";
import { caseRunner } from "../run/plan.ts";
import type { RunningImplementation } from "../run/session.ts";
import { visitCases } from "../run/suite-kinds.ts";
import { WatchedAdapter, type WatchedCall } from "../run/watched-adapter.ts";

const MOST_SCRIPT_CALLS = 10_000;

export interface RecordedCase {
  testCase: Case;
  status: Status;
  /** The calls whose answers were judged, in the order in which the case made them. */
  exchanges: WatchedCall[];
  /** All that a replay needs: a poll's earlier attempts and Concordat's own calls too. */
  calls: WatchedCall[];
}

export interface RecordedRun {
  /** What went wrong outside any case, in a suite that finds its cases by running. */
  problems: Problem[];
  calls: number;
}

/** Runs every case as `run` would, and hands each to `take` with its calls. */
export async function recordRun(
  suite: Suite,
  started: Pick<RunningImplementation, "adapter" | "claim">,
  take: (recorded: RecordedCase) => void,
  signal?: AbortSignal,
): Promise<RecordedRun> {
  const adapter = new WatchedAdapter(started.adapter);
  const problems = await visitCases(suite, {
    judge: caseRunner(suite, { adapter, claim: started.claim }, signal),
    take: (result, testCase) => {
      const calls = adapter.takeAll(testCase.id);
      if (result) take({ testCase, status: result.status, exchanges: countedCalls(calls), calls });
    },
    adapter,
    signal,
  });
  return { problems, calls: adapter.callCount };
}

/** A script may go on for as long as a stub gives it the same answer. */
function limited(call: Caller): Caller {
  let left = MOST_SCRIPT_CALLS;
  return async (operation, input, caseId, timeoutMs, step) =>
    step === undefined && left-- <= 0
      ? failure("limit", "the script made too many calls")
      : call(operation, input, caseId, timeoutMs, step);
}

/** Runs the whole suite against `call`, which claims everything whatever an empty claim means to this suite. */
export function recordStub(
  suite: Suite,
  call: Caller,
  take: (recorded: RecordedCase) => void,
  signal?: AbortSignal,
): Promise<RecordedRun> {
  const stub = withOwnCalls(call, { params: { run: "stub" } }, false);
  const adapter: Adapter = {
    call: stub,
    exclusive: (work) => work(limited(stub)),
    claim: async () => ({}),
    close: async () => ({ problems: [], warnings: [] }),
  };
  return recordRun({ ...suite, emptyClaim: "all" }, { adapter, claim: {} }, take, signal);
}
