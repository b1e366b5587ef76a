import { actionOf, nameInAction } from "../contract.ts";
import { lookUp } from "../host-output.ts";
import { type ContractProblem, violation, within } from "../problem.ts";
import { readerOf, type WriterSession } from "../session.ts";
import type { Written } from "../step-runner.ts";

const NOTHING_WRITTEN = violation("the step wrote nothing to read back");

/** The fact of every step, the suite's own included, can be read through the host. */
export async function checkReadBack(
  session: WriterSession,
  written: ReadonlyMap<string, Written>,
): Promise<ContractProblem[]> {
  const read = readerOf(session);
  const problems: ContractProblem[] = [];
  for (const { id, action } of session.contract.steps) {
    const { readBack } = actionOf(session.contract, action);
    if (!readBack) continue;
    const write = written.get(id);
    const missing = write
      ? await lookUp(session.contract, nameInAction(action, "readBack"), readBack, write, read)
      : [NOTHING_WRITTEN];
    problems.push(...within(`${id} (${action})`, missing));
  }
  return problems;
}
