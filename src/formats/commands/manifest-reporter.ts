import { UsageError } from "../../base/errors.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import { compareStrings, printableJson } from "../../base/text.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { RunTotals } from "../../model/report.ts";
import type { Output, ReportStart, VerdictReporter } from "../../model/reporter.ts";
import { isFailing, type Result } from "../../model/result.ts";
import { describeMismatch, describeResult, problemsOf } from "../../report/describe.ts";
import { describePartial, INTERRUPTED } from "../../report/describe-report.ts";
import { noResultJson } from "../../report/no-result.ts";

interface Row {
  id: string;
  tier: string | undefined;
  target: string | undefined;
  format_version: string | undefined;
  ok: boolean | null;
  skipped: boolean;
  unverifiable?: true;
  missing_capabilities?: string[];
  missing_profiles?: string[];
  problems: string[];
}

function tagged({ tags }: CaseInfo, key: string): string | undefined {
  return tags?.find((tag) => tag.startsWith(`${key}:`))?.slice(key.length + 1);
}

function problemsIn(result: Result): string[] {
  if (!isFailing(result)) return [];
  return result.reason ? [describeResult(result)] : (result.mismatches ?? []).map(describeMismatch);
}

/** This format writes a skip as `ok: true`, so its readers must look at `skipped` first. */
function toRow(result: Result, testCase: CaseInfo): Row {
  const row: Row = {
    id: result.id,
    tier: tagged(testCase, "tier"),
    target: tagged(testCase, "target"),
    format_version: tagged(testCase, "format-version"),
    ok: !isFailing(result),
    skipped: result.status === "skip",
    problems: problemsIn(result),
  };
  if (result.status !== "skip" || !("missing" in result.reason)) return row;
  if (result.reason.kind === "capability") return { ...row, missing_capabilities: result.reason.missing };
  return { ...row, ok: null, skipped: false, unverifiable: true, missing_profiles: result.reason.missing };
}

function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined).sort(compareStrings);
}

function countRows(rows: readonly Row[]): Record<"passed" | "failed" | "skipped" | "unverifiable", number> {
  return {
    passed: rows.filter((row) => row.ok && !row.skipped).length,
    failed: rows.filter((row) => row.ok === false).length,
    skipped: rows.filter((row) => row.skipped).length,
    unverifiable: rows.filter((row) => row.unverifiable).length,
  };
}

function skippedByCapability(rows: readonly Row[]): Record<string, number> {
  const missing = rows.flatMap((row) => row.missing_capabilities ?? []);
  return Object.fromEntries(distinct(missing).map((name) => [name, missing.filter((other) => other === name).length]));
}

function toManifest(
  { claim }: RunTotals,
  rows: readonly Row[],
  profiles: readonly string[],
  notes: JsonObject,
): JsonObject {
  const isIdentified = typeof claim.implementation === "string";
  const manifest = isRecord(claim.manifest) ? claim.manifest : isIdentified ? claim : null;
  const targets = distinct(rows.map((row) => row.target));
  const isLaterForm = targets.length + profiles.length > 0;
  const { unverifiable, ...counts } = countRows(rows);
  const laterFields = {
    manifest_tier: manifest?.tier ?? null,
    profiles,
    format_versions: distinct(rows.map((row) => row.format_version)),
    by_target: Object.fromEntries(
      targets.map((target) => [target, countRows(rows.filter((row) => row.target === target))]),
    ),
  };
  return {
    implementation: isIdentified ? `${claim.implementation}@${String(claim.version ?? "unknown")}` : "unidentified",
    manifest,
    tiers: distinct(rows.map((row) => row.tier)),
    ...(isLaterForm ? laterFields : {}),
    summary: {
      total: rows.length,
      ...counts,
      ...(isLaterForm ? { unverifiable } : {}),
      skipped_by_capability: skippedByCapability(rows),
    },
    ...notes,
    results: rows,
  };
}

/** The result file of command suites, for the tools that already read it. */
export default function manifest(output: Output): VerdictReporter {
  const rows: Row[] = [];
  const profiles = new Set<string>();
  let start: ReportStart;
  return {
    begin(given) {
      start = given;
      if (start.runNames.length > 1)
        throw new UsageError("A manifest describes one implementation. Run each by itself.");
    },
    result(result, testCase) {
      rows.push(toRow(result, testCase));
      for (const profile of testCase.gates.profile ?? []) profiles.add(profile);
    },
    end({ complete, runs }) {
      const run = runs[0] as RunTotals;
      const problems = [...(complete ? [] : [INTERRUPTED]), ...problemsOf(run, start.head.selection)];
      const notes = { partial: describePartial(start), problems: problems.length > 0 ? problems : undefined };
      output.write(`${printableJson(toManifest(run, rows, distinct([...profiles]), notes), 2)}\n`);
    },
    noResult: (message) => output.write(noResultJson(message)),
  };
}
