import type { CaseInfo } from "../model/case.ts";
import { stepsOf } from "../model/steps.ts";

/** A call as its case spells it out. A script, or another case whose check is code, may make others. */
export interface WrittenCall {
  operation?: string;
  input?: unknown;
  expect?: unknown;
  assertion?: unknown;
}

export function writtenCalls(testCase: CaseInfo): WrittenCall[] {
  const { operation, input, expect, detail } = testCase;
  const steps = stepsOf(testCase);
  return steps.length > 0 ? steps : [{ operation, input, expect, assertion: detail?.assertion }];
}

export function writtenOperations(testCase: CaseInfo): string[] {
  return writtenCalls(testCase).flatMap(({ operation }) => operation ?? []);
}
