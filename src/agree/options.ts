import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { type Options, SELECTION_KEYS } from "../model/options.ts";
import { optionSchemas, sessionOptions } from "../model/schemas/config-file.ts";
import { checkOptions } from "../run/check-options.ts";
import type { SessionOptions } from "../run/session.ts";

export const AGREE_KEYS = [
  ...SELECTION_KEYS,
  "corpus",
  "operation",
  "field",
  "explore",
  "seed",
  "shrinkBudget",
  "ignore",
  "minCompared",
  "known",
  "save",
  "reporter",
] as const;

/** The reporters are `pretty`, `json` and `html`, and the default is none. */
export interface AgreeOptions extends SessionOptions, Options<(typeof AGREE_KEYS)[number]> {}

export function checkAgreeOptions(options: AgreeOptions): void {
  checkOptions(options, { ...sessionOptions, ...optionSchemas(AGREE_KEYS) });
  if (listOf(options.corpus).length === 0 && (options.operation ?? options.field) !== undefined)
    throw new UsageError("--operation and --field say how the files of a corpus are sent. Add --corpus GLOB.");
  if (options.seed !== undefined && options.explore === undefined)
    throw new UsageError("--seed chooses the inputs that are explored. Add --explore N.");
}
