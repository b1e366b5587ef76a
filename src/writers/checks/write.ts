import { listOf } from "../../base/collections.ts";
import { withPlainNumbers } from "../../base/json.ts";
import { writesAmong } from "../call-contract.ts";
import { actionOf, type Contract } from "../contract.ts";
import { documentOf, type HostDocument, refusalOf } from "../host-output.ts";
import { type Attempted, type ContractProblem, problemsIn } from "../problem.ts";
import type { FinishedCall } from "../program.ts";
import { observeWriter, type WriterSession } from "../session.ts";
import type { WriteStep } from "../writer.ts";
import { callProblems, checkOneCall } from "./call.ts";
import { checkChanges } from "./changes.ts";
import { checkUnchanged } from "./document.ts";

export type HostWrite = WriteStep & HostDocument;

export interface JudgedWrite {
  problems: ContractProblem[];
  /** What the host printed, if it wrote. */
  write?: HostWrite;
  /** What the writer returned, where the host printed nothing to go by. */
  claimed?: unknown;
  /** The writer threw, timed out or crashed before it asked the host to write. */
  abandoned?: boolean;
  /** The document is not a valid one that the host printed for the step's own call. */
  isDocumentInDoubt?: boolean;
}

export function printedBy(contract: Contract, step: WriteStep, call: FinishedCall): Attempted<HostWrite> {
  const printed = documentOf(contract, call, actionOf(contract, step.action));
  return printed.ok ? { ok: true, value: { ...step, ...printed.value } } : printed;
}

/** The document is valid, and came back from the writer as it was printed. */
export function checkDocument(
  session: WriterSession,
  printed: Attempted<HostWrite>,
  returned: Attempted<unknown>,
  isRefusal: boolean,
): ContractProblem[] {
  if (!printed.ok) return [printed.error];
  const write = printed.value;
  // A refusal that is not JSON is no document of the action's.
  const hasSchema = write.form === "json" || !isRefusal;
  return [
    ...(returned.ok ? checkUnchanged(returned.value, write) : []),
    ...(hasSchema ? session.checkSchema(write.action, write.document) : []),
  ];
}

function excused(problem: ContractProblem): ContractProblem {
  return problem.kind === "mistake" ? { ...problem, isWrongType: false } : problem;
}

/** Has the writer perform one step that must succeed, and makes every check of a step. */
export async function judgeWrite(session: WriterSession, step: WriteStep): Promise<JudgedWrite> {
  const { contract, writer } = session;
  const [returned, activity] = await observeWriter(session, () => writer.call("write", step));
  const writes = await writesAmong(contract, activity.calls);
  const rightCall = activity.calls.find((made) => callProblems(contract, step, made).length === 0);
  const call = rightCall ?? writes[0];
  const printed = call && printedBy(contract, step, call);
  const refusal = printed?.ok ? await refusalOf(contract, printed.value) : undefined;
  const write = printed?.ok && !refusal ? printed.value : undefined;

  // That a writer which threw made no call goes without saying.
  const wrongCalls = returned.ok || activity.calls.length > 0 ? checkOneCall(contract, step, activity.calls) : [];
  const wrongOutput = printed
    ? [...listOf(refusal), ...checkDocument(session, printed, returned, refusal !== undefined)]
    : [];
  // Where the contract could not tell whether the host wrote, nobody can tell what was allowed to change.
  const wrongChanges = refusal?.kind === "mistake" ? [] : await checkChanges(contract, activity, listOf(write));
  const isDocumentInDoubt = !rightCall || !write || session.checkSchema(step.action, write.document).length > 0;
  return {
    // A writer that made the wrong call, or was refused, often throws because of that.
    problems: [
      ...(wrongCalls.length > 0 ? wrongCalls : wrongOutput),
      ...problemsIn(returned),
      ...(isDocumentInDoubt ? wrongChanges.map(excused) : wrongChanges),
    ],
    isDocumentInDoubt,
    write,
    claimed: returned.ok && !printed?.ok ? withPlainNumbers(returned.value) : undefined,
    abandoned: !returned.ok && !call,
  };
}
