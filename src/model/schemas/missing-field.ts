import { formatPath, type JsonObject, type Path } from "../../base/json.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { nearest } from "../../base/suggest.ts";

export function missing(path: Path): ValueProblem {
  return { path, message: `the field "${formatPath(path)}" is missing` };
}

/** For a field that only some objects need. Nothing when it is there under a misspelled name, which the schema has told already. */
export function missingField(written: JsonObject, key: string, at: Path): ValueProblem[] {
  const isMisspelled = Object.keys(written).some((other) => other !== key && nearest(other, [key]));
  return isMisspelled ? [] : [missing([...at, key])];
}
