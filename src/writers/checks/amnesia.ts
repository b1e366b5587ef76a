import { systemCause } from "../../base/errors.ts";
import { matchExactly } from "../../match/match.ts";
import { type Attempted, type ContractProblem, violation } from "../problem.ts";
import { callReadOnly, type ReadOnlyCall, type WriterSession } from "../session.ts";
import { describeFirst } from "./document.ts";

/** Deletes the private state of a writer that has been closed, and opens the writer again. */
export async function reopenWithoutState(session: WriterSession): Promise<ReadOnlyCall> {
  try {
    session.workspace.emptyStateDir();
  } catch (cause) {
    const message = `stateDir could not be emptied: ${systemCause(cause)}. Close its files in close()`;
    const error: ContractProblem = { kind: "threw", message };
    return { returned: { ok: false, error }, problems: [error] };
  }
  return callReadOnly(session, "open");
}

export function checkAmnesia(before: Attempted<unknown>, after: Attempted<unknown> | undefined): ContractProblem[] {
  if (!before.ok || !after?.ok) {
    const message = `facts() gave nothing to compare ${before.ok ? "after" : "before"} the private state was deleted`;
    return [{ kind: "threw", message }];
  }
  const difference = describeFirst(matchExactly(after.value, before.value));
  if (!difference) return [];
  const { where, actual, expected } = difference;
  return [
    violation(`facts() changed once the private state was deleted: ${where} it was ${expected}, and is now ${actual}`),
  ];
}
