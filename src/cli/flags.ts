import { type Command, Option as Flag, InvalidArgumentError } from "commander";
import { parseDuration, parseSize, parseTimeLimit } from "../base/units.ts";
import { OPTIONS, type Option, type OptionKey, type OptionType } from "../model/options.ts";
import { LEVELS } from "../model/rule.ts";
import type { CommandDefinition, Flags, FlagValues, Invocation } from "./command.ts";

function once<Value>(value: Value, earlier: Value | undefined): Value {
  if (earlier !== undefined && earlier !== value) throw new InvalidArgumentError("Give this flag only once.");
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
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Give a whole number.");
    return Number(value);
  },
  level(value, earlier) {
    // Specs write the levels in capitals.
    const level = LEVELS.find((one) => one === value.toLowerCase());
    if (level === undefined) throw new InvalidArgumentError(`Give one of ${LEVELS.join(", ")}.`);
    return once(level, earlier);
  },
  settings(value, earlier) {
    const [key = "", text = "true"] = value.split(/=(.*)/s);
    return { ...earlier, [key]: text };
  },
};

/** What `--help` says of the option in the command of that name. */
export function helpOf(key: OptionKey, name: string, { choices }: CommandDefinition): string {
  const { type, help, helpIn }: Option = OPTIONS[key];
  const repeats = type === "list" || type === "settings";
  return [helpIn?.[name] ?? help, choices?.[key] && `one of ${choices[key].join(", ")}`, repeats && "repeatable"]
    .filter(Boolean)
    .join("; ");
}

/** Gives the function that reads the flags once the command line is parsed. */
export function addFlags(
  command: Command,
  definition: CommandDefinition,
): () => Pick<Invocation<OptionKey>, "flags" | "shorthands"> {
  const add = (spelling: string, help: string, type: OptionType): (() => unknown) => {
    const flag = new Flag(spelling, help);
    // `--no-skip` is a switch of its own, and not the opposite of a `--skip`.
    flag.negate = false;
    const parse = PARSERS[type] as ((value: string, earlier: unknown) => unknown) | undefined;
    command.addOption(parse ? flag.argParser(parse) : flag);
    return () => command.getOptionValue(flag.attributeName());
  };
  const own = definition.options.flatMap((key) => {
    const { flag, type }: Option = OPTIONS[key];
    return flag ? { key, read: add(flag, helpOf(key, command.name(), definition), type) } : [];
  });
  const short = (definition.formatFlags ?? []).map(({ flags, description, expand }) => ({
    expand,
    read: add(flags, description, "text"),
  }));
  const isGiven = ({ read }: { read(): unknown }): boolean => read() !== undefined;
  return () => ({
    flags: Object.fromEntries(own.filter(isGiven).map(({ key, read }) => [key, read()])) as Flags<OptionKey>,
    shorthands: short.filter(isGiven).map(({ expand, read }) => expand(read() as string)),
  });
}

/** The name of the flag of the first of these options that was given, such as `--timeout`. */
export function firstFlagOf<Key extends OptionKey>(flags: Flags<Key>, keys: readonly Key[]): string | undefined {
  const given = keys.find((key) => key in flags);
  return given && /--[\w-]+/.exec((OPTIONS[given] as Option).flag ?? "")?.[0];
}
