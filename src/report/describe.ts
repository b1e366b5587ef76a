import { groupBy } from "../base/collections.ts";
import type { JsonObject } from "../base/json.ts";
import { andMore, formatCount, plural, preview, shellWord } from "../base/text.ts";
import { formatDuration } from "../base/units.ts";
import { REDACTED } from "../model/adapter.ts";
import type { Mismatch } from "../model/case.ts";
import { changedParams, paramText } from "../model/params.ts";
import type { ReportHead, RunHead, RunTotals, Selection } from "../model/report.ts";
import { isTolerated, type Result, type StatusCounts, type Summary } from "../model/result.ts";
import { LEVELS, type Level } from "../model/rule.ts";
import { contrast } from "./contrast.ts";
import { explainProblems } from "./explain.ts";
import { missedBelow } from "./standing.ts";

// Sentences that several reporters share. Each reporter escapes them for its own medium.

/** What `--update-known` writes as the reason of a new entry. */
export const PLACEHOLDER_REASON = "TODO: say why this fails";

export const COUNTS = ["pass", "fail", "error", "skip", "known", "total"] as const;

export function describeMismatch({ path, expected, actual, message }: Mismatch): string {
  const shown = contrast(expected, actual);
  if (message !== undefined && expected === undefined)
    return `${path}: ${message}${actual === undefined ? "" : `, got ${shown.actual}`}`;
  const remarks = [message, shown.hint].filter(Boolean).join("; ");
  return `${path}: expected ${shown.expected}, got ${shown.actual}${remarks && ` (${remarks})`}`;
}

/** Why a result is not a pass, in one line. */
export function describeResult(result: Result): string {
  if (result.status === "error") return `${result.reason.kind}: ${result.reason.message}`;
  if (result.reason) return `${result.reason.message}${result.status === "fail" ? " (--no-skip)" : ""}`;
  const [first, ...others] = result.mismatches ?? [];
  return first ? `${describeMismatch(first)}${others.length > 0 ? ` ${andMore(others.length)}` : ""}` : "";
}

/** As text, whatever the implementation gave. */
export function claimField(claim: JsonObject, field: string): string | undefined {
  const value = claim[field] ?? undefined;
  return value === undefined || typeof value === "string" ? value : preview(value);
}

export function describeSummary({ pass, fail, error, skip, known }: StatusCounts): string {
  return `${formatCount(pass)} pass, ${formatCount(fail)} fail, ${formatCount(error)} error, ${formatCount(skip)} skip${known > 0 ? ` (${formatCount(known)} known)` : ""}`;
}

/** The counts of each level that has cases, under a name such as `SHOULD (not required)`. */
export function countsByLevel({ levels }: Summary, required?: Level): [string, StatusCounts][] {
  return LEVELS.flatMap((level): [string, StatusCounts][] => {
    const remark = isTolerated({ status: "fail" }, { level }, required) ? " (not required)" : "";
    return levels?.[level].total ? [[level.toUpperCase() + remark, levels[level]]] : [];
  });
}

export function levelLines(summary: Summary, required?: Level): string[] {
  return countsByLevel(summary, required).map(([name, counts]) => `${name}: ${describeSummary(counts)}`);
}

/** `2 missed SHOULDs` and `1 missed MAY`, over all the runs. */
export function describeMissed(runs: readonly RunTotals[], required?: Level): string[] {
  const missed = groupBy(
    runs.flatMap(({ summary }) => missedBelow(summary, required)),
    ([level]) => level,
  );
  return [...missed].map(([level, counts]) =>
    plural(
      counts.reduce((sum, [, count]) => sum + count, 0),
      `missed ${level.toUpperCase()}`,
    ),
  );
}

/** Everything but unknown failures that keeps a run from being green. */
export function problemsOf(run: RunTotals, selection: Selection): string[] {
  return explainProblems(run, selection).flatMap(({ messages }) => messages);
}

/** `##[` would be escaped on its way to a log, and the command then name another case. */
function commandWord(word: string): string {
  const quoted = shellWord(word);
  return quoted.startsWith("'") ? quoted.replace(/#(#[a-z]*\[)/g, "#''$1") : quoted;
}

function flag(name: string, value: string | undefined): string[] {
  if (value === undefined) return [];
  return value.startsWith("-") ? [`--${name}=${commandWord(value)}`] : [`--${name}`, commandWord(value)];
}

/** A report holds no header's value, so the command takes it from this variable. */
export function headerVariable(name: string): string {
  return `HEADER_${name.toUpperCase().replace(/\W/g, "_")}`;
}

/** With `:?`, a shell names the variable that is not set and runs nothing, so the case cannot fail for another reason. */
function headerFlag(name: string): string[] {
  const value = `\${${headerVariable(name)}:?}`;
  if (!/^[\w-]+$/.test(name)) return ["--header", `${commandWord(`${name}: `)}"${value}"`];
  return ["--header", `"${name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())}: ${value}"`];
}

/** A report holds no secret parameter's value either. */
function paramFlag([name, value]: [string, unknown]): string[] {
  if (value !== REDACTED) return flag("set", `${name}=${paramText(value)}`);
  return ["--set", `${commandWord(`${name}=`)}"\${PARAM_${name.toUpperCase().replace(/\W/g, "_")}:?}"`];
}

type CommandHead = Pick<ReportHead, "invocation"> & { suite?: Pick<ReportHead["suite"], "params"> };

/** The command of a run without its selection. */
export function runCommand(head: CommandHead, run: RunHead): string {
  const { invocation } = head;
  const { suite, format, set = {}, noSkip, revision, require: required, known = [], config } = invocation;
  const { timeout, startTimeout, maxAnswer, jobs } = invocation;
  // A target such as `A=1 cmd` would be read as a name, unless it has one before it.
  const target = run.target !== undefined && /^[\w.-]+=/.test(run.target) ? `${run.name}=${run.target}` : run.target;
  return [
    "concordat run",
    commandWord(suite.startsWith("-") ? `./${suite}` : suite),
    ...flag("config", config),
    ...flag("format", format),
    ...Object.entries(set).flatMap(([key, value]) => flag("set", `${key}=${value}`)),
    ...changedParams({ suite: {}, ...head }, run).flatMap(paramFlag),
    ...(invocation.origins ?? []).flatMap((origin) => flag("origin", origin)),
    ...flag("revision", revision),
    ...flag("require", required === "must" ? undefined : required),
    ...flag("impl", target),
    ...(invocation.headers ?? []).flatMap(headerFlag),
    ...flag("timeout", timeout === undefined ? undefined : formatDuration(timeout)),
    ...flag("start-timeout", startTimeout === undefined ? undefined : formatDuration(startTimeout)),
    ...flag("max-answer", maxAnswer?.toString()),
    ...flag("jobs", jobs?.toString()),
    ...known.flatMap((file) => flag("known", file)),
    ...(noSkip ? ["--no-skip"] : []),
  ].join(" ");
}

/** Runs one case again, with the flags that decided its outcome. */
export function rerunCommand(head: CommandHead, run: RunHead, id: string): string {
  const { rerun } = head.invocation;
  const command = rerun ? ["concordat", ...rerun].map(commandWord).join(" ") : runCommand(head, run);
  // No argument can hold NUL.
  return [command, ...flag("filter", id.replaceAll("\0", "*"))].join(" ");
}
