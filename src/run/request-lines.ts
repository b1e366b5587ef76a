import { withOwnCalls } from "../adapters/own-calls.ts";
import type { Secrets } from "../adapters/secrets/secrets.ts";
import { encodeRequest } from "../adapters/wire.ts";
import { UsageError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { paramIn, withParamsAsSteps } from "../formats/native/params.ts";
import { substitute } from "../formats/native/substitute.ts";
import { type Call, type Caller, CLAIM_OPERATION } from "../model/adapter.ts";
import type { Case, StepInfo } from "../model/case.ts";
import { RUN_PARAM } from "../model/params.ts";
import type { Suite } from "../model/suite.ts";
import { judgeWith } from "./judge.ts";

/** It stands for the parameter `run`, which only a run has. */
const RUN_NAME = "listed";

function callOfStep({ operation, input: written }: StepInfo, { params }: Suite): Call[] {
  const values: JsonObject = { [RUN_PARAM]: RUN_NAME, ...params?.values };
  let needsAnswer = false;
  const input = substitute(params ? withParamsAsSteps(written) : written, "data", (path) => {
    const param = params && paramIn(path);
    needsAnswer ||= param === undefined;
    return param === undefined ? null : values[param];
  });
  return needsAnswer ? [] : [{ operation, input }];
}

/** A check that is code is run with every call declined, so it makes only those that need no answer. */
async function callsOf(testCase: Case, suite: Suite): Promise<Call[]> {
  if (testCase.steps && testCase.script === undefined) return testCase.steps.flatMap((step) => callOfStep(step, suite));
  const calls: Call[] = [];
  const note: Caller = async (operation, input) => {
    calls.push({ operation, input });
    return { kind: "unavailable", message: "the call is only listed" };
  };
  await judgeWith(testCase, withOwnCalls(note, { params: { [RUN_PARAM]: RUN_NAME } }, false));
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
    for (const call of await callsOf(testCase, suite)) yield encodeRequest(++id, secrets.hide(call));
}
