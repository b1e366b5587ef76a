import { formatSource } from "../base/problem.ts";
import { clip, printable } from "../base/text.ts";
import type { CaseInfo, Mismatch } from "../model/case.ts";
import type { RunHead, Selection } from "../model/report.ts";
import type { Output, VerdictReporter } from "../model/reporter.ts";
import { type Result, stderrOf } from "../model/result.ts";
import type { Level } from "../model/rule.ts";
import { contrast, visibleJson } from "./contrast.ts";
import { describeResult, describeSummary, levelLines, problemsOf } from "./describe.ts";
import { describePartial, failingCall, missedLevel } from "./describe-report.ts";
import { SkipCounts } from "./explain.ts";
import { standingOf } from "./standing.ts";
import { transcriptLines } from "./transcript.ts";

const MOST_MISMATCHES = 10;
const MOST_CALLS = 10;
const LONGEST_VALUE = 2000;

/** TAP has no escape for a line break. A description that ends in `{` would open a subtest for some readers. */
function escapeTap(text: string): string {
  if (/^[\w ./:,-]*$/.test(text)) return text;
  return printable(text.replace(/[\r\n]+/g, " "))
    .replace(/[\\#]/g, "\\$&")
    .replace(/\{\s*$/, "{.");
}

/** JSON is YAML, so a serialiser does all the quoting. */
function yamlValue(value: unknown): string {
  const text = visibleJson(value);
  return text.length <= LONGEST_VALUE
    ? text
    : visibleJson(clip(typeof value === "string" ? value : text, LONGEST_VALUE));
}

function field(name: string, value: unknown, margin = "  "): string {
  return value === undefined ? "" : `${margin}${name}: ${yamlValue(value)}\n`;
}

/** A value that is too long is given as text, from shortly before the first difference. */
function mismatchFields({ path, expected, actual, message }: Mismatch): string {
  const shown = contrast(expected, actual, LONGEST_VALUE);
  const margin = "      ";
  const side = (name: "expected" | "actual", value: unknown): string =>
    value === undefined ? "" : `${margin}${name}: ${shown.isWhole[name] ? shown[name] : yamlValue(shown[name])}\n`;
  return (
    field("path", path, "    - ") +
    field("message", message, margin) +
    side("expected", expected) +
    side("actual", actual) +
    field("hint", shown.hint, margin)
  );
}

function diagnostics(result: Result, testCase: CaseInfo): string {
  const mismatches = result.mismatches ?? [];
  const { source, input, label } = failingCall(result, testCase);
  let block = `  ---\n  status: ${result.status}\n${field("at", formatSource(source))}`;
  block += field("level", testCase.level);
  if (label !== undefined) block += field("step", label) + field("input", input);
  if (result.stale) block += field("message", "listed as a known failure, but it passes");
  if (result.reason) block += field("message", describeResult(result));
  block += field("stderr", stderrOf(result));
  if (mismatches.length > 0) block += "  mismatches:\n";
  block += mismatches.slice(0, MOST_MISMATCHES).map(mismatchFields).join("");
  if (mismatches.length > MOST_MISMATCHES) block += field("more", mismatches.length - MOST_MISMATCHES);
  const calls = transcriptLines(result, MOST_CALLS, LONGEST_VALUE / 2).map((line) => `    - ${yamlValue(line)}\n`);
  return `${block}${calls.length > 0 ? "  transcript:\n" : ""}${calls.join("")}  ...\n`;
}

function identity({ claim }: RunHead): string {
  return typeof claim.implementation === "string"
    ? `${claim.implementation}@${String(claim.version ?? "unknown")}`
    : "unidentified";
}

/** With several implementations there is one plan, and each description begins with a name. */
export default function tap(output: Output, version: 13 | 14 = 14): VerdictReporter {
  let selection: Selection;
  let required: Level | undefined;
  let isShared = false;
  let prefix = "";
  let number = 0;
  let hasFailingPoint = false;
  let skips = new SkipCounts();
  const comment = (text: string): void => output.write(`# ${printable(text)}\n`);
  return {
    begin({ head, caseCount, runNames }) {
      selection = head.selection;
      required = head.invocation.require;
      isShared = runNames.length > 1;
      output.write(
        `TAP version ${version}\n1..${caseCount * runNames.length}${caseCount === 0 && selection.shard ? " # SKIP this shard is empty" : ""}\n`,
      );
      const partial = describePartial({ head, caseCount });
      if (partial) comment(partial);
    },
    beginRun(run) {
      prefix = isShared ? `${run.name}: ` : "";
      skips = new SkipCounts();
      comment(`implementation: ${identity(run)}`);
    },
    result(result, testCase) {
      const point = `${++number} - ${escapeTap(prefix + result.id)}`;
      skips.add(result);
      if (result.status === "skip") return output.write(`ok ${point} # SKIP ${escapeTap(result.reason.message)}\n`);
      if (result.status === "pass" && !result.stale) return output.write(`ok ${point}\n`);
      const isAdvisory = standingOf(result, testCase, required) === "advisory";
      const excuse = isAdvisory ? `${missedLevel(result, testCase)}, which is not required` : result.known;
      hasFailingPoint ||= excuse === undefined;
      output.write(
        `not ok ${point}${excuse === undefined ? "" : ` # TODO ${escapeTap(excuse)}`}\n${diagnostics(result, testCase)}`,
      );
    },
    endRun(run) {
      comment(`${prefix}${run.summary.pass}/${run.summary.total} passed`);
      comment(describeSummary(run.summary));
      for (const line of [...levelLines(run.summary, required), ...skips.lines()]) comment(line);
      for (const { kind, name, verdict } of run.verdicts) comment(`${kind} ${name}: ${verdict}`);
      for (const { message } of run.warnings) comment(`warning: ${message}`);
      for (const message of problemsOf(run, selection)) comment(`problem: ${message}`);
    },
    // A problem of the run is no test point, and a reader that sees only this stream must not take it for green.
    end({ exitCode, runs }) {
      if (exitCode === 0 || hasFailingPoint) return;
      output.write(
        `Bail out! ${escapeTap(runs.flatMap((run) => problemsOf(run, selection))[0] ?? "the run was interrupted")}\n`,
      );
    },
    noResult: (message) => output.write(`TAP version ${version}\nBail out! ${escapeTap(message)}\n`),
  };
}
