import { listOf } from "../base/collections.ts";
import { messageOf } from "../base/errors.ts";
import { isFile } from "../base/paths.ts";
import { checkDestinations } from "../files/destinations.ts";
import { type OpenOutput, openOutput } from "../files/output.ts";
import { mayWithdraw } from "../files/own-files.ts";
import type { Options } from "../model/options.ts";
import type { Streams } from "../model/reporter.ts";
import { throwFailures } from "./combine.ts";
import { noResultJson } from "./no-result.ts";
import { destinationsOf, parseReporterFlags } from "./reporter-flags.ts";

// The reporters of the commands that end in one result, where a run has a stream of them.

export const RESULT_REPORTERS = ["pretty", "json", "html"] as const;

export type Renderers<Value> = Readonly<
  Record<(typeof RESULT_REPORTERS)[number], (result: Value, output: OpenOutput) => string | Promise<string>>
>;

/** An older result must not pass for this one. */
async function withdraw(output: OpenOutput, reporter: string | undefined, message: string): Promise<void> {
  if (output.file === undefined || !isFile(output.file) || !mayWithdraw(output.file)) return;
  if (reporter === "html") output.write((await import("./html/shell.ts")).noResultPage(message));
  else output.write(reporter === "json" ? noResultJson(message) : `No result: ${message}\n`);
  output.commit();
}

/** Opens the outputs before `work` begins, so that one that cannot be written is known at once, and then fills them. */
export async function withResultOutputs<Value>(
  { reporter, io = process }: Options<"reporter"> & { io?: Streams },
  renderers: Renderers<Value>,
  inputs: Iterable<string>,
  work: () => Promise<Value>,
): Promise<Value> {
  const choices = parseReporterFlags(listOf(reporter), RESULT_REPORTERS);
  checkDestinations(destinationsOf(choices), inputs);
  const outputs: OpenOutput[] = [];
  try {
    for (const { file } of choices) outputs.push(openOutput(file, io));
    const result = await work().catch(async (error) => {
      for (const [index, output] of outputs.entries()) await withdraw(output, choices[index]?.name, messageOf(error));
      throw error;
    });
    const failures: unknown[] = [];
    for (const [index, output] of outputs.entries()) {
      try {
        output.write(await renderers[choices[index]?.name as keyof typeof renderers](result, output));
        output.commit();
      } catch (error) {
        failures.push(error);
      }
    }
    throwFailures(failures);
    return result;
  } finally {
    for (const output of outputs) output.discard();
  }
}

/** Runs `command`. If that fails before it calls `onLoaded`, as when its suite is broken, older results are withdrawn. */
export async function withdrawingUnlessLoaded<Value>(
  { reporter, io = process }: Options<"reporter"> & { io?: Streams },
  command: (onLoaded: () => void) => Promise<Value>,
): Promise<Value> {
  const choices = parseReporterFlags(listOf(reporter), RESULT_REPORTERS);
  let isLoaded = false;
  try {
    return await command(() => void (isLoaded = true));
  } catch (error) {
    for (const { name, file } of isLoaded ? [] : choices) {
      if (file === undefined || !isFile(file)) continue;
      const output = openOutput(file, io);
      await withdraw(output, name, messageOf(error)).finally(() => output.discard());
    }
    throw error;
  }
}
