import { UsageError } from "../../base/errors.ts";
import { equalityKey, getOwn, mapValues } from "../../base/json.ts";
import { shellWord } from "../../base/text.ts";
import { DETECTORS } from "../../formats/registry.ts";
import { REDACTED } from "../../model/adapter.ts";
import type { SuiteOptions } from "../../model/config.ts";
import { isSameCode } from "../../model/digest.ts";
import { changedParams, describeParamsOfRuns, paramText } from "../../model/params.ts";
import type { Report } from "../../model/report.ts";
import { optionSchemas, sessionOptions } from "../../model/schemas/config-file.ts";
import type { Suite } from "../../model/suite.ts";
import { checkOptions, checkSuiteArgument } from "../../run/check-options.ts";
import { loadSuiteFor, type SessionOptions } from "../../run/session.ts";
import { isListable } from "../../run/suite-kinds.ts";
import { whyIncomplete } from "../derive.ts";
import { checkShape, readReportAsItStands } from "../read-report.ts";
import { verifyAgainstSuite } from "./against-suite.ts";
import { verifyAnswers, verifyPassesOutliveCode } from "./answers.ts";
import { about, type Checks } from "./checks.ts";
import { verifyFoundCases } from "./found-cases.ts";
import { verifyReportAlone } from "./report-alone.ts";
import { verifyByRerun } from "./rerun.ts";
import { atRevisionOf, pairWithReport } from "./suite-state.ts";

/** With `impl`, the cases are run again. */
export interface VerifyOptions extends SessionOptions {
  /** Makes it a mismatch that the report is filtered, partial or has cases that never ran. */
  complete?: boolean;
  /** The revision that the report must be of. */
  revision?: string;
}

export interface Verification extends Checks {
  /** The report agrees with all that it was checked against. That does not say that its implementation passed. */
  ok: boolean;
  report: Report;
}

function leftOut(what: string): Checks {
  return { mismatches: [], checked: [], unchecked: [what] };
}

const NO_RERUN = leftOut("that the implementation really gives these answers: add --impl");

/** The suite is read as the report says it was. But a report may be a stranger's, so it never chooses code to load. */
function suiteOptions(report: Report, given: VerifyOptions): SuiteOptions {
  const { format } = report.invocation;
  // Only a second run needs the parameters. A secret one is not in the report, so it must be given again.
  const params = (given.impl === undefined ? [] : changedParams(report)).map(
    ([name, value]) => [name, paramText(value)] as const,
  );
  const set = {
    ...report.invocation.set,
    ...Object.fromEntries(params.filter(([, text]) => !text.includes(REDACTED))),
  };
  if (given.format === undefined && format !== undefined && !DETECTORS.some(({ name }) => name === format))
    throw new UsageError(
      `The report was made with a format module. If you trust it, add --format ${shellWord(format)}.`,
    );
  const untrusted = DETECTORS.flatMap(({ codeOptions = [] }) => codeOptions).find(
    (key) => set?.[key] !== undefined && given.set?.[key] === undefined,
  );
  if (untrusted !== undefined)
    throw new UsageError(
      `The report was made with an option that chooses code to run. If you trust it, add --set ${shellWord(`${untrusted}=${set?.[untrusted]}`)}.`,
    );
  return { format: given.format ?? format, set: { ...set, ...given.set } };
}

function verifyDemands(report: Report, suite: Suite | undefined, { complete, revision }: VerifyOptions): Checks {
  const version = report.suite.version ?? suite?.version;
  // The report's own list of the defaults may be out of date, or edited.
  const defaults = suite?.params?.defaults ?? {};
  const given = mapValues(report.suite.params ?? {}, (stated, name) =>
    stated === REDACTED ? stated : getOwn(defaults, name),
  );
  const params = describeParamsOfRuns(suite ? { ...report, suite: { params: given } } : report);
  const isOtherRevision = revision !== undefined && revision !== version;
  return {
    mismatches: [
      ...about("partial", [complete && whyIncomplete(report)]),
      ...about("revision", [isOtherRevision && `the report is of ${version ?? "no revision"}, and not of ${revision}`]),
    ],
    checked: complete ? ["that the whole suite was run"] : [],
    unchecked: params ? [`what the suite's default parameters would give: the report was made with ${params}`] : [],
  };
}

async function checkAlone(report: Report, options: VerifyOptions): Promise<Checks[]> {
  if (options.impl !== undefined) throw new UsageError("To run the cases again, name their suite after the report.");
  return [
    verifyReportAlone(report),
    verifyDemands(report, undefined, options),
    leftOut("that these are the real suite's cases: name the suite after the report"),
    await verifyAnswers(report, undefined, options.signal),
    NO_RERUN,
  ];
}

async function checkWithSuite(report: Report, loaded: Suite, options: VerifyOptions): Promise<Checks[]> {
  const suite = atRevisionOf(report, loaded);
  const pairs = pairWithReport(suite, report);
  const reruns = options.impl !== undefined;
  // A rerun finds such cases itself, and compares the digest.
  const found = isListable(suite) || reruns ? [] : [await verifyFoundCases(report, suite, options.signal)];
  const answers = await verifyAnswers(report, { suite, pairs }, options.signal);
  const rerun = reruns ? await verifyByRerun(report, suite, options) : NO_RERUN;
  const restsOnOtherCode =
    report.suite.code !== undefined && !isSameCode(report.suite, suite) && rerun.unchecked.length > 0;
  return [
    verifyReportAlone(report),
    verifyDemands(report, suite, options),
    verifyAgainstSuite(report, suite, pairs),
    ...found,
    answers,
    ...(restsOnOtherCode ? [verifyPassesOutliveCode(report, suite, answers.notJudged)] : []),
    rerun,
  ];
}

/** Gives a function that verifies one report after another, and loads the suite once for all that read it alike. */
export function verifier(
  suite: Suite | string | undefined,
  options: VerifyOptions,
): (source: Report | string) => Promise<Verification> {
  if (suite !== undefined) checkSuiteArgument(suite);
  checkOptions(options, { ...sessionOptions, ...optionSchemas(["complete"]) });
  const loads = new Map<string, Promise<Suite>>();
  const loadOnce = (path: string, how: SuiteOptions): Promise<Suite> => {
    const key = equalityKey(how);
    if (!loads.has(key)) loads.set(key, loadSuiteFor(path, { ...how, inputs: options.inputs }));
    return loads.get(key) as Promise<Suite>;
  };
  return async (source) => {
    const report = typeof source === "string" ? await readReportAsItStands(source) : checkShape(source, "the report");
    const loaded = typeof suite === "string" ? await loadOnce(suite, suiteOptions(report, options)) : suite;
    const stages = await (loaded ? checkWithSuite(report, loaded, options) : checkAlone(report, options));
    if (options.signal?.aborted) throw new UsageError("Interrupted, so nothing is verified.");
    const mismatches = stages.flatMap((stage) => stage.mismatches);
    return {
      ok: mismatches.length === 0,
      report,
      mismatches,
      checked: stages.flatMap((stage) => stage.checked),
      unchecked: stages.flatMap((stage) => stage.unchecked),
    };
  };
}

/** Checks a report, or the one in a file, as far as what is given allows: by itself, against its suite, and by a second run. */
export async function verify(
  source: Report | string,
  suite?: Suite | string,
  options: VerifyOptions = {},
): Promise<Verification> {
  return verifier(suite, options)(source);
}
