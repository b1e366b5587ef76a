import type { CaseInfo } from "../model/case.ts";
import { claimant } from "../model/claim.ts";
import type { ReportHead, RunHead, RunTotals } from "../model/report.ts";
import type { Output, Reporter } from "../model/reporter.ts";
import type { Result } from "../model/result.ts";
import { rerunCommand } from "./describe.ts";
import { evidence, headline, runFaults, suiteTitle } from "./describe-report.ts";
import { type Attributes, element, escapeXml, openTag } from "./xml.ts";

interface TestSuite {
  name: string;
  counts: { tests: number; failures: number; errors: number; skipped: number };
  ms: number;
  /** The counts go in the opening tag, so the lines wait for them. */
  lines: string[];
}

const COUNTS = ["tests", "failures", "errors", "skipped"] as const;

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

/** Jenkins splits at the last dot, which must be the one between the suite and the implementation. */
function className({ suite }: ReportHead, runName: string): string {
  return `${suite.name}.${runName.replaceAll(".", "_")}`;
}

/** Some readers take the reason from the attribute, and others from the text. */
function outcome(name: string, attributes: Attributes & { message: string }, text = attributes.message): string {
  return element(name, attributes, escapeXml(text));
}

function testCaseLine(result: Result, testCase: CaseInfo, head: ReportHead, run: RunHead): string {
  const { file, line } = testCase.source;
  const time = seconds(result.ms ?? 0);
  const attributes = { name: result.id, classname: className(head, run.name), file, line, time };
  if (result.status === "pass") return element("testcase", attributes);
  const message = headline(result);
  if (result.status === "skip") return element("testcase", attributes, outcome("skipped", { message }));
  const details = evidence(result, testCase, rerunCommand(head, run, result.id));
  const type = result.reason?.kind ?? "mismatch";
  return element(
    "testcase",
    attributes,
    outcome(result.status === "fail" ? "failure" : "error", { message, type }, details),
  );
}

function propertiesLine({ claim, verdicts }: RunTotals, { suite }: ReportHead): string {
  const properties = [
    { name: "implementation", value: claimant(claim) },
    { name: "suite", value: suiteTitle(suite) },
    { name: "digest", value: suite.digest },
    ...verdicts.map(({ kind, name, verdict }) => ({ name: `${kind}:${name}`, value: verdict })),
  ];
  return element("properties", {}, properties.map((property) => element("property", property)).join(""));
}

/** JUnit has no place for a fault of the run as a whole, and a reader that sees only this file must not take it for green. */
function faultSuite(faults: readonly { title: string; message: string }[], head: ReportHead): TestSuite {
  const classname = className(head, "run");
  return {
    name: "problems of the run",
    counts: { tests: faults.length, failures: 0, errors: faults.length, skipped: 0 },
    ms: 0,
    lines: faults.map(({ title, message }) =>
      element("testcase", { name: title, classname, time: seconds(0) }, outcome("error", { message, type: "problem" })),
    ),
  };
}

function writeSuites(output: Output, name: string, suites: readonly TestSuite[]): void {
  const sum = (pick: (suite: TestSuite) => number): number => suites.reduce((total, suite) => total + pick(suite), 0);
  const totals = Object.fromEntries(COUNTS.map((count) => [count, sum(({ counts }) => counts[count])]));
  output.write('<?xml version="1.0" encoding="UTF-8"?>\n');
  output.write(`${openTag("testsuites", { name, ...totals, time: seconds(sum(({ ms }) => ms)) })}\n`);
  for (const { name, counts, ms, lines } of suites) {
    output.write(`  ${openTag("testsuite", { name, ...counts, time: seconds(ms) })}\n`);
    for (const line of lines) output.write(`    ${line}\n`);
    output.write("  </testsuite>\n");
  }
  output.write("</testsuites>\n");
}

/** The subset of JUnit XML that Jenkins, GitLab and GitHub's actions all read. Each implementation is a `testsuite`. */
export default function junit(output: Output): Reporter {
  const suites: TestSuite[] = [];
  let head: ReportHead;
  let current: { run: RunHead; ms: number; lines: string[] };
  return {
    begin: (start) => void (head = start.head),
    beginRun: (run) => void (current = { run, ms: 0, lines: [] }),
    result(result, testCase) {
      current.ms += Number(result.ms ?? 0);
      current.lines.push(testCaseLine(result, testCase, head, current.run));
    },
    endRun(run) {
      const { total, fail, error, skip } = run.summary;
      const counts = { tests: total, failures: fail, errors: error, skipped: skip };
      suites.push({ name: run.name, counts, ms: current.ms, lines: [propertiesLine(run, head), ...current.lines] });
    },
    end(end) {
      const faults = runFaults(end, head.selection);
      writeSuites(output, head.suite.name, faults.length > 0 ? [...suites, faultSuite(faults, head)] : suites);
    },
  };
}
