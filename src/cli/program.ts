import { version } from "../../package.json";
import { isUsageError, messageOf, shortageIn } from "../base/errors.ts";
import { getOwn } from "../base/json.ts";
import { printableLines } from "../base/text.ts";
import { INTERRUPTED } from "../process/signals.ts";
import { printToStderr } from "../report/terminal.ts";
import { type CommandDefinition, complain, type Io } from "./command.ts";
import { CommandLineError, readCommandLine, unknownWord } from "./command-line.ts";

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
  const shortage = shortageIn(error);
  return shortage
    ? `${shortage}.`
    : `internal error. Please report it.\n${error instanceof Error ? error.stack : messageOf(error)}`;
}

async function withoutSecrets(message: string, args: readonly string[]): Promise<string> {
  return (await import("../adapters/secrets/hidden.ts")).hideArguments(message, args);
}

/** Answers a command line that names no command. With no words at all, the help is a refusal. */
async function answerForProgram([first, second]: readonly string[], io: Io): Promise<number> {
  const names = Object.keys(COMMANDS);
  if (first === "--version" || first === "-v") io.stdout.write(`${version}\n`);
  else if (first === "help" && second !== undefined && !/^(help|-.*)$/.test(second))
    return runProgram([second, "--help"], io);
  else if (first === undefined || ["help", "--help", "-h"].includes(first)) {
    const loading = Object.entries(COMMANDS).map(async ([name, load]) => [name, (await load()).default] as const);
    const text = (await import("./help.ts")).programHelp(await Promise.all(loading));
    io[first === undefined ? "stderr" : "stdout"].write(text);
  } else
    throw first[0] === "-"
      ? unknownWord("option", first, ["--help", "--version"])
      : unknownWord("command", first, names);
  return first === undefined ? 2 : 0;
}

async function runProgram(args: readonly string[], io: Io): Promise<number> {
  const [name = ""] = args;
  const definition = (await getOwn(COMMANDS, name)?.())?.default;
  if (!definition) return answerForProgram(args, io);
  const given = readCommandLine(args, definition);
  if (given) return definition.run({ ...given, args, keys: definition.options, io });
  io.stdout.write((await import("./help.ts")).commandHelp(name, definition));
  return 0;
}

/** Runs a command line and gives its exit code. It prints only to `io`, and neither ends the process nor listens to it. */
export async function main(args: readonly string[], io: Io): Promise<number> {
  let signal: AbortSignal | undefined;
  try {
    const exitCode = await runProgram(args, { ...io, interruptSignal: () => (signal = io.interruptSignal()) });
    return signal?.aborted ? INTERRUPTED : exitCode;
  } catch (error) {
    if (error instanceof CommandLineError)
      printToStderr(
        io,
        `error: ${printableLines(await withoutSecrets(error.message, args))}\nAdd --help for the usage.\n`,
      );
    else if (isUsageError(error)) complain(io, await withoutSecrets(error.message, args));
    else if (!signal?.aborted) complain(io, explain(error));
    return signal?.aborted ? INTERRUPTED : 2;
  }
}
