import { basename } from "node:path";
import { listOf } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { type Adapter, failure } from "../../model/adapter.ts";
import { ADAPTER_KEYS } from "../../model/options.ts";
import type { Suite } from "../../model/suite.ts";
import { loadConfig } from "../../run/config.ts";
import { REPORTER_NAMES, reporterDestinations, withDefaultReporter } from "../../run/reporters.ts";
import { implementationsOf, type SessionOptions } from "../../run/session.ts";
import { defineCommand, type Flags, type Invocation } from "../command.ts";
import { firstFlagOf } from "../command-line.ts";
import { documentsFor, TEST_KEYS } from "../document-flags.ts";
import { printDocuments } from "../document-run.ts";
import { resolveOptions } from "../options.ts";

const KEYS = [...TEST_KEYS, "reporter", "impl", ...ADAPTER_KEYS] as const;
type Key = (typeof KEYS)[number];

/** A run needs an implementation. This one claims everything, so that no test is skipped, and is never called. */
const NO_IMPLEMENTATION: Adapter & { name: string } = {
  name: "document",
  claim: async () => undefined,
  call: async () => failure("not-run", "there is no implementation"),
  close: async () => ({ problems: [], warnings: [] }),
};

function testCommand(
  paths: readonly string[],
  { componentDir = [], timeout, testTimeout }: Flags<Key>,
  options: SessionOptions,
): string[] {
  const files = paths.map((path) => (path.startsWith("-") ? `./${path}` : path));
  const targets = implementationsOf(options).flatMap(({ text }) => text ?? []);
  const flags = Object.entries({
    "--component-dir": componentDir,
    "--impl": targets,
    "--timeout": listOf(timeout),
    "--test-timeout": listOf(testTimeout),
  });
  return ["test", ...files, ...flags.flatMap(([flag, values]) => values.flatMap((value) => [flag, value]))];
}

async function reportDocuments(invocation: Invocation<Key>): Promise<number> {
  const { operands: paths, flags, io } = invocation;
  const { impl, raw, journal } = flags;
  if (raw)
    throw new UsageError(
      `--raw is for the document's text, which ${impl ? "--impl" : "--reporter"} replaces with a report. Keep one.`,
    );
  if (impl && journal !== undefined)
    throw new UsageError(
      "--journal would replay the implementation's answers in place of asking it. Leave out --journal or --impl.",
    );
  const options = impl
    ? (await resolveOptions(paths[0], invocation)).options
    : { impl: NO_IMPLEMENTATION, secrets: (await loadConfig()).secrets };
  const reporter = withDefaultReporter(flags.reporter ?? []);
  const { request, ...found } = await documentsFor(paths, flags, {
    isTesting: true,
    outputs: reporterDestinations(reporter),
  });
  const documents = { ...request, ...found, hasImplementation: impl !== undefined };
  const [{ streamRun }, { discoverTests }] = await Promise.all([
    import("../../run/stream-run.ts"),
    import("../../formats/document/discover.ts"),
  ]);
  const suite: Suite = {
    name: paths.map((path) => basename(path)).join(", "),
    root: process.cwd(),
    format: "document",
    invocation: { suite: paths[0] as string, rerun: testCommand(paths, flags, options) },
    cases: [],
    kind: { tag: "discovered", discover: (discovery) => discoverTests(documents, discovery) },
  };
  return streamRun(suite, { ...options, filter: flags.filter, reporter, signal: io.interruptSignal(), io });
}

export default defineCommand({
  description: "Run Markdown documents with their tests",
  operands: { "<docs...>": "Markdown files, or folders of them" },
  options: KEYS,
  choices: { reporter: REPORTER_NAMES },
  examples: [
    "concordat test README.md",
    "concordat test docs --reporter tap",
    "concordat test spec.md --impl ./adapter.mjs",
  ],
  async run(invocation) {
    const { operands, flags, io } = invocation;
    const idle = flags.impl ? undefined : firstFlagOf(flags, ADAPTER_KEYS);
    if (idle) throw new UsageError(`${idle} is for an implementation. Name one with --impl.`);
    return flags.reporter || flags.impl
      ? reportDocuments(invocation)
      : printDocuments(await documentsFor(operands, flags, { isTesting: true }), flags, io);
  },
});
