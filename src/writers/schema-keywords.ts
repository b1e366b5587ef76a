import { listOf } from "../base/collections.ts";
import { formatPath, isRecord, type Path } from "../base/json.ts";
import { nearest } from "../base/suggest.ts";

/** The keywords whose value is a schema or a list of schemas. */
const HOLD_SCHEMAS = new Set(
  `additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf prefixItems
  propertyNames then unevaluatedItems unevaluatedProperties`.split(/\s+/),
);
/** The keywords whose value has a schema under each name. */
const NAME_SCHEMAS = new Set("$defs definitions dependencies dependentSchemas patternProperties properties".split(" "));

/** A validator ignores a keyword that it does not know, so a misspelled one checks nothing. */
export function unknownKeywords(schema: unknown, known: readonly string[], path: Path = []): string[] {
  if (!isRecord(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword.startsWith("x-")) return [];
    const below = (child: unknown, ...keys: Path): string[] =>
      unknownKeywords(child, known, [...path, keyword, ...keys]);
    if (!known.includes(keyword)) {
      const guess = nearest(keyword, known);
      const place = path.length > 0 ? ` at ${formatPath(path)}` : "";
      const advice = `${guess ? `; did you mean "${guess}"?` : "."} A keyword of your own must begin with "x-".`;
      return `unknown keyword "${keyword}"${place}${advice}`;
    }
    if (NAME_SCHEMAS.has(keyword) && isRecord(value))
      return Object.entries(value).flatMap(([name, child]) => below(child, name));
    if (!HOLD_SCHEMAS.has(keyword)) return [];
    return listOf(value).flatMap((child, index) => (Array.isArray(value) ? below(child, index) : below(child)));
  });
}
