import { actionOf, type Contract, isRead, type Write } from "../contract.ts";
import { type Fault, faultsOf, type Tried } from "../fault.ts";
import { documentOf, refusalOf } from "../host-output.ts";
import type { FinishedCall } from "../program.ts";
import type { Trial } from "../trial.ts";
import type { Writer, WriteStep } from "../writer.ts";
import { callFaults, checkOneCall } from "./call.ts";
import { checkChanges } from "./changes.ts";
import { checkUnchanged } from "./document.ts";

export interface Judged {
  faults: Fault[];
  /** What the host printed, if it wrote. */
  write?: Write;
  /** What the writer returned, where the host printed nothing to go by. */
  claimed?: unknown;
  /** The writer threw or timed out before it asked the host to write. */
  abandoned?: boolean;
}

export function printedBy(contract: Contract, step: WriteStep, call: FinishedCall): Tried<Write> {
  const printed = documentOf(call, actionOf(contract, step.action).output ?? contract.host.output);
  return printed.ok ? { ok: true, value: { ...step, ...printed.value } } : printed;
}

/** The writer gets a copy of the step, so that it cannot change what it is held to. */
export function askToWrite(trial: Trial, writer: Writer, step: WriteStep): Promise<Tried<unknown>> {
  return trial.attempt("write()", () => writer.write(structuredClone(step)));
}

/** The document is valid, and came back from the writer as it was printed. */
export function checkDocument(trial: Trial, printed: Tried<Write>, returned: Tried<unknown>): Fault[] {
  if (!printed.ok) return [printed.fault];
  const write = printed.value;
  // A refusal from a host that prints text is no document of the action's.
  const hasSchema = typeof write.document !== "string" || !refusalOf(trial.contract, write);
  return [
    ...(returned.ok ? checkUnchanged(returned.value, write) : []),
    ...(hasSchema ? trial.checkSchema(write.action, write.document) : []),
  ];
}

/** Has the writer perform one step that must succeed, and makes every check of a step. */
export async function judgeWrite(trial: Trial, writer: Writer, step: WriteStep): Promise<Judged> {
  const { contract, recorder } = trial;
  const [returned, seen] = await recorder.observe(() => askToWrite(trial, writer, step));
  const writes = seen.calls.filter(({ argv }) => !isRead(contract, argv));
  const call = seen.calls.find((made) => callFaults(contract, step, made).length === 0) ?? writes[0];
  const printed = call && printedBy(contract, step, call);
  const refusal = printed?.ok ? refusalOf(contract, printed.value) : undefined;
  const write = printed?.ok && !refusal ? printed.value : undefined;

  // That a writer which threw made no call goes without saying.
  const wrongCalls = returned.ok || seen.calls.length > 0 ? checkOneCall(contract, step, seen.calls) : [];
  const wrongOutput = printed ? [...(refusal ? [refusal] : []), ...checkDocument(trial, printed, returned)] : [];
  const wrongChanges = await checkChanges(contract, seen, write ? [write] : []);
  return {
    faults: [...faultsOf(returned), ...(wrongCalls.length > 0 ? wrongCalls : wrongOutput), ...wrongChanges],
    write,
    claimed: returned.ok && !printed?.ok ? returned.value : undefined,
    abandoned: !returned.ok && !call,
  };
}
