import { basename, dirname, join, relative, sep } from "node:path";
import * as z from "zod";
import { repeatNumberer } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { valueAt } from "../../base/json.ts";
import { displayPath, extensionOf, isFile, isFolder } from "../../base/paths.ts";
import { errorInFile, readJsonFile } from "../../files/data-file.ts";
import { findFiles, namesIn } from "../../files/find.ts";
import { fileError } from "../../files/read.ts";
import type { Case } from "../../model/case.ts";
import { defineFormat, type LoadContext } from "../../model/format.ts";
import { checkValue, fields } from "../../model/schemas/common.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import { switchOption } from "../options.ts";
import { refuseMisplacedCases } from "../stray-cases.ts";
import { holdsGroups, isDialectName, jsonNames, locateTests } from "./detector.ts";
import { DEFAULT_DIALECT, type DialectFolder, dialectNamed } from "./dialects.ts";
import { type RegistryFor, readRemotes } from "./remotes.ts";

const OPERATION = "validate";
/** The subfolders of a dialect that run only under the option of their name. Any other, such as v1's `format`, is required. */
const ON_REQUEST = ["optional", "proposals"];
const NOT_TESTS = ["remotes", "node_modules"];

const anyValue = z.custom((value) => value !== undefined);

const described = { description: z.string(), comment: z.unknown().optional() };

const groupSchema = fields({
  ...described,
  specification: z.unknown().optional(),
  schema: anyValue,
  tests: z.array(fields({ ...described, data: anyValue, valid: z.boolean() })).min(1, "holds no test"),
});

const groupsSchema = z
  .array(groupSchema, { error: "expected a list of groups, each with `description`, `schema` and `tests`" })
  .min(1, "holds no group. Add one, or remove the file.");

interface SchemaTest {
  testCase: Case;
  /** The description of its group. */
  group: string;
}

interface TestFile {
  path: string;
  /** Its path within the dialect's folder, without the extension. */
  stem: string;
}

async function readTestFile(
  { path, stem }: TestFile,
  dialect: DialectFolder,
  registryFor: RegistryFor,
): Promise<SchemaTest[]> {
  const data = await readJsonFile(path);
  const checked = checkValue(groupsSchema, data.value);
  if (!checked.ok) throw errorInFile(data, checked.error);
  const gates = gatesOf([], [dialect.uri]);
  const tags = stem.includes("/") ? stem.split("/").slice(0, -1) : undefined;
  // The suite has no ids, and nothing keeps two of its descriptions apart.
  const unique = repeatNumberer("#");
  return checked.value.flatMap(({ description, schema, tests }, index) => {
    const source = { file: data.file, line: data.itemLine(index) };
    const registry = registryFor(stem, schema);
    return tests.map((test) => {
      const id = unique(`${stem}/${description}/${test.description}`);
      const input = { dialect: dialect.uri, schema, instance: test.data, ...(registry && { registry }) };
      const expect = { ok: true, result: { valid: test.valid } };
      return {
        testCase: new CallCase({ id, source, gates, tags, operation: OPERATION, input, expect }),
        group: description,
      };
    });
  });
}

async function findTestFiles(context: LoadContext, folder: string, leftOut: readonly string[]): Promise<TestFile[]> {
  const names = isFile(context.path)
    ? [relative(folder, context.path).replaceAll(sep, "/")]
    : [...jsonNames(folder), ...(await findFiles(["*/**/*.json", ...leftOut.map((name) => `!${name}/**`)], folder))];
  return names.map((name) => ({ path: join(folder, name), stem: name.replace(/\.json$/i, "") }));
}

function chooseDialect({ path, options }: LoadContext): { dialect: DialectFolder; folder: string; tests: string } {
  const { tests, dialect: pointedAt } = locateTests(path);
  const name = pointedAt ?? options.dialect ?? DEFAULT_DIALECT;
  const dialect = dialectNamed(name, tests);
  if (options.dialect !== undefined && dialectNamed(options.dialect, tests).name !== dialect.name)
    throw new UsageError(`--set dialect=${options.dialect} contradicts the path, which is in ${name}. Drop one.`);
  const present = namesIn(tests).filter(isDialectName);
  if (present.includes(name)) return { dialect, folder: join(tests, name), tests };
  if (present.length > 0)
    throw fileError(tests, `has no folder ${name}. Choose with --set dialect=NAME from: ${present.join(", ")}`);
  // One's own tests in this format need no folder for their dialect.
  return { dialect, folder: isFile(tests) ? dirname(tests) : tests, tests };
}

export default defineFormat({
  name: "json-schema",
  options: {
    dialect: `the name of a dialect's folder (default: ${DEFAULT_DIALECT})`,
    optional: "also run the tests in optional/",
    proposals: "also run the tests in proposals/",
  },
  async load(context) {
    const { dialect, folder, tests } = chooseDialect(context);
    const root = basename(tests) === "tests" || isFile(tests) ? dirname(tests) : tests;
    const remotes = join(root, "remotes");
    const registryFor = await readRemotes(remotes, dialect, context);
    const read: SchemaTest[][] = [];
    const leftOut = [...NOT_TESTS, ...ON_REQUEST.filter((name) => !switchOption(context, name))];
    for (const file of await findTestFiles(context, folder, leftOut)) {
      read.push((await context.attempt(() => readTestFile(file, dialect, registryFor))) ?? []);
      if (file.stem === "refRemote" && !isFolder(remotes))
        context.fault(
          { file: displayPath(file.path) },
          `needs the folder ${displayPath(remotes)}. Copy it from the suite.`,
        );
    }
    // A .json file in a subfolder has either been read or waits for its option.
    const isPlaced = (path: string): boolean => path.startsWith(folder + sep) && extensionOf(path) === "json";
    await refuseMisplacedCases(context, {
      folder,
      extension: ".json",
      holdsCases: (path) => !isPlaced(path) && holdsGroups(path),
    });
    const groupOf = new Map(read.flat().map(({ testCase, group }) => [testCase.id, group]));
    return {
      name: "json-schema",
      version: dialect.name,
      root,
      cases: read.flat().map(({ testCase }) => testCase),
      conventions: { describeCase: (id) => groupOf.get(id) },
      capabilities: [dialect.uri],
      operations: { [OPERATION]: [] },
      stubs: {
        "always-valid": () => ({ ok: true, result: { valid: true } }),
        "never-valid": () => ({ ok: true, result: { valid: false } }),
      },
      sameAnswer: (a, b) => a.ok === b.ok && valueAt(a, "result.valid") === valueAt(b, "result.valid"),
    };
  },
});
