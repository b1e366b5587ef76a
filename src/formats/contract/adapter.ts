import { performance } from "node:perf_hooks";
import { listOf } from "../../base/collections.ts";
import { isUsageError, messageOf, UsageError } from "../../base/errors.ts";
import { isRecord, type JsonObject, mapValues, withPlainNumbers } from "../../base/json.ts";
import { type Adapter, answer, failure, failureFrom, type Reply } from "../../model/adapter.ts";
import type { AdapterSettings, Implementation } from "../../model/implementation.ts";
import type { OpenImplementation } from "../../model/suite.ts";
import { BrokenContract } from "../../writers/call-contract.ts";
import type { Contract } from "../../writers/contract.ts";
import { SupervisedWriter } from "../../writers/drivers/supervised.ts";
import { resolveSettings } from "../../writers/options.ts";
import { caseIdOf, messagesOf, type PartOutcome, skipReasonOf } from "../../writers/outcome.ts";
import { runContract } from "../../writers/run-contract.ts";
import { openSession, type WriterSession } from "../../writers/session.ts";
import { Workspace } from "../../writers/workspace.ts";
import type { WriterOptions } from "../../writers/writer.ts";

function replyOf(outcome: PartOutcome): Reply {
  const skipReason = skipReasonOf(outcome);
  if (skipReason !== undefined) return { kind: "unavailable", message: skipReason };
  // The first problem is the cause. An error after it, such as a contract tripping over bad output, follows from it.
  const [first] = outcome.problems;
  const problems = messagesOf(outcome);
  const message = problems.join("; ");
  if (first?.kind === "mistake") return failure("threw", message);
  if (first && first.kind !== "violation") return failureFrom({ ...first, message });
  return answer({ ok: true, result: { problems } });
}

/** A null counts as left out, since some languages write every field. */
function optionsIn(claimed: unknown): WriterOptions {
  const options = isRecord(claimed) ? mapValues(claimed, (value) => value ?? undefined) : claimed;
  return withPlainNumbers(options ?? {}) as WriterOptions;
}

interface ContractToRun {
  contract: Contract;
  /** The host that the user chose, which outranks a writer's own choice. */
  command?: readonly string[];
}

/** Answers each case, whose id is the operation, from one run of the whole contract: every step builds on the last. */
export function writerAdapter(
  { contract, command }: ContractToRun,
  implementation: Implementation,
  adapterSettings: AdapterSettings,
  openImplementation: OpenImplementation,
): Adapter {
  const closing = new AbortController();
  const signal = AbortSignal.any([closing.signal, ...listOf(adapterSettings.signal)]);
  const writer = new SupervisedWriter(implementation, { ...adapterSettings, signal }, openImplementation);
  const replies = new Map<string, Reply>();
  let workspace: Workspace | undefined;
  let session: WriterSession | undefined;
  let claiming: Promise<JsonObject | undefined> | undefined;
  let running: Promise<void> | undefined;
  let broken: BrokenContract | undefined;
  let whyUnanswered = "the run was interrupted";
  const remove = (): void => workspace?.remove();

  const open = async (options: WriterOptions): Promise<WriterSession> => {
    const settings = resolveSettings(contract, options);
    const timeoutMs = adapterSettings.timeoutMs ?? settings.timeoutMs;
    const made = (workspace = new Workspace(contract.host.env));
    signal.addEventListener("abort", remove);
    return openSession(contract, { ...settings, command: command ?? settings.command, timeoutMs }, made, (recorder) =>
      writer.connect(contract, recorder, made, timeoutMs),
    );
  };

  const start = async (): Promise<JsonObject | undefined> => {
    const { options, ...claim } = (await writer.start()) ?? {};
    try {
      signal.throwIfAborted();
      session = await open(optionsIn(options));
    } catch (error) {
      if (!signal.aborted)
        throw isUsageError(error) ? new UsageError(`${implementation.name}: ${error.message}`) : error;
    }
    return Object.keys(claim).length > 0 ? claim : undefined;
  };

  const run = async (): Promise<void> => {
    let since = performance.now();
    const keep = (outcome: PartOutcome): void => {
      replies.set(caseIdOf(outcome), { ...replyOf(outcome), ms: performance.now() - since });
      since = performance.now();
    };
    try {
      if (session) await runContract(session, keep);
    } catch (error) {
      if (signal.aborted) return;
      whyUnanswered = messageOf(error);
      if (error instanceof BrokenContract) broken = error;
    }
  };

  return {
    claim: () => (claiming ??= start()),
    async call(caseId) {
      await (running ??= run());
      return replies.get(caseId) ?? failure("not-run", whyUnanswered);
    },
    async close() {
      // Another implementation may have failed to start while this one is still starting.
      if (!session) closing.abort();
      const { problems, warnings } = await writer.stop().finally(remove);
      // A call never rejects, so this is the first chance to end the command without a verdict.
      if (broken) throw broken;
      return { problems, warnings: [...warnings, ...writer.hints.map((message) => ({ kind: "misspelled", message }))] };
    },
  };
}
