import { isRecord, type JsonObject, keysOf, recordOf } from "../../base/json.ts";
import { isSubstitution } from "../native/substitute.ts";

const BODY_FIELDS = ["json", "text", "base64"];

function givenIn(record: JsonObject): [string, unknown][] {
  return keysOf(record).flatMap((key) => (record[key] === undefined ? [] : [[key, record[key]]]));
}

/**
 * A request with the suite's `request` filled in. A field of its own replaces the suite's, a body any body, and a header
 * that of its name in any case. `flag` is told where the two cannot be merged.
 */
export function withRequestDefaults(
  request: unknown,
  defaults: JsonObject | undefined,
  flag: (message: string) => void,
): unknown {
  if (!defaults || !isRecord(request)) return request;
  const [own, common] = [request.headers, defaults.headers];
  const hasBoth = isRecord(own) && isRecord(common);
  if (isSubstitution(request) || (hasBoth && (isSubstitution(own) || isSubstitution(common)))) {
    flag(
      "the suite's `request` cannot be merged when a whole request, or all its headers, is one substitution. Write each field or header by name",
    );
    return request;
  }
  const hasBody = BODY_FIELDS.some((field) => request[field] !== undefined);
  const kept = givenIn(defaults).filter(([field]) => !(hasBody && BODY_FIELDS.includes(field)));
  const merged = Object.fromEntries([...kept, ...givenIn(request)]);
  if (!hasBoth) return merged;
  const names = new Set(givenIn(own).map(([name]) => name.toLowerCase()));
  const others = givenIn(common).filter(([name]) => !names.has(name.toLowerCase()));
  return { ...merged, headers: recordOf([...others, ...givenIn(own)]) };
}
