import { clip } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { claimant } from "../model/claim.ts";
import type { ReportHead, RunHead, RunTotals } from "../model/report.ts";
import type { Output, ReportStart, VerdictReporter } from "../model/reporter.ts";
import { countsAgainstRun, isFailing, type Result } from "../model/result.ts";
import { rerunCommand } from "./describe.ts";
import {
  describePartial,
  evidence,
  headline,
  NO_RESULT,
  type RunProblem,
  runProblems,
  suiteTitle,
} from "./describe-report.ts";
import { type Attributes, element, escapeXml, openTag } from "./xml.ts";

type OutcomeName = "failure" | "error" | "skipped";

interface TestCase {
  outcome?: OutcomeName;
  /** Its element, from the shortest form to the fullest. The first is the one that is written. */
  forms: string[];
}

interface TestSuite {
  name: string;
  ms: number;
  properties?: string;
  /** The counts go in the opening tag, so the cases wait for them. */
  cases: TestCase[];
}

/** GitLab reads no file of 30 MB or more. The rest is for what surrounds the cases. */
const MOST_BYTES = 29_000_000;
const LONGEST_BRIEF_MESSAGE = 200;

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

function bytesOf(line = ""): number {
  return Buffer.byteLength(line) + 1;
}

/** Jenkins splits at the last dot, which must be the one between the suite and the implementation. */
function className(suiteName: string, runName: string): string {
  return `${suiteName}.${runName.replaceAll(".", "_")}`;
}

/** Jenkins takes the reason from the attribute, and GitLab from the text. */
function withOutcome(testCase: Attributes, name: OutcomeName, type?: string, message = "", text = message): string {
  return element("testcase", testCase, element(name, { message: message || undefined, type }, escapeXml(text)));
}

/** One `failure` makes a Jenkins build unstable, so one that does not count is `skipped`: no pass, and no alarm. */
function outcomeOf(result: Result, testCase: CaseInfo, { invocation }: ReportHead): OutcomeName | undefined {
  if (result.status === "pass") return undefined;
  if (!countsAgainstRun(result, testCase, invocation.require)) return "skipped";
  return result.status === "fail" ? "failure" : "error";
}

function toTestCase(result: Result, testCase: CaseInfo, head: ReportHead, run: RunHead): TestCase {
  const { file, line } = testCase.source;
  const classname = className(head.suite.name, run.name);
  const attributes = { name: result.id, classname, file, line, time: seconds(result.ms ?? 0) };
  const outcome = outcomeOf(result, testCase, head);
  if (!outcome) return { forms: [element("testcase", attributes)] };
  const type = outcome === "skipped" ? undefined : (result.reason?.kind ?? "mismatch");
  const form = (message?: string, text?: string): string => withOutcome(attributes, outcome, type, message, text);
  const message = headline(result, testCase);
  const details = isFailing(result) ? evidence(result, testCase, rerunCommand(head, run, result.id)) : message;
  return { outcome, forms: [form(), form(clip(message, LONGEST_BRIEF_MESSAGE)), form(message, details)] };
}

/** Every case stays. The room that is left goes to reasons and then to evidence, for new failures first. */
function fillRoom(cases: readonly TestCase[]): void {
  let room = cases.reduce((left, { forms }) => left - bytesOf(forms[0]), MOST_BYTES);
  const failing = cases.filter(({ outcome }) => outcome === "failure" || outcome === "error");
  const skipped = cases.filter(({ outcome }) => outcome === "skipped");
  for (const { forms } of [failing, skipped, failing, skipped].flat()) {
    const growth = bytesOf(forms[1]) - bytesOf(forms[0]);
    if (forms.length === 1 || growth > room) continue;
    room -= growth;
    forms.shift();
  }
}

function propertiesOf({ claim, verdicts }: RunTotals, start: ReportStart): string {
  const { suite, invocation } = start.head;
  const partial = describePartial(start);
  const properties = [
    { name: "implementation", value: claimant(claim) },
    { name: "suite", value: suiteTitle(suite) },
    { name: "digest", value: suite.digest },
    ...(suite.upstream ? [{ name: "upstream", value: `${suite.upstream.git} ${suite.upstream.commit}` }] : []),
    ...(invocation.require ? [{ name: "require", value: invocation.require }] : []),
    ...(partial ? [{ name: "partial", value: partial }] : []),
    ...verdicts.map(({ kind, name, verdict }) => ({ name: `${kind}:${name}`, value: verdict })),
  ];
  return element("properties", {}, properties.map((property) => element("property", property)).join(""));
}

/** JUnit has no place for a problem of the run as a whole, and a reader that sees only this file must not take it for green. */
function problemSuites(suiteName: string, problems: readonly RunProblem[]): TestSuite[] {
  const classname = className(suiteName, "run");
  const cases = problems.map(({ title, message }): TestCase => {
    const form = (text?: string): string =>
      withOutcome({ name: title, classname, time: seconds(0) }, "error", "problem", text);
    return { outcome: "error", forms: [form(), form(message)] };
  });
  return cases.length > 0 ? [{ name: "problems of the run", ms: 0, cases }] : [];
}

function totalsOf(suites: readonly TestSuite[]): Attributes {
  const cases = suites.flatMap((suite) => suite.cases);
  const count = (name: OutcomeName): number => cases.filter(({ outcome }) => outcome === name).length;
  const time = seconds(suites.reduce((sum, { ms }) => sum + ms, 0));
  return { tests: cases.length, failures: count("failure"), errors: count("error"), skipped: count("skipped"), time };
}

function writeSuites(output: Output, name: string, suites: readonly TestSuite[]): void {
  fillRoom(suites.flatMap(({ cases }) => cases));
  output.write('<?xml version="1.0" encoding="UTF-8"?>\n');
  output.write(`${openTag("testsuites", { name, ...totalsOf(suites) })}\n`);
  for (const suite of suites) {
    output.write(`${openTag("testsuite", { name: suite.name, ...totalsOf([suite]) })}${suite.properties ?? ""}\n`);
    for (const { forms } of suite.cases) output.write(`${forms[0]}\n`);
    output.write("</testsuite>\n");
  }
  output.write("</testsuites>\n");
}

/** The subset of JUnit XML that Jenkins, GitLab and GitHub's actions all read. Each implementation is a `testsuite`. */
export default function junit(output: Output): VerdictReporter {
  const suites: TestSuite[] = [];
  const evidenceLength = { failure: 0, error: 0, skipped: 0 };
  let start: ReportStart;
  let current: { run: RunHead; ms: number; cases: TestCase[] };
  return {
    begin: (given) => void (start = given),
    beginRun: (run) => void (current = { run, ms: 0, cases: [] }),
    result(result, testCase) {
      const { outcome, forms } = toTestCase(result, testCase, start.head, current.run);
      // Evidence that could never fit is not held either.
      if (outcome && (evidenceLength[outcome] += forms[2]?.length ?? 0) > MOST_BYTES) forms.pop();
      current.ms += Number(result.ms ?? 0);
      current.cases.push({ outcome, forms });
    },
    endRun: (run) =>
      void suites.push({ name: run.name, ms: current.ms, properties: propertiesOf(run, start), cases: current.cases }),
    end(end) {
      const { suite, selection } = start.head;
      writeSuites(output, suite.name, [...suites, ...problemSuites(suite.name, runProblems(end, selection))]);
    },
    noResult: (message) =>
      writeSuites(output, "concordat", problemSuites("concordat", [{ title: NO_RESULT, message }])),
  };
}
