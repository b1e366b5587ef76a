import { UsageError } from "../base/errors.ts";
import { formatSource, type Problem } from "../base/problem.ts";
import type { Adapter } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Result } from "../model/result.ts";
import type { Discovery, Suite } from "../model/suite.ts";
import { inOrder } from "./in-order.ts";

// What differs between the kinds of suite. The uses of a run ask here, and never for the kind itself.

/** Whether `suite.cases` holds all the cases. Otherwise running the suite finds the rest. */
export function isListable({ kind }: Suite): boolean {
  return kind.tag !== "discovered";
}

/** Whether its calls carry inputs and answers that can be varied. Otherwise each answer is a verdict already. */
export function hasRawAnswers({ kind }: Suite): boolean {
  return kind.tag !== "driven";
}

/** For commands that need the cases before anything runs. */
export function requireListable(suite: Suite, what: string): void {
  if (!isListable(suite))
    throw new UsageError(
      `${what} needs the cases beforehand, and ${suite.invocation.suite} has tests that are found only by running. Use \`concordat run\` on all of it.`,
    );
}

export interface CaseVisitor extends Pick<Discovery, "log" | "onVariables" | "onlyReached"> {
  /** Undefined leaves the case out. */
  judge(testCase: Case): Result | undefined | Promise<Result | undefined>;
  /** Gets every case, in suite order. */
  take(result: Result | undefined, testCase: Case): void;
  /** Answers the calls that belong to no case. */
  adapter: Pick<Adapter, "call">;
  signal?: AbortSignal;
}

/** Goes through a suite of any kind, and tells what went wrong outside its cases. */
export async function visitCases({ kind, cases }: Suite, visitor: CaseVisitor): Promise<Problem[]> {
  const { judge, take, adapter, log, onVariables, onlyReached, signal } = visitor;
  await inOrder(cases, judge, take);
  if (kind.tag !== "discovered") return [];
  const listed = new Set(cases.map(({ id }) => id));
  const repeats: Problem[] = [];
  const problems = await kind.discover({
    async judge(testCase) {
      if (listed.has(testCase.id)) {
        const message = `${formatSource(testCase.source)}: a case file has the id "${testCase.id}" too. Rename one.`;
        repeats.push({ kind: "repeated-id", message });
        return undefined;
      }
      const result = await judge(testCase);
      take(result, testCase);
      return result;
    },
    call: (...call) => adapter.call(...call),
    log,
    onVariables,
    onlyReached,
    signal,
  });
  return [...problems, ...repeats];
}
