import { listOf } from "../base/collections.ts";
import type { ExitCode } from "../model/report.ts";
import type { Suite } from "../model/suite.ts";
import { withdrawOlderOutputs } from "./reporters.ts";
import type { RunRequest } from "./run-options.ts";
import { toSelection } from "./select.ts";
import { withSession } from "./session.ts";

/** Runs a suite and tells only the reporters, keeping no result. */
export async function streamRun(source: Suite | string, given: RunRequest): Promise<ExitCode> {
  const options = given.inspectBrk ? { ...given, trace: true, timeout: "none" } : given;
  const selection = toSelection(options);
  let isLoaded = false;
  return withSession(source, options, async (session) => {
    isLoaded = true;
    // Loaded this late, so that an implementation's process need not wait for it to start.
    return (await import("./run-session.ts")).runSession(session, selection, options);
  }).catch(async (error) => {
    if (!isLoaded)
      await withdrawOlderOutputs({ ...options, inputs: listOf(options.inputs).concat(options.record ?? []) }, error);
    throw error;
  });
}
