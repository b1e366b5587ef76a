import { actionOf } from "../contract.ts";
import { type Fault, within } from "../fault.ts";
import { lookUp } from "../host-output.ts";
import type { Written } from "../script.ts";
import type { Trial } from "../trial.ts";

const NOTHING_WRITTEN: Fault = { subject: "the step", message: "wrote nothing to read back" };

/** The fact of every step, the suite's own included, can be read through the host. */
export async function checkReadBack(trial: Trial, written: ReadonlyMap<string, Written>): Promise<Fault[]> {
  const read = trial.createRead();
  const faults: Fault[] = [];
  for (const { id, action } of trial.contract.steps) {
    const { readBack } = actionOf(trial.contract, action);
    if (!readBack) continue;
    const write = written.get(id);
    const missing = write ? await lookUp("readBack", readBack, write, read) : [NOTHING_WRITTEN];
    faults.push(...within(`${id} (${action})`, missing));
  }
  return faults;
}
