import { UsageError } from "../../base/errors.ts";
import { isNumber } from "../../base/exact-number.ts";
import { getOwn, isRecord, type JsonObject, mapValues } from "../../base/json.ts";
import { findNonJson } from "../../base/json-value.ts";
import { parseJson } from "../../base/parse-json.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { unknownName } from "../../base/suggest.ts";
import type { Ask } from "../../model/case.ts";
import { RUN_OPERATION, type RunFacts } from "../../model/own-calls.ts";
import { type Params, paramNames, RUN_PARAM } from "../../model/params.ts";

/** While a case is built and run, `{$param: a}` is `{$from: "$param.a"}`, so that it serves wherever `$from` does. */
export const PARAMS_STEP = "$param";

function kindOf(value: unknown): string {
  if (isNumber(value)) return "a number";
  if (typeof value === "boolean") return "true or false";
  return Array.isArray(value) ? "a list in JSON" : isRecord(value) ? "an object in JSON" : "text";
}

/** A value of `--set` is of the kind that the default has. */
function readParam(name: string, text: string, like: unknown): unknown {
  if (kindOf(like) === "text") return text;
  try {
    const value = parseJson(text);
    if (kindOf(value) === kindOf(like)) return value;
  } catch {
    // It is refused below, as a value of another kind is.
  }
  throw new UsageError(`--set: the parameter ${name} takes ${kindOf(like)}, the same type as its default.`);
}

export function paramsOf(defaults: JsonObject, given: Readonly<Record<string, string>>): Params {
  const values = mapValues(defaults, (value, name) => {
    const text = getOwn(given, name);
    return text === undefined ? value : readParam(name, text, value);
  });
  return { defaults, values: given[RUN_PARAM] === undefined ? values : { ...values, [RUN_PARAM]: given[RUN_PARAM] } };
}

/** With all the parameters. */
export async function askForFacts(ask: Ask, params?: Params, step?: number): Promise<RunFacts> {
  const facts = (await ask(RUN_OPERATION, {}, { step })).result as RunFacts;
  return { ...facts, params: { ...params?.values, ...facts.params } };
}

/** Rewrites each object whose one key is `key`. All else stays the very same value, as does the inside of `$literal`. */
function rewrite(value: unknown, key: string, change: (operand: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const keys = Object.keys(value);
  if (keys.length === 1 && keys[0] === "$literal") return value;
  if (keys.length === 1 && keys[0] === key) return change((value as JsonObject)[key]) ?? value;
  let isChanged = false;
  const visit = (part: unknown): unknown => {
    const rewritten = rewrite(part, key, change);
    isChanged ||= !Object.is(rewritten, part);
    return rewritten;
  };
  const copy = Array.isArray(value) ? value.map(visit) : mapValues(value as JsonObject, visit);
  return isChanged ? copy : value;
}

/** The parameter that a path of `$from` stands for, if any. */
export function paramIn(path: unknown): string | undefined {
  return typeof path === "string" && path.startsWith(`${PARAMS_STEP}.`)
    ? path.slice(PARAMS_STEP.length + 1)
    : undefined;
}

export function withParamsAsSteps(written: unknown): unknown {
  return rewrite(written, "$param", (name) => ({ $from: `${PARAMS_STEP}.${String(name)}` }));
}

/** With each parameter's value in its place. */
export function withParamValues(written: unknown, { values }: Params): unknown {
  return rewrite(written, "$param", (name) => getOwn(values, String(name)));
}

/** As the suite wrote it. */
export function withParamsAsWritten(template: unknown): unknown {
  return rewrite(template, "$from", (path) => (paramIn(path) === undefined ? undefined : { $param: paramIn(path) }));
}

export function problemsOfParams(params: Params | undefined): ValueProblem[] {
  const unsendable = params && findNonJson(params.defaults, "plain", ["params"]);
  const message = "the parameter `run` is a new word for each run, and has no default. Remove it.";
  return [
    unsendable ?? [],
    params && RUN_PARAM in params.defaults ? { path: ["params", RUN_PARAM], message } : [],
  ].flat();
}

export function paramProblem(name: string, { defaults }: Params): string | undefined {
  const names = paramNames(defaults);
  return names.includes(name) ? undefined : `$param: ${unknownName("parameter", name, names)}`;
}
