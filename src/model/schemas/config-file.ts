import * as z from "zod";
import {
  CONFIG_KEYS,
  type NamedImplementation,
  OPTIONS,
  type OptionKey,
  type OptionType,
  type OptionTypeOf,
  type OptionValues,
  SESSION_KEYS,
} from "../options.ts";
import { LEVELS } from "../rule.ts";
import { amount, fields, name, names, text } from "./common.ts";

/** A schema for each key of a type, and for no other. */
export type ShapeOf<Options> = Record<keyof Options, z.ZodType>;

const variables = z.record(z.string(), z.union([text, z.boolean().transform(String)]));
const claim = z.record(z.string(), z.unknown());
const urlPath = z.string().regex(/^\//, "expected a path that starts with /, such as /health");

export const implementationSchema = fields({
  command: z.union([name, z.array(text).min(1)]).describe("any target of --impl, or the words of a command"),
  env: variables.optional().describe("variables to add to its environment"),
  cwd: name.optional().describe("the folder in which it runs (default: the config's folder)"),
  known: name.optional().describe("this implementation's known failures"),
  header: names.optional().describe("an HTTP header for this implementation alone"),
  claim: claim.optional().describe(OPTIONS.claim.help),
  ready: urlPath.optional().describe(OPTIONS.ready.help),
  address: name.optional().describe("where its command listens, such as https://localhost:{port}/v2"),
} satisfies ShapeOf<NamedImplementation>);

const SCHEMAS: { [Type in OptionType]: z.ZodType<OptionValues[Type]> } = {
  switch: z.boolean(),
  text: name,
  list: names,
  count: amount.refine((value) => Number.isSafeInteger(value) && value >= 0, "expected a whole number"),
  duration: name,
  timeLimit: name,
  size: name,
  level: z.enum(LEVELS),
  settings: variables,
  digest: z.string().regex(/^sha256:[0-9a-f]{64}$/, "expected sha256: and 64 hexadecimal digits"),
  urlPath,
  claim,
  implementations: z.record(
    z.string().regex(/^[\w.-]+$/),
    z.union([implementationSchema, name.transform((command) => ({ command }))]),
  ),
};

type OptionSchemas<Keys extends OptionKey> = { [Key in Keys]: z.ZodOptional<(typeof SCHEMAS)[OptionTypeOf<Key>]> };

/** The schemas of these options, by their keys. */
export function optionSchemas<Key extends OptionKey>(keys: readonly Key[]): OptionSchemas<Key> {
  const schemaOf = (key: Key): z.ZodType => SCHEMAS[OPTIONS[key].type].optional().describe(OPTIONS[key].help);
  return Object.fromEntries(keys.map((key) => [key, schemaOf(key)])) as OptionSchemas<Key>;
}

const configKeys = optionSchemas(CONFIG_KEYS);

export const configSchema = fields({ $schema: z.string().optional(), ...configKeys });

/** `instanceof Object` would leave out a module's namespace, and the objects of another realm. */
function isObject(value: unknown): value is object {
  return Object(value) === value;
}

function oneOrSeveral(what: string): z.ZodType {
  const one = z.union([z.string(), z.custom((value) => isObject(value) && !("then" in value))]);
  return z.union([one, z.array(one)], { error: `expected ${what}, or a list of them` }).optional();
}

/** What every function of the library that starts implementations takes. */
export const sessionOptions = {
  ...optionSchemas(SESSION_KEYS),
  impl: oneOrSeveral("a target or an adapter"),
  inputs: z.array(z.string()).optional(),
  headerFlags: z.array(z.string()).optional(),
  signal: z.custom((value) => isObject(value) && "aborted" in value, "expected an AbortSignal").optional(),
  io: z
    .custom((value) => isObject(value) && "stdout" in value && "stderr" in value, "expected { stdout, stderr }")
    .optional(),
};

/** `run` takes a config whole. */
export const runOptions = {
  ...configKeys,
  ...sessionOptions,
  ...optionSchemas(["updateKnown", "updateExpected", "config", "trace", "inspectBrk"]),
  reporter: oneOrSeveral("NAME, NAME=FILE or a reporter"),
};
