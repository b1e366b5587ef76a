import { appendTo } from "../base/collections.ts";
import { isUsageError, UsageError } from "../base/errors.ts";
import { canonical, equalityKey, type JsonObject, mapScalars } from "../base/json.ts";
import { isFile } from "../base/paths.ts";
import type { Problem } from "../base/problem.ts";
import { fileOutput, type OpenOutput } from "../files/output.ts";
import type { Adapter, Caller, Reply, RunProblems } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Streams } from "../model/reporter.ts";
import type { Result } from "../model/result.ts";
import { wrapCalls } from "./calls.ts";
import { callLine, claimLine, problemsLine, type RecordedCall, readRecording, verdictLine } from "./recording-file.ts";
import { hashOfInput, type ReplayOptions, replayOf } from "./replay.ts";
import { hideReason, hideResult } from "./secrets/hidden.ts";

export interface RecorderOptions extends ReplayOptions {
  file: string;
  io: Streams;
  /** The run leaves cases out, so what the file holds of those is kept. */
  isPartial: boolean;
  signal?: AbortSignal;
  /** Without it, each case in whose calls something was hidden keeps its verdict. */
  judgeOn?(replay: Adapter): (testCase: Case) => Promise<Result>;
}

const UNFINISHED: Problem = {
  kind: "recording",
  message: "the recorded run did not finish. Record the run again.",
};

/** A check may change what it has sent or been given. */
function copyOf<T>(value: T): T {
  return mapScalars(value, (scalar) => scalar) as T;
}

function verdictOf({ status, reason, mismatches }: Result): string {
  return canonical([status, reason?.kind, mismatches?.map(({ path }) => path)]);
}

/** A script's own time is in none of its calls, and a replay is quicker, so it would go on or even pass. */
function ranOutOfOwnTime({ reason }: Result, { script }: Case, calls: readonly RecordedCall[]): boolean {
  if (script === undefined || reason?.kind !== "timeout") return false;
  return !calls.some(({ reply }) => reply.kind === "error" && reply.reason.kind === "timeout");
}

/** Saves an adapter's answers at `close`. A run that did not finish replaces no file, and a failed write is a problem of the run. */
export class Recorder {
  readonly adapter: Adapter;
  readonly #options: RecorderOptions;
  readonly #output: OpenOutput;
  readonly #recordedCases = new Set<string | undefined>();
  /** The calls that are not written yet, by case, and the cases among those that have ended. */
  readonly #unwritten = new Map<string | undefined, RecordedCall[]>();
  readonly #ended: { result: Result; testCase: Case }[] = [];
  readonly #outOfTime: { result: Result; testCase: Case }[] = [];
  #state: "unstarted" | "recording" | "discarded" = "unstarted";
  #claim: JsonObject | undefined;
  #hasGaps = false;

  constructor(adapter: Adapter, options: RecorderOptions) {
    this.#options = options;
    this.#output = fileOutput(options.file, options.io);
    this.adapter = {
      ...wrapCalls(adapter, (call) => this.#recorded(call)),
      claim: async () => this.#begin(await adapter.claim()),
      close: async () => this.#finish(await adapter.close()),
    };
  }

  /** Writes the case's calls, unless more may yet be hidden in them, or they are needed to judge a case again. */
  endCase(result: Result, testCase: Case): void {
    const calls = this.#unwritten.get(result.id);
    if (!calls) return;
    if (ranOutOfOwnTime(result, testCase, calls)) this.#outOfTime.push({ result: { ...result }, testCase });
    if (this.#options.secrets.hasMessages || testCase.sequence || calls.some((call) => this.#hide(call) !== call))
      this.#ended.push({ result: { ...result }, testCase });
    else {
      for (const call of calls) this.#output.writeVerbatim(callLine(call));
      this.#unwritten.delete(result.id);
    }
  }

  /** Leaves the file as it was, whatever happens next. */
  discard(): void {
    this.#state = "discarded";
    this.#output.discard();
  }

  #begin(claim: JsonObject | undefined): JsonObject | undefined {
    if (this.#state !== "unstarted") return claim;
    this.#state = "recording";
    this.#claim = this.#options.secrets.hide(claim);
    this.#output.writeVerbatim(claimLine(this.#claim));
    return claim;
  }

  #recorded(call: Caller): Caller {
    return async (operation, input, caseId, ...rest) => {
      const reply = await call(operation, input, caseId, ...rest);
      if (this.#options.isPartial) this.#recordedCases.add(caseId);
      if (reply.kind === "error" && reply.reason.kind === "not-run") this.#hasGaps = true;
      else appendTo(this.#unwritten, caseId, { caseId, operation, input: copyOf(input), reply: copyOf(reply) });
      return reply;
    };
  }

  #hideReply(reply: Reply): Reply {
    const { secrets } = this.#options;
    if (reply.kind === "unavailable") return hideReason(reply, secrets);
    const part = reply.kind === "answer" ? secrets.hide(reply.envelope) : hideReason(reply.reason, secrets);
    const key = reply.kind === "answer" ? "envelope" : "reason";
    return part === Reflect.get(reply, key) ? reply : { ...reply, [key]: part };
  }

  /** The same object where nothing is hidden. */
  #hide(call: RecordedCall): RecordedCall {
    const { secrets } = this.#options;
    const [input, reply] = [secrets.hide(call.input), this.#hideReply(call.reply)];
    if (input === call.input) return reply === call.reply ? call : { ...call, reply };
    const written = canonical(secrets.hideAllButPublic(call.input));
    return { ...call, input, reply, inputHash: written === canonical(input) ? undefined : hashOfInput(written) };
  }

  /** A case whose verdict its hidden calls would not give keeps the one that it had. */
  async #writeRest(): Promise<void> {
    const { secrets, stampOf, judgeOn } = this.#options;
    const given = [...this.#unwritten.values()].flat();
    const calls = given.map((call) => this.#hide(call));
    for (const call of calls) this.#output.writeVerbatim(callLine(call));
    const altered = new Set(calls.flatMap((call, index) => (call === given[index] ? [] : [call.caseId])));
    if (altered.size === 0) return;
    const sendSecrets = new Set(
      calls.flatMap((call, index) => (call.input === given[index]?.input ? [] : [call.caseId])),
    );
    const judge = judgeOn?.(replayOf({ calls, verdicts: [], problems: [] }, this.#options));
    for (const { result, testCase } of this.#ended) {
      // A step of a sequence is judged on the answers to the steps before it too.
      if (!altered.has(result.id) && !testCase.sequence) continue;
      const isSpare = (judge && verdictOf(await judge(testCase)) === verdictOf(result)) || undefined;
      if (isSpare && !sendSecrets.has(result.id)) continue;
      const kept: Result = { ...hideResult(result, secrets), ms: undefined, redacted: true };
      this.#output.writeVerbatim(verdictLine({ stamp: stampOf(testCase), isSpare, result: kept }));
    }
  }

  /** Gives the problems that come with the answers kept. */
  async #keepOtherCases(): Promise<Problem[]> {
    const { file } = this.#options;
    const earlier = await readRecording(file);
    const others = earlier.calls.filter(({ caseId }) => !this.#recordedCases.has(caseId));
    if (others.length > 0 && equalityKey(earlier.claim) !== equalityKey(this.#claim))
      throw new UsageError(
        `${file} holds other cases, recorded under another claim. Record them all, or name another file.`,
      );
    for (const call of others) this.#output.writeVerbatim(callLine(call));
    for (const verdict of earlier.verdicts)
      if (!this.#recordedCases.has(verdict.result.id)) this.#output.writeVerbatim(verdictLine(verdict));
    return others.length > 0 ? earlier.problems : [];
  }

  async #save(problems: readonly Problem[]): Promise<void> {
    const { file, isPartial, secrets, signal, stampOf } = this.#options;
    const isUnfinished = this.#hasGaps || signal?.aborted;
    if (isUnfinished && isFile(file)) throw new UsageError(`the run did not finish, so ${file} stays as it was.`);
    await this.#writeRest();
    // Of two verdicts for a case, the later holds.
    for (const { result, testCase } of this.#outOfTime) {
      const kept = { ...hideResult(result, secrets), ms: undefined };
      this.#output.writeVerbatim(verdictLine({ stamp: stampOf(testCase), result: kept }));
    }
    const kept = isPartial && isFile(file) ? await this.#keepOtherCases() : [];
    const own = problems.map((problem) => hideReason(problem, secrets));
    this.#output.writeVerbatim(problemsLine([...own, ...kept, ...(isUnfinished ? [UNFINISHED] : [])]));
    this.#output.commit();
  }

  async #finish(found: RunProblems): Promise<RunProblems> {
    try {
      if (this.#state === "recording") await this.#save(found.problems);
      return found;
    } catch (error) {
      if (!isUsageError(error)) throw error;
      const problem = { kind: "recording", message: `nothing was recorded: ${error.message}` };
      return { ...found, problems: [...found.problems, problem] };
    } finally {
      this.#output.discard();
    }
  }
}
