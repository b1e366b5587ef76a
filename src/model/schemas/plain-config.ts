import type { Config } from "../config.ts";
import { CONFIG_KEYS, type NamedImplementation, OPTIONS, type OptionType } from "../options.ts";
import { LEVELS } from "../rule.ts";
import * as plain from "./plain.ts";

const variables = plain.recordOf(plain.text);

const implementation = plain.fields<NamedImplementation>(
  {
    command: plain.either(plain.name, plain.listOf(plain.text, 1)),
    env: variables,
    cwd: plain.name,
    known: plain.name,
    header: plain.names,
    address: plain.name,
  },
  ["command"],
);

const READERS: Partial<Record<OptionType, plain.PlainReader>> = {
  switch: plain.flag,
  text: plain.name,
  list: plain.names,
  count: plain.count,
  duration: plain.name,
  timeLimit: plain.name,
  size: plain.name,
  level: plain.oneOf(LEVELS),
  settings: variables,
  implementations: plain.recordOf((value) => implementation(typeof value === "string" ? { command: value } : value)),
};

export const plainConfig = plain.fields<Config & { $schema?: string }>({
  $schema: plain.text,
  ...Object.fromEntries(CONFIG_KEYS.map((key) => [key, READERS[OPTIONS[key].type] ?? plain.never])),
});
