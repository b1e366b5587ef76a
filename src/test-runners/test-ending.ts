import { printable, printableLines } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { isTolerated, type Result } from "../model/result.ts";
import type { Level } from "../model/rule.ts";
import { describeResult } from "../report/describe.ts";
import { evidence } from "../report/describe-report.ts";

/** Under a test runner, an error is a failure. One that is `excused` does not fail the run, and may not show as a pass. */
export type TestEnding = { kind: "pass" } | { kind: "skip" | "excused" | "fail"; why: string };

export function endingOf(result: Result, testCase: CaseInfo, required: Level | undefined, rerun?: string): TestEnding {
  if (result.stale) return { kind: "fail", why: "stale known failure: the case now passes. Remove it from the list." };
  if (result.status === "pass") return { kind: "pass" };
  if (result.status === "skip") return { kind: "skip", why: printable(describeResult(result)) };
  if (result.known !== undefined) return { kind: "excused", why: printable(`known failure: ${result.known}`) };
  if (isTolerated(result, testCase, required))
    return { kind: "excused", why: printable(`missed ${testCase.level?.toUpperCase()}: ${describeResult(result)}`) };
  return { kind: "fail", why: printableLines(evidence(result, testCase, rerun)) };
}
