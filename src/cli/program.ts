import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { isUsageError, messageOf } from "../base/errors.ts";
import { getOwn } from "../base/json.ts";
import { printableLines } from "../base/text.ts";
import { INTERRUPTED } from "../process/signals.ts";
import { printToStderr } from "../report/terminal.ts";
import { type CommandDefinition, complain, type Io } from "./command.ts";
import { addFlags } from "./flags.ts";

export const COMMANDS: Readonly<Record<string, () => Promise<{ default: CommandDefinition }>>> = {
  run: () => import("./commands/run.ts"),
  list: () => import("./commands/list.ts"),
  audit: () => import("./commands/audit.ts"),
  agree: () => import("./commands/agree.ts"),
  test: () => import("./commands/test.ts"),
  render: () => import("./commands/render.ts"),
  report: () => import("./commands/report.ts"),
  diff: () => import("./commands/diff.ts"),
  verify: () => import("./commands/verify.ts"),
  site: () => import("./commands/site.ts"),
  init: () => import("./commands/init.ts"),
  probe: () => import("./commands/probe.ts"),
};

function explain(error: unknown): string {
  if ((error as NodeJS.ErrnoException | undefined)?.code === "EMFILE")
    return "Concordat has too many files open. Raise ulimit -n.";
  return `internal error. Please report it.\n${error instanceof Error ? error.stack : messageOf(error)}`;
}

async function withoutSecrets(message: string, args: readonly string[]): Promise<string> {
  return (await import("../adapters/secrets/hidden.ts")).hideArguments(message, args);
}

function examplesText(examples: readonly string[]): string {
  return `\nExample${examples.length > 1 ? "s" : ""}:\n${examples.map((line) => `  ${line}`).join("\n")}`;
}

function createProgram(io: Io): Command {
  return new Command("concordat")
    .description(
      "Tells whether an implementation conforms to a specification, and whether the suite that says so can be trusted.",
    )
    .version(version, "-v, --version")
    .exitOverride()
    .enablePositionalOptions()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      // `main` prints it, once its secrets are hidden.
      outputError: () => {},
    })
    .addHelpText(
      "after",
      examplesText(["concordat init my-suite", "concordat run my-suite --impl my-suite/reference.mjs"]),
    );
}

async function runProgram(args: readonly string[], io: Io): Promise<number> {
  const program = createProgram(io);
  const [first = ""] = args;
  let exitCode = 0;
  // Only the help needs every command loaded.
  for (const [name, load] of Object.entries(COMMANDS).filter(([name]) => name === first || !getOwn(COMMANDS, first))) {
    const { default: definition } = await load();
    const command = program.command(name).description(definition.description);
    if (definition.usage) command.usage(definition.usage);
    for (const [operand, help] of Object.entries(definition.operands)) command.argument(operand, help);
    const readFlags = addFlags(command, definition);
    command.addHelpText("after", examplesText(definition.examples)).action(async () => {
      exitCode = await definition.run({ ...readFlags(), args, operands: command.args, keys: definition.options, io });
    });
  }
  await program.parseAsync(args, { from: "user" });
  return exitCode;
}

/** Runs a command line and gives its exit code. It prints only to `io`, and neither ends the process nor listens to it. */
export async function main(args: readonly string[], io: Io): Promise<number> {
  let signal: AbortSignal | undefined;
  try {
    const exitCode = await runProgram(args, { ...io, interruptSignal: () => (signal = io.interruptSignal()) });
    return signal?.aborted ? INTERRUPTED : exitCode;
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === "commander.help"))
      return error.exitCode === 0 ? 0 : 2;
    if (error instanceof CommanderError)
      printToStderr(io, `${printableLines(await withoutSecrets(error.message, args))}\nAdd --help for the usage.\n`);
    else if (isUsageError(error)) complain(io, await withoutSecrets(error.message, args));
    else if (!signal?.aborted) complain(io, explain(error));
    return signal?.aborted ? INTERRUPTED : 2;
  }
}
