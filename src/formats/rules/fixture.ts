import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import type * as z from "zod";
import { formatPath, isRecord, type JsonObject, mapValues } from "../../base/json.ts";
import { isFile, isFolder } from "../../base/paths.ts";
import { unknownName } from "../../base/suggest.ts";
import { compareStrings } from "../../base/text.ts";
import { type DataFile, errorInFile, readJsonFile } from "../../files/data-file.ts";
import { fileError, readText } from "../../files/read.ts";
import type { Texts } from "../../model/agreement-hooks.ts";
import type { Ask, Case, Judgement } from "../../model/case.ts";
import { checkValue } from "../../model/schemas/common.ts";
import { gatesOf } from "../call-case.ts";
import { withoutOwnFields } from "../own-fields.ts";
import { UnusableAnswer } from "./answers.ts";
import { EXPRESSION_FILE, isSource } from "./calls.ts";
import { checkExpression } from "./check-expression.ts";
import { checkProject, checkRoundTrip } from "./check-project.ts";
import { keyOrders } from "./compare-values.ts";
import { EXPECTATIONS, type Kind, type WrittenFixture } from "./expectations.ts";

export const [FULL, DATA_HOST] = ["full", "data-host"];

/** What differs between the kinds of fixture. */
interface Parts extends Pick<Case, "operation" | "input" | "expect" | "detail" | "stateful"> {
  /** For a fixture that lists none. */
  profiles: string[];
  check(ask: Ask): Promise<Judgement>;
}

function profilesOfSources(sources: readonly string[]): string[] {
  return sources.some((source) => /\bnew\s+[A-Za-z_$]/.test(source)) ? [FULL] : [FULL, DATA_HOST];
}

/** A case's hash ignores the order of keys, which here decides the verdict. So an order that is not sorted is spelt out. */
function keyOrderOf(values: JsonObject): JsonObject | undefined {
  const unsorted = Object.entries(values)
    .flatMap(([name, value]) => [...keyOrders(value, [name])])
    .filter(({ keys }) => keys.toSorted().some((key, index) => key !== keys[index]));
  return unsorted.length > 0
    ? Object.fromEntries(unsorted.map(({ path, keys }) => [formatPath(path), keys]))
    : undefined;
}

function readProject(folder: string): Texts {
  const files = (isFolder(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .filter((path) => isSource(path) && !isFolder(join(folder, path)))
    .map((path) => path.split(sep).join("/"))
    .sort(compareStrings);
  if (files.length === 0) throw fileError(folder, "holds no .ts file. A project fixture keeps its sources here.");
  return Object.fromEntries(files.map((file) => [file, readText(join(folder, file))]));
}

function expressionParts(folder: string, written: WrittenFixture<"expression">): Parts {
  const { shape, fold, value, rejectAt, rejectRule } = written;
  const input = { source: readText(join(folder, EXPRESSION_FILE)), export: written.export };
  const expect = { shape, fold, value: fold === "fold" ? value : undefined, rejectAt, rejectRule };
  return {
    operation: "foldExport",
    input,
    expect: { ...expect, keyOrder: keyOrderOf({ value: expect.value }) },
    profiles: profilesOfSources([input.source]),
    check: (ask) => checkExpression(ask, input, expect),
  };
}

function projectParts(folder: string, written: WrittenFixture<"project">): Parts {
  const { rules, note, profiles, project, roundtrip, $schema, host, mode, reasonsMayDiffer, ...expect } = written;
  const input = { files: readProject(join(folder, "project")), host, mode };
  const keyOrder = Object.entries(mapValues(expect.exports ?? {}, keyOrderOf)).filter(([, order]) => order);
  return {
    operation: "foldProject",
    input,
    expect: { ...expect, keyOrder: keyOrder.length > 0 ? Object.fromEntries(keyOrder) : undefined },
    detail: reasonsMayDiffer ? { reasonsMayDiffer: true } : undefined,
    // A repeated question shows an impurity only if the same process gets it, with no other call between.
    stateful: true,
    profiles: host || expect.tentative || expect.taintedBy ? [FULL] : profilesOfSources(Object.values(input.files)),
    check: (ask) => checkProject(ask, input, expect),
  };
}

async function roundTripParts(folder: string, { host }: WrittenFixture<"roundtrip">): Promise<Parts> {
  const path = join(folder, "value.json");
  const { value: namespace } = await readJsonFile(path);
  if (!isRecord(namespace)) throw fileError(path, "must hold an object that gives each export its value.", 1);
  const input = { namespace, host };
  return {
    operation: "generate",
    input,
    expect: { exports: namespace, keyOrder: keyOrderOf(namespace) },
    // The second call follows from the first, and whoever declines it has not finished.
    stateful: true,
    profiles: [DATA_HOST],
    check: (ask) => checkRoundTrip(ask, input),
  };
}

function partsOf(kind: Kind, folder: string, written: WrittenFixture<Kind>): Parts | Promise<Parts> {
  if (kind === "roundtrip") return roundTripParts(folder, written);
  return kind === "project"
    ? projectParts(folder, written as WrittenFixture<"project">)
    : expressionParts(folder, written as WrittenFixture<"expression">);
}

function readExpectation(data: DataFile, kind: Kind, hostNames: readonly string[]): WrittenFixture<Kind> {
  const checked = checkValue(EXPECTATIONS[kind] as z.ZodType<WrittenFixture<Kind>>, withoutOwnFields(data.value));
  if (!checked.ok) throw errorInFile(data, checked.error);
  const host = "host" in checked.value ? checked.value.host : undefined;
  if (host === undefined || hostNames.includes(host)) return checked.value;
  throw errorInFile(data, [{ path: ["host"], message: unknownName("host", host, hostNames) }]);
}

function unusableAsError(error: unknown): Judgement {
  if (!(error instanceof UnusableAnswer)) throw error;
  return { mismatches: [], error: { kind: "protocol", message: error.message } };
}

/** Throws `FileError`. */
export async function readFixture(fixtures: string, id: string, hostNames: readonly string[]): Promise<Case> {
  const folder = join(fixtures, id);
  const path = join(folder, "expect.json");
  if (!isFile(path)) throw fileError(folder, "has no expect.json. Add one, or move the folder out of the fixtures.");
  const data = await readJsonFile(path);
  if (!isRecord(data.value)) throw fileError(path, 'must hold an object, with "rules" and the expectations.', 1);
  const kind = data.value.roundtrip === true ? "roundtrip" : data.value.project === true ? "project" : "expression";
  const written = readExpectation(data, kind, hostNames);
  const { profiles, check, ...call } = await partsOf(kind, folder, written);
  return {
    ...call,
    id,
    source: { file: data.file, line: 1 },
    gates: gatesOf(written.profiles ?? profiles, [], written.rules),
    tags: [kind],
    note: written.note,
    check: (ask) => check(ask).catch(unusableAsError),
  };
}
