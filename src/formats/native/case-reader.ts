import { dirname, resolve } from "node:path";
import { yieldIfDue } from "../../base/deadline.ts";
import { FileError } from "../../base/errors.ts";
import { isRecord, type Path } from "../../base/json.ts";
import { displayPath, isScript } from "../../base/paths.ts";
import type { FileProblem, Problem, Source } from "../../base/problem.ts";
import { firstOf, plural } from "../../base/text.ts";
import { type DataFile, isDataFile, isJsonLines, readDataFile } from "../../files/data-file.ts";
import { distinctFiles } from "../../files/find.ts";
import { type LinePlace, readJsonLines } from "../../files/json-file.ts";
import { isOwnFile, isOwnRecord } from "../../files/own-files.ts";
import { fileError } from "../../files/read.ts";
import type { Case } from "../../model/case.ts";
import { tagScalar } from "../../model/extended-values.ts";
import type { LoadContext } from "../../model/format.ts";
import { SHORTHAND_KEYS } from "../../model/suite-definition.ts";
import { RARE_FIELDS } from "../call-case.ts";
import { checksNothing, NO_EXPECTATION } from "../check-suite.ts";
import { buildCases, isDraft } from "./build-case.ts";
import type { BuildContext, SuiteContext } from "./build-context.ts";
import type { Mapping } from "./map-file.ts";
import { countCallKeys } from "./recognise-cases.ts";
import { CaseStore } from "./stored-case.ts";
import { UndefinedInputs } from "./undefined-inputs.ts";

/** One mistake in a generator repeats in every case, and explaining them all would take long and tell nothing more. */
const MOST_PROBLEMS = 100;
const MOST_NAMED = 5;

/** `empty` is a file with no value at all; `other` is a report, a recording, a badge, drafted requirements or a list of known failures. */
export type FileContent = "cases" | "empty" | "empty-list" | "other";

function contentOf(value: unknown): FileContent {
  if (value == null) return "empty";
  if (!Array.isArray(value)) return isOwnRecord(value) ? "other" : "cases";
  return value.length === 0 ? "empty-list" : value.every(isOwnRecord) ? "other" : "cases";
}

function hasCaseForm(item: unknown, suite: SuiteContext): boolean {
  return (
    isRecord(item) &&
    countCallKeys(item, suite) + ["id", "steps", ...SHORTHAND_KEYS].filter((key) => key in item).length > 1
  );
}

/** Whether a `CaseStore` can build it again. */
function isPlain(testCase: Case): boolean {
  return testCase.skip === undefined && !testCase.sequence && RARE_FIELDS.every((key) => testCase[key] === undefined);
}

/** Reads the cases of one file. */
export class CaseReader {
  readonly path: string;
  readonly cases: Case[] = [];
  readonly problems: FileProblem[] = [];
  content: FileContent = "cases";
  drafts = 0;
  isMapped = false;
  /** It has items, and none was even meant as a case. */
  isForeign: boolean | undefined;
  /** Where code made its cases. */
  inputs: UndefinedInputs | undefined;
  /** The other files that a mapped file's cases use. */
  neighbours: string[] = [];
  readonly #file: string;
  readonly #context: BuildContext;

  constructor(path: string, suite: SuiteContext) {
    this.path = path;
    this.#file = displayPath(path);
    this.#context = { ...suite, folder: dirname(path), fromCode: isScript(path) };
  }

  async read(name: string, how?: Mapping): Promise<void> {
    const beyondJson = this.#context.values && tagScalar;
    try {
      if (how) await this.#readMapped(how, name);
      else if (isJsonLines(this.path)) await this.#readLines();
      else if (isDataFile(this.path)) await this.readData(await readDataFile(this.path, { beyondJson }), []);
      else
        throw fileError(
          this.path,
          "is not a case file (.json, .jsonl or .yaml) or a document (.md). Narrow the `cases` globs, or read it with `cases.map`.",
        );
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.problems.push(...error.problems);
    }
  }

  /** `at` leads to the list of cases, which may also be a lone case. `isOther` tells its items that are not meant as cases. */
  async readData(
    data: DataFile,
    at: Path,
    value: unknown = data.value,
    isOther?: (item: unknown) => boolean,
  ): Promise<void> {
    this.content = contentOf(value);
    if (this.content !== "cases") return;
    if (at.length > 0) this.isForeign = false;
    if (this.#context.fromCode) this.inputs = new UndefinedInputs();
    const isList = Array.isArray(value);
    const items = isList ? value : [value];
    await this.#context.checker.prepareFor(items);
    for (const [index, item] of items.entries()) {
      if (isOther?.(item)) continue;
      const path = isList ? [...at, index] : at;
      const line = (isList && at.length === 0 ? data.itemLine(index) : undefined) ?? data.lineAt(path);
      for (const built of this.#build(item, line, (inner) => data.lineAt([...path, ...inner]))) this.cases.push(built);
    }
  }

  /** `lineAt` gives the line of a part of the case. Without it, every part is on the case's own line. */
  #build(written: unknown, line: number, lineAt?: (path: Path) => number): readonly Case[] {
    if (this.problems.length > MOST_PROBLEMS) return [];
    if (isDraft(written)) {
      this.drafts++;
      return [];
    }
    const file = this.#file;
    const { cases, problems } = buildCases(
      written,
      { file, line },
      this.#context,
      this.#context.fromCode ? undefined : lineAt,
    );
    this.isForeign =
      this.isForeign !== false &&
      problems.length > 0 &&
      !this.#context.fromCode &&
      !hasCaseForm(written, this.#context);
    if (problems.length === 0 && cases.some(checksNothing))
      problems.push({ path: ["expect"], message: NO_EXPECTATION });
    if (problems.length === 0) this.inputs?.note(written, { file, line });
    for (const { path, message } of problems) {
      const prefix = isRecord(written) && written.id != null ? `case "${String(written.id)}": ` : "";
      this.problems.push({ source: { file, line: lineAt?.(path) ?? line }, message: prefix + message });
    }
    if (this.problems.length > MOST_PROBLEMS)
      this.problems.push({ source: { file, line }, message: "the rest of this file is read once these are fixed." });
    return cases;
  }

  async #readLines(): Promise<void> {
    const checked = { ...this.#context, wasChecked: true };
    const rebuild = (written: unknown, source: Source): Case => buildCases(written, source, checked).cases[0] as Case;
    const store = new CaseStore(this.#file, rebuild);
    let isRecording = false;
    this.content = "empty";
    const take = (written: unknown, { line, block }: LinePlace): void => {
      for (const testCase of this.#build(written, line))
        this.cases.push(block && isPlain(testCase) ? store.store(testCase, block, line) : testCase);
    };
    await readJsonLines(this.path, (written, place) => {
      if (this.content === "empty") isRecording = isRecord(written) && "concordat" in written && isOwnRecord(written);
      if (this.content !== "cases") this.content = isRecording || isOwnRecord(written) ? "other" : "cases";
      if (isRecording) return undefined;
      const loading = this.#context.checker.prepareFor([written]);
      return loading ? loading.then(() => take(written, place)) : take(written, place);
    });
  }

  async #readMapped(how: Mapping, name: string): Promise<void> {
    this.isMapped = true;
    if (how.isUsers) this.inputs = new UndefinedInputs();
    const { mapFile } = await import("./map-file.ts");
    const { cases, isBlank, neighbours, sources, lineOf } = await mapFile(this.path, name, how, this.#context.root);
    for (const source of sources) this.#context.textFiles.protect(source);
    Object.assign(this.#context, { fromCode: true, distinctId: how.distinctId });
    await this.#context.checker.prepareFor(cases);
    for (const [index, written] of cases.entries())
      for (const built of this.#build(written, lineOf(written, index))) this.cases.push(built);
    this.neighbours = [...neighbours, ...this.cases.flatMap(({ baselines = [] }) => baselines.map(({ file }) => file))];
    if (isBlank && this.cases.length + this.problems.length === 0) this.content = "empty";
  }
}

/** With `how`, the files are other people's data, for its `map`. */
export async function readFiles(
  names: readonly string[],
  folder: string,
  suite: SuiteContext,
  how?: Mapping,
): Promise<CaseReader[]> {
  const readers: CaseReader[] = [];
  for (const name of how ? distinctFiles(names, folder) : names) {
    if (how && (await isOwnFile(resolve(folder, name)))) continue;
    const reader = new CaseReader(resolve(folder, name), suite);
    await reader.read(name, how);
    readers.push(reader);
    await yieldIfDue();
  }
  return readers;
}

/** One short message for all the files that are something else altogether, such as fixtures or another project's tests. */
function refuseForeign([first, ...others]: readonly CaseReader[], fault: LoadContext["fault"]): void {
  const [problem] = first?.problems ?? [];
  if (!problem) return;
  const names = others.map(({ path }) => displayPath(path));
  const also = names.length > 0 ? `\n  The same goes for ${firstOf(names, MOST_NAMED).join(", ")}.` : "";
  fault(
    problem.source,
    `holds nothing in the form of a case: ${problem.message}${also}
  For fixtures, name the case files under \`cases\` in suite.yaml, where "!PATH" leaves a file out.
  For another project's tests, \`concordat init DIR --adopt FOLDER\` writes a suite.mjs whose \`map\` turns them into cases.`,
  );
}

/** Hands the readers' problems to `fault`, with one for each file that holds nothing. */
export function collectCases(
  readers: readonly CaseReader[],
  fault: LoadContext["fault"],
): { cases: Case[]; warnings: Problem[] } {
  const warnings: Problem[] = [];
  const isForeign = (reader: CaseReader): boolean => reader.isForeign === true;
  refuseForeign(readers.filter(isForeign), fault);
  for (const { path, cases, problems, drafts, content } of readers.filter((reader) => !isForeign(reader))) {
    const file = displayPath(path);
    for (const { source, message } of problems) fault(source, message);
    if (drafts > 0)
      warnings.push({
        kind: "drafts",
        message: `${file} holds ${plural(drafts, "draft")}. A draft runs once it has an \`expect\` and no \`draft\` field.`,
      });
    if (cases.length + problems.length + drafts > 0) continue;
    if (content === "cases")
      warnings.push({ kind: "no-cases", message: `${file} yields no case through \`cases.map\`.` });
    else {
      const orRename =
        content === "empty-list" ? " If it is an empty list of known failures, name it NAME.known.yaml." : "";
      fault({ file, line: 1 }, `holds no case. Add one, or remove the file.${orRename}`);
    }
  }
  // A very large suite is mostly one file, whose list need not be copied.
  const cases = readers.length === 1 ? (readers[0] as CaseReader).cases : readers.flatMap((reader) => reader.cases);
  return { cases, warnings };
}
