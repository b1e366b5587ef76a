import { groupByEach } from "../../base/collections.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { Suite } from "../../model/suite.ts";
import type { CalledOperations } from "../called-operations.ts";
import type { CheckResult } from "../result.ts";
import { inWords } from "../words.ts";
import { lintCapabilities, lintOperations, lintStatedCounts } from "./declarations.ts";
import { lintPatterns } from "./patterns.ts";
import { lintRepeats } from "./repeats.ts";
import { warning } from "./warning.ts";

export async function lint(suite: Suite, cases: readonly CaseInfo[], called: CalledOperations): Promise<CheckResult> {
  const { capabilities, operations } = suite;
  const findings = [
    ...lintRepeats(suite, cases),
    ...(suite.expectsPatterns ? lintPatterns(cases) : []),
    ...(capabilities ? lintCapabilities(capabilities, cases) : []),
    ...(operations
      ? lintOperations(
          operations,
          groupByEach(cases, (testCase) => called.all(testCase)),
        )
      : []),
    ...(await lintStatedCounts(suite)),
    ...(suite.warnings ?? []).map(({ kind, message }) => warning(kind, message)),
  ];
  const usesCapabilities = cases.some(({ gates }) => gates.capabilities?.length);
  const unlisted = [
    ...(capabilities || !usesCapabilities ? [] : ["`capabilities`"]),
    ...(operations ? [] : ["`operations`"]),
  ];
  const reason = `the suite declares no ${inWords(unlisted, "or")}, so the audit cannot find undeclared or unused ones.`;
  return { findings, notRun: unlisted.length > 0 ? [{ check: "lint", reason, partly: true }] : [] };
}
