import { listOf } from "../../base/collections.ts";
import type { Config } from "../../model/config.ts";
import { SELECTION_KEYS, SESSION_KEYS } from "../../model/options.ts";
import { REPORTER_NAMES, withDefaultReporter, withdrawOlderOutputs } from "../../run/reporters.ts";
import { RUN_KEYS, type RunRequest } from "../../run/run-options.ts";
import { implementationsOf } from "../../run/session.ts";
import { streamRun } from "../../run/stream-run.ts";
import { defineCommand, type Flags } from "../command.ts";
import { FORMAT_NAMES, formatFlagsFor, resolveOptions } from "../options.ts";

/** A flag replaces the config's key, but the lists of `--known` add to the config's. */
function runKeys(flags: Flags<"impl" | "reporter" | "record">, config: Config): Config {
  const { impl = config.impl } = flags;
  // A replay has nothing new to record, and the config's recording is most likely the one that it reads.
  const isReplay = implementationsOf({ ...config, impl }).some(({ target }) => target.kind === "replay");
  return {
    reporter: flags.reporter ?? config.reporter,
    record: flags.record ?? (isReplay ? undefined : config.record),
    known: config.known,
  };
}

export default defineCommand({
  description: "Judge implementations against a suite",
  operands: { "[suite]": "a folder, a file or a package (default: .)" },
  options: [...SESSION_KEYS, ...SELECTION_KEYS, "failed", "reporter", ...RUN_KEYS, "watch"],
  choices: { format: FORMAT_NAMES, reporter: REPORTER_NAMES },
  formatFlags: formatFlagsFor("tag", "reporter"),
  examples: [
    "concordat run suite/ --impl ./adapter.mjs",
    "concordat run suite/ --impl 'py=python3 adapter.py' --reporter json=report.json",
    "concordat run suite/ --impl ./adapter.mjs --failed report.json --watch",
  ],
  async run(invocation) {
    const { args, operands, flags, io } = invocation;
    const [path] = operands;
    const signal = io.interruptSignal();
    const watching = flags.watch ? await import("../watch/watch.ts") : undefined;
    if (watching && !watching.isWatched()) return watching.watch(args, io, signal);
    const { suite, options: given } = await resolveOptions(path, invocation, (config) => runKeys(flags, config)).catch(
      async (error) => {
        await withdrawOlderOutputs({ reporter: flags.reporter, inputs: listOf(flags.failed), io }, error);
        throw error;
      },
    );
    const reporter = [...(io.followRun?.() ?? []), ...withDefaultReporter(listOf(given.reporter))];
    const options: RunRequest = {
      ...given,
      config: flags.config,
      knownFlags: listOf(flags.known),
      reporter,
      signal,
      io,
    };
    options.onInputs = watching?.targetAnnouncer(suite, options);
    if (flags.failed === undefined) return streamRun(suite, options);
    const { planFailed } = await import("../../stored/failed.ts");
    const again = await planFailed(flags.failed, path === undefined && suite === "." ? undefined : suite, options);
    return streamRun(again.suite, again.options);
  },
});
