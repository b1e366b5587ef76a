import { dirname } from "node:path";
import { FileError } from "../../base/errors.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import { extensionOf } from "../../base/paths.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { isDataFile, readDataFile, readJsonFile } from "../../files/data-file.ts";
import { tagScalar } from "../../model/extended-values.ts";
import { CASE_KEYS, STEP_KEYS } from "../../model/schemas/plain-case.ts";
import { buildCases, isDraft } from "./build-case.ts";
import type { SuiteContext } from "./build-context.ts";
import { TextFiles } from "./text-files.ts";

// Every key here comes from the suite's own schemas, so that a new key or protocol is known at once.

const COMMENT = /^[ \t]*(#|\/\/).*/gm;
const KEY = /\b(\w+)["']?\s*:/g;
const ID = /\bid["']?\s*:\s*["']?([^"',\n]+)/g;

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

/** Under an ending that tells nothing, JSON is read as the YAML that it also is. */
async function readAnyData(path: string): Promise<unknown> {
  if (/^json[c5]$/.test(extensionOf(path))) return (await readJsonFile(path)).value;
  if (isDataFile(path) && !/^y/.test(extensionOf(path))) return (await readDataFile(path)).value;
  const { readYamlFile } = await import("../../files/yaml-file.ts");
  return readYamlFile(path, { tolerant: true, beyondJson: tagScalar }).value;
}

/** With an id it needs two keys of a call, so that one with a mistake counts too, or it must load. Without one it needs both. */
function isCase(item: unknown, path: string, suite: SuiteContext | undefined, isOfFormat: IsCase | undefined): boolean {
  if (!isRecord(item) || isDraft(item)) return false;
  const hasCall = countCallKeys(item, suite) > 1;
  if ("id" in item) return hasCall || (suite ? loads(item, path, suite) : isOfFormat?.(item) === true);
  return hasCall && suite !== undefined && loads(item, path, suite);
}

/**
 * The items of a file that are cases. A file that cannot be parsed holds cases when it begins with a key of one, and has an id
 * and the keys of a call.
 */
export async function recogniseCases(
  path: string,
  text: string,
  suite: SuiteContext | undefined,
  isOfFormat: IsCase | undefined,
): Promise<unknown[] | undefined> {
  const keys = new Set(Array.from(text.replace(COMMENT, "").matchAll(KEY), ([, key]) => key as string));
  const callKeys = callKeysOf(suite).filter((key) => keys.has(key)).length;
  // No item can be a case without these keys, and looking for them is much quicker than parsing.
  if (!keys.has("id") && callKeys < 2) return undefined;
  const [first = ""] = keys;
  const beginsAsCase = (suite?.checker.caseKeys ?? CASE_KEYS).includes(first);
  // Much prose is valid YAML.
  if (!beginsAsCase && !isDataFile(path) && !/^\s*[[{]/.test(text)) return undefined;
  await suite?.checker.loadSchemas();
  try {
    const value = await readAnyData(path);
    const items = [value, isRecord(value) ? value.cases : []].flat(2);
    const cases = items.filter((item) => isCase(item, path, suite, isOfFormat));
    return cases.length > 0 ? cases : undefined;
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    if (!beginsAsCase || !keys.has("id") || callKeys + Number(keys.has("input")) < 2) return undefined;
    // A suite's module may have a parser of its own for this file, which the ids tell.
    return Array.from(text.matchAll(ID), ([, id]) => ({ id }));
  }
}
