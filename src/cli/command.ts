import { firstOf, printableLines } from "../base/text.ts";
import type { FormatFlag } from "../formats/detector.ts";
import type { OptionKey, OptionTypeOf, OptionValues } from "../model/options.ts";
import type { Reporter, Streams } from "../model/reporter.ts";
import { printToStderr } from "../report/terminal.ts";

/** All that a command may ask of the process that it runs in, besides its working directory and its environment. */
export interface Io extends Streams {
  /** Aborts at an interrupt. A command that asks for it gets a while to wind up, and any other may be ended at once. */
  interruptSignal(): AbortSignal;
  /** Called before a run loads its suite. The reporters that it gives follow that run. */
  followRun?(): Reporter[];
}

/** What the flag of each type of option gives. */
export type FlagValues = Omit<OptionValues, "list" | "duration" | "timeLimit" | "size"> & {
  list: string[];
  duration: string;
  timeLimit: string;
  size: string;
};

/** Has a key for each flag that was given, and no other. */
export type Flags<Keys extends OptionKey> = { [Key in Keys]?: FlagValues[OptionTypeOf<Key>] };

export interface Invocation<Key extends OptionKey> {
  /** The whole command line, from the command's name on. */
  args: readonly string[];
  operands: string[];
  flags: Flags<Key>;
  /** The keys of all the options that the command takes. */
  keys: readonly Key[];
  /** What the formats' own flags stand for. */
  shorthands: ReturnType<FormatFlag["expand"]>[];
  io: Io;
}

export interface CommandDefinition<Key extends OptionKey = OptionKey> {
  description: string;
  usage?: string;
  /** The help of each operand, by its name as the usage shows it. */
  operands: Readonly<Record<string, string>>;
  options: readonly Key[];
  /** The names that an option takes, for its help. */
  choices?: Partial<Record<NoInfer<Key>, readonly string[]>>;
  formatFlags?: readonly FormatFlag[];
  examples: readonly string[];
  /** Gives the exit code. A `UsageError` is exit code 2. */
  run(invocation: Invocation<NoInfer<Key>>): Promise<number>;
}

export function defineCommand<const Key extends OptionKey>(definition: CommandDefinition<Key>): CommandDefinition<Key> {
  return definition;
}

const MOST_LINES = 200;

export function complain(io: Streams, message: string): void {
  printToStderr(io, `concordat: ${printableLines(firstOf(message.split("\n"), MOST_LINES).join("\n"))}\n`);
}
