import { join, posix } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { isUsageError } from "../../base/errors.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import { isDataFile } from "../../files/data-file.ts";
import { surveyFiles } from "../../files/find.ts";
import { isToolFile } from "../../files/own-files.ts";
import { fileError } from "../../files/read.ts";
import { readerFor } from "../../files/reader.ts";
import { isSuiteFileName } from "../../formats/suite-file.ts";

// How someone else's tests are laid out. This only words a draft, which a person then finishes.

/** Where the tests are in a data file: the file itself, a list or an object of them, perhaps in groups. */
export interface Route {
  holds: "test" | "list" | "object";
  /** The key of the file's list, unless the file is that list. */
  key?: string;
  /** The key under which each item lists tests of its own. */
  groupKey?: string;
}

export type Layout =
  | { kind: "data"; route: Route; tests: JsonObject[]; groups: JsonObject[] }
  /** Files whose names differ only in these endings make one test. The first is the likeliest input. */
  | { kind: "pairs"; endings: string[] }
  | { kind: "files" };

export interface Survey {
  layout: Layout;
  /** The files that fit the layout, and the others. */
  fitting: string[];
  others: string[];
}

const NO_TEST = /^(readme|licen[cs]e|copying|changelog|contributing|notice|authors|makefile)(\.\w+)?$/i;
const ENDING = /([-_.](in|out|input|output|expected|result))?\.[^./]+$/i;
const INPUT = /(\b|_)(in|input|source)\b/i;
const OUTPUT = /out|expect|result|want|golden|error/i;
const TESTS_KEY = /test|case|example/i;
const MOST_FILES_OF_A_TEST = 6;

const largest = <T>(lists: Iterable<T[]>): T[] => [...lists].reduce((a, b) => (b.length > a.length ? b : a), []);

/** Beside a file of another kind, JSON is mostly the expected answer. */
function inputLikeness(ending: string): number {
  if (OUTPUT.test(ending)) return 0;
  return (INPUT.test(ending) ? 3 : 1) + Number(!ending.endsWith(".json"));
}

export const endingOf = (name: string): string => ENDING.exec(name)?.[0] ?? "";

function pairsIn(names: readonly string[], ending: (name: string) => string): Omit<Survey, "others"> | undefined {
  const tests = [...groupBy(names, (name) => name.slice(0, name.length - ending(name).length)).values()];
  const paired = tests.filter((files) => files.length > 1);
  const counts = [...groupBy(paired.flat(), ending)].filter(([, files]) => files.length > 1 || paired.length === 1);
  const endings = counts
    .sort(([a, ofA], [b, ofB]) => inputLikeness(b) - inputLikeness(a) || ofB.length - ofA.length)
    .map(([one]) => one);
  const fitting = names.filter((name) => endings.includes(ending(name)));
  // One test in both JSON and YAML is no input and output, and nor are the files of one folder.
  const isEcho = endings.every((one) => /^\.(json|ya?ml)$/.test(one)) && endings.length > 1;
  const isOneFolder = endings[0]?.startsWith("/") && paired.length === 1;
  if (isOneFolder || endings.length < 2 || endings.length > MOST_FILES_OF_A_TEST) return undefined;
  return fitting.length * 2 > names.length && !isEcho ? { layout: { kind: "pairs", endings }, fitting } : undefined;
}

const recordsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isRecord) : []);

function listKeyOf(record: JsonObject): string | undefined {
  return Object.keys(record).find((key) => TESTS_KEY.test(key) && recordsIn(record[key]).length > 0);
}

function itemsOf(data: unknown): { route: Route; items: JsonObject[] } {
  if (!isRecord(data)) return { route: { holds: "list" }, items: recordsIn(data) };
  const key = listKeyOf(data);
  if (key !== undefined) return { route: { holds: "list", key }, items: recordsIn(data[key]) };
  const values = Object.values(data);
  const [first = {}, second = {}] = recordsIn(values);
  const areAlike = values.every(isRecord) && Object.keys(first).some((field) => field in second);
  return areAlike ? { route: { holds: "object" }, items: values } : { route: { holds: "test" }, items: [data] };
}

function testsIn(name: string, folder: string): ({ name: string } & Extract<Layout, { kind: "data" }>)[] {
  try {
    const { route, items } = itemsOf(readerFor(join(folder, name), folder).read.data());
    const groupKey = items[0] && listKeyOf(items[0]);
    const [groups, tests] = groupKey ? [items, items.flatMap((item) => recordsIn(item[groupKey]))] : [[], items];
    return tests.length > 0 ? [{ name, kind: "data", route: { ...route, groupKey }, groups, tests }] : [];
  } catch (error) {
    if (isUsageError(error)) return [];
    throw error;
  }
}

/** Data files describe tests unless most of them do not, as in a suite for a JSON parser. */
function dataIn(names: readonly string[], folder: string): Omit<Survey, "others"> | undefined {
  const candidates = largest(groupBy(names.filter(isDataFile), endingOf).values());
  const read = candidates.flatMap((name) => testsIn(name, folder));
  const alike = largest(groupBy(read, ({ route }) => JSON.stringify(route)).values());
  if (!alike[0] || alike.length * 2 < candidates.length) return undefined;
  const [tests, groups] = [alike.flatMap((file) => file.tests), alike.flatMap((file) => file.groups)];
  if (tests.length * 2 < names.length - names.filter(isDataFile).length) return undefined;
  return { layout: { kind: "data", route: alike[0].route, tests, groups }, fitting: alike.map(({ name }) => name) };
}

/** Throws `FileError` for a folder without files. */
export async function surveyTests(folder: string): Promise<Survey> {
  const isCandidate = (name: string): boolean => !NO_TEST.test(name) && !isToolFile(name) && !isSuiteFileName(name);
  const names = (await surveyFiles(["**"], folder)).filter((name) => isCandidate(posix.basename(name)));
  if (names.length === 0) throw fileError(folder, "holds no files of tests. Give --adopt the folder that does.");
  const found = pairsIn(names, endingOf) ??
    pairsIn(names, (name) => `/${posix.basename(name)}`) ??
    dataIn(names, folder) ?? { layout: { kind: "files" }, fitting: largest(groupBy(names, endingOf).values()) };
  const fitting = new Set(found.fitting);
  return { ...found, others: names.filter((name) => !fitting.has(name)) };
}
