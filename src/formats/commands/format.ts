import { basename, dirname, join, resolve } from "node:path";
import { valueAt } from "../../base/json.ts";
import { isFile } from "../../base/paths.ts";
import { readJsonFile } from "../../files/data-file.ts";
import { surveyFiles } from "../../files/find.ts";
import type { ClaimRules } from "../../model/claim.ts";
import { defineFormat, type LoadContext } from "../../model/format.ts";
import { checkFields } from "../../model/schemas/common.ts";
import { refuseMisplacedCases } from "../stray-cases.ts";
import { caseFileSchema } from "./case-file.ts";
import type { Extensions } from "./comparison.ts";
import { subcommands } from "./convention.ts";
import { findCaseFiles, isCaseFile } from "./detector.ts";
import { inputFiles } from "./input.ts";
import { shapeOutcome } from "./judge.ts";
import { type CommandCase, readCase } from "./read-case.ts";

function rootOf(casesFolder: string, { options, suiteFile }: LoadContext): string {
  if (options.root !== undefined) {
    const isFromSuiteFile = suiteFile && valueAt(suiteFile.settings, "set.root") === options.root;
    return resolve(isFromSuiteFile ? dirname(suiteFile.path) : ".", options.root);
  }
  if (basename(casesFolder) !== "cases") return casesFolder;
  const parent = dirname(casesFolder);
  return basename(parent) === "runner" ? resolve(parent, "../..") : parent;
}

/** The later form lists its profiles beside the cases, which lets a mistyped `target` be told from a profile. */
async function listedProfiles(casesFolder: string): Promise<ClaimRules["profiles"]> {
  const file = join(casesFolder, "../vocabulary.json");
  const names = isFile(file) ? valueAt((await readJsonFile(file)).value, "profiles") : undefined;
  return Array.isArray(names) ? Object.fromEntries(names.map((name) => [String(name), {}])) : undefined;
}

function isCase(item: unknown): boolean {
  return checkFields(caseFileSchema, item, [], []) !== undefined;
}

export default defineFormat({
  name: "commands",
  options: { root: "the folder that the cases' paths start from, and in which commands run" },
  suiteKeys: ["masks", "projections", "comparisons"],
  async load(context) {
    const { folder, files } = findCaseFiles(context.path);
    const root = rootOf(folder, context);
    const extensions: Extensions = context.suiteFile?.settings ?? {};
    const inputs = new Set<string>();
    const read: CommandCase[] = [];
    for (const file of files)
      await context.attempt(async () => read.push(await readCase(file, root, extensions, inputs)));
    // A folder of the name `cases` further down is another suite's.
    const names =
      dirname(folder) === context.path ? await surveyFiles(["**/*.case.json", "!**/cases/*"], context.path) : [];
    const elsewhere = names.map((name) => join(context.path, name));
    await refuseMisplacedCases(context, { folder, extension: ".case.json", isCase, holdsCases: isCaseFile, elsewhere });
    const cases = read.map(({ testCase }) => testCase);
    const comparisons = new Map(read.map(({ testCase, comparison }) => [testCase.id, comparison]));
    return {
      name: basename(root),
      root,
      cases,
      profiles: await listedProfiles(folder),
      emptyClaim: { profiles: "none", capabilities: "all" },
      openProfiles: true,
      conventions: subcommands(root, cases),
      // The built-in stubs have no exit code, so they would fail even a case that asks for nothing else.
      stubs: {
        reject: () => ({ ok: false, error: "invalid", result: { exit_code: 1, json: {}, stdout: "" } }),
        accept: () => ({ ok: true, result: { exit_code: 0, json: {}, stdout: "" } }),
      },
      shapeAnswer(envelope, { id }) {
        const comparison = comparisons.get(id);
        return comparison ? shapeOutcome(envelope, comparison) : envelope;
      },
      subject: inputFiles,
    };
  },
});
