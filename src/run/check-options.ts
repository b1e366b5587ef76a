import type * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { unknownName } from "../base/suggest.ts";
import { checkValue, fields } from "../model/schemas/common.ts";

export function checkSuiteArgument(suite: unknown): void {
  if (typeof suite !== "string" && !(isRecord(suite) && Array.isArray(suite.cases)))
    throw new UsageError("The suite must be a path, as text, or the result of `await loadSuite(path)`.");
}

/** No compiler checks a caller in JavaScript, and a misspelled `noSkip` would turn a failing run into a passing one. */
export function checkOptions(options: unknown, shape: z.ZodRawShape): void {
  if (!isRecord(options)) throw new UsageError('The options must be an object, such as { impl: "./adapter.mjs" }.');
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(shape, name));
  if (unknown !== undefined) throw new UsageError(unknownName("option", unknown, Object.keys(shape)));
  const checked = checkValue(fields(shape), options);
  if (!checked.ok) throw new UsageError(checked.error.map(({ message }) => `Wrong option: ${message}`).join("\n"));
}
