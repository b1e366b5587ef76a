// What `skipIf` and `within` mean in a protocol's step.
import type { JsonObject } from "../../base/json.ts";
import type { Call } from "../../model/adapter.ts";
import type { Flag } from "../protocols/parts.ts";
import type { Protocol } from "../protocols/protocol.ts";

type StepCall = Call & { expect?: unknown };

/** The pattern for the envelope, where `skipIf` is written as the step's own pattern is. */
export function skipPattern(protocol: Protocol, step: JsonObject, skipIf: unknown, flag: Flag): unknown {
  const key = protocol.expectKey ?? protocol.patternKeys?.find((one) => step[one] !== undefined);
  if (key === undefined)
    return flag(["skipIf"], `"skipIf" needs an answer, so put it beside ${protocol.patternKeys?.join(" or ")}.`);
  const asSkipIf: Flag = ([, ...path], message) =>
    flag(["skipIf", ...path], `skipIf is written as ${key} is. ${message}`);
  // A client's output is part of what the step expects, and not of why it is skipped.
  return protocol.toCall({ ...step, output: undefined, [key]: skipIf }, asSkipIf).expect;
}

/** A conversation's call waits by itself, since to repeat it would send its message again. Any other is repeated. */
export function withWaiting(
  protocol: Protocol,
  call: StepCall,
  ms: number,
  flag: Flag,
): StepCall & { waits?: boolean } {
  if (!protocol.converses) return call;
  const waiting = protocol.waitUpTo?.(call, ms);
  if (!waiting)
    flag(["within"], `"within" has nothing to wait for here. Put it beside ${protocol.patternKeys?.join(" or ")}.`);
  return { ...call, ...waiting, waits: true };
}
