import { findNonJson } from "../base/json-value.ts";
import { unknownName } from "../base/suggest.ts";
import { BrokenContract, callContract, RETURNS } from "./call-contract.ts";
import { commandsFor } from "./checks/call.ts";
import { type JudgedWrite, judgeWrite, printedBy } from "./checks/write.ts";
import { actionOf, type Contract, nameInAction, type StepContext, type StepDefinition } from "./contract.ts";
import { refusalOf } from "./host-output.ts";
import type { StepOutcome } from "./outcome.ts";
import { type Attempted, ContractProblemError, problemsIn } from "./problem.ts";
import type { WriterSession } from "./session.ts";
import type { Data, WriteStep } from "./writer.ts";

export type Written = WriteStep & { document: Data };

/** Makes the step that a writer is handed. */
export async function buildStep(
  contract: Contract,
  { id, action }: Pick<WriteStep, "id" | "action">,
  paramsName: string,
  makeParams: () => Data,
): Promise<Attempted<WriteStep>> {
  const made = await callContract(contract, paramsName, RETURNS.params, makeParams);
  if (!made.ok) return made;
  const nonJson = findNonJson(made.value, "plain", ["params"]);
  if (nonJson) {
    const message = `the contract's ${paramsName}() returned what JSON cannot hold: ${nonJson.message}`;
    const part = nonJson.path.slice(1).reduce((owner: Data, key) => owner[key], made.value);
    return { ok: false, error: { kind: "mistake", message, isWrongType: part !== undefined && !Number.isNaN(part) } };
  }
  const params = structuredClone(made.value);
  const command = await callContract(contract, nameInAction(action, "argv"), RETURNS.argv, () =>
    actionOf(contract, action).argv(params),
  );
  if (!command.ok) return command;
  const { args, input } = command.value;
  return { ok: true, value: { id, action, params, args: [...args], ...(input === undefined ? {} : { input }) } };
}

async function performBySuite(session: WriterSession, step: WriteStep): Promise<JudgedWrite> {
  const { contract, recorder } = session;
  const call = await recorder.run(commandsFor(contract, step)[0], step.input);
  await recorder.excuseHost();
  const write = printedBy(contract, step, call);
  if (!write.ok) return { problems: [write.error] };
  const refusal = await refusalOf(contract, write.value);
  return refusal ? { problems: [refusal] } : { problems: [], write: write.value };
}

/** The steps in their order, and the documents that later steps take their values from. */
export class StepRunner {
  readonly written = new Map<string, Written>();
  readonly context: StepContext;
  readonly #session: WriterSession;
  readonly #ended = new Set<string>();
  readonly #failed = new Set<string>();
  #hasGivenFailedOutput = false;

  constructor(session: WriterSession) {
    this.#session = session;
    this.context = { setup: session.setup, output: (id) => this.#output(id) };
  }

  /** Whether the contract has gone on from the document of a step that failed, which may be anything. */
  get hasGivenFailedOutput(): boolean {
    return this.#hasGivenFailedOutput;
  }

  async perform({ id, action, params = {} }: StepDefinition): Promise<StepOutcome> {
    const { contract, settings } = this.#session;
    const by = settings.actions.has(action) ? "writer" : "suite";
    const step = await buildStep(contract, { id, action }, "params", () =>
      typeof params === "function" ? params(this.context) : params,
    );
    this.#ended.add(id);
    if (!step.ok) return { kind: "step", id, action, by, args: [], problems: problemsIn(step) };
    const judged = await (by === "writer"
      ? this.#performByWriter(step.value)
      : performBySuite(this.#session, step.value));
    if (judged.isDocumentInDoubt) this.#failed.add(id);
    const document = judged.write ? judged.write.document : judged.claimed;
    if (document !== undefined) this.written.set(id, { ...step.value, document });
    return { kind: "step", id, action, by, args: step.value.args, problems: judged.problems };
  }

  async #performByWriter(step: WriteStep): Promise<JudgedWrite> {
    const judged = await judgeWrite(this.#session, step);
    if (!judged.abandoned) return judged;
    // The step has failed already. Performing it keeps that one problem from failing every step that builds on it.
    return { problems: judged.problems, write: (await performBySuite(this.#session, step)).write };
  }

  #output(id: string): Data {
    const written = this.written.get(id);
    this.#hasGivenFailedOutput ||= this.#failed.has(id);
    if (written) return written.document;
    if (!this.#ended.has(id))
      throw new BrokenContract(this.#session.contract, `output(): ${unknownName("earlier step", id, this.#ended)}`);
    throw new ContractProblemError({
      kind: "not-run",
      message: `the step ${id} gave no output, which this step needs`,
    });
  }
}
