import { Command } from "commander";
import { version } from "../../package.json";
import { OPTIONS, type Option, type OptionKey } from "../model/options.ts";
import type { CommandDefinition } from "./command.ts";

/** What `--help` says of the option in the command of that name. */
export function helpOf(key: OptionKey, name: string, { choices }: CommandDefinition): string {
  const { type, help, helpIn }: Option = OPTIONS[key];
  const repeats = type === "list" || type === "settings";
  return [helpIn?.[name] ?? help, choices?.[key] && `one of ${choices[key].join(", ")}`, repeats && "repeatable"]
    .filter(Boolean)
    .join("; ");
}

function withExamples(command: Command, examples: readonly string[]): string {
  const lines = examples.map((line) => `  ${line}\n`).join("");
  return `${command.helpInformation()}\nExample${examples.length > 1 ? "s" : ""}:\n${lines}`;
}

function addCommand(program: Command, name: string, definition: CommandDefinition): Command {
  const command = program.command(name).description(definition.description);
  if (definition.usage) command.usage(definition.usage);
  for (const [operand, help] of Object.entries(definition.operands)) command.argument(operand, help);
  for (const key of definition.options) {
    const { flag }: Option = OPTIONS[key];
    if (flag) command.option(flag, helpOf(key, name, definition));
  }
  for (const { flags, description } of definition.formatFlags ?? []) command.option(flags, description);
  return command;
}

export function commandHelp(name: string, definition: CommandDefinition): string {
  return withExamples(addCommand(new Command("concordat"), name, definition), definition.examples);
}

export function programHelp(commands: readonly (readonly [name: string, CommandDefinition])[]): string {
  const program = new Command("concordat")
    .description(
      "Tells whether an implementation conforms to a specification, and whether the suite that says so can be trusted.",
    )
    .version(version, "-v, --version");
  for (const [name, definition] of commands) addCommand(program, name, definition);
  return withExamples(program, ["concordat init my-suite", "concordat run my-suite --impl my-suite/reference.mjs"]);
}
