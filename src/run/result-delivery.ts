import { hideCase, hideResult } from "../adapters/secrets/hidden.ts";
import type { Case } from "../model/case.ts";
import type { Reporter } from "../model/reporter.ts";
import type { Result } from "../model/result.ts";
import type { Plan } from "./plan.ts";
import { resultTrimmer } from "./result-trimmer.ts";
import type { RunningImplementation } from "./session.ts";

/** Takes results to the reporter in order, without their secrets and cut to size. */
export class ResultDelivery {
  readonly #started: RunningImplementation;
  readonly #reporter: Required<Reporter>;
  readonly #trim: (result: Result) => Result;
  readonly #mayHold: boolean;
  readonly #maySendAnswersOn: boolean;
  readonly #held: { result: Result; testCase: Case; secretCount: number }[] = [];

  constructor(
    started: RunningImplementation,
    { cases, indexes }: Plan,
    reporter: Required<Reporter>,
    { mayHold }: { mayHold: boolean },
  ) {
    this.#mayHold = mayHold;
    this.#started = started;
    this.#reporter = reporter;
    this.#trim = resultTrimmer(cases.length);
    this.#maySendAnswersOn = started.secrets.hasMessages && indexes.some((index) => !cases[index]?.makesOneCall);
  }

  /** A result waits where a later case may make part of it secret, or where the implementation's output is still to join it. */
  add(judged: Result, testCase: Case): void {
    const { secrets, output } = this.#started;
    const result = this.#trim(hideResult(judged, secrets));
    if (this.#mayHold && (output || (this.#maySendAnswersOn && secrets.isLearning))) {
      this.#held.push({ result, testCase, secretCount: secrets.count });
      this.#reporter.held(result.status);
    } else this.#reporter.result(result, hideCase(testCase, secrets));
  }

  /** Call it once the implementation has ended, and so has printed all that it will. */
  finish(): void {
    const { secrets, output } = this.#started;
    const stderr = output?.();
    for (const { result, testCase, secretCount } of this.#held.splice(0)) {
      const isExplained = stderr && result.status !== "pass";
      const whole = isExplained ? withStderr(result, stderr) : result;
      const hidden = isExplained || secretCount < secrets.count ? hideResult(whole, secrets) : whole;
      this.#reporter.result(hidden, hideCase(testCase, secrets));
    }
  }
}

function withStderr(result: Result, stderr: string): Result {
  return result.status === "error" ? { ...result, reason: { ...result.reason, stderr } } : { ...result, stderr };
}
