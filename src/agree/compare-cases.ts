import { formatSource } from "../base/problem.ts";
import type { Call } from "../model/adapter.ts";
import type { Subject, Texts } from "../model/agreement-hooks.ts";
import type { Case } from "../model/case.ts";
import type { Result } from "../model/result.ts";
import { stepsOf } from "../model/steps.ts";
import type { SuiteSettings } from "../model/suite.ts";
import { describeResult } from "../report/describe.ts";
import { inOrder } from "../run/in-order.ts";
import type { Plan } from "../run/plan.ts";
import type { WatchedAdapter, WatchedCall } from "../run/watched-adapter.ts";
import {
  type AnswerComparison,
  type Answered,
  compare,
  type Differing,
  describeDifference,
  type Response,
  responseOfError,
} from "./compare.ts";
import type { Disagreement } from "./result.ts";
import type { AnswerComparer, Exchange } from "./same-answer.ts";
import type { SourceResults } from "./source-results.ts";

/** Calls are paired by their step, or else by operation and turn, and not by input, which may hold part of an earlier answer. */
function exchangesOf(
  calls: readonly WatchedCall[],
  patterns: readonly unknown[],
  isScript: boolean,
): Map<string, Exchange> {
  const exchanges = new Map<string, Exchange>();
  const turns = new Map<string, number>();
  for (const [index, { reply, step, ...call }] of calls.entries()) {
    // A script's calls have no step, and must not take those of the case's `before` and `finally`.
    const place = step ?? (isScript ? -1 : index);
    if (step === undefined) turns.set(call.operation, (turns.get(call.operation) ?? 0) + 1);
    const turn = step === undefined ? turns.get(call.operation) : `step ${step}`;
    if (reply?.kind === "answer")
      exchanges.set(`${turn} ${call.operation}`, { call, envelope: reply.envelope, place, expect: patterns[place] });
  }
  return exchanges;
}

function responseOfCase(
  name: string,
  result: Result,
  calls: readonly WatchedCall[],
  patterns: readonly unknown[],
  { script }: Case,
): Response {
  const last = calls.at(-1);
  if (result.status === "error")
    return responseOfError(name, result.reason, last && { operation: last.operation, input: last.input });
  const exchanges = exchangesOf(calls, patterns, script !== undefined);
  if (exchanges.size > 0) return { name, kind: "answered", exchanges };
  return { name, kind: "silent", cause: result.status === "skip" ? result.reason.kind : "no-call" };
}

interface Judged {
  testCase: Case;
  results: Map<string, Result>;
  responses: Response[];
}

/** Steps lead up to the last of them, so whoever declined one has not agreed by answering those before it. */
function compareCase({ testCase, results, responses }: Judged, comparer: AnswerComparer): AnswerComparison {
  const comparison = compare(responses, comparer, testCase);
  if (comparison.kind !== "agreed" || !testCase.stateful) return comparison;
  const finishing = responses.map(
    (response): Response =>
      response.kind === "answered" && results.get(response.name)?.status === "skip"
        ? { name: response.name, kind: "silent", cause: "unavailable" }
        : response,
  );
  return compare(finishing, comparer, testCase);
}

function callsBefore(key: string | undefined, responses: readonly Answered[]): Disagreement["before"] {
  const exchanges = [...(responses.find((response) => response.exchanges.has(key ?? ""))?.exchanges ?? [])];
  const earlier = exchanges.slice(
    0,
    exchanges.findIndex(([other]) => other === key),
  );
  return earlier.length > 0 ? earlier.map(([, { call, envelope }]) => ({ ...call, ok: envelope.ok })) : undefined;
}

/** Where a call is nothing but a file, that file's text is the readable form of it. */
function wholeTexts([call, ...others]: readonly Call[], subject: Subject | undefined): Texts | undefined {
  const isOneFile = call && others.length === 0 && subject?.unit === "file" && !subject.needsLike;
  return isOneFile ? subject.toTexts(call) : undefined;
}

function disagreementOf(
  { testCase, results }: Judged,
  differing: Differing,
  comparer: AnswerComparer,
  suite: SuiteSettings,
): Disagreement {
  const { keys, calls, groups } = describeDifference(differing, comparer, testCase);
  for (const group of groups)
    group.passes = group.implementations.every((name) => results.get(name)?.status === "pass");
  return {
    id: testCase.id,
    source: "suite",
    calls,
    texts: wholeTexts(calls, suite.subject),
    before: testCase.stateful ? callsBefore(keys[0], differing.groups.flat()) : undefined,
    gates: testCase.gates,
    groups,
    count: 1,
    origins: [formatSource(testCase.source)],
  };
}

function noteIfSuspect(
  { testCase, results }: Judged,
  answered: readonly Answered[],
  sourceResults: SourceResults,
): void {
  const implementations = answered.map(({ name }) => name);
  const theirs = implementations.map((name) => results.get(name) as Result);
  if (theirs.some(({ status }) => status !== "fail")) return;
  const mismatch = describeResult(theirs[0] as Result);
  sourceResults.suspects.push({ id: testCase.id, place: formatSource(testCase.source), implementations, mismatch });
}

/** Runs the plan, whose adapters must be watched, and compares what each case's calls were answered with. */
export async function compareOnSuite(
  suite: SuiteSettings,
  plan: Plan,
  comparer: AnswerComparer,
  sourceResults: SourceResults,
  onCompared: (testCase: Case, comparison: AnswerComparison, results: readonly Result[]) => void,
): Promise<void> {
  const judge = async (index: number): Promise<Judged> => {
    const testCase = plan.cases[index] as Case;
    const judged: Judged = { testCase, results: new Map(), responses: [] };
    const steps = stepsOf(testCase);
    const patterns = suite.expectsPatterns ? (steps.length > 0 ? steps : [testCase]).map(({ expect }) => expect) : [];
    const results = await Promise.all(plan.runs.map(({ resultOf }) => resultOf(testCase)));
    for (const [place, { started }] of plan.runs.entries()) {
      const { name } = started.implementation;
      const result = results[place] as Result;
      judged.results.set(name, result);
      judged.responses.push(
        responseOfCase(name, result, (started.adapter as WatchedAdapter).take(testCase.id), patterns, testCase),
      );
    }
    return judged;
  };
  await inOrder(plan.indexes, judge, (judged) => {
    const comparison = compareCase(judged, comparer);
    sourceResults.count(comparison, judged.testCase.id);
    if (comparison.kind === "differing")
      sourceResults.disagreements.push(disagreementOf(judged, comparison, comparer, suite));
    if (comparison.kind === "agreed") noteIfSuspect(judged, comparison.answered, sourceResults);
    onCompared(judged.testCase, comparison, [...judged.results.values()]);
  });
}
