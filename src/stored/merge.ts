import { listOf, repeatNumberer } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { equalityKey } from "../base/json.ts";
import { unknownName } from "../base/suggest.ts";
import { compareStrings, plural } from "../base/text.ts";
import { isSameCode } from "../model/digest.ts";
import { changedParams, describeParams } from "../model/params.ts";
import {
  type CaseRecord,
  isWholeSuite,
  type Report,
  type RunInvocation,
  type RunRecord,
  type Selection,
  type SuiteInfo,
  selectionFlags,
} from "../model/report.ts";
import type { Result } from "../model/result.ts";
import { names } from "../model/schemas/common.ts";
import { describeSelection, suiteTitle } from "../report/describe-report.ts";
import { checkOptions } from "../run/check-options.ts";
import { tidyProblems } from "../run/problems.ts";
import { claimRulesKey, tallyStored } from "./derive.ts";
import { requireWhole } from "./read-report.ts";
import { groupByImplementation, type RunPart, shardProblems } from "./shards.ts";

export interface MergeOptions {
  /** Keeps only these implementations, each by its name in the reports or the `implementation` of its claim. */
  impl?: string | readonly string[];
  /** What to call each report in a message. */
  files?: readonly string[];
}

type ReportFile = Pick<RunPart, "file" | "report">;

function selectionKey(selection: Selection): string {
  return equalityKey([...new Set(selectionFlags(selection).map(equalityKey))].sort(compareStrings));
}

function identify(suite: SuiteInfo): string {
  return `${suiteTitle(suite)} (${suite.digest.slice(0, 19)}…)`;
}

/** Why two reports are not about the same cases under the same rules. */
function whyForeign({ report }: ReportFile, { file, report: model }: ReportFile): string | undefined {
  if (report.suite.digest !== model.suite.digest || report.suite.version !== model.suite.version)
    return `its suite's digest and version are those of ${identify(report.suite)}, and ${file} has ${identify(model.suite)}`;
  if (report.suite.code && model.suite.code && !isSameCode(report.suite, model.suite))
    return `its suite has other code than that of ${file}`;
  if (claimRulesKey(report.requirements) !== claimRulesKey(model.requirements))
    return `its suite declares other profiles, capabilities or claim rules than that of ${file}`;
  const selected = ({ selection }: Report): string => describeSelection({ ...selection, shard: null }) || "every case";
  if (selectionKey(report.selection) !== selectionKey(model.selection))
    return `its selection is ${selected(report)}, and that of ${file} is ${selected(model)}`;
  if (report.invocation.noSkip !== model.invocation.noSkip) return `only one of it and ${file} was run with --no-skip`;
  const required = ({ invocation }: Report): string => invocation.require ?? "must";
  if (required(report) !== required(model))
    return `it was run with --require ${required(report)}, and ${file} with --require ${required(model)}`;
  if (report.suite.total !== model.suite.total && (report.suite.revisions || model.suite.revisions))
    return `its suite has ${plural(report.suite.total, "case")} over all revisions, and that of ${file} has ${model.suite.total}`;
  return undefined;
}

/** The odd one out is blamed, wherever it stands among the arguments. */
function foreignProblems(files: readonly ReportFile[]): string[] {
  const families: ReportFile[][] = [];
  for (const one of files) {
    const family = families.find(([first]) => whyForeign(one, first as ReportFile) === undefined);
    if (family) family.push(one);
    else families.push([one]);
  }
  const [largest, ...others] = families.sort((a, b) => b.length - a.length);
  return others.flat().map((one) => `${one.file} is foreign: ${whyForeign(one, largest?.[0] as ReportFile)}.`);
}

function casesOf(parts: readonly RunPart[]): CaseRecord[] {
  return parts.flatMap(({ report }) => report.cases).sort((a, b) => a.index - b.index);
}

/** The shards may all be there by number while one of them has lost or gained cases. */
function coverageProblems(parts: readonly RunPart[], wanted: readonly CaseRecord[]): string[] {
  const { suite, selection } = (parts[0] as RunPart).report;
  const cases = casesOf(parts);
  const ids = new Set(cases.map(({ id }) => id));
  const where = parts.map(({ file }) => file).join(", ");
  const total = isWholeSuite({ ...selection, shard: null }) ? suite.total : wanted.length;
  if (ids.size !== cases.length) return [`${where}: a case is there more than once.`];
  if (cases.length !== total) return [`${where}: there are results for ${plural(cases.length, "case")} of ${total}.`];
  if (new Set(cases.map(({ index }) => index)).size !== cases.length)
    return [`${where}: the suite's cases were not in the same order for every shard.`];
  const absent = wanted.find(({ id }) => !ids.has(id));
  return absent ? [`${where}: there is no result for "${absent.id}".`] : [];
}

function paramsKey({ report, run }: RunPart): string {
  return equalityKey(Object.fromEntries(changedParams(report, run)));
}

/** Implementations may each need their own parameters, but the shards of one must share theirs. */
function paramProblems([first, ...others]: readonly RunPart[]): string[] {
  const given = (part: RunPart): string => describeParams(part.report, part.run) ?? "the default parameters";
  return others
    .filter((part) => first && paramsKey(part) !== paramsKey(first))
    .map((part) => `${part.file} was run with ${given(part)}, and ${first?.file} with ${given(first as RunPart)}.`);
}

function joinRun(parts: readonly RunPart[], name: string, merged: Report): RunRecord {
  const first = parts[0] as RunPart;
  const { target, claim, params = first.report.invocation.params } = first.run;
  const hasOwnParams = paramsKey(first) !== equalityKey(Object.fromEntries(changedParams(merged)));
  const byId = new Map<string, Result>();
  for (const { run } of parts) for (const result of run.results) byId.set(result.id, result);
  const results = merged.cases.map(({ id }) => byId.get(id) as Result);
  return {
    name,
    target,
    claim,
    ...(hasOwnParams && { params: params ?? {} }),
    problems: tidyProblems(parts.flatMap(({ run }) => run.problems)),
    warnings: tidyProblems(parts.flatMap(({ run }) => run.warnings)),
    ...tallyStored({ claim, results }, merged),
    results,
  };
}

/** Each implementation's parts, by its name. A name that two of them share is numbered, as `run` numbers it. */
function partsByName(files: readonly ReportFile[]): Map<string, RunPart[]> {
  const groups = groupByImplementation(files.flatMap((one) => one.report.runs.map((run) => ({ ...one, run }))));
  const given = groups.map((parts) => (parts[0] as RunPart).run.name);
  const numbered = repeatNumberer("-", given);
  return new Map(
    given.map((name, index) => [given.indexOf(name) === index ? name : numbered(name), groups[index] as RunPart[]]),
  );
}

function keepOnly(wanted: readonly string[], all: Map<string, RunPart[]>): Map<string, RunPart[]> {
  const namesFor = (one: string): string[] => {
    const claiming = [...all].filter(([, parts]) => parts[0]?.run.claim.implementation === one);
    if (all.has(one)) return [one];
    if (claiming.length === 0) throw new UsageError(`--impl: ${unknownName("implementation", one, all.keys())}`);
    return claiming.map(([name]) => name);
  };
  const kept = new Set(wanted.flatMap(namesFor));
  return wanted.length === 0 ? all : new Map([...all].filter(([name]) => kept.has(name)));
}

/** A rerun command is made for each implementation from one invocation, and must not bring in another's known failures. */
function sharedInvocation(files: readonly ReportFile[]): RunInvocation {
  const all = files.map(({ report }) => report.invocation);
  const first = all[0] as RunInvocation;
  const known = first.known?.filter((list) => all.every((other) => other.known?.includes(list)));
  const revision = all.find((one) => one.revision !== undefined)?.revision;
  const headers = [...new Set(all.flatMap((one) => one.headers ?? []))];
  return {
    ...first,
    ...(headers.length > 0 && { headers }),
    ...(known && { known }),
    ...(revision !== undefined && { revision }),
  };
}

/** A merged run began when its first part did. */
function earliest(files: readonly ReportFile[]): Pick<Report, "created"> {
  const [created] = files.flatMap(({ report }) => report.created ?? []).sort((a, b) => Date.parse(a) - Date.parse(b));
  return created === undefined ? {} : { created };
}

function refuseAny(problems: readonly string[], advice: string): void {
  if (problems.length > 0) throw new UsageError(`These reports cannot be merged.\n${problems.join("\n")}\n${advice}`);
}

/** Joins shards, and sets implementations side by side. Counts and verdicts are made afresh from the results. */
export function mergeReports(reports: readonly Report[], options: MergeOptions = {}): Report {
  checkOptions(options, { impl: names.optional(), files: names.optional() });
  if (!Array.isArray(reports) || reports.length === 0)
    throw new UsageError("Give a list of one or more reports to merge.");
  const given = reports.map((report, index) => ({ file: options.files?.[index] ?? `report ${index + 1}`, report }));
  for (const { file, report } of given) requireWhole(report, file);
  const byName = keepOnly(listOf(options.impl), partsByName(given));
  const groups = [...byName.values()];
  const keptReports = new Set(groups.flat().map(({ report }) => report));
  const files = given.filter(({ report }) => keptReports.has(report));
  refuseAny(foreignProblems(files), "Leave it out, or run it again on the same suite with the same options.");
  refuseAny(
    shardProblems(groups),
    "Give each shard of each implementation exactly once. To tell implementations apart, run each as --impl NAME=TARGET.",
  );
  refuseAny(groups.flatMap(paramProblems), "Run every shard with the same --set.");
  const [firstGroup = []] = groups;
  const { report: model } = firstGroup[0] as RunPart;
  const cases = casesOf(firstGroup);
  refuseAny(
    groups.flatMap((parts) => coverageProblems(parts, cases)),
    "Write the reports again, and do not edit them.",
  );
  const merged = {
    ...model,
    selection: { ...model.selection, shard: null },
    invocation: sharedInvocation(files),
    cases,
  };
  return {
    ...merged,
    ...earliest(files),
    complete: files.every(({ report }) => report.complete),
    runs: [...byName].map(([name, parts]) => joinRun(parts, name, merged)),
  };
}
