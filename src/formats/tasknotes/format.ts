import { basename, dirname, join, resolve } from "node:path";
import type { Attempt } from "../../base/attempt.ts";
import { listOf } from "../../base/collections.ts";
import { getOwn, isRecord } from "../../base/json.ts";
import { isFile } from "../../base/paths.ts";
import type { Source, ValueProblem } from "../../base/problem.ts";
import { unknownName } from "../../base/suggest.ts";
import { type DataFile, readJsonFile, sourceAt } from "../../files/data-file.ts";
import { namesIn } from "../../files/find.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import type { Case } from "../../model/case.ts";
import { defineFormat, type LoadContext } from "../../model/format.ts";
import * as plain from "../../model/schemas/plain.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import { refuseMisplacedCases } from "../stray-cases.ts";
import { ASSERTIONS, DIRECTIVES } from "./assertions.ts";
import { CONTRACT } from "./contract.ts";
import { fixtureNames, fixturesFolder } from "./detector.ts";
import type { Fixture } from "./fixture-schema.ts";
import { manifestCounts } from "./manifest.ts";

const REQUIRED = {
  id: plain.name,
  section: plain.name,
  profile: plain.name,
  operation: plain.name,
  assertion: plain.name,
  input: plain.object,
};

export const plainFixture = plain.fields<Fixture>(
  { ...REQUIRED, requires: plain.nullish(plain.names), expect: plain.nullish(plain.object) },
  Object.keys(REQUIRED),
);

function buildFixture(fixture: Fixture, source: Source): Attempt<Case, ValueProblem[]> {
  const { id, section, profile, operation, assertion, requires, input } = fixture;
  const expect = fixture.expect ?? undefined;
  const known = getOwn(ASSERTIONS, assertion);
  const problems = expect ? checkPattern(expect, ["expect"], { directives: DIRECTIVES }) : [];
  if (!known)
    problems.push({ path: ["assertion"], message: unknownName("assertion", assertion, Object.keys(ASSERTIONS)) });
  if (known?.needsExpect && !expect)
    problems.push({ path: ["expect"], message: `${assertion} needs "expect", a pattern for the envelope` });
  if (problems.length > 0) return { ok: false, error: problems };
  const gates = gatesOf([profile], requires ?? [], [section]);
  const detail = assertion === "envelope_equals" ? undefined : { assertion };
  return { ok: true, value: new CallCase({ id, source, gates, operation, input, expect, detail }, known?.judge) };
}

async function readFixtures(data: DataFile, cases: Case[], context: LoadContext): Promise<void> {
  const isList = Array.isArray(data.value);
  const fixtures = listOf(data.value ?? []);
  if (fixtures.length === 0)
    context.fault({ file: data.file, line: 1 }, "holds no fixture. Add one, or remove the file.");
  for (let index = 0; index < fixtures.length; index++) {
    const fixture = fixtures[index];
    const value = plainFixture(fixture);
    const checked =
      value === plain.NOT_PLAIN
        ? (await import("./fixture-schema.ts")).checkFixture(fixture)
        : { ok: true as const, value };
    const source = { file: data.file, line: isList ? data.itemLine(index) : 1 };
    const built = checked.ok ? buildFixture(checked.value, source) : checked;
    if (built.ok) cases.push(built.value);
    else
      for (const { path, message } of built.error)
        context.fault(sourceAt(data, isList ? [index, ...path] : path), message);
  }
}

async function specVersion(root: string): Promise<string | undefined> {
  const { value } = isFile(join(root, "package.json"))
    ? await readJsonFile(join(root, "package.json"))
    : { value: undefined };
  return isRecord(value) && typeof value.version === "string" ? value.version : undefined;
}

export default defineFormat({
  name: "tasknotes",
  async load(context) {
    const folder = isFile(context.path) ? dirname(context.path) : fixturesFolder(context.path);
    const cases: Case[] = [];
    for (const file of isFile(context.path) ? [basename(context.path)] : fixtureNames(folder)) {
      await context.attempt(async () => readFixtures(await readJsonFile(join(folder, file)), cases, context));
    }
    await refuseMisplacedCases(context, { folder, extension: ".json" });
    const isInRepository = basename(dirname(folder)) === "conformance";
    const root = isInRepository ? resolve(folder, "../..") : folder;
    const manifest = join(dirname(folder), "manifest.json");
    if (isFile(manifest)) context.files.add(manifest);
    const specFiles = namesIn(root).filter((file) => /^\d\d-.+\.md$/i.test(file));
    const { TASKNOTES_ADAPTER, CONFORMANCE_REQUIRE_FULL_COVERAGE } = process.env;
    return {
      ...CONTRACT,
      name: "tasknotes",
      version: isInRepository ? await specVersion(root) : undefined,
      root,
      cases,
      expectsPatterns: true,
      spec: specFiles.length > 0 ? { files: specFiles } : undefined,
      statedCounts: async () => (isFile(manifest) ? manifestCounts(manifest, cases) : []),
      defaults: { impl: TASKNOTES_ADAPTER || undefined, noSkip: CONFORMANCE_REQUIRE_FULL_COVERAGE === "1" },
    };
  },
});
