import { parseHeaders } from "../adapters/settings.ts";
import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { checkDestinations } from "../files/destinations.ts";
import {
  type ExitCode,
  exitCodeOf,
  isWholeSuite,
  type RunInvocation,
  type RunTotals,
  type Selection,
  type SuiteInfo,
} from "../model/report.ts";
import type { Reporter } from "../model/reporter.ts";
import { isInScope, scopeOf } from "../model/revision-scope.ts";
import type { Suite } from "../model/suite.ts";
import { throwFailures } from "../report/combine.ts";
import { creationTime, describePlan } from "./describe-plan.ts";
import { KnownFailures } from "./known-failures.ts";
import { knownFilesOf, readKnownLists } from "./known-files.ts";
import { makePlan, type Plan } from "./plan.ts";
import { tidyProblems } from "./problems.ts";
import { rulesForReport } from "./report-rules.ts";
import { keepsRules, reporterDestinations, withReporters } from "./reporters.ts";
import { runOne } from "./run-one.ts";
import type { RunRequest } from "./run-options.ts";
import { throwHidden } from "./run-secrets.ts";
import type { Session } from "./session.ts";
import { storedParams } from "./stored-params.ts";
import type { BaselineUpdate } from "./update-expected.ts";

/** What is settled before any implementation starts. */
interface Preparation {
  created: string;
  selection: Selection;
  /** For each implementation. */
  knownFiles: string[][];
}

function invocationOf(session: Session, { suite, cases }: Plan, options: RunRequest): RunInvocation {
  const { settings, secrets, implementations, runName } = session;
  const isReplay = implementations.every(({ target }) => target.kind === "replay");
  const scope = scopeOf(suite);
  const hasLevels = cases.some((testCase) => testCase.level !== undefined && isInScope(testCase, scope));
  const known = listOf(options.knownFlags ?? options.known);
  const headers = Object.keys(parseHeaders(options.headerFlags ?? options.header));
  return {
    ...suite.invocation,
    set: suite.invocation.set && secrets.hideNamed(suite.invocation.set),
    params: suite.params && { ...storedParams(suite.params, secrets).values, run: isReplay ? undefined : runName },
    origins: settings.origins?.length ? [...settings.origins] : undefined,
    noSkip: options.noSkip || suite.defaults?.noSkip || undefined,
    require: hasLevels ? (options.require ?? "must") : undefined,
    revision: options.revision === undefined ? undefined : scope.revision,
    // JSON has no infinity, and whoever runs this again has no debugger attached.
    ...(settings.timeoutMs !== Infinity && { timeout: settings.timeoutMs, startTimeout: settings.startTimeoutMs }),
    maxAnswer: options.maxAnswer === undefined ? undefined : settings.maxAnswerBytes,
    jobs: settings.jobs,
    headers: headers.length > 0 ? headers : undefined,
    known: known.length > 0 ? known : undefined,
    config: options.config,
  };
}

function requirePin(suite: SuiteInfo, wanted: string | undefined): void {
  if (wanted === undefined || wanted === suite.pin) return;
  throw new UsageError(
    wanted === suite.digest
      ? `--digest gives the digest of the cases alone, and the suite ${suite.name} also has code that decides verdicts. To pin both, use --digest ${suite.pin}.`
      : `--digest asks for ${wanted}, and the suite ${suite.name} has the pin ${suite.pin}. Get that version of the suite, or change the pin.`,
  );
}

function prepare(session: Session, selection: Selection, options: RunRequest): Preparation {
  const { record, updateExpected, updateKnown } = options;
  if (updateExpected && session.implementations.length > 1)
    throw new UsageError("--update-expected takes the answers of one implementation. Name it with --impl.");
  if (updateExpected && updateKnown)
    throw new UsageError(
      "--update-expected accepts a failing answer as right, and --update-known lists it as wrong. Use only one of them.",
    );
  if (updateExpected && session.suite.upstream)
    throw new UsageError("--update-expected would edit a pinned `upstream`. Run it in a clone of that repository.");
  const specs = listOf(options.reporter);
  const knownFiles = session.implementations.map((implementation) => knownFilesOf(implementation, options));
  checkDestinations(
    [...reporterDestinations(specs), ...listOf(record).map((file) => ({ file, option: `--record ${file}` }))],
    session.inputs.concat(knownFiles.flat()),
  );
  return { created: creationTime(), selection, knownFiles };
}

async function runAll(
  session: Session,
  prepared: Preparation,
  reporter: Required<Reporter>,
  options: RunRequest,
): Promise<ExitCode> {
  const { created, selection, knownFiles } = prepared;
  const knownLists = await readKnownLists(knownFiles, options);
  const { signal, record, updateKnown = false } = options;
  const isPart = session.suite.partOf !== undefined;
  let known: (KnownFailures | undefined)[] = [];
  const holdTo = (cases: Suite["cases"]): void => {
    known = knownLists.map((lists) => (lists.length > 0 ? new KnownFailures(lists, cases, updateKnown) : undefined));
  };
  let baselines: BaselineUpdate | undefined;
  const start: Session["start"] = async (watching) => {
    const started = await session.start({
      ...watching,
      trace: options.trace,
      isExpected: (index, caseId) => known[index]?.expectsError(caseId) || (options.expectsError?.(caseId) ?? false),
      record: record === undefined ? undefined : { file: record, isPartial: isPart || !isWholeSuite(selection) },
    });
    if (!options.updateExpected || !started[0]) return started;
    baselines = new (await import("./update-expected.ts")).BaselineUpdate(started[0], signal);
    return [baselines.watched];
  };
  holdTo(session.suite.cases);
  const plan = await makePlan({ ...session, start }, selection, options);
  if (plan.cases !== session.suite.cases) holdTo(plan.cases);
  const { rules, warnings = [] } =
    options.withRules || keepsRules(listOf(options.reporter)) ? await rulesForReport(plan) : {};
  const begun = describePlan(
    plan,
    { created, selection, invocation: invocationOf(session, plan, options), rules },
    session.secrets,
  );
  if (!signal?.aborted) requirePin(begun.head.suite, options.digest);
  reporter.begin(begun);
  const runs: RunTotals[] = [];
  const failedWrites: unknown[] = [];
  for (const [index, planned] of plan.runs.entries()) {
    const totals = await runOne(planned, known[index], {
      plan,
      head: begun.head,
      reporter,
      baselines,
      order: options.order,
      isOneAtATime: options.trace,
    });
    const [file, observed] = [knownFiles[index]?.at(-1), known[index]?.observed];
    if (updateKnown && file !== undefined && observed && !signal?.aborted) {
      const { updateKnownList } = await import("./update-known.ts");
      const areAllCases = !isPart && planned.problems.length === 0;
      await updateKnownList(file, { ...observed, cases: plan.cases, areAllCases }).then(
        (dropped) => (totals.warnings = totals.warnings.concat(dropped)),
        (error) => failedWrites.push(error),
      );
    }
    const tidied = {
      ...totals,
      problems: tidyProblems(totals.problems),
      warnings: tidyProblems(totals.warnings.concat(warnings)),
    };
    reporter.endRun(tidied);
    runs.push(tidied);
  }
  const complete = !signal?.aborted;
  const exitCode = exitCodeOf({ complete, selection, runs });
  await Promise.resolve(reporter.end({ complete, exitCode, runs })).catch((error) => failedWrites.push(error));
  throwFailures(failedWrites);
  return exitCode;
}

/** Runs the session's suite, and tells the reporters. */
export function runSession(session: Session, selection: Selection, options: RunRequest): Promise<ExitCode> {
  const prepared = prepare(session, selection, options);
  return withReporters(options, (reporter) =>
    runAll(session, prepared, reporter, options).catch((error) => throwHidden(error, session.secrets)),
  );
}
