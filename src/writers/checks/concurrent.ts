import { plural } from "../../base/text.ts";
import { BrokenContract, callContract, RETURNS } from "../call-contract.ts";
import type { ConcurrentDefinition, Contract, PrintedWrite, StepContext } from "../contract.ts";
import { describeEnding, refusalOf } from "../host-output.ts";
import { type Attempted, type ContractProblem, problemsIn, showCall, violation, within } from "../problem.ts";
import type { FinishedCall } from "../program.ts";
import { observeWriter, readerOf, type WriterSession } from "../session.ts";
import { buildStep } from "../step-runner.ts";
import type { WatchedCalls } from "../watched-calls.ts";
import type { WriteStep } from "../writer.ts";
import { callProblems, checkOneCall, commandsFor, stepOfCall } from "./call.ts";
import { checkChanges } from "./changes.ts";
import { checkDocument, judgeWrite, printedBy } from "./write.ts";

/** Ends the case: each stage builds on the one before it, so further problems would be echoes. */
class StageFailed {
  readonly problems: ContractProblem[];

  constructor(problems: ContractProblem[]) {
    this.problems = problems;
  }
}

function requireNone(problems: ContractProblem[]): void {
  if (problems.length > 0) throw new StageFailed(problems);
}

function required<T>(attempt: Attempted<T>): T {
  if (attempt.ok) return attempt.value;
  throw new StageFailed([attempt.error]);
}

/** A call is told to belong to a write by its command, so two writes with one command would both be blamed on the writer. */
function requireDistinct(contract: Contract, steps: readonly WriteStep[]): void {
  for (const [index, step] of steps.entries()) {
    const call = { argv: commandsFor(contract, step)[0], input: step.input };
    const twin = steps.slice(0, index).find((other) => callProblems(contract, other, call).length === 0);
    if (twin)
      throw new BrokenContract(
        contract,
        `concurrent.params() gives ${twin.id} and ${step.id} the same command. Make it differ for each id.`,
      );
  }
}

interface Race {
  winners: PrintedWrite[];
  losers: PrintedWrite[];
}

/** Starts the writes together, and gives what the host printed for each. */
async function race(session: WriterSession, steps: readonly WriteStep[]): Promise<Race> {
  const { contract, writer } = session;
  requireDistinct(contract, steps);
  const [returns, activity] = await observeWriter(session, () =>
    Promise.all(steps.map((step) => writer.call("write", step))),
  );
  const callsFor = (step: WriteStep | undefined): FinishedCall[] =>
    activity.calls.filter((call) => stepOfCall(contract, steps, call) === step);
  const returnOf = (step: WriteStep): Attempted<unknown> => returns[steps.indexOf(step)] as Attempted<unknown>;
  const wrongCalls = [
    ...callsFor(undefined).map(({ argv }) => violation(`write() made a call that no step asks for: ${showCall(argv)}`)),
    ...steps.flatMap((step) =>
      returnOf(step).ok || callsFor(step).length > 0
        ? within(step.id, checkOneCall(contract, step, callsFor(step)))
        : [],
    ),
  ];
  const unanswered = steps.flatMap((step) => within(step.id, problemsIn(returnOf(step))));
  // After a wrong call, such as a blind retry, the documents and the changes are that call's.
  if (wrongCalls.length > 0) throw new StageFailed([...wrongCalls, ...unanswered]);

  const outcome: Race = { winners: [], losers: [] };
  const wrongOutput: ContractProblem[] = [];
  for (const step of steps) {
    const [call] = callsFor(step);
    if (!call) continue;
    const printed = printedBy(contract, step, call);
    const refusal = printed.ok ? await refusalOf(contract, printed.value) : undefined;
    if (refusal?.kind === "mistake") throw new StageFailed([refusal]);
    if (printed.ok) outcome[refusal ? "losers" : "winners"].push(printed.value);
    wrongOutput.push(...within(step.id, checkDocument(session, printed, returnOf(step), refusal !== undefined)));
  }
  requireNone([...wrongOutput, ...unanswered, ...(await checkChanges(contract, activity, outcome.winners))]);
  return outcome;
}

function soleWinner({ winners, losers }: Race): PrintedWrite {
  if (winners[0] && winners.length === 1) return winners[0];
  const ids = winners.length > 0 ? ` (${winners.map(({ id }) => id).join(", ")})` : "";
  const share = `${plural(winners.length, "write")} of ${winners.length + losers.length}`;
  throw new StageFailed([violation(`the host let ${share} through${ids}, where exactly one must win`)]);
}

async function checkConflict(
  contract: Contract,
  concurrent: ConcurrentDefinition,
  loser: PrintedWrite,
  wanted: { expected: string; digest: string },
): Promise<ContractProblem[]> {
  const conflict = required(
    await callContract(contract, "concurrent.conflict", RETURNS.conflict, () => concurrent.conflict(loser)),
  );
  const subject = `${loser.id}: the refusal`;
  if (!conflict)
    return [violation(`${subject} of ${showCall(loser.call.argv)} is not a conflict (${describeEnding(loser.call)})`)];
  const messages = [
    conflict.expected !== wanted.expected && `says that ${conflict.expected} was expected, not ${wanted.expected}`,
    conflict.digest !== wanted.digest && `names the digest ${conflict.digest}, not the winner's ${wanted.digest}`,
  ];
  return messages.flatMap((message) => (message ? [violation(`${subject} ${message}`)] : []));
}

async function contest(session: WriterSession, concurrent: ConcurrentDefinition, context: StepContext): Promise<void> {
  const { contract } = session;
  const digestFrom = async (name: string, find: (calls: WatchedCalls) => unknown): Promise<string> =>
    required(await callContract(contract, `concurrent.${name}`, RETURNS.digest, find));
  const currentDigest = (): Promise<string> =>
    digestFrom("digest", (calls) => concurrent.digest(context, calls.watch("read", readerOf(session))));
  const digestLeftBy = (write: PrintedWrite): Promise<string> => digestFrom("written", () => concurrent.written(write));
  const stepFor = async (id: string, expect: string): Promise<WriteStep> =>
    required(
      await buildStep(contract, { id, action: concurrent.action }, "concurrent.params", () =>
        concurrent.params({ id, expect }, context),
      ),
    );

  const start = await currentDigest();
  const raced = await race(session, await Promise.all(concurrent.ids.map((id) => stepFor(id, start))));
  const winner = soleWinner(raced);
  const { losers } = raced;
  let digest = await digestLeftBy(winner);
  const conflicts = losers.map((loser) => checkConflict(contract, concurrent, loser, { expected: start, digest }));
  requireNone((await Promise.all(conflicts)).flat());

  for (const { id } of losers) {
    const { problems, write } = await judgeWrite(session, await stepFor(id, digest));
    requireNone(within(`the retry of ${id}`, problems));
    digest = await digestLeftBy(write as PrintedWrite);
  }
  const last = await currentDigest();
  if (last !== digest) requireNone([violation(`the final digest is ${last}, not the last retry's ${digest}`)]);
}

/** Of writes from one digest exactly one wins, the others are told its digest, and their retries succeed. */
export async function checkConcurrent(
  session: WriterSession,
  concurrent: ConcurrentDefinition,
  context: StepContext,
): Promise<ContractProblem[]> {
  try {
    await contest(session, concurrent, context);
    return [];
  } catch (error) {
    if (error instanceof StageFailed) return error.problems;
    throw error;
  }
}
