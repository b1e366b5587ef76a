import { checkAmnesia, closeWriter, rebuildWriter } from "./checks/amnesia.ts";
import { checkConcurrent } from "./checks/concurrent.ts";
import { readFacts, requireFacts } from "./checks/facts.ts";
import { checkHolds } from "./checks/holds.ts";
import { checkReadBack } from "./checks/read-back.ts";
import { checkState } from "./checks/state.ts";
import { type Fault, sentence } from "./fault.ts";
import { type CheckName, NOT_PERFORMED, type Outcome } from "./outcome.ts";
import { Script } from "./script.ts";
import type { Opened } from "./trial.ts";

/** What the writer showed before and after its private state was deleted. */
export interface FactsShown {
  before: unknown;
  after: unknown;
}

function distinct(faults: readonly Fault[]): Fault[] {
  return [...new Map(faults.map((fault) => [sentence(fault), fault])).values()];
}

/** Performs the steps and then the checks, and tells of each as it ends. Rejects when the run is interrupted. */
export async function conduct(
  { trial, writer, faults: factoryFaults }: Opened,
  onOutcome: (outcome: Outcome) => void,
): Promise<FactsShown> {
  const { contract, settings, workspace } = trial;
  const tell = (outcome: Outcome): void => {
    // What was seen of a workspace that is being removed says nothing of the writer.
    workspace.signal.throwIfAborted();
    onOutcome({ ...outcome, faults: distinct(outcome.faults) });
  };
  const tellCheck = (name: CheckName, faults: Fault[], skipped?: string): void =>
    tell({ kind: "check", name, faults, skipped });

  const script = new Script(trial, writer);
  for (const step of contract.steps) tell(await script.perform(step));

  const { concurrent } = contract;
  if (concurrent && settings.actions.has(concurrent.action))
    tellCheck("concurrent", await checkConcurrent(trial, writer, concurrent, script.context));
  else if (concurrent) tellCheck("concurrent", [], NOT_PERFORMED);

  const before = requireFacts(await readFacts(trial, writer));
  tellCheck("holds", await checkHolds(trial, writer));
  const closing = await closeWriter(trial, writer);
  tellCheck("state", checkState(workspace.stateDir, settings.privateState));

  const rebuilt = await rebuildWriter(trial);
  const after = rebuilt.writer && (await readFacts(trial, rebuilt.writer));
  tellCheck("facts", [...factoryFaults, ...before.faults, ...(after?.faults ?? [])]);
  tellCheck("readBack", await checkReadBack(trial, script.written));

  // Closing comes last, so that whatever the writer did in the background until now is seen.
  const lastClosing = rebuilt.writer ? await closeWriter(trial, rebuilt.writer) : [];
  tellCheck("amnesia", [...closing, ...rebuilt.faults, ...checkAmnesia(before, after), ...lastClosing]);
  return { before: before.shown?.value, after: after?.shown?.value };
}
