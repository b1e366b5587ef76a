import { UsageError } from "../../base/errors.ts";
import type { Problem } from "../../base/problem.ts";
import type { CaseRecord, Report, RunRecord } from "../../model/report.ts";
import { scopeOf } from "../../model/revision-scope.ts";
import type { Suite } from "../../model/suite.ts";
import { collectReport } from "../../report/collect.ts";
import { describeResult } from "../../report/describe.ts";
import { implementationsOf, type SessionOptions } from "../../run/session.ts";
import { streamRun } from "../../run/stream-run.ts";
import { isListable } from "../../run/suite-kinds.ts";
import { byId, pairCases, pairRuns, selectionOptions } from "../derive.ts";
import { claimFieldChanges } from "../diff.ts";
import { about, type Checks, ofRun } from "./checks.ts";

function compareRuns(stated: RunRecord, fresh: RunRecord, records: ReadonlyMap<string, CaseRecord>): Problem[] {
  const said = byId(stated.results);
  const statuses = fresh.results
    .filter(({ reason }) => reason?.kind !== "revision")
    .map((result) => {
      const status = said.get(records.get(result.id)?.id ?? result.id)?.status;
      const why = result.status === "pass" ? "" : ` (${describeResult(result)})`;
      return (
        status !== result.status &&
        `"${result.id}" is ${status ?? "missing"} in the report, and ${result.status} now${why}`
      );
    });
  const reportedKinds = new Set(stated.problems.map(({ kind }) => kind));
  // The new run has no known list to excuse what the report says was excused.
  if (stated.results.some(({ reason, known }) => reason?.kind === "unavailable" && known !== undefined))
    reportedKinds.add("declined-claim");
  return about("rerun", [
    ...claimFieldChanges(stated.claim, fresh.claim).map((change) => `the claim differs from the report's: ${change}`),
    ...statuses,
    ...fresh.problems.map(
      ({ kind, message }) => !reportedKinds.has(kind) && `a problem that the report lacks: ${message}`,
    ),
  ]);
}

/** The cases whose crash or hang was known, and so gave the first run no reason to give up on its implementation. */
function knownErrors({ runs }: Report): Set<string> {
  const known = runs.flatMap(({ results }) =>
    results.filter((one) => one.status === "error" && one.known !== undefined),
  );
  return new Set(known.map(({ id }) => id));
}

async function runAgain(report: Report, suite: Suite, options: SessionOptions): Promise<Report> {
  const { noSkip, require, timeout, startTimeout, maxAnswer, jobs } = report.invocation;
  const [expected, records] = [knownErrors(report), pairCases(suite.cases, report.cases)];
  let fresh: Report | undefined;
  await streamRun(suite, {
    ...options,
    ...selectionOptions(report.selection),
    noSkip,
    require,
    revision: scopeOf(suite).revision,
    timeout: options.timeout ?? (timeout && `${timeout}ms`),
    startTimeout: options.startTimeout ?? (startTimeout && `${startTimeout}ms`),
    maxAnswer: options.maxAnswer ?? maxAnswer,
    jobs: options.jobs ?? jobs,
    expectsError: (id) => expected.has(records.get(id)?.id ?? id),
    reporter: collectReport((collected) => void (fresh = collected)),
  });
  return fresh as Report;
}

/** Runs what the report says was run, on the implementations that the caller names. Nothing in the report is executed. */
export async function verifyByRerun(report: Report, suite: Suite, options: SessionOptions): Promise<Checks> {
  const fresh = await runAgain(report, suite, options);
  if (!fresh.complete) throw new UsageError("The rerun was interrupted, so nothing is verified.");
  const pairs = pairRuns(report.runs, fresh.runs);
  const stranger = fresh.runs.find((one) => !pairs.has(one));
  if (stranger)
    throw new UsageError(
      `The report has no run of ${stranger.name}, only of ${report.runs.map(({ name }) => name).join(", ")}. Say which it is: --impl NAME=TARGET.`,
    );
  const records = pairCases(fresh.cases, report.cases);
  const rerun = new Set(pairs.values());
  // A recording may have been edited as easily as the report.
  const replays = new Set(
    implementationsOf(options).flatMap(({ name, target }) => (target.kind === "replay" ? name : [])),
  );
  const replayed = new Set([...pairs].flatMap(([again, stated]) => (replays.has(again.name) ? stated : [])));
  const isOtherSuite = !isListable(suite) && fresh.suite.digest !== report.suite.digest;
  return {
    mismatches: [
      ...about("digest", [
        isOtherSuite && `the report says ${report.suite.digest}, and the rerun gives ${fresh.suite.digest}`,
      ]),
      ...[...pairs].flatMap(([again, stated]) => ofRun(stated.name, compareRuns(stated, again, records))),
    ],
    checked: [...rerun].map(
      (one) =>
        `the claim and every status of ${one.name}, ${replayed.has(one) ? "against a recording" : "by running it again"}`,
    ),
    unchecked: report.runs
      .filter((one) => !rerun.has(one) || replayed.has(one))
      .map(({ name }) => `that ${name} really gives these answers`),
  };
}
