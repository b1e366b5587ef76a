import { UsageError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { Problem } from "../base/problem.ts";
import type { Caller } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import { isInScope, scopeOf } from "../model/revision-scope.ts";
import type { Suite } from "../model/suite.ts";
import type { Session } from "../run/session.ts";
import { hasRawAnswers, isListable } from "../run/suite-kinds.ts";
import { CalledOperations } from "./called-operations.ts";
import { type RecordedCase, recordRun, recordStub } from "./record-calls.ts";

/** What is known of a suite once the reference, if there is one, has run. */
export interface FirstRun {
  /** At the revision that is audited, without the cases of other revisions. */
  suite: Suite;
  cases: readonly Case[];
  called: CalledOperations;
  /** Undefined when there is no reference. */
  claim?: JsonObject;
  /** For mutants. Only the cases that passed keep their answers. */
  recorded: RecordedCase[];
  /** The suite ran from start to end without calling an implementation. */
  needsNoAnswers?: boolean;
}

const decline: Caller = async () => ({ kind: "unavailable", message: "no --impl was given" });

function withinRevision(suite: Suite): Suite {
  const scope = scopeOf(suite);
  return { ...suite, cases: suite.cases.filter((testCase) => isInScope(testCase, scope)) };
}

/** Coverage by a part of the tests would be false, so a run that went wrong is refused as a broken suite is. */
function requireClean(suite: Suite, problems: readonly Problem[], found: number): void {
  if (problems.length > 0) {
    const head = `a ${suite.format} is audited by running it, and this one did not run cleanly:`;
    throw new UsageError([head, ...problems.map(({ message }) => message)].join("\n"));
  }
  if (found === 0) throw new UsageError(`${suite.invocation.suite}: no tests were found.`);
}

/** Runs the reference, and stops it: nothing after this calls it again. */
export async function runFirst({ implementations, start, suiteFor }: Session, signal?: AbortSignal): Promise<FirstRun> {
  const started = implementations.length > 0 ? await start() : [];
  const [reference] = started;
  const suite = withinRevision(suiteFor(started));
  const recorded: RecordedCase[] = [];
  const called = new CalledOperations();
  const take = (one: RecordedCase): void => {
    called.note(one);
    recorded.push(one.status === "pass" ? one : { ...one, exchanges: [], calls: [] });
  };
  const known = {
    suite,
    called,
    recorded,
    claim: reference?.claim,
  } satisfies Partial<FirstRun>;
  if (isListable(suite)) {
    if (reference && hasRawAnswers(suite)) await recordRun(suite, reference, take, signal);
    await reference?.close();
    return { ...known, cases: suite.cases };
  }
  // Such a suite must run even without a reference, and then each of its calls is declined.
  const { problems, calls } = await (reference
    ? recordRun(suite, reference, take, signal)
    : recordStub(suite, decline, take, signal));
  await reference?.close();
  if (!signal?.aborted) requireClean(suite, problems, recorded.length);
  return { ...known, cases: recorded.map(({ testCase }) => testCase), needsNoAnswers: calls === 0 };
}
