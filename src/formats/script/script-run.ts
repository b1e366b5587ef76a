import { startDeadline } from "../../base/deadline.ts";
import { messageOf, UsageError } from "../../base/errors.ts";
import { formatSource, type Source } from "../../base/problem.ts";
import { formatDuration } from "../../base/units.ts";
import type { Call, Envelope, ErrorReason } from "../../model/adapter.ts";
import { type Ask, type Judgement, type Mismatch, Unanswered } from "../../model/case.ts";
import { isOwnCall } from "../../model/own-calls.ts";
import { ScriptEnded } from "../../model/script.ts";
import { claimUncaught } from "../../process/uncaught.ts";
import { Poll } from "../native/poll.ts";
import { CallQueue } from "./call-queue.ts";
import { describePlaces, placesInSuite } from "./place.ts";

/** How long a script that is out of time has for the calls of its `finally` blocks. */
const LONGEST_GRACE_MS = 2000;

export interface ScriptSetting {
  /** Of the case. */
  source: Source;
  /** The suite's folder. */
  root: string;
  limitMs: number;
  /** The script's checks are numbered after the case's steps. */
  stepCount: number;
}

/** It comes while a later script runs, which is not to blame. */
class UsedAfterEnd extends UsageError {}

class Missed extends ScriptEnded {
  readonly judgement: Judgement;

  constructor(judgement: Judgement) {
    super("the expectation was not met");
    this.judgement = judgement;
  }
}

/** One run of a script: its calls, its time and its outcome. The outcome is kept here, where no `catch` can lose it. */
export class ScriptRun {
  /** Inside `t.within`: how long a wait for a message may take. */
  waitMs: number | undefined;
  readonly #ask: Ask;
  readonly #setting: ScriptSetting;
  readonly #queue = new CallQueue();
  readonly #misses: Missed[] = [];
  #error: Pick<Judgement, "error" | "source"> | undefined;
  #declined: string | undefined;
  #last: Envelope | undefined;
  #calls = 0;
  #checks = 0;
  #openPolls = 0;
  #mustStop = false;
  #state: "running" | "passed" | "ended" = "running";

  constructor(ask: Ask, setting: ScriptSetting) {
    this.#ask = ask;
    this.#setting = setting;
  }

  /** Never rejects. */
  async run(script: () => unknown): Promise<Judgement> {
    const { limitMs } = this.#setting;
    let cancel = (): void => {};
    const release = claimUncaught((error) => {
      const isOfSuite = !(error instanceof UsedAfterEnd) && placesInSuite(error, this.#setting.root).length > 0;
      if (isOfSuite) this.#blameSuite("threw", `${messageOf(error)}. Nothing awaited that`, error);
      return isOfSuite;
    });
    await new Promise<void>((end) => {
      cancel = startDeadline(limitMs, async () => {
        const message = `the script did not end within ${formatDuration(limitMs)}. If it needs longer, give its case a \`timeout\``;
        this.#error ??= { error: { kind: "timeout", message } };
        this.#mustStop = true;
        await this.#queue.current;
        if (this.#state === "running") cancel = startDeadline(Math.min(limitMs, LONGEST_GRACE_MS), end);
      });
      (async () => script())()
        .then(
          (returned) => this.#returned(returned),
          (error) => this.#threw(error),
        )
        .then(end);
    });
    cancel();
    release();
    const judgement = this.#judgement();
    this.#state = judgement.mismatches.length > 0 || judgement.error || judgement.declined ? "ended" : "passed";
    await this.#queue.close();
    return judgement;
  }

  /** Rejects with `ScriptEnded` when the call gets no answer. */
  async ask({ operation, input }: Call, onlyWaits = false, options?: Parameters<Ask>[2]): Promise<Envelope> {
    this.#requireRunning();
    let envelope: Envelope;
    try {
      envelope = await this.#queue.add(() => this.#ask(operation, input, options), onlyWaits);
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      const ended = new ScriptEnded("the call got no answer");
      if (error.declined) this.#declined ??= error.reason?.message ?? ended.message;
      else this.#error ??= { error: error.reason, source: this.#placeOf(ended) };
      throw ended;
    }
    this.#requireRunning();
    if (isOwnCall(operation)) return envelope;
    this.#calls++;
    this.#last = envelope;
    return envelope;
  }

  /** Counts a check, and ends the script if it has mismatches. */
  judge(mismatches: readonly Mismatch[]): void {
    this.#requireRunning();
    this.#checks++;
    if (mismatches.length === 0) return;
    const places = placesInSuite(new Error(), this.#setting.root);
    const source = places[0] ?? this.#setting.source;
    const where = `at ${describePlaces(places, source)}`;
    const missed = new Missed({
      mismatches: mismatches.map((one) => ({ ...one, message: one.message ? `${where}: ${one.message}` : where })),
      answer: this.#last,
      step: this.#setting.stepCount + this.#checks,
      source,
    });
    this.#misses.push(missed);
    throw missed;
  }

  skip(reason: string): never {
    this.#requireRunning();
    this.#declined ??= reason;
    throw new ScriptEnded("the case is skipped");
  }

  /** For a mistake in how the script uses `t`. */
  refuse(message: string): never {
    const ended = new ScriptEnded(message);
    this.#blameSuite(`is wrong`, message, ended);
    throw ended;
  }

  async within<T>(ms: number, check: () => T | Promise<T>): Promise<T> {
    const [poll, outerWaitMs] = [new Poll(ms), this.waitMs];
    const askInTurn: Ask = (operation, input, options) => this.ask({ operation, input }, false, options);
    this.#openPolls++;
    try {
      for (;;) {
        const [misses, checks, calls] = [this.#misses.length, this.#checks, this.#calls];
        this.waitMs = Math.min(poll.leftMs, outerWaitMs ?? Infinity);
        try {
          const value = await check();
          if (this.#checks <= checks)
            this.refuse("the check of t.within checks nothing, so it would always pass. Call t.expect in it");
          if (value === false)
            this.refuse("the check of t.within returned false, but its return value is not checked. Call t.expect");
          return value;
        } catch (error) {
          if (!(error instanceof Missed)) throw error;
          if (!(await poll.again(askInTurn, this.#calls - calls))) throw this.#ranOut(error, ms);
        }
        this.#misses.splice(misses);
        [this.#checks, this.#calls] = [checks, calls];
      }
    } finally {
      this.#openPolls--;
      this.waitMs = this.#openPolls > 0 ? outerWaitMs : undefined;
      poll.stop();
    }
  }

  #ranOut(missed: Missed, ms: number): Missed {
    for (const one of missed.judgement.mismatches) one.message = `still after ${formatDuration(ms)}, ${one.message}`;
    this.#misses.push(missed);
    return missed;
  }

  #placeOf(error: unknown): Source {
    return placesInSuite(error, this.#setting.root)[0] ?? this.#setting.source;
  }

  #requireRunning(): void {
    if (this.#state === "passed")
      throw new UsedAfterEnd(
        `the script at ${formatSource(this.#placeOf(new Error()))} used \`t\` after it had ended. Await all that it starts.`,
      );
    if (this.#state === "running" && !this.#mustStop) return;
    const ended = new ScriptEnded("the script is out of time");
    if (this.#mustStop && this.#error) this.#error.source ??= this.#placeOf(ended);
    this.#mustStop = false;
    throw ended;
  }

  /** A mistake that follows a miss is mostly its echo, so the miss stays the outcome. */
  #blameSuite(verb: string, cause: string, at?: unknown): void {
    if (this.#misses.length > 0) return;
    const source = this.#placeOf(at);
    const error: ErrorReason = {
      kind: "threw",
      message: `the suite's script ${verb} at ${formatSource(source)}: ${cause}`,
    };
    this.#error ??= { error, source };
  }

  #threw(error: unknown): void {
    if (error instanceof Missed) this.#misses.push(error);
    else if (!(error instanceof ScriptEnded)) this.#blameSuite("threw", messageOf(error), error);
    else if (this.#declined === undefined) this.#blameSuite("threw", error.message, error);
  }

  #returned(value: unknown): void {
    const mistake = (): string | undefined => {
      if (this.#queue.hasOpenCalls || this.#openPolls > 0) return "it ended with a call still open. Await each call";
      if (this.#checks === 0) return "it checked nothing. Call t.expect";
      if (this.#calls === 0) return "it made no call, so it does not test the implementation";
      // These are how an assertion fails.
      return value === false || (typeof value === "string" && value !== "")
        ? `it returned ${value ? "a message" : "false"}, but a script's return value is not checked. Call t.expect`
        : undefined;
    };
    const found = this.#declined === undefined ? mistake() : undefined;
    if (found) this.#blameSuite("is wrong", found);
  }

  #judgement(): Judgement {
    const answer = this.#last;
    if (this.#error) return { mismatches: [], answer, ...this.#error };
    return this.#misses[0]?.judgement ?? { mismatches: [], answer, declined: this.#declined };
  }
}
