import { formatPath, mapValues } from "../../base/json.ts";
import { nearMissOf } from "../../base/near-miss.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { unknownName } from "../../base/suggest.ts";
import { errorInFile, readJsonFile } from "../../files/data-file.ts";
import { fileError } from "../../files/read.ts";
import type { Baseline, CaseInfo } from "../../model/case.ts";
import { checkValue } from "../../model/schemas/common.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import { withoutOwnFields } from "../own-fields.ts";
import { baselinePath, readBaseline, rewriteBaseline } from "./baseline.ts";
import { type CaseFile, caseFileSchema, type FlagField } from "./case-file.ts";
import { comparisonFor, type Extensions, type OutputComparison } from "./comparison.ts";
import { isCaseFile } from "./detector.ts";
import { keyOf, readCommandInput } from "./input.ts";
import { commandJudge, usableOutput } from "./judge.ts";

export interface CommandCase {
  testCase: CallCase;
  comparison?: OutputComparison;
}

const TIER_TARGETS = ["reader", "verifier"];
/** Every other target is a profile, which an implementation must claim. */
const OPEN_TARGETS = [...TIER_TARGETS, "starter-products"];

/** A misspelled tier would be a profile that nobody claims, and its case a skip. */
function flagMisspelledTarget({ target }: CaseFile, flag: FlagField): void {
  if (target !== undefined && !OPEN_TARGETS.includes(target) && nearMissOf(target, OPEN_TARGETS, 1))
    flag(["target"], unknownName("target", target, OPEN_TARGETS));
}

function selectors(written: CaseFile): Pick<CaseInfo, "gates" | "tags"> {
  const { target, format_version, requires_capabilities, rules } = written;
  const tier = written.tier ?? TIER_TARGETS.find((name) => name === target);
  const keyed = Object.entries({ tier, target, "format-version": format_version }).filter(([, value]) => value);
  const profile = target === undefined || OPEN_TARGETS.includes(target) ? [] : [target];
  return {
    gates: gatesOf(profile, requires_capabilities ?? [], rules),
    tags: [...keyed.map(([key, value]) => `${key}:${value}`), ...written.tags],
  };
}

/** The baseline in the place where an answer has what it is compared with. */
function expectedOutput(
  { output, baseline: readAs }: OutputComparison,
  field: string | undefined,
  baseline: unknown,
): object {
  if (readAs === undefined) return {};
  if (output === "text") return { stdout: baseline };
  return { json: readAs === "text" ? { [field ?? ""]: baseline } : baseline };
}

/** All else that decides the verdict. Where the baseline came from does not. */
function detailOf({ expect }: CaseFile, { baseline }: OutputComparison, { masks }: Extensions): CaseInfo["detail"] {
  const { exit_code, file, baseline_field, baseline_pointer, ignore, ...detail } = expect;
  if (baseline !== "text" || !masks) return detail;
  return { ...detail, suiteMasks: mapValues(masks, ({ pattern, replace }) => [String(pattern), replace]) };
}

/** `inputs` are those of all the suite's cases, which an answer must not replace. */
function baselinesOf(
  written: CaseFile,
  comparison: OutputComparison,
  root: string,
  inputs: ReadonlySet<string>,
): Baseline[] | undefined {
  const { baseline: as, fitted } = comparison;
  if (!as || !fitted) return undefined;
  const file = baselinePath(written, root);
  const rewrite: Baseline["rewrite"] = (envelope, present) => {
    const output = usableOutput(envelope, written.expect.exit_code, comparison);
    if (output === undefined || inputs.has(keyOf(file, root)) || isCaseFile(file)) return undefined;
    return rewriteBaseline(written, as, present, (baseline) => fitted(output, baseline));
  };
  return [{ file, place: 0, rewrite }];
}

/** Collects what is wrong with a case file. */
function problemList(): [ValueProblem[], FlagField] {
  const problems: ValueProblem[] = [];
  return [problems, (path, message) => void problems.push({ path, message: `${formatPath(path)}: ${message}` })];
}

/** Throws a `FileError` with all that is wrong with the case. A comparison that we lack stops only a run that selects the case. */
export async function readCase(
  path: string,
  root: string,
  extensions: Extensions,
  inputs: Set<string>,
): Promise<CommandCase> {
  const data = await readJsonFile(path);
  if (data.value === undefined) throw fileError(path, "is empty. Write a case in it, or delete it.");
  const checked = checkValue(caseFileSchema, withoutOwnFields(data.value));
  if (!checked.ok) throw errorInFile(data, checked.error);
  const written = checked.value;
  const [[problems, flag], [lacking, flagLacking]] = [problemList(), problemList()];
  const comparison = comparisonFor(written, extensions, flagLacking);
  const commandInput = readCommandInput(written, root, flag);
  for (const name of Object.keys(commandInput.files)) inputs.add(name);
  flagMisspelledTarget(written, flag);
  const isUsable = comparison !== undefined && lacking.length === 0;
  const baseline =
    isUsable && comparison.baseline ? await readBaseline(written, comparison.baseline, root, flag) : undefined;
  if (problems.length > 0) throw errorInFile(data, [...lacking, ...problems]);
  const common = {
    id: written.id,
    source: { file: data.file, line: 1 },
    ...selectors(written),
    note: written.note ?? written.description,
    operation: written.command,
  };
  if (!isUsable) {
    const error = errorInFile(data, lacking);
    const info = { ...common, input: commandInput, detail: written.expect, unusable: error.problems };
    return { testCase: new CallCase(info, () => Promise.reject(error)) };
  }
  const { exit_code, field } = written.expect;
  const info = {
    ...common,
    input: { ...commandInput, output: comparison.output },
    expect: { ok: exit_code === 0, result: { exit_code, ...expectedOutput(comparison, field, baseline) } },
    detail: detailOf(written, comparison, extensions),
    baselines: baselinesOf(written, comparison, root, inputs),
  };
  return { testCase: new CallCase(info, commandJudge(exit_code, comparison, baseline)), comparison };
}
