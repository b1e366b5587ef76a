import type { ReplayableAdapter } from "../adapters/calls.ts";
import { PROTOCOLS } from "../formats/protocols/registry.ts";
import { type Caller, END_OPERATION } from "../model/adapter.ts";
import type { Case, Sequence } from "../model/case.ts";
import { isOwnCall } from "../model/own-calls.ts";
import type { Result } from "../model/result.ts";
import type { Suite } from "../model/suite.ts";
import { judgeOneCall, judgeWith } from "./judge.ts";
import { Turns } from "./taking-turns.ts";
import { Transcript } from "./transcript.ts";

type Judge = (testCase: Case, hasMoreSteps?: boolean) => Promise<Result>;

/** A recording that lacks the closing call, or an adapter that does not know it, has nothing against the case. */
async function afterEnd(passed: Result, { id, timeoutMs }: Case, call: Caller): Promise<Result> {
  const reply = await call(END_OPERATION, {}, id, timeoutMs);
  if (reply.kind !== "error" || reply.reason.kind === "not-run" || reply.reason.kind === "threw") return passed;
  const reason = { ...reply.reason, message: `after the last step, ${reply.reason.message}` };
  return { id, status: "error", reason, answer: passed.answer, ms: passed.ms };
}

/** Gives the function that judges a case on an adapter, with a process to itself where it needs one. */
export function caseJudge(
  { everyAnswer, protocol, kind }: Suite,
  adapter: ReplayableAdapter,
  signal?: AbortSignal,
): (testCase: Case) => Promise<Result> {
  const turns = signal && new Turns(signal);
  const shared: Caller = adapter.call.bind(adapter);
  /** The steps whose sequence has begun, until their results are asked for. */
  const begun = new Map<string, Promise<Result>>();

  const judgeBy = (testCase: Case, send: Caller): Promise<Result> => {
    const { oneCall } = testCase;
    return oneCall && !isOwnCall(oneCall.operation)
      ? judgeOneCall(testCase, oneCall, send, everyAnswer, turns)
      : judgeWith(testCase, turns ? turns.around(send) : send, everyAnswer);
  };

  const judgeOn = (call: Caller): Judge => {
    if (!protocol) return (testCase) => judgeBy(testCase, call);
    const transcript = new Transcript(call);
    return async (testCase, hasMoreSteps) => {
      const result = await judgeBy(testCase, transcript.call);
      const needsEnd = PROTOCOLS[protocol].converses && result.status === "pass" && !hasMoreSteps;
      return transcript.attachTo(needsEnd ? await afterEnd(result, testCase, call) : result);
    };
  };

  // A transcript is of one case, so only a suite without a protocol can have one judge for all.
  const judgeShared: Judge = protocol ? (testCase) => judgeOn(shared)(testCase) : judgeOn(shared);

  const alone = <T>({ fresh }: Case, work: (judge: Judge) => Promise<T>): Promise<T> =>
    adapter.exclusive ? adapter.exclusive((call) => work(judgeOn(call)), { fresh }) : work(judgeOn(shared));

  /** A server may outlive an interrupted run, and keep what the case made. */
  const withCleanUp = async (testCase: Case, judge: Judge): Promise<Result> => {
    const hasBegun = !signal?.aborted;
    const result = await judge(testCase);
    if (!hasBegun || !signal?.aborted || result.status !== "error") return result;
    if (testCase.script === undefined && testCase.steps?.at(-1)?.phase !== "finally") return result;
    const unsent =
      testCase.script === undefined ? "its `finally` steps were" : "any `finally` calls of its script were";
    return { ...result, reason: { ...result.reason, message: `${result.reason.message}, and ${unsent} not sent` } };
  };

  /** Every step runs, selected or not, since each may rely on those before it. */
  const begin = (asked: Case, sequence: Sequence): void => {
    const steps = sequence.begin();
    const all = alone(asked, async (judge) => {
      const results: Result[] = [];
      for (const step of steps) results.push(await judge(step, step !== steps.at(-1)));
      return results;
    });
    for (const [place, { id }] of steps.entries())
      begun.set(
        id,
        all.then((results) => results[place] as Result),
      );
  };

  const judgeCase: Judge = (testCase) => {
    const { id, sequence, stateful, fresh } = testCase;
    if (!sequence)
      return stateful || fresh ? alone(testCase, (judge) => withCleanUp(testCase, judge)) : judgeShared(testCase);
    if (!begun.has(id)) begin(testCase, sequence);
    const result = begun.get(id) as Promise<Result>;
    begun.delete(id);
    return result;
  };

  return (testCase) => {
    if (!adapter.keptResult) return judgeCase(testCase);
    // A suite that finds its cases by running needs each to run, whatever becomes of it.
    const kept = kind.tag === "discovered" ? undefined : adapter.keptResult(testCase);
    return kept
      ? Promise.resolve(kept)
      : judgeCase(testCase).then((judged) => adapter.keptResult?.(testCase, judged) ?? judged);
  };
}
