import { performance } from "node:perf_hooks";
import { messageOf } from "../base/errors.ts";
import { Undecided } from "../match/guarded-regex.ts";
import type { Call, Caller, Envelope, ErrorReason, Reply } from "../model/adapter.ts";
import { type Ask, type Case, type Judgement, type Mismatch, Unanswered } from "../model/case.ts";
import { callsReplacedBy, isOwnCall } from "../model/own-calls.ts";
import type { Result } from "../model/result.ts";
import type { SuiteSettings } from "../model/suite.ts";

/** What became of a check's calls. It is kept here, where no check can lose it. */
class Calls {
  /** Those of the suite's demand on every answer, with the number of the answer. */
  readonly mismatches: { answer: number; mismatch: Mismatch }[] = [];
  answers = 0;
  error: ErrorReason | undefined;
  declined: string | undefined;
  last: Envelope | undefined;
  ms: number | undefined;
  open = 0;
  readonly ask: Ask;

  constructor(testCase: Case, call: Caller, everyAnswer: SuiteSettings["everyAnswer"]) {
    const take = (reply: Reply): Envelope => {
      this.open--;
      if (reply.ms !== undefined) this.ms = (this.ms ?? 0) + reply.ms;
      if (reply.kind === "answer") {
        this.last = reply.envelope;
        const answer = ++this.answers;
        if (everyAnswer)
          for (const mismatch of everyAnswer(reply.envelope, testCase)) this.mismatches.push({ answer, mismatch });
        return reply.envelope;
      }
      if (reply.kind === "unavailable") {
        this.declined ??= reply.message;
        throw new Unanswered(true, { kind: "not-run", message: reply.message });
      }
      this.error ??= reply.reason ?? {
        kind: "protocol",
        message: "the adapter's `call` gave something that is not a reply",
      };
      throw new Unanswered(false, this.error);
    };
    const takeOwn = (own: Call, reply: Reply): Envelope => {
      if (reply.kind !== "answer") return take(reply);
      this.open--;
      // Only the last attempt of a poll is judged.
      this.answers -= callsReplacedBy(own, reply);
      while ((this.mismatches.at(-1)?.answer ?? -Infinity) > this.answers) this.mismatches.pop();
      return reply.envelope;
    };
    this.ask = (operation, input, options) => {
      this.open++;
      const reply = call(operation, input, testCase.id, options?.timeoutMs ?? testCase.timeoutMs, options?.step);
      return reply.then(isOwnCall(operation) ? (own) => takeOwn({ operation, input }, own) : take);
    };
  }
}

function judgementOf(error: unknown): Judgement {
  if (error instanceof Unanswered) return { mismatches: [] };
  if (error instanceof Undecided) return { mismatches: [], error: { kind: "limit", message: error.message } };
  return { mismatches: [], error: { kind: "threw", message: `the case's check threw: ${messageOf(error)}` } };
}

/** An error outranks a mismatch, which outranks a skip. Only when there is none of them is it a pass. */
function toResult(id: string, judgement: Judgement, calls: Calls, started: number): Result {
  const mismatches =
    calls.mismatches.length > 0
      ? [...judgement.mismatches, ...calls.mismatches.map(({ mismatch }) => mismatch)]
      : judgement.mismatches;
  const answer = judgement.answer ?? calls.last;
  const ms = Math.round((judgement.ms ?? calls.ms ?? performance.now() - started) * 100) / 100;
  const undecided = mismatches.find((mismatch) => mismatch.undecided);
  const error =
    calls.error ??
    judgement.error ??
    (undecided && { kind: "limit" as const, message: `${undecided.path}: ${undecided.message}` });
  const { step, source } = judgement;
  if (error) return { id, status: "error", reason: error, answer, step, ...(source && { source }), ms };
  if (mismatches.length > 0) return { id, status: "fail", answer, mismatches, step, ...(source && { source }), ms };
  const declined = judgement.declined ?? calls.declined;
  if (declined !== undefined)
    return { id, status: "skip", reason: { kind: "unavailable", message: declined }, step, ms };
  if (calls.open > 0)
    return {
      id,
      status: "error",
      reason: { kind: "threw", message: "the case's check ended without waiting for its answer" },
      ms,
    };
  return { id, status: "pass", answer, ms };
}

/** Runs one case's check against `call`. Never rejects. */
export async function judgeWith(
  testCase: Case,
  call: Caller,
  everyAnswer?: SuiteSettings["everyAnswer"],
): Promise<Result> {
  const started = performance.now();
  const calls = new Calls(testCase, call, everyAnswer);
  let judgement: Judgement;
  try {
    const found = await testCase.check(calls.ask);
    judgement = Array.isArray(found) ? { mismatches: found } : found;
    if (!Array.isArray(judgement?.mismatches)) throw new TypeError("it must return a list of mismatches");
  } catch (error) {
    judgement = judgementOf(error);
  }
  return toResult(testCase.id, judgement, calls, started);
}
