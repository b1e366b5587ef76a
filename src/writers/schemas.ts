import type { Ajv, ErrorObject, FuncKeywordDefinition, SchemaObject, ValidateFunction } from "ajv";
import { messageOf } from "../base/errors.ts";
import { normalNumber } from "../base/exact-number.ts";
import { firstOf } from "../base/text.ts";
import { BrokenContract } from "./call-contract.ts";
import type { Contract } from "./contract.ts";
import { type ContractProblem, violation } from "./problem.ts";
import { unknownKeywords } from "./schema-keywords.ts";

/** How a document misses its action's schema. */
export type CheckSchema = (action: string, document: unknown) => ContractProblem[];

type Dialect = "draft-07" | "2019-09" | "2020-12";

const MOST_SHOWN = 3;
/** A schema meets only a few documents, so optimising its code would cost more than it saves. */
const OPTIONS = {
  strict: false,
  allErrors: true,
  validateFormats: false,
  validateSchema: false,
  code: { optimize: false },
};
const compiled = new WeakMap<Contract, Promise<CheckSchema>>();
/** Compiling a metaschema takes longer than all else, so one instance checks every schema of its dialect. */
const metaValidators: Partial<Record<Dialect, Ajv>> = {};

/** Each of ajv's classes refuses the `$schema` of the others. */
const CLASSES: Record<Dialect, () => Promise<typeof Ajv>> = {
  "draft-07": async () => (await import("ajv")).Ajv,
  "2019-09": async () => (await import("ajv/dist/2019.js")).Ajv2019,
  "2020-12": async () => (await import("ajv/dist/2020.js")).Ajv2020,
};

function isMultipleOf(divisor: number, value: number): boolean {
  if (!Number.isFinite(value)) return false;
  const [digits = 0n, power = 0n] = normalNumber(value).split("e").map(BigInt);
  const [divisorDigits = 0n, divisorPower = 0n] = normalNumber(divisor).split("e").map(BigInt);
  const shift = power - divisorPower;
  return (shift < 0n ? digits % (divisorDigits * 10n ** -shift) : (digits * 10n ** shift) % divisorDigits) === 0n;
}

/** ajv divides in binary, where 19.99 is no multiple of 0.01. */
const DECIMAL_MULTIPLE_OF: FuncKeywordDefinition = {
  keyword: "multipleOf",
  type: "number",
  validate: isMultipleOf,
  errors: false,
  error: { message: ({ schema }) => `must be multiple of ${schema}` },
};

function dialectOf(schema: SchemaObject): Dialect {
  return (String(schema.$schema).match(/draft-07|2019-09/)?.[0] as Dialect | undefined) ?? "2020-12";
}

async function checkSchema(schema: SchemaObject, shared: readonly SchemaObject[]): Promise<void> {
  const dialect = dialectOf(schema);
  const meta = (metaValidators[dialect] ??= new (await CLASSES[dialect]())(OPTIONS));
  // With `$async`, ajv would answer with a promise, and any promise looks like a pass.
  if ("$async" in schema) throw new Error("$async is not supported");
  // ajv resolves `$anchor` without listing it.
  const unknown = unknownKeywords(schema, [...Object.keys(meta.RULES.keywords), "$anchor"], shared);
  if (unknown.length > 0) throw new Error(unknown.join("\n  "));
  meta.validateSchema(schema, true);
}

/** Each schema has an instance to itself, so that it can refer to itself, and two actions' schemas can have one `$id`. */
async function compileSchema(schema: SchemaObject, shared: readonly SchemaObject[]): Promise<ValidateFunction> {
  const dialect = dialectOf(schema);
  const Validator = await CLASSES[dialect]();
  const others = shared.filter((other) => dialectOf(other) === dialect && other.$id !== schema.$id);
  const ajv = new Validator(OPTIONS).removeKeyword("multipleOf").addKeyword(DECIMAL_MULTIPLE_OF);
  return ajv.addSchema(others).compile(schema);
}

function describeError({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValue;
  return `${instancePath || "it"} ${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
}

async function compile(contract: Contract): Promise<CheckSchema> {
  const { actions, schemas = [] } = contract;
  const broken =
    (which: string) =>
    (error: unknown): never => {
      throw new BrokenContract(contract, `${which}: ${messageOf(error)}`);
    };
  for (const [index, schema] of schemas.entries())
    await checkSchema(schema, schemas).catch(broken(`schemas[${index}]`));
  const bySchema = new Map<object | undefined, ValidateFunction>();
  for (const [action, { schema }] of Object.entries(actions)) {
    if (!schema || bySchema.has(schema)) continue;
    const compiling = checkSchema(schema, schemas).then(() => compileSchema(schema, schemas));
    bySchema.set(schema, await compiling.catch(broken(`the schema of "${action}"`)));
  }
  return (action, document) => {
    const validate = bySchema.get(actions[action]?.schema);
    if (!validate || validate(document)) return [];
    const errors = firstOf((validate.errors ?? []).map(describeError), MOST_SHOWN);
    return [violation(`the output is not valid by its schema: ${errors.join(", ")}`)];
  };
}

/** Rejects with `UsageError` for a schema that is not one. */
export function compileSchemas(contract: Contract): Promise<CheckSchema> {
  const check = compiled.get(contract) ?? compile(contract);
  compiled.set(contract, check);
  return check;
}
