import { Secrets } from "../adapters/secrets/secrets.ts";
import { UsageError } from "../base/errors.ts";
import { withPlainNumbers } from "../base/json.ts";
import { isContract } from "./brand.ts";
import type { Contract } from "./contract.ts";
import { checkContract } from "./define-contract.ts";
import { inProcessDriver } from "./drivers/in-process.ts";
import { resolveSettings, type WriterSettings } from "./options.ts";
import { CHECK_NAMES, type CheckName, messagesOf, type PartOutcome } from "./outcome.ts";
import { type FactsShown, runContract } from "./run-contract.ts";
import { openSession } from "./session.ts";
import { Workspace } from "./workspace.ts";
import type { WriterFactory, WriterOptions } from "./writer.ts";

interface StepReport {
  id: string;
  action: string;
  by: "writer" | "suite";
  args: string[];
  problems: string[];
}

export interface WriterReport {
  /** Those of the steps, then those of the checks. The writer conforms when there are none. */
  problems: string[];
  /** The actions that the writer performed, and those that the suite performed for it. */
  checked: string[];
  skipped: string[];
  results: StepReport[];
  after: Record<CheckName, string[]>;
  /** The checks that were not made, each with the reason. */
  skippedChecks: Partial<Record<CheckName, string>>;
  /** Members of the writer that look like a misspelled method. */
  hints: readonly string[];
  facts: FactsShown;
  /** It has been removed. */
  workspaceDir: string;
}

/** Checks the arguments of a public function. Throws `UsageError`. */
export function settingsFor(contract: Contract, factory: WriterFactory, options: WriterOptions): WriterSettings {
  if (!isContract(contract)) throw new UsageError("the first argument must be a contract, made by defineContract.");
  checkContract(contract);
  if (typeof factory !== "function")
    throw new UsageError("the second argument must be a writer's factory: (transport, { stateDir }) => writer.");
  return resolveSettings(contract, options);
}

export async function runInWorkspace(
  contract: Contract,
  factory: WriterFactory,
  settings: WriterSettings,
): Promise<Pick<WriterReport, "facts" | "hints" | "workspaceDir"> & { outcomes: PartOutcome[] }> {
  const workspace = new Workspace(contract.host.env);
  try {
    const outcomes: PartOutcome[] = [];
    const session = await openSession(contract, settings, workspace, (recorder) =>
      inProcessDriver(factory, recorder, workspace, settings.timeoutMs),
    );
    const secrets = new Secrets({ inherited: { ...process.env, ...contract.host.env } });
    const facts = await runContract(session, (outcome) =>
      outcomes.push({ ...outcome, problems: secrets.hideInLog(outcome.problems) }),
    );
    return { outcomes, hints: session.writer.hints, facts: withPlainNumbers(facts), workspaceDir: workspace.dir };
  } finally {
    workspace.remove();
  }
}

/** Holds a writer to a contract, in a new temporary workspace. Rejects only when nothing could be judged. */
export async function runWriterConformance(
  contract: Contract,
  factory: WriterFactory,
  options: WriterOptions = {},
): Promise<WriterReport> {
  const settings = settingsFor(contract, factory, options);
  const { outcomes, facts, hints, workspaceDir } = await runInWorkspace(contract, factory, settings);
  const results = outcomes
    .filter((outcome) => outcome.kind === "step")
    .map((step) => ({ id: step.id, action: step.action, by: step.by, args: step.args, problems: messagesOf(step) }));
  const problemsOfCheck = (name: CheckName): string[] =>
    outcomes.filter((outcome) => outcome.kind === "check" && outcome.name === name).flatMap(messagesOf);
  const after = Object.fromEntries(CHECK_NAMES.map((name) => [name, problemsOfCheck(name)])) as WriterReport["after"];
  const actions = Object.keys(contract.actions);
  return {
    problems: [...results.flatMap(({ problems }) => problems), ...Object.values(after).flat()],
    checked: actions.filter((action) => settings.actions.has(action)),
    skipped: actions.filter((action) => !settings.actions.has(action)),
    results,
    after,
    skippedChecks: Object.fromEntries(
      outcomes.flatMap((outcome) =>
        outcome.kind === "check" && outcome.skipped ? [[outcome.name, outcome.skipped]] : [],
      ),
    ),
    hints,
    facts,
    workspaceDir,
  };
}
