import type { Secrets } from "../adapters/secrets/secrets.ts";
import { encodeRequest } from "../adapters/wire.ts";
import { UsageError } from "../base/errors.ts";
import { substitute } from "../formats/native/substitute.ts";
import { type Call, CLAIM_OPERATION } from "../model/adapter.ts";
import type { Case, StepInfo } from "../model/case.ts";
import type { Suite } from "../model/suite.ts";
import { judgeWith } from "./judge.ts";

function callOfStep({ operation, input: written }: StepInfo): Call[] {
  let needsAnswer = false;
  const input = substitute(written, "data", () => (needsAnswer = true));
  return needsAnswer ? [] : [{ operation, input }];
}

/** A check without steps is run with every call declined, so it makes only those that need no answer. */
async function callsOf(testCase: Case): Promise<Call[]> {
  if (testCase.steps) return testCase.steps.flatMap(callOfStep);
  const calls: Call[] = [];
  await judgeWith(testCase, async (operation, input) => {
    calls.push({ operation, input });
    return { kind: "unavailable", message: "the call is only listed" };
  });
  return calls;
}

/** The lines that a `stdio:` adapter would get, the claim's first, for the calls that need no earlier answer. */
export async function* requestLines(suite: Suite, cases: readonly Case[], secrets: Secrets): AsyncGenerator<string> {
  if (suite.protocol || suite.kind.tag !== "calls")
    throw new UsageError(
      "--requests is for a suite whose cases call an adapter. To see what this one sends, use `concordat run --trace`.",
    );
  let id = 1;
  yield encodeRequest(id, { operation: CLAIM_OPERATION, input: {} });
  for (const testCase of cases)
    for (const call of await callsOf(testCase)) yield encodeRequest(++id, secrets.hide(call));
}
