import { printable } from "../../base/text.ts";
import { findSuiteFile } from "../../formats/suite-file.ts";
import { SESSION_KEYS } from "../../model/options.ts";
import { type Observation, probe } from "../../probe/probe.ts";
import { print, type Styler, stylerFor } from "../../report/terminal.ts";
import { defineCommand } from "../command.ts";
import { FORMAT_NAMES, resolveOptions } from "../options.ts";

function describe(observation: Observation, styled: Styler): string {
  const message = observation.message.split("\n").map(printable).join("\n  ");
  if ("name" in observation) return `${styled("red", `✗ ${observation.name}:`)} ${message}`;
  return observation.level === "ok" ? `${styled("green", "✓")} ${message}` : `${styled("yellow", "note:")} ${message}`;
}

export default defineCommand({
  description: "Check that an adapter works, and say what to fix",
  operands: { "[suite]": "a suite to take sample calls from" },
  options: [...SESSION_KEYS, "config"],
  choices: { format: FORMAT_NAMES },
  examples: ["concordat probe suite/ --impl 'python3 adapter.py'"],
  async run(invocation) {
    const { operands, io } = invocation;
    const { suite, options } = await resolveOptions(operands[0], invocation);
    const hasSuite = operands.length > 0 || suite !== "." || findSuiteFile(".");
    const signal = io.interruptSignal();
    const { exitCode, observations } = await probe(hasSuite ? suite : undefined, { ...options, signal, io });
    const lines = observations.map((observation) => describe(observation, stylerFor({ io })));
    print(io, `${[...lines, ...(exitCode === 0 ? ["No problem was found."] : [])].join("\n")}\n`);
    return exitCode;
  },
});
