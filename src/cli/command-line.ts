import { parseArgs } from "node:util";
import { nearest } from "../base/suggest.ts";
import { plural } from "../base/text.ts";
import { parseDuration, parseSize, parseTimeLimit } from "../base/units.ts";
import { OPTIONS, type Option, type OptionKey, type OptionType } from "../model/options.ts";
import { LEVELS } from "../model/rule.ts";
import type { CommandDefinition, Flags, FlagValues, Invocation } from "./command.ts";

/** A command line that cannot be read. */
export class CommandLineError extends Error {}

/** Says what is wrong with the value that a flag is being given. */
class BadValue extends Error {}

function once<Value>(value: Value, earlier: Value | undefined): Value {
  if (earlier !== undefined && earlier !== value) throw new BadValue("Give this flag only once.");
  return value;
}

/** The session parses the value that wins. One that it replaces is parsed here, so that a bad one is still refused. */
function lastWins(parse: (value: string) => unknown): (value: string, earlier?: string) => string {
  return (value, earlier) => {
    if (earlier !== undefined) parse(earlier);
    return value;
  };
}

/** How the flag of each type takes a value. A switch has none. */
const PARSERS: { [Type in OptionType]?: (value: string, earlier?: FlagValues[Type]) => FlagValues[Type] } = {
  text: once,
  digest: once,
  duration: lastWins(parseDuration),
  timeLimit: lastWins(parseTimeLimit),
  size: lastWins(parseSize),
  list: (value, earlier = []) => [...earlier, value],
  count(value) {
    if (!/^\d+$/.test(value)) throw new BadValue("Give a whole number.");
    return Number(value);
  },
  level(value, earlier) {
    // Specs write the levels in capitals.
    const level = LEVELS.find((one) => one === value.toLowerCase());
    if (level === undefined) throw new BadValue(`Give one of ${LEVELS.join(", ")}.`);
    return once(level, earlier);
  },
  settings(value, earlier) {
    const [key = "", text = "true"] = value.split(/=(.*)/s);
    return { ...earlier, [key]: text };
  },
};

interface Flag {
  /** As `--help` shows it: `-j, --journal <file>`. */
  spelling: string;
  name: string;
  short?: string;
  type: OptionType;
}

function flagOf(spelling: string, type: OptionType): Flag {
  const [, short, name = ""] = /^(?:-(\w), )?--([\w-]+)/.exec(spelling) ?? [];
  return { spelling, name, short, type };
}

const HELP = flagOf("-h, --help", "switch");

/** For a command or a flag that does not exist. */
export function unknownWord(what: "command" | "option", word: string, known: readonly string[]): CommandLineError {
  const guess = nearest(word.replace(/=.*/s, ""), known);
  return new CommandLineError(`unknown ${what} '${word}'${guess ? `\n(Did you mean ${guess}?)` : ""}`);
}

function readValue({ spelling, type }: Flag, given: string | undefined, earlier: unknown): unknown {
  const parse = PARSERS[type] as ((value: string, earlier: unknown) => unknown) | undefined;
  if (!parse && given !== undefined) throw new CommandLineError(`option '${spelling}' takes no value`);
  if (!parse) return true;
  if (given === undefined) throw new CommandLineError(`option '${spelling}' argument missing`);
  try {
    return parse(given, earlier);
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    throw new CommandLineError(`option '${spelling}' argument '${given}' is invalid. ${error.message}`);
  }
}

function checkOperands(command: string, operands: readonly string[], { operands: named }: CommandDefinition): void {
  const names = Object.keys(named);
  const missing = names[operands.length];
  if (missing?.startsWith("<")) throw new CommandLineError(`missing required argument '${missing.replace(/\W/g, "")}'`);
  if (operands.length > names.length && !names.at(-1)?.includes("..."))
    throw new CommandLineError(
      `too many arguments for '${command}'. Expected ${plural(names.length, "argument")} but got ${operands.length}.`,
    );
}

/** Reads the words after a command's name. Undefined where they ask for its help. Throws `CommandLineError`. */
export function readCommandLine(
  [command = "", ...args]: readonly string[],
  definition: CommandDefinition,
): Pick<Invocation<OptionKey>, "operands" | "flags" | "shorthands"> | undefined {
  const own = definition.options.flatMap((key) => {
    const { flag, type }: Option = OPTIONS[key];
    return flag ? { key, flag: flagOf(flag, type) } : [];
  });
  const short = (definition.formatFlags ?? []).map(({ flags, expand }) => ({ expand, flag: flagOf(flags, "text") }));
  const byName = new Map([...own, ...short, { flag: HELP }].map(({ flag }) => [flag.name, flag]));
  const options = Object.fromEntries(
    Array.from(byName, ([name, { short, type }]) => [
      name,
      { type: PARSERS[type] ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
    ]),
  );
  // Not strictly, since a value may begin with a dash, and the refusals are worded here.
  const { tokens, positionals: operands } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === "option");
  // A flag typed with one dash, such as -shard, is split into letters, and must not exit 0 for holding an h.
  if (given.some(({ index }) => ["-h", "--help"].includes(args[index] as string))) return undefined;
  const values = new Map<Flag, unknown>();
  for (const { name, value, inlineValue, index } of given) {
    const flag = byName.get(name);
    if (!flag)
      throw unknownWord(
        "option",
        args[index] as string,
        Array.from(byName.keys(), (one) => `--${one}`),
      );
    // As after an empty shell variable. Taken as a value, the next flag would have no effect.
    const isNextFlag = !inlineValue && byName.has(/^--([^=]*)/.exec(value ?? "")?.[1] ?? "");
    values.set(flag, readValue(flag, isNextFlag ? undefined : value, values.get(flag)));
  }
  checkOperands(command, operands, definition);
  const isGiven = ({ flag }: { flag: Flag }): boolean => values.has(flag);
  return {
    operands,
    flags: Object.fromEntries(own.filter(isGiven).map(({ key, flag }) => [key, values.get(flag)])) as Flags<OptionKey>,
    shorthands: short.filter(isGiven).map(({ expand, flag }) => expand(values.get(flag) as string)),
  };
}

/** The name of the flag of the first of these options that was given, such as `--timeout`. */
export function firstFlagOf<Key extends OptionKey>(flags: Flags<Key>, keys: readonly Key[]): string | undefined {
  const given = keys.find((key) => key in flags);
  return given && /--[\w-]+/.exec((OPTIONS[given] as Option).flag ?? "")?.[0];
}
