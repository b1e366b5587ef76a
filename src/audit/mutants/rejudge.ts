import { replayCalls, type WatchedCall } from "../../adapters/calls.ts";
import { groupBy } from "../../base/collections.ts";
import { canonical, stringify } from "../../base/json.ts";
import { answer, type Caller, type Envelope, type Reply } from "../../model/adapter.ts";
import type { Case } from "../../model/case.ts";
import { RETRY_OPERATION } from "../../model/own-calls.ts";
import type { Status } from "../../model/result.ts";
import type { Suite } from "../../model/suite.ts";
import { judgeWith } from "../../run/judge.ts";
import type { RecordedCase } from "../record-calls.ts";

/** A check, and the calls that it made when it passed. */
export interface Replay {
  testCase: Case;
  calls: readonly WatchedCall[];
}

/** An answer to damage. */
export interface Target {
  operation: string;
  input: unknown;
  envelope: Envelope;
  expect: unknown;
  /** The calls that got it. */
  exchanges: Set<WatchedCall>;
  /** As much of the case as can tell that it is damaged. */
  replay: Replay;
}

const PER_ANSWER = { most: 1000, least: 20 };
const CHARACTERS_JUDGED = 20_000_000;
/** What a call costs to replay, whatever its answer holds. */
const CHARACTERS_PER_CALL = 100;
const NOT_MADE: Reply = { kind: "unavailable", message: "the case did not make this call" };

/** Judges a check again by the answers that it got. Undefined when that depends on a call which it did not make then. */
export async function judgeAgain(
  { testCase, calls }: Replay,
  suite: Suite,
  damaged?: Pick<Target, "envelope" | "exchanges">,
): Promise<Status | undefined> {
  const replay = replayCalls(
    calls.map((one) => (damaged?.exchanges.has(one) ? { ...one, reply: answer(damaged.envelope) } : one)),
  );
  let hasStrayed = false;
  const call: Caller = async (operation, input) => {
    const reply = await replay(operation, input);
    if (reply.kind !== "error" || reply.reason.kind !== "not-run") return reply;
    // A poll that would go on has not been satisfied by the damaged answer.
    if (operation === RETRY_OPERATION) return answer({ ok: false });
    hasStrayed = true;
    return NOT_MADE;
  };
  const { status } = await judgeWith(testCase, call, suite.everyAnswer);
  return hasStrayed && status !== "fail" ? undefined : status;
}

/** Of a case with steps, only a damaged step and those that use its answer are judged again. */
function replaysOf(testCase: Case, { exchanges, calls }: RecordedCase): (step: number | undefined) => Replay {
  const whole = { testCase, calls };
  const answers = exchanges.flatMap(({ step, reply }) =>
    step !== undefined && reply?.kind === "answer" ? [[step, reply.envelope] as const] : [],
  );
  const partAt = testCase.partsOf?.(new Map(answers));
  if (!partAt) return () => whole;
  const byStep = groupBy(calls, ({ step }) => step);
  return (step) => {
    if (step === undefined) return whole;
    const { steps, check } = partAt(step);
    return { testCase: { ...testCase, check }, calls: steps.flatMap((one) => byStep.get(one) ?? []) };
  };
}

/** Where a check asks twice and gets one answer, both are damaged alike: otherwise it would notice only that they differ. */
export function targetsOf(testCase: Case, recorded: RecordedCase, withBefore: boolean): Target[] {
  const { exchanges } = recorded;
  const replayFor = replaysOf(testCase, recorded);
  const targets = new Map<string | number, Target>();
  for (const exchange of exchanges) {
    const { operation, input, reply } = exchange;
    const step = exchange.step === undefined ? undefined : testCase.steps?.[exchange.step];
    if (reply?.kind !== "answer" || step?.phase === "finally" || (step?.phase === "before" && !withBefore)) continue;
    const { envelope } = reply;
    const key = exchange.step ?? (exchanges.length === 1 ? 0 : canonical([operation, envelope]));
    const { expect } = step ?? testCase;
    if (!targets.has(key))
      targets.set(key, { operation, input, envelope, expect, exchanges: new Set(), replay: replayFor(exchange.step) });
    targets.get(key)?.exchanges.add(exchange);
  }
  return [...targets.values()];
}

/**
 * How many mutants each answer gets. Each costs a replay, so the answers of a large case get fewer, and of a script that
 * is very long only some answers get one.
 */
export function allowance(targets: readonly Target[]): (index: number) => number {
  const costs = new Map<Replay, number>();
  const costOf = ({ reply }: WatchedCall): number => CHARACTERS_PER_CALL + stringify(reply).length;
  for (const { replay } of targets)
    if (!costs.has(replay))
      costs.set(
        replay,
        replay.calls.reduce((sum, call) => sum + costOf(call), 0),
      );
  const oneEach = targets.reduce((sum, { replay }) => sum + (costs.get(replay) ?? 0), 0);
  const least = Math.max(PER_ANSWER.least / targets.length, costs.size === targets.length ? 1 : 0);
  const share = Math.min(PER_ANSWER.most, Math.max(least, CHARACTERS_JUDGED / oneEach));
  return (index) => Math.ceil(share * (index + 1)) - Math.ceil(share * index);
}
