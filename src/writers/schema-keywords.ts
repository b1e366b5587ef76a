import { unescape as percentDecoded } from "node:querystring";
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

interface Walk {
  known: readonly string[];
  /** The schemas that a `$ref` can name by their `$id`. */
  shared: readonly unknown[];
  seen: Set<unknown>;
}

/** What a `$ref` points to is a schema wherever it stands, even under a keyword of the author's own. */
function inReferenced(reference: string, root: unknown, walk: Walk): string[] {
  const [address = "", pointer = ""] = reference.split("#");
  const path = pointer
    .split("/")
    .slice(1)
    .map((key) => percentDecoded(key).replaceAll("~1", "/").replaceAll("~0", "~"));
  if (!path.some((key) => key.startsWith("x-"))) return [];
  const isNamed = (one: unknown): boolean => isRecord(one) && `/${one.$id}`.replace(/#$/, "").endsWith(`/${address}`);
  const document = address === "" ? root : [root, ...walk.shared].find(isNamed);
  const target = path.reduce(
    (part: unknown, key) => (part instanceof Object ? Reflect.get(part, key) : undefined),
    document,
  );
  return inSchema(target, document, path, walk);
}

function inSchema(schema: unknown, outer: unknown, path: Path, walk: Walk): string[] {
  const { known, seen } = walk;
  if (!isRecord(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const root = /^[^#]/.test(String(schema.$id ?? "")) ? schema : outer;
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword.startsWith("x-")) return [];
    if (keyword === "$ref") return inReferenced(String(value), root, walk);
    const below = (child: unknown, ...keys: Path): string[] => inSchema(child, root, [...path, keyword, ...keys], walk);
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

/** A validator ignores a keyword that it does not know, so a misspelled one checks nothing. */
export function unknownKeywords(schema: unknown, known: readonly string[], shared: readonly unknown[]): string[] {
  return inSchema(schema, schema, [], { known, shared, seen: new Set() });
}
