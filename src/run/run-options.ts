import type { SelectionOptions } from "../model/config.ts";
import type { Options } from "../model/options.ts";
import type { KnownFlags } from "./known-files.ts";
import type { ReporterSpec } from "./reporters.ts";
import type { CaseOrder } from "./run-one.ts";
import type { SessionHooks, SessionOptions } from "./session.ts";

export const RUN_KEYS = [
  "digest",
  "require",
  "noSkip",
  "known",
  "updateKnown",
  "updateExpected",
  "record",
  "trace",
  "inspectBrk",
  "config",
] as const;

export interface RunOptions extends SessionOptions, SelectionOptions, Options<(typeof RUN_KEYS)[number]> {
  /** `NAME`, `NAME=FILE`, or a reporter of your own. The default is none. */
  reporter?: ReporterSpec | readonly ReporterSpec[];
}

export interface RunRequest extends RunOptions, KnownFlags, SessionHooks {
  /** Reads the spec's rules, whatever the reporters are. */
  withRules?: boolean;
  /** Whether a crash or a hang of the case is known, though no list says so. */
  expectsError?(caseId: string): boolean;
  /** For a test runner that chooses the cases itself. What it leaves out has no result, so no report may be stored. */
  order?: CaseOrder;
}
