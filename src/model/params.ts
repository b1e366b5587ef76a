import { equalityKey, getOwn, isRecord, type JsonObject, stringify } from "../base/json.ts";
import { clip } from "../base/text.ts";

/** The parameter that no suite declares: a new word for each run. */
export const RUN_PARAM = "run";

const LONGEST_SHOWN = 200;

/** A suite's parameters. `values` has what `--set` gave in place of the defaults. */
export interface Params {
  defaults: JsonObject;
  values: JsonObject;
}

interface WithParams {
  suite: { params?: JsonObject };
  invocation: { params?: JsonObject };
}

/** The defaults of a suite file's parameters. A script has `run` even where the suite declares none. */
export function paramDefaults(settings: { params?: JsonObject; cases?: unknown } | undefined): JsonObject | undefined {
  const { params, cases } = settings ?? {};
  return params ?? (Array.isArray(cases) && cases.some((one) => isRecord(one) && "script" in one) ? {} : undefined);
}

/** All that `--set` may name in a suite with these defaults. */
export function paramNames(defaults: JsonObject | undefined): string[] {
  return defaults ? [...Object.keys(defaults), RUN_PARAM] : [];
}

/** A value as `--set` takes it. */
export function paramText(value: unknown): string {
  return typeof value === "string" ? value : stringify(value);
}

/** The parameters of a report, or of one of its runs, that differ from their defaults. `run` has none, and is left out. */
export function changedParams({ suite, invocation }: WithParams, run?: { params?: JsonObject }): [string, unknown][] {
  return Object.entries(run?.params ?? invocation.params ?? {}).filter(
    ([name, value]) => name !== RUN_PARAM && equalityKey(value) !== equalityKey(getOwn(suite.params, name)),
  );
}

/** As in "space=mine, size=2". Undefined where all have their defaults. */
export function describeParams(head: WithParams, run?: { params?: JsonObject }): string | undefined {
  const changed = changedParams(head, run).map(([name, value]) => `${name}=${clip(paramText(value), LONGEST_SHOWN)}`);
  return changed.join(", ") || undefined;
}

/** As `describeParams`, for a whole report. In a merged one, each run may have its own. */
export function describeParamsOfRuns(
  report: WithParams & { runs: readonly { name: string; params?: JsonObject }[] },
): string | undefined {
  if (report.runs.every(({ params }) => params === undefined)) return describeParams(report);
  const each = report.runs.flatMap((run) =>
    describeParams(report, run) ? `${describeParams(report, run)} for ${run.name}` : [],
  );
  return each.join("; ") || undefined;
}
