import { isUsageError, messageOf, UsageError } from "../base/errors.ts";
import { findProgram } from "../process/command.ts";
import { BrokenContract } from "./call-contract.ts";
import { checkOnlyReads } from "./checks/changes.ts";
import type { Contract, Read, SetupContext } from "./contract.ts";
import { nameOf, type Returned, type WriterDriver, type WriterMethod } from "./drivers/driver.ts";
import { anchorHost } from "./host-command.ts";
import { createRead, describeEnding } from "./host-output.ts";
import type { WriterSettings } from "./options.ts";
import { type ContractProblem, problemsIn, showCall } from "./problem.ts";
import { type FinishedCall, gitIn, type Program, programIn } from "./program.ts";
import { Recorder, type WriterActivity } from "./recorder.ts";
import { type CheckSchema, compileSchemas } from "./schemas.ts";
import { WatchedCalls } from "./watched-calls.ts";
import type { Workspace } from "./workspace.ts";
import type { Awaitable, Data } from "./writer.ts";

/** One writer in one workspace: what the steps and checks work with. */
export interface WriterSession {
  contract: Contract;
  settings: WriterSettings;
  workspace: Workspace;
  recorder: Recorder;
  writer: WriterDriver;
  checkSchema: CheckSchema;
  /** What the contract's `setup` returned. */
  setup: Data;
  /** What the writer did besides reading while it was being opened, other than for the amnesia check. */
  openProblems: ContractProblem[];
}

/** What a method that may only read gave, and all that it did wrong, a throw or a timeout included. */
export interface ReadOnlyCall {
  returned: Returned;
  calls?: FinishedCall[];
  problems: ContractProblem[];
}

/** Gives all that the writer did during `work`. A lost writer is opened again first, so that no method pays for that. */
export async function observeWriter<T>(session: WriterSession, work: () => Promise<T>): Promise<[T, WriterActivity]> {
  if (session.writer.isLost) session.openProblems.push(...(await callReadOnly(session, "open")).problems);
  return session.recorder.observe(work);
}

export async function callReadOnly(
  session: WriterSession,
  method: Exclude<WriterMethod, "write">,
): Promise<ReadOnlyCall> {
  const { contract, recorder, writer } = session;
  const call = (): Promise<Returned> => writer.call(method);
  const [returned, activity] = await (method === "open" ? recorder.observe(call) : observeWriter(session, call));
  return {
    returned,
    calls: activity.calls,
    problems: [...problemsIn(returned), ...(await checkOnlyReads(contract, nameOf(writer, method), activity))],
  };
}

/** For the suite's own reads, until the next write. */
export function readerOf({ contract, recorder }: WriterSession): Read {
  return createRead(contract, recorder.run);
}

function mustSucceed(name: string, program: Program): SetupContext["git"] {
  return async (argv, input) => {
    const call = await program(argv, input);
    if (call.status === 0) return call.stdout;
    throw new Error(`${showCall([name, ...argv])} failed: ${call.failure?.message ?? describeEnding(call)}`);
  };
}

async function setUp(contract: Contract, { command, timeoutMs }: WriterSettings, workspace: Workspace): Promise<Data> {
  const { dir, inputs } = workspace;
  const calls = new WatchedCalls();
  const git = calls.watch("git", mustSucceed("git", gitIn(workspace)));
  const host = calls.watch("host", mustSucceed(command.join(" "), programIn(workspace, command, timeoutMs)));
  let setup: Data;
  try {
    setup = await calls.settle(contract.setup({ dir, inputs, git, host }));
  } catch (error) {
    if (isUsageError(error)) throw error;
    if (!calls.misuse)
      throw new UsageError(`the contract "${contract.name}" could not set up its workspace: ${messageOf(error)}`);
  }
  if (calls.misuse) throw new BrokenContract(contract, `setup() ${calls.misuse}`);
  return setup;
}

/** A host that the writer's own options name is the writer's affair, and fails its steps. */
function requireHost({ name, host }: Contract, { command }: WriterSettings, { dir, env }: Workspace): void {
  const [program = ""] = command;
  const { kind } = findProgram(program, { cwd: dir, env });
  if (kind === "found" || program !== anchorHost(host.command, ".")[0]) return;
  const cause = kind === "missing" ? "was not found. Install it" : "is not executable. Make it so";
  throw new UsageError(
    `the host of the contract "${name}", ${program}, ${cause}, or name another with --set command=.`,
  );
}

/** Fills the workspace and opens the writer. Throws `UsageError` when either fails, since nothing can be judged then. */
export async function openSession(
  contract: Contract,
  settings: WriterSettings,
  workspace: Workspace,
  connect: (recorder: Recorder) => Awaitable<WriterDriver>,
): Promise<WriterSession> {
  const checkSchema = await compileSchemas(contract);
  const setup = await setUp(contract, settings, workspace);
  requireHost(contract, settings, workspace);
  const recorder = new Recorder(contract, workspace, settings);
  if (!(await recorder.begin()))
    throw new UsageError(
      `git cannot read the workspace that the contract "${contract.name}" set up. Is git installed?`,
    );
  const writer = await connect(recorder);
  const session = { contract, settings, workspace, recorder, writer, checkSchema, setup, openProblems: [] };
  const { returned, problems } = await callReadOnly(session, "open");
  if (returned.ok) return { ...session, openProblems: problems };
  const evidence = ("stderr" in returned.error && returned.error.stderr?.split("\n")) || [];
  throw new UsageError([`the writer did not start: ${returned.error.message}`, ...evidence].join("\n  │ "));
}
