import { isUsageError, messageOf, UsageError } from "../base/errors.ts";
import type { OpenOutput } from "../files/output.ts";
import { mayWithdraw } from "../files/own-files.ts";
import type { Reporter, VerdictReporter } from "../model/reporter.ts";

export interface OpenReporter {
  reporter: VerdictReporter;
  output?: OpenOutput;
}

export interface CombinedReporter extends Required<Reporter> {
  /** Where the run never began, replaces each file that would otherwise still show an older verdict. */
  abandon(error: unknown): void;
  /** Drops the files that have not been finished. */
  discard(): void;
}

/** Throws one error for all the outputs that failed. A fault of our own comes before those that a user can fix. */
export function throwFailures(failures: readonly unknown[]): void {
  if (failures.length === 0) return;
  throw failures.find((error) => !isUsageError(error)) ?? new UsageError(failures.map(messageOf).join("\n"));
}

/** Once the run has begun, a reporter that throws hears no more of it. The others finish, and then `end` throws. */
export function combineReporters(opened: readonly OpenReporter[]): CombinedReporter {
  let working = opened;
  const failures: unknown[] = [];
  let hasBegun = false;
  const drop = (one: OpenReporter, error: unknown): void => {
    working = working.filter((other) => other !== one);
    failures.push(error);
  };
  const tell = (event: (reporter: Reporter) => void): void =>
    working.forEach((one) => {
      try {
        event(one.reporter);
      } catch (error) {
        drop(one, error);
      }
    });
  return {
    begin(start) {
      hasBegun = true;
      for (const { reporter } of opened) reporter.begin?.(start);
    },
    beginRun: (run) => tell((reporter) => reporter.beginRun?.(run)),
    result: (result, testCase) => tell((reporter) => reporter.result?.(result, testCase)),
    held: (status) => tell((reporter) => reporter.held?.(status)),
    endRun: (run) => tell((reporter) => reporter.endRun?.(run)),
    async end(end) {
      for (const { reporter, output } of working) {
        try {
          await reporter.end?.(end);
          output?.commit();
        } catch (error) {
          failures.push(error);
        }
      }
      throwFailures(failures);
    },
    abandon(error) {
      for (const { reporter, output } of hasBegun ? [] : opened) {
        if (output?.file === undefined || !reporter.noResult || !mayWithdraw(output.file)) continue;
        try {
          reporter.noResult(messageOf(error));
          output.commit();
        } catch {
          // The command is failing already, and for a cause that matters more.
        }
      }
    },
    discard() {
      for (const { output } of opened) output?.discard();
    },
  };
}
