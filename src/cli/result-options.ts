import { needsPretty, parseReporterFlags } from "../report/reporter-flags.ts";
import { RESULT_REPORTERS } from "../report/result-outputs.ts";
import type { Flags } from "./command.ts";

/** Standard output shows `pretty` unless another reporter has it. */
export function resultReporters({ reporter = [], json }: Flags<"reporter" | "json">): string[] {
  const specs = json ? [...reporter, "json"] : reporter;
  return needsPretty(parseReporterFlags(specs, RESULT_REPORTERS)) ? [...specs, "pretty"] : specs;
}
