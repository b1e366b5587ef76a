import { runInWorkspace, settingsFor } from "../writers/conformance.ts";
import type { Contract } from "../writers/contract.ts";
import { caseIdOf, messagesOf, type PartOutcome, partsOf, skipReasonOf } from "../writers/outcome.ts";
import type { WriterFactory, WriterOptions } from "../writers/writer.ts";
import { registerGroup, type TestRunner } from "./register-tests.ts";
import type { TestEnding } from "./test-ending.ts";

export interface DescribeWriterOptions extends WriterOptions {
  /** The writer's name, for the title of the group. */
  name?: string;
}

function endingOf(outcome: PartOutcome): TestEnding {
  if (outcome.problems.length > 0) return { kind: "fail", why: messagesOf(outcome).join("\n") };
  const why = skipReasonOf(outcome);
  return why === undefined ? { kind: "pass" } : { kind: "skip", why };
}

export function registerWriter(
  runner: TestRunner,
  contract: Contract,
  factory: WriterFactory,
  { name = "the writer", ...options }: DescribeWriterOptions,
): void {
  registerGroup(runner, `${name} keeps the contract ${contract?.name}`, async () => {
    const settings = settingsFor(contract, factory, options);
    return {
      tests: partsOf(contract).map((part) => ({
        id: caseIdOf(part),
        title: part.kind === "step" ? `${caseIdOf(part)} (${part.action})` : caseIdOf(part),
      })),
      async run() {
        const { outcomes } = await runInWorkspace(contract, factory, settings);
        return { endings: new Map(outcomes.map((outcome) => [caseIdOf(outcome), endingOf(outcome)])), problems: [] };
      },
    };
  });
}
