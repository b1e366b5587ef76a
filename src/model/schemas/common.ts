import * as z from "zod";
import type { Attempt } from "../../base/attempt.ts";
import { ExactNumber } from "../../base/exact-number.ts";
import { formatPath, isRecord, mapValues, type Path } from "../../base/json.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { nearest, unknownName } from "../../base/suggest.ts";
import { LEVELS } from "../rule.ts";
import { missing } from "./missing-field.ts";

const exactNumber = z.custom<ExactNumber>((value) => value instanceof ExactNumber).meta({ type: "number" });

/** YAML takes some text for a number: `version: 1.10` is "1.10". */
const numbersAsText = [z.number().transform(String), exactNumber.transform((number) => number.written)] as const;

const expectedText = ({ input }: { input?: unknown }): string | undefined =>
  input === undefined ? undefined : "expected text";

export const text = z.union([z.string(), ...numbersAsText], { error: expectedText });

export const name = z.union([z.string().min(1, "must not be empty"), ...numbersAsText], { error: expectedText });

export const amount = z.union([z.number(), exactNumber.transform(Number)], { error: "expected a number" });

/** A list of names, or one name alone. */
export const names = z.union([z.array(name), name.transform((one) => [one])], {
  error: "expected a name or a list of names",
});

/** Specs write their levels in capitals, and so do those who copy them. */
export const levelSchema = z.preprocess(
  (value) => (typeof value === "string" ? value.toLowerCase() : value),
  z.enum(LEVELS),
);

/** A function, which only a file in JavaScript or TypeScript can hold. */
export function code<T>(): z.ZodType<T> {
  return z.custom<T>(
    (value) => typeof value === "function",
    "expected a function, so this belongs in a .mjs or .ts file",
  );
}

/** An object that refuses unknown keys, and suggests the nearest known one. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const explain = (keys: string[]): string =>
    keys.map((key) => unknownName("field", key, Object.keys(shape))).join("\0");
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? explain(issue.keys) : undefined),
  });
}

function problemsOf(issue: z.core.$ZodIssue, base: Path): ValueProblem[] {
  const path = [...base, ...(issue.path as Path)];
  const at = (message: string): string => (path.length > 0 ? `${formatPath(path)}: ${message}` : message);
  if (issue.code === "unrecognized_keys") {
    return issue.message
      .split("\0")
      .map((message, index) => ({ path: [...path, issue.keys[index] ?? ""], message: at(message) }));
  }
  if (issue.input === undefined && path.length > 0) return [missing(path)];
  if (issue.code === "invalid_union") {
    // A branch that got past the value's own type is the one that the author meant.
    const meant = issue.errors.find((branch) =>
      branch.every((inner) => inner.path.length > 0 || inner.code === "unrecognized_keys"),
    );
    if (meant) return meant.flatMap((inner) => problemsOf(inner, path));
  }
  return [{ path, message: at(issue.message.replace(/^Invalid (input|option): /, "")) }];
}

/** Compiling a schema costs about as much as checking this many values without it. */
const USES_BEFORE_COMPILING = 500;
const usage = new WeakMap<z.ZodType, number | z.ZodType>();

/** For a schema that checks every case of a suite, however large. */
export function compiledOnceBusy<T>(schema: z.ZodType<T>): z.ZodType<T> {
  const uses = usage.get(schema) ?? 0;
  if (typeof uses !== "number") return uses as z.ZodType<T>;
  usage.set(schema, uses < USES_BEFORE_COMPILING ? uses + 1 : z.compile(schema));
  return schema;
}

/** The value as the schema reads it, or all that is wrong with it. Paths start from `at`. */
export function checkValue<T>(schema: z.ZodType<T>, value: unknown, at: Path = []): Attempt<T, ValueProblem[]> {
  const quick = schema.safeParse(value);
  if (quick.success) return { ok: true, value: quick.data };
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues ?? [];
  const misspelled = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => ({ key, depth: issue.path.length })) : [],
  );
  // A field that is missing because it is misspelled needs no second message.
  const isEcho = ({ input, path }: z.core.$ZodIssue): boolean =>
    input === undefined &&
    misspelled.some(({ key, depth }) => depth === path.length - 1 && nearest(key, [String(path.at(-1))]));
  return { ok: false, error: issues.flatMap((issue) => (isEcho(issue) ? [] : problemsOf(issue, at))) };
}

/** The fields of an object that are right, or undefined when those are not enough. What is wrong goes to `problems`. */
export function checkFields<T>(
  schema: z.ZodType<T>,
  value: unknown,
  at: Path,
  problems: ValueProblem[],
): T | undefined {
  const checked = checkValue(schema, value, at);
  if (checked.ok) return checked.value;
  problems.push(...checked.error);
  if (!isRecord(value)) return undefined;
  const wrong = new Set(checked.error.map(({ path }) => path[at.length]));
  return schema.safeParse(Object.fromEntries(Object.entries(value).filter(([key]) => !wrong.has(key)))).data;
}

/** A text stands for an optional field that takes any value, and describes it. */
export function shapeOf(given: Readonly<Record<string, z.ZodType | string>>): Record<string, z.ZodType> {
  return mapValues(given, (field) => (typeof field === "string" ? z.unknown().optional().describe(field) : field));
}
