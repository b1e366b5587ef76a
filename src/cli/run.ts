import type { Command } from "commander";
import { streamRun } from "../run/run.ts";
import { interruptSignal } from "./interrupt.ts";
import {
  addImplementationOptions,
  addReporterOption,
  addSelectionOptions,
  addSuiteOptions,
  resolveOptions,
  withDefaultReporter,
  withExample,
} from "./options.ts";

export default function defineRun(command: Command): void {
  command.description("Judge implementations against a suite").argument("[suite]", "a folder or a file (default: .)");
  for (const add of [addImplementationOptions, addSuiteOptions, addSelectionOptions, addReporterOption]) add(command);
  command
    .option("--no-skip", "make each skip a failure")
    .option("--known <file>", "a YAML list of known failures")
    .option("--update-known", "rewrite that list to what this run sees")
    .option("--record <file>", "save the answers, for --impl replay:FILE")
    .action(async (suite: string | undefined) => {
      const options = await resolveOptions(suite, command);
      process.exitCode = await streamRun(options.suite, {
        ...options,
        reporter: withDefaultReporter(options.reporter),
        signal: interruptSignal(),
      });
    });
  withExample(
    command,
    "concordat run suite/ --impl ./adapter.mjs",
    "concordat run suite/ --impl 'py=python3 adapter.py' --reporter json=report.json",
  );
}
