import { plural } from "../base/text.ts";
import type { SuiteInfo } from "../model/report.ts";
import type { SkipReason, Status, Summary, Verdict } from "../model/result.ts";
import type { Level } from "../model/rule.ts";
import { describeSummary, levelLines } from "./describe.ts";
import { suiteTitle } from "./describe-report.ts";
import { escapeMarkdown, section, table } from "./markdown-text.ts";

export interface StatedCase {
  id: string;
  status: Status;
  level?: Level;
  reason?: string;
}

export interface StatedRun {
  name: string;
  implementation?: string;
  version?: string;
  /** The version of the spec that the implementation claims. */
  specVersion?: string;
  profiles: Omit<Verdict, "kind">[];
  capabilities: Omit<Verdict, "kind">[];
  summary: Summary;
  skips: { kind: SkipReason["kind"]; cause: string; cases: number }[];
  /** The known failures and skips. */
  deviations: StatedCase[];
  /** All the other failures and errors. */
  failures: StatedCase[];
  /** Where the suite has levels: the failures below the required one, which are in neither list above. */
  missed?: StatedCase[];
  problems: string[];
}

export interface Statement {
  concordat: number;
  statement: "claim";
  suite: SuiteInfo & { options?: Record<string, string>; runWith?: string };
  /** The lowest level that was required, where the suite has levels. */
  require?: Level;
  implementations: StatedRun[];
}

const SKIP_KINDS = {
  profile: "profile not claimed",
  capability: "capability not claimed",
  unavailable: "unavailable",
  "set-aside": "set aside by the suite",
  revision: "of another revision",
};

function facts(run: StatedRun, { suite, require: required }: Statement): string[] {
  const options = Object.entries(suite.options ?? {}).map(([key, value]) => `${key}=${value}`);
  const lines = [
    `Implementation: ${run.implementation ?? `unidentified, run as ${run.name}`}`,
    `Version: ${run.version ?? "not stated"}`,
    `Version of the spec that it claims: ${run.specVersion ?? "not stated"}`,
    `Suite: ${suiteTitle(suite)}, ${plural(suite.total, "case")}`,
    ...(options.length > 0 ? [`Suite options: ${options.join(", ")}`] : []),
    ...(suite.runWith ? [`Parameters that differ from their defaults: ${suite.runWith}`] : []),
    ...(suite.revision === undefined ? [] : [`Revision: ${suite.revision}`]),
    ...(required ? [`Required level: ${required.toUpperCase()}`] : []),
    ...(suite.upstream ? [`Upstream: ${suite.upstream.git} at ${suite.upstream.commit}`] : []),
    `Suite digest: ${suite.digest}`,
    ...(suite.code ? [`Digest of the suite's code: ${suite.code}`] : []),
    ...(suite.code && suite.pin ? [`Pin, for --digest: ${suite.pin}`] : []),
    `Results: ${describeSummary(run.summary)}`,
    ...levelLines(run.summary, required),
    ...run.problems.map((problem) => `Problem of the run: ${problem}`),
  ];
  return [...lines.map((line) => `- ${escapeMarkdown(line)}`), ""];
}

function runText(run: StatedRun, statement: Statement): string[] {
  const who = [run.implementation ?? run.name, run.version].filter(Boolean).join(" ");
  const verdicts = [
    ...run.profiles.map(({ name, verdict }) => ["profile", name, verdict]),
    ...run.capabilities.map(({ name, verdict }) => ["capability", name, verdict]),
  ];
  const skips = run.skips.map(({ kind, cause, cases }) => [SKIP_KINDS[kind], cause, cases]);
  const cellsOf = ({ id, status, level = "must" }: StatedCase): string[] => [
    id,
    level === "must" ? status : `${status} (${level.toUpperCase()})`,
  ];
  const withReasons = (cases: readonly StatedCase[] = []): string[] =>
    table(
      ["Case", "Status", "Reason"],
      cases.map((one) => [...cellsOf(one), one.reason ?? ""]),
    );
  return section("#", `Conformance claim: ${who}`, [
    ...facts(run, statement),
    ...section("##", "Profiles and capabilities", table(["Kind", "Name", "Verdict"], verdicts)),
    ...section("##", "Skips by cause", table(["Why", "Cause", "Cases"], skips)),
    ...section("##", "Known deviations", withReasons(run.deviations)),
    ...section("##", "Failures with no reason given", table(["Case", "Status"], run.failures.map(cellsOf))),
    ...section("##", "Missed below the required level", withReasons(run.missed)),
  ]);
}

export function claimText(statement: Statement): string {
  return statement.implementations.flatMap((run) => runText(run, statement)).join("\n");
}
