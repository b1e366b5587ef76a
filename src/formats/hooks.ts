import type { Case } from "../model/case.ts";
import type { WrittenSettings } from "../model/format.ts";
import type { SuiteSettings } from "../model/suite.ts";
import type { TransportHooks } from "../model/transport-hooks.ts";
import { forSuiteCode } from "./suite-code.ts";

/** The hooks that a suite's `command` and `sameAnswer` stand for. `isOwn` tells the user's `sameAnswer` from a built-in one. */
export async function hooksOf(
  { command, conventions, sameAnswer, values }: WrittenSettings,
  isOwn: boolean,
  cases: readonly Case[],
): Promise<Pick<SuiteSettings, "conventions" | "sameAnswer">> {
  const withRealValues: SuiteSettings["sameAnswer"] = (a, b, call, testCase) =>
    sameAnswer?.(...forSuiteCode([a, b, call] as const, values), testCase) === true;
  const own = command && (await import("./suite-command.ts")).conventionOf(command, values);
  const samples: TransportHooks["samples"] = async () =>
    (await import("./samples.ts")).samplesOf(cases, await conventions?.samples?.());
  return {
    conventions:
      own || conventions?.command ? { ...conventions, command: own ?? conventions?.command, samples } : conventions,
    sameAnswer: sameAnswer && (isOwn || values) ? withRealValues : sameAnswer,
  };
}
