import { dirname } from "node:path";
import { FileError } from "../../base/errors.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import { extensionOf } from "../../base/paths.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { isDataFile, readDataFile } from "../../files/data-file.ts";
import { withReadLog } from "../../files/read-log.ts";
import { tagScalar } from "../../model/extended-values.ts";
import { CASE_KEYS, STEP_KEYS } from "../../model/schemas/plain-case.ts";
import { buildCases, isDraft } from "./build-case.ts";
import type { SuiteContext } from "./build-context.ts";
import { TextFiles } from "./text-files.ts";

// Every key here comes from the suite's own schemas, so that a new key or protocol is known at once.

/** Tells another format's case, in the form in which it is written. */
export type IsCase = (item: unknown) => boolean;

/** The keys that say what to call and what to expect. Any data may have a name, a line and an input. */
function callKeysOf(suite: SuiteContext | undefined): string[] {
  return (suite?.checker.stepKeys ?? STEP_KEYS).filter((key) => !["name", "line", "input"].includes(key));
}

/** How many of the keys of a call an item has, in itself and in its steps. */
export function countCallKeys(item: JsonObject, suite: SuiteContext | undefined): number {
  const parts = [item, item.steps].flat().filter(isRecord);
  return callKeysOf(suite).filter((key) => parts.some((part) => key in part)).length;
}

/**
 * Whether it loads, once the keys that no case has are left out. It may lack its expectation if its id is text, unlike
 * that of a request to an adapter.
 */
function loads(item: JsonObject, path: string, suite: SuiteContext): boolean {
  const known = suite.checker.caseKeys;
  const written = Object.fromEntries(Object.entries(item).filter(([key]) => known.includes(key)));
  const context = { ...suite, folder: dirname(path), textFiles: new TextFiles(suite.root) };
  const { cases, problems } = buildCases({ id: "unnamed", ...written }, { file: path }, context);
  const isOfExpectation = ({ path }: ValueProblem): boolean =>
    path.length === 0 || ["expect", suite.protocol?.expectKey].includes(path.at(-1) as string);
  const hasCall = cases.length > 0 && countCallKeys(item, suite) > 0;
  return problems.length === 0 || (hasCall && typeof item.id === "string" && problems.every(isOfExpectation));
}

function keysIn(text: string): string[] {
  return Array.from(text.replace(/^\s*(#|\/\/).*/gm, "").matchAll(/(\w+)["']?\s*:/g), ([, key]) => key as string);
}

/** Under an ending that tells nothing, JSON is read as the YAML that it also is. */
async function readAnyData(path: string): Promise<unknown> {
  if (isDataFile(path) && !/^y/.test(extensionOf(path))) return (await readDataFile(path)).value;
  const { readYamlFile } = await import("../../files/yaml-file.ts");
  return readYamlFile(path, { tolerant: true, beyondJson: tagScalar }).value;
}

/**
 * An item is a case when it has an id, and either two keys of a call, so that one with a mistake counts too, or loads.
 * One without an id is a case when it has two keys of a call, and would load with one.
 * A file that cannot be parsed holds cases when it begins with a key of one, and goes on to those of a call.
 */
export async function recogniseCases(
  path: string,
  head: string,
  suite: SuiteContext | undefined,
  isOfFormat: IsCase | undefined,
): Promise<unknown[] | undefined> {
  const keys = keysIn(head);
  const beginsAsCase = (suite?.checker.caseKeys ?? CASE_KEYS).includes(keys[0] ?? "");
  const hasIds = keys.includes("id");
  if (!hasIds && callKeysOf(suite).filter((key) => keys.includes(key)).length < 2) return undefined;
  // Much prose is valid YAML.
  if (!beginsAsCase && !isDataFile(path) && !/^\s*[[{]/.test(head)) return undefined;
  await suite?.checker.loadSchemas();
  const isCase = (item: unknown): boolean =>
    isRecord(item) &&
    !isDraft(item) &&
    ("id" in item
      ? countCallKeys(item, suite) > 1 || (suite ? loads(item, path, suite) : isOfFormat?.(item) === true)
      : suite !== undefined && countCallKeys(item, suite) > 1 && loads(item, path, suite));
  const hasKeysOfCase =
    hasIds && beginsAsCase && ["input", ...callKeysOf(suite)].filter((key) => keys.includes(key)).length > 1;
  // We cannot parse these, though a suite's module may have, which their ids tell.
  if (/^json[c5]$/.test(extensionOf(path)) && hasKeysOfCase)
    return Array.from(head.matchAll(/\bid["']?\s*:\s*["']?([^"',\n]+)/g), ([, id]) => ({ id }));
  // In a log of its own, since a file that is only looked at is not the suite's.
  return withReadLog(async () => {
    try {
      const value = await readAnyData(path);
      const cases = [value, isRecord(value) ? value.cases : []].flat(2).filter(isCase);
      return cases.length > 0 ? cases : undefined;
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return hasKeysOfCase ? [] : undefined;
    }
  });
}
