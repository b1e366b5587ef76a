import { listOf } from "../base/collections.ts";
import { isFile } from "../base/paths.ts";
import { type Destination, realDestination } from "../files/destinations.ts";
import { openOutput } from "../files/output.ts";
import { DETECTORS } from "../formats/registry.ts";
import type { Reporter, ReporterLoader, Streams } from "../model/reporter.ts";
import { type CombinedReporter, combineReporters, type OpenReporter } from "../report/combine.ts";
import { BUILT_IN_REPORTERS } from "../report/registry.ts";
import { destinationsOf, needsPretty, parseReporterFlags, type ReporterChoice } from "../report/reporter-flags.ts";

/** `NAME`, `NAME=FILE`, or a reporter of your own. */
export type ReporterSpec = string | Reporter;

const REPORTERS: Readonly<Record<string, ReporterLoader>> = Object.assign(
  { ...BUILT_IN_REPORTERS },
  ...DETECTORS.map(({ reporters }) => reporters),
);

export const REPORTER_NAMES: readonly string[] = Object.keys(REPORTERS);

function choicesIn(specs: readonly ReporterSpec[]): ReporterChoice[] {
  return parseReporterFlags(
    specs.filter((spec) => typeof spec === "string"),
    REPORTER_NAMES,
  );
}

/** The files that these reporters write. Throws `UsageError` for a spec that is wrong. */
export function reporterDestinations(specs: readonly ReporterSpec[]): Destination[] {
  return destinationsOf(choicesIn(specs));
}

/** Whether any of these reporters keeps the spec's rules, which take time to read. */
export function keepsRules(specs: readonly ReporterSpec[]): boolean {
  return choicesIn(specs).some(({ name }) => name === "json" || name === "html");
}

export function withDefaultReporter(specs: readonly ReporterSpec[]): ReporterSpec[] {
  return needsPretty(choicesIn(specs)) ? [...specs, "pretty"] : [...specs];
}

/** Opens every output at once, so that a file that cannot be written is known before the run. */
async function openReporters(specs: readonly ReporterSpec[], io: Streams): Promise<CombinedReporter> {
  const opened: OpenReporter[] = [...new Set(specs)].flatMap((reporter) =>
    typeof reporter === "string" ? [] : { reporter },
  );
  try {
    for (const { name, file } of choicesIn(specs)) {
      const { default: create } = await (REPORTERS[name] as ReporterLoader)();
      const output = openOutput(file, io);
      opened.push({ output, reporter: create(output) });
    }
  } catch (error) {
    combineReporters(opened).discard();
    throw error;
  }
  return combineReporters(opened);
}

/**
 * For a run that failed before its outputs were opened, when it is not yet known which files are inputs. So no file is made,
 * and only an older report is replaced, by one that says that there is no result.
 */
export async function withdrawOlderOutputs(
  {
    reporter,
    inputs = [],
    io = process,
  }: { reporter?: ReporterSpec | readonly ReporterSpec[]; inputs?: readonly string[]; io?: Streams },
  error: unknown,
): Promise<void> {
  try {
    const read = inputs.map((file) => realDestination(file));
    const specs = choicesIn(listOf(reporter)).flatMap(({ name, file }) =>
      file !== undefined && isFile(file) && !read.includes(realDestination(file)) ? `${name}=${file}` : [],
    );
    const opened = await openReporters(specs, io);
    opened.abandon(error);
    opened.discard();
  } catch {
    // The command is failing already, and for a cause that matters more.
  }
}

/** Lends the reporters to `work`, and leaves no draft. Check their destinations against the inputs first. */
export async function withReporters<T>(
  { reporter: specs, io = process }: { reporter?: ReporterSpec | readonly ReporterSpec[]; io?: Streams },
  work: (reporter: CombinedReporter) => Promise<T>,
): Promise<T> {
  const reporter = await openReporters(listOf(specs), io);
  try {
    return await work(reporter);
  } catch (error) {
    reporter.abandon(error);
    throw error;
  } finally {
    reporter.discard();
  }
}
