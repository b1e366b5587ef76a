import * as z from "zod";
import { listOf } from "../base/collections.ts";
import { yieldIfDue } from "../base/deadline.ts";
import { isUsageError, UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { clip, printable, printableJson } from "../base/text.ts";
import { realDestination } from "../files/destinations.ts";
import type { Config } from "../model/config.ts";
import { SUITE_KEYS } from "../model/options.ts";
import { scopeOf } from "../model/revision-scope.ts";
import { atRevision } from "../model/revisions.ts";
import type { Level } from "../model/rule.ts";
import { name } from "../model/schemas/common.ts";
import { optionSchemas, runOptions } from "../model/schemas/config-file.ts";
import type { Suite } from "../model/suite.ts";
import { badgeText } from "../report/badge.ts";
import { checkOptions, checkSuiteArgument } from "../run/check-options.ts";
import { loadSuiteFor } from "../run/session.ts";
import { reportFiles } from "../stored/read-report.ts";
import { fitter } from "../stored/verify/fit.ts";
import { type Entry, entryOf } from "./entry.ts";
import { badgePath, RESULTS_FILE } from "./file-names.ts";
import { writeSiteFolder } from "./folder.ts";
import { historiesOf } from "./histories.ts";
import { ReportReader } from "./report-reader.ts";
import { requirementResults } from "./requirements.ts";
import { resultsOf, type SiteResults } from "./results.ts";

export interface SiteOptions extends Pick<Config, "format" | "set" | "revision" | "require"> {
  /** What the reports must verify against. */
  suite: Suite | string;
  /** The folder to write. */
  out: string;
  /** Other files that the caller has read, and that are no case files. */
  inputs?: readonly string[];
  signal?: AbortSignal;
}

const LONGEST_REFUSAL = 1000;

/** One report at a time is in memory. Every refusal is told at once. */
async function readEntries(
  files: readonly string[],
  suite: Suite,
  required: Level,
  signal?: AbortSignal,
): Promise<Entry[]> {
  const [reader, fitOf] = [new ReportReader(), fitter(suite)];
  const entries: Entry[] = [];
  const refusals: string[] = [];
  for (const file of files) {
    try {
      const report = await reader.read(file);
      const fit = await fitOf(report);
      if ("message" in fit) refusals.push(printable(`${file} ${clip(fit.message, LONGEST_REFUSAL)}`));
      else entries.push(...report.runs.map((run) => entryOf({ file, report, run, fit }, required)));
    } catch (error) {
      if (!isUsageError(error)) throw error;
      refusals.push(error.message);
    }
    await yieldIfDue();
    if (signal?.aborted) throw new UsageError("Interrupted, so no site was written.");
  }
  if (refusals.length === 0) return entries;
  throw new UsageError(
    `No site was written. Leave these reports out, or replace each with a whole run of this suite.\n${refusals.join("\n")}`,
  );
}

/** Builds a static site from stored reports, and gives what its `results.json` holds. */
export async function site(reports: string | readonly string[], options: SiteOptions): Promise<SiteResults> {
  const { inputs, signal } = runOptions;
  const shared = optionSchemas([...SUITE_KEYS, "revision", "require"]);
  checkOptions(options, { ...shared, suite: z.unknown(), out: name, inputs, signal });
  checkSuiteArgument(options.suite);
  const paths = listOf(reports);
  if (paths.length === 0 || paths.some((path) => typeof path !== "string"))
    throw new UsageError("Give the paths of one or more stored reports.");
  const found = await reportFiles(paths);
  const files = [...new Map(found.map((path) => [realDestination(path), displayPath(path)])).values()];
  const loaded = typeof options.suite === "string" ? await loadSuiteFor(options.suite, options) : options.suite;
  const suite = options.revision === undefined ? loaded : atRevision(loaded, options.revision);
  const required = options.require ?? "must";

  const entries = await readEntries(files, loaded, required, options.signal);
  const histories = historiesOf(entries, scopeOf(suite).revision);
  const withFoundCases = entries.find((entry) => entry.suite.version === suite.version)?.suite;
  const requirements = await requirementResults(withFoundCases ?? suite, histories);
  const content = { suite, required, histories, requirements };
  const results = resultsOf(content);
  const badges = histories.flatMap(({ stem, current }) =>
    [badgePath(stem, "svg"), badgePath(stem, "json")].map((path) => [path, badgeText(current.badge, path)] as const),
  );
  const { renderPages } = await import("./pages/render.tsx");
  writeSiteFolder(
    options.out,
    new Map([...renderPages(content), ...badges, [RESULTS_FILE, `${printableJson(results, 2)}\n`]]),
  );
  return results;
}
