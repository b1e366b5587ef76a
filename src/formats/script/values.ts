import { formatPath, type Path } from "../../base/json.ts";
import { describeNonJson } from "../../base/json-value.ts";
import { limits } from "../../base/limits.ts";

const LONGEST_SHOWN_PATH = 12;

/**
 * A promise, a Map and the like show no content to a pattern, so they would pass `$absent` and `not`. `undefined` and
 * `NaN` are let through, since an answer that lacks something leads to them, and that is no mistake of the suite.
 */
export function whyUnmatchable(value: unknown, path: Path = ["the value"]): string | undefined {
  if ((typeof value !== "object" && typeof value !== "function") || value === null) return undefined;
  const what = path.length > limits.nesting ? "nested without end" : describeNonJson(value, "plain");
  if (what) {
    const place = path.length === 1 ? path[0] : `${formatPath(path.slice(1, LONGEST_SHOWN_PATH))} in ${path[0]}`;
    return `${place} is ${what}. ${what === "a promise" ? "Await it" : "Give plain data"}`;
  }
  for (const [key, part] of Object.entries(value)) {
    const found = typeof part === "string" ? undefined : whyUnmatchable(part, [...path, key]);
    if (found) return found;
  }
  return undefined;
}
