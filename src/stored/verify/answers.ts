import { yieldIfDue } from "../../base/deadline.ts";
import { canonical, isRecord } from "../../base/json.ts";
import { andMore, plural } from "../../base/text.ts";
import { CallCase, type Judge, matchesExpect, matchesTagged } from "../../formats/call-case.ts";
import { DEFAULT_FORMAT } from "../../formats/registry.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import { answer, type Envelope } from "../../model/adapter.ts";
import type { Case } from "../../model/case.ts";
import type { CaseRecord, Report } from "../../model/report.ts";
import type { Result } from "../../model/result.ts";
import { stepsOf } from "../../model/steps.ts";
import type { Suite } from "../../model/suite.ts";
import { describeResult } from "../../report/describe.ts";
import { judgeWith } from "../../run/judge.ts";
import { byId } from "../derive.ts";
import { about, type Checks } from "./checks.ts";
import type { CasePair } from "./suite-state.ts";

/** A result keeps one answer, so only a case that is sure to make one call can be judged again from it. */
function oneCallCases(pairs: readonly CasePair[]): Map<string, Case> {
  const cases = new Map<string, Case>();
  // An edited case is a mismatch already, and the answer was to another question.
  for (const { testCase, record, hash } of pairs)
    if (testCase.makesOneCall && record?.hash === hash) cases.set(record.id, testCase);
  return cases;
}

/** A pass keeps the answer of its last step, which can be judged where that step's pattern stands alone. */
function lastSteps({ suite, pairs }: { suite: Suite; pairs: readonly CasePair[] }): Case[] {
  if (suite.format !== DEFAULT_FORMAT) return [];
  return pairs.flatMap(({ testCase, record, hash }) => {
    const step = testCase.script === undefined ? stepsOf(testCase).at(-1) : undefined;
    if (record?.hash !== hash || step?.expect === undefined || step.assertion || step.masks || step.project) return [];
    if (/"\$(from|param|literal|ref)"/.test(canonical(step.expect))) return [];
    const call = { ...step, id: record.id, gates: testCase.gates };
    return new CallCase(call, suite.values === "extended" ? matchesTagged : matchesExpect);
  });
}

/** Without the suite, only a case that its pattern alone decides. */
function patternCases({ suite, cases }: Report, judge: Judge): Case[] {
  if (suite.format !== DEFAULT_FORMAT) return [];
  return cases.flatMap(({ operation, ...info }) =>
    operation !== undefined && !info.redacted && info.detail === undefined && checkPattern(info.expect, []).length === 0
      ? new CallCase({ ...info, operation }, judge)
      : [],
  );
}

/** Undefined where the stored answer is not the envelope as it came. */
async function judgeAgain(stored: Result, testCase: Case, suite: Suite | undefined): Promise<Result | undefined> {
  if (stored.cut || stored.redacted || !isRecord(stored.answer) || typeof stored.answer.ok !== "boolean")
    return undefined;
  const envelope = stored.answer as Envelope;
  const result = await judgeWith(testCase, async () => answer(envelope), suite?.everyAnswer);
  // A suite may demand more of every answer than the case's pattern does.
  if (!suite && result.status === "pass" && stored.status === "fail") return undefined;
  return result.answer === undefined || result.answer === envelope ? result : undefined;
}

/** The hash of such a case covers all that judges it. */
export function isJudgedByPatterns(record: CaseRecord, suite: Suite): boolean {
  const steps = stepsOf(record);
  return (
    suite.everyAnswer === undefined &&
    record.script === undefined &&
    steps.length > 0 &&
    steps.every(({ assertion, project }) => assertion === undefined && project === undefined)
  );
}

/** For a suite whose code has changed: the passes that rest on the old code alone. */
export function verifyPassesOutliveCode(report: Report, suite: Suite, notJudged: ReadonlySet<string>): Checks {
  const passed = new Set(
    report.runs.flatMap(({ results }) => results.flatMap(({ id, status }) => (status === "pass" ? id : []))),
  );
  const [first, ...others] = report.cases.filter(
    (record) => passed.has(record.id) && notJudged.has(record.id) && !isJudgedByPatterns(record, suite),
  );
  const more = others.length > 0 ? ` ${andMore(others.length)}` : "";
  const message =
    first &&
    `the suite's code has changed, and cannot judge the pass of "${first.id}"${more} again from the report. Add --impl, or make a new report`;
  return { mismatches: about("suite", [message]), checked: [], unchecked: [] };
}

/** Judges the stored answers again, which catches a status that was changed together with its counts. */
export async function verifyAnswers(
  report: Report,
  against: { suite: Suite; pairs: readonly CasePair[] } | undefined,
  signal?: AbortSignal,
): Promise<Checks & Record<"disputed" | "notJudged", ReadonlySet<string>>> {
  const suite = against?.suite;
  const cases = against ? oneCallCases(against.pairs) : byId(patternCases(report, matchesExpect));
  // A report does not say whether its suite has `values: extended`, but such a suite has a digest of its code.
  const tagged = byId(against || report.suite.code === undefined ? [] : patternCases(report, matchesTagged));
  const endings = byId(against ? lastSteps(against) : []);
  const [disputed, notJudged] = [new Set<string>(), new Set<string>()];
  const differences: string[] = [];
  let judged = 0;
  let unjudged = 0;
  for (const { name, results } of report.runs) {
    for (const stored of results) {
      await yieldIfDue();
      if (stored.status === "skip" || stored.reason || signal?.aborted) continue;
      const testCase = cases.get(stored.id);
      let again = testCase && (await judgeAgain(stored, testCase, suite));
      const asTagged = again && again.status !== stored.status ? tagged.get(stored.id) : undefined;
      if (asTagged) again = await judgeAgain(stored, asTagged, suite);
      const dispute = (why: string): void => {
        disputed.add(stored.id);
        differences.push(`${name}: "${stored.id}" is said to be ${stored.status}, but ${why}`);
      };
      if (again) judged++;
      else unjudged++;
      if (!again) notJudged.add(stored.id);
      const ending = stored.status === "pass" ? endings.get(stored.id) : undefined;
      const last = ending && (await judgeAgain(stored, ending, undefined));
      if (last?.status === "fail") dispute(`the answer of its last step is judged fail: ${describeResult(last)}`);
      if ((testCase || ending) && stored.answer === undefined) dispute("it has no answer");
      if (again && again.status !== stored.status)
        dispute(`its answer is judged ${[again.status, describeResult(again)].filter(Boolean).join(": ")}`);
    }
  }
  const why = suite
    ? "the case can make several calls or has changed, or its answer was cut or redacted"
    : "only the suite can judge them";
  return {
    disputed,
    notJudged,
    mismatches: about("status", differences),
    checked: judged > 0 ? [`${plural(judged, "stored answer")}, judged again`] : [],
    unchecked: unjudged > 0 ? [`the stored answers of ${plural(unjudged, "result")}: ${why}`] : [],
  };
}
