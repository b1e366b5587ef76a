import { performance } from "node:perf_hooks";
import { messageOf } from "../base/errors.ts";
import { Undecided } from "../match/guarded-regex.ts";
import type { Call, Caller, Envelope, ErrorReason, Reply } from "../model/adapter.ts";
import { type Ask, type Case, type Judgement, type Mismatch, type OneCall, Unanswered } from "../model/case.ts";
import { callsReplacedBy, isOwnCall } from "../model/own-calls.ts";
import type { Result } from "../model/result.ts";
import type { SuiteSettings } from "../model/suite.ts";
import type { Turns } from "./taking-turns.ts";

type Checked = Mismatch[] | Judgement;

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
  readonly #testCase: Case;
  readonly #everyAnswer: SuiteSettings["everyAnswer"];
  readonly #started = performance.now();

  constructor(testCase: Case, everyAnswer: SuiteSettings["everyAnswer"]) {
    this.#testCase = testCase;
    this.#everyAnswer = everyAnswer;
  }

  askOn(call: Caller): Ask {
    const { id, timeoutMs } = this.#testCase;
    return (operation, input, options) => {
      this.open++;
      return call(operation, input, id, options?.timeoutMs ?? timeoutMs, options?.step).then((reply) => {
        this.open--;
        return isOwnCall(operation) ? this.#takeOwn({ operation, input }, reply) : this.take(reply);
      });
    };
  }

  /** Throws `Unanswered` for a reply that is no answer. */
  take(reply: Reply): Envelope {
    if (reply.ms !== undefined) this.ms = (this.ms ?? 0) + reply.ms;
    if (reply.kind === "answer") {
      this.last = reply.envelope;
      const answer = ++this.answers;
      if (this.#everyAnswer)
        for (const mismatch of this.#everyAnswer(reply.envelope, this.#testCase))
          this.mismatches.push({ answer, mismatch });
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
  }

  #takeOwn(own: Call, reply: Reply): Envelope {
    if (reply.kind !== "answer") return this.take(reply);
    // Only the last attempt of a poll is judged.
    this.answers -= callsReplacedBy(own, reply);
    while ((this.mismatches.at(-1)?.answer ?? -Infinity) > this.answers) this.mismatches.pop();
    return reply.envelope;
  }

  /** The result of a check that makes these calls. It neither throws nor rejects. */
  conclude(check: () => Checked | Promise<Checked>): Result | Promise<Result> {
    let judgement: Judgement;
    try {
      const found = check();
      if (isThenable(found))
        return Promise.resolve(found).then(
          (awaited) => this.conclude(() => awaited),
          (error) => this.fail(error),
        );
      judgement = Array.isArray(found) ? { mismatches: found } : found;
      if (!Array.isArray(judgement?.mismatches)) throw new TypeError("it must return a list of mismatches");
    } catch (error) {
      return this.fail(error);
    }
    return toResult(this.#testCase.id, judgement, this, this.#started);
  }

  fail(error: unknown): Result {
    return toResult(this.#testCase.id, judgementOf(error), this, this.#started);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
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
  const calls = new Calls(testCase, everyAnswer);
  return calls.conclude(() => testCase.check(calls.askOn(call)));
}

/** As `judgeWith`, for a case of one call. Such cases come by the million, so this makes a single promise. */
export function judgeOneCall(
  testCase: Case,
  one: OneCall,
  call: Caller,
  everyAnswer: SuiteSettings["everyAnswer"],
  turns?: Turns,
): Promise<Result> {
  const calls = new Calls(testCase, everyAnswer);
  const judge = (reply: Reply): Result | Promise<Result> => calls.conclude(() => one.judge(calls.take(reply)));
  try {
    return call(one.operation, one.input, testCase.id, testCase.timeoutMs).then(
      turns ? (reply) => turns.take(reply, judge) : judge,
      (error) => calls.fail(error),
    );
  } catch (error) {
    return Promise.resolve(calls.fail(error));
  }
}
