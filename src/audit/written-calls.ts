import type { CaseInfo } from "../model/case.ts";

/** A call as its case spells it out. A case whose check is code may make others. */
export interface WrittenCall {
  operation?: string;
  input?: unknown;
  expect?: unknown;
  assertion?: unknown;
}

export function stepsOf({ detail }: CaseInfo): WrittenCall[] | undefined {
  return Array.isArray(detail?.steps) ? detail.steps : undefined;
}

export function writtenCalls(testCase: CaseInfo): WrittenCall[] {
  const { operation, input, expect, detail } = testCase;
  return stepsOf(testCase) ?? [{ operation, input, expect, assertion: detail?.assertion }];
}

export function writtenOperations(testCase: CaseInfo): string[] {
  return writtenCalls(testCase).flatMap(({ operation }) => operation ?? []);
}
