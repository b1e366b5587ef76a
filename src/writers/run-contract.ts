import { BrokenContract } from "./call-contract.ts";
import { checkAmnesia, reopenWithoutState } from "./checks/amnesia.ts";
import { checkConcurrent } from "./checks/concurrent.ts";
import { checkHolds } from "./checks/holds.ts";
import { checkReadBack } from "./checks/read-back.ts";
import { checkState } from "./checks/state.ts";
import { refusalOfRead } from "./host-output.ts";
import { type CheckName, caseIdOf, NOT_PERFORMED, type PartOutcome } from "./outcome.ts";
import { type ContractProblem, violation } from "./problem.ts";
import { callReadOnly, type ReadOnlyCall, type WriterSession } from "./session.ts";
import { listFiles } from "./snapshot.ts";
import { StepRunner } from "./step-runner.ts";

/** What the writer showed before and after its private state was deleted. */
export interface FactsShown {
  before: unknown;
  after: unknown;
}

function distinct(problems: readonly ContractProblem[]): ContractProblem[] {
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}

/** Without facts, amnesia would compare nothing with nothing. */
async function askForFacts(session: WriterSession): Promise<ReadOnlyCall> {
  const facts = await callReadOnly(session, "facts");
  const { returned, calls = [], problems } = facts;
  const none = (error: ContractProblem): ReadOnlyCall => ({
    returned: { ok: false, error },
    problems: [error, ...problems],
  });
  const refusals = await Promise.all(calls.map((call) => refusalOfRead(session.contract, call)));
  const [first] = refusals;
  if (first && refusals.every(Boolean))
    return none(first.kind === "mistake" ? first : violation(`every read of facts() was refused: ${first.message}`));
  if (!returned.ok || returned.value != null) return facts;
  return none(violation(`facts() returned ${returned.value}, but it must return what the writer displays`));
}

function shownBy(facts: ReadOnlyCall | undefined): unknown {
  return facts?.returned.ok ? facts.returned.value : undefined;
}

/** Performs the steps and then the checks, and tells of each as it ends. Rejects when the run is interrupted, or the contract is broken. */
export async function runContract(
  session: WriterSession,
  onOutcome: (outcome: PartOutcome) => void,
): Promise<FactsShown> {
  const { contract, settings, workspace } = session;
  const steps = new StepRunner(session);
  let hasWriteFailed = false;
  const isContractsOwn = (problem: ContractProblem, index: number): boolean =>
    problem.kind === "mistake" && (problem.isWrongType ? !steps.hasGivenFailedOutput : !hasWriteFailed && index === 0);
  const tell = (outcome: PartOutcome): void => {
    // What was seen of a workspace that is being removed says nothing of the writer.
    workspace.signal.throwIfAborted();
    const mistake = outcome.problems.find(isContractsOwn);
    if (mistake) throw new BrokenContract(contract, `in ${caseIdOf(outcome)}, ${mistake.message}`);
    hasWriteFailed ||= outcome.problems.length > 0 && (outcome.kind === "step" || outcome.name === "concurrent");
    onOutcome({ ...outcome, problems: distinct(outcome.problems) });
  };
  const tellCheck = (name: CheckName, problems: ContractProblem[], skipped?: string): void =>
    tell({ kind: "check", name, problems, skipped });

  // A writer that tidies up in close() has still kept the files until then.
  const stateFiles = new Set<string>();
  const noteStateFiles = (): void => {
    for (const file of listFiles(workspace.stateDir).keys()) stateFiles.add(file);
  };

  for (const step of contract.steps) tell(await steps.perform(step));
  noteStateFiles();

  const { concurrent } = contract;
  if (concurrent && settings.actions.has(concurrent.action))
    tellCheck("concurrent", await checkConcurrent(session, concurrent, steps.context));
  else if (concurrent) tellCheck("concurrent", [], NOT_PERFORMED);

  const before = await askForFacts(session);
  tell({ kind: "check", name: "holds", ...(await checkHolds(session)) });
  noteStateFiles();
  const closed = await callReadOnly(session, "close");
  noteStateFiles();
  tellCheck("state", checkState(stateFiles, settings.privateState));
  session.writer.prepare?.();
  tellCheck("readBack", await checkReadBack(session, steps.written));

  const reopened = await reopenWithoutState(session);
  const after = reopened.returned.ok ? await askForFacts(session) : undefined;

  // Closing comes last, so that whatever the writer did in the background until now is seen.
  const closedAgain = after && (await callReadOnly(session, "close"));
  tellCheck("facts", [...session.openProblems, ...before.problems, ...(after?.problems ?? [])]);
  tellCheck("amnesia", [
    ...closed.problems,
    ...reopened.problems,
    ...checkAmnesia(before.returned, after?.returned),
    ...(closedAgain?.problems ?? []),
  ]);
  return { before: shownBy(before), after: shownBy(after) };
}
