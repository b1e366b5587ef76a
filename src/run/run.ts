import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { mapValues } from "../base/json.ts";
import type { Config } from "../model/config.ts";
import { paramText } from "../model/params.ts";
import type { ExitCode, Report } from "../model/report.ts";
import { runOptions } from "../model/schemas/config-file.ts";
import type { Suite } from "../model/suite.ts";
import { collectReport } from "../report/collect.ts";
import { checkOptions, checkSuiteArgument } from "./check-options.ts";
import { isConfigOf } from "./config.ts";
import type { RunOptions } from "./run-options.ts";
import { streamRun } from "./stream-run.ts";

export interface RunOutcome {
  exitCode: ExitCode;
  report: Report;
}

/** Options that are valid by themselves, and not for this suite. */
function checkFit(source: Suite | string, options: RunOptions & Pick<Config, "suite">): void {
  const { format, set = {}, updateKnown, record } = options;
  if (
    (updateKnown || record !== undefined) &&
    !isConfigOf(typeof source === "string" ? source : source.invocation.suite, options)
  )
    throw new UsageError(
      `These options are for the suite ${options.suite}, so they would rewrite its known failures or its recording. Leave out \`suite\` if that is meant.`,
    );
  if (typeof source === "string") return;
  const isOtherFormat = format !== undefined && format !== source.format && format !== source.invocation.format;
  const loadedWith = { ...source.invocation.set, ...mapValues(source.params?.values ?? {}, paramText) };
  if (isOtherFormat || Object.entries(set).some(([key, value]) => String(value) !== loadedWith[key]))
    throw new UsageError("The suite was loaded without this `format` or `set`. Give them to `loadSuite`.");
}

/** Runs a suite, or the suite at a path, against each implementation. Throws `UsageError` when nothing can be judged. */
export async function run(suite: Suite | string, options: RunOptions): Promise<RunOutcome> {
  checkSuiteArgument(suite);
  checkOptions(options, runOptions);
  checkFit(suite, options);
  let report: Report | undefined;
  const keep = collectReport((collected) => void (report = collected));
  const exitCode = await streamRun(suite, {
    ...options,
    withRules: true,
    reporter: [keep, ...listOf(options.reporter)],
  });
  return { exitCode, report: report as Report };
}
