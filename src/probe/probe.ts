import { isUsageError, UsageError } from "../base/errors.ts";
import type { Problem } from "../base/problem.ts";
import { CLAIM_OPERATION } from "../model/adapter.ts";
import { claimant } from "../model/claim.ts";
import { scopeOf } from "../model/revision-scope.ts";
import { sessionOptions } from "../model/schemas/config-file.ts";
import type { Suite } from "../model/suite.ts";
import { checkClaim } from "../run/check-claim.ts";
import { checkOptions, checkSuiteArgument } from "../run/check-options.ts";
import { type RunningImplementation, type Session, type SessionOptions, withSession } from "../run/session.ts";
import { claimGatesOf } from "../run/tally.ts";
import { observeAnswers } from "./answers.ts";
import { explainFailedStart } from "./failed-start.ts";
import { fault, type Observation, WRONG_ID } from "./observation.ts";

export type { Observation };
export type ProbeOptions = Omit<SessionOptions, "record">;

export interface ProbeOutcome {
  /** 0 when nothing is wrong, 1 for a fault, and 2 when the adapter cannot start. */
  exitCode: 0 | 1 | 2;
  observations: Observation[];
}

const NO_SUITE: Suite = {
  kind: { tag: "calls" },
  name: "none",
  root: ".",
  format: "native",
  invocation: { suite: "." },
  cases: [],
};
/** Shorter than a run's, since a miswired adapter is mostly a silent one. */
const PROBE_TIMEOUT = "3s";

function faultOf({ kind, message }: Problem): Observation {
  const name = kind.replaceAll("-", " ");
  return fault(name, message.replace(`${name}: `, ""));
}

function observeClaim({ claim }: RunningImplementation, { protocol }: Suite): Observation {
  if (Object.keys(claim).length > 0) return { level: "ok", message: `its claim is valid: ${claimant(claim)}` };
  const how = protocol ? "Give `claim` in the config" : `Answer ${CLAIM_OPERATION}`;
  const message = `it gives no claim, so it is unidentified and gets every case. ${how} to say what it supports.`;
  return { level: "note", message };
}

async function observe({ implementations, settings: { signal }, start, suiteFor }: Session): Promise<Observation[]> {
  const [implementation, another] = implementations;
  if (!implementation || another) throw new UsageError("`probe` checks one adapter. Name it with --impl.");
  let started: RunningImplementation;
  try {
    started = (await start())[0] as RunningImplementation;
  } catch (error) {
    if (!isUsageError(error)) throw error;
    return [await explainFailedStart(error, implementation, signal)];
  }
  const suite = suiteFor([started]);
  const answers = await observeAnswers(started, suite, signal);
  const { problems, warnings } = await started.close();
  const ofKind = (...kinds: string[]): Problem[] => problems.filter(({ kind }) => kinds.includes(kind));
  const scope = scopeOf(suite);
  const checked = checkClaim(started.claim, claimGatesOf(suite, suite.cases, scope), suite.version, scope.revisions);
  const ofClaim = [...checked.problems, ...ofKind("invalid-claim")];
  return started.secrets.hideInLog<Observation[]>([
    { level: "ok", message: suite.protocol ? "it is up" : `it starts, and answers ${CLAIM_OPERATION}` },
    ...(ofClaim.length > 0 ? ofClaim.map(faultOf) : [observeClaim(started, suite)]),
    ...(ofKind("stray-reply").length > 0 ? [WRONG_ID] : answers),
    ...ofKind("unstable-adapter", "gave-up").map(faultOf),
    ...[...checked.warnings, ...warnings].map(({ message }): Observation => ({ level: "note", message })),
  ]);
}

/**
 * Tells a miswired adapter from an implementation that does not conform: failing cases are no fault here. With a suite
 * it makes a sample of the suite's calls. Rejects with the signal's reason when that aborts.
 */
export async function probe(suite: Suite | string | undefined, options: ProbeOptions): Promise<ProbeOutcome> {
  checkSuiteArgument(suite ?? NO_SUITE);
  checkOptions(options, sessionOptions);
  const timeout = options.timeout ?? PROBE_TIMEOUT;
  const observations = await withSession(suite ?? NO_SUITE, { ...options, timeout }, observe);
  options.signal?.throwIfAborted();
  const has = (level: Observation["level"]): boolean => observations.some((one) => one.level === level);
  return { exitCode: has("fatal") ? 2 : has("fault") ? 1 : 0, observations };
}
