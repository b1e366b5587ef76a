import { resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { formatPath, type JsonObject, type Path, valueAt } from "../../base/json.ts";
import { nearMissOf } from "../../base/near-miss.ts";
import { isFile } from "../../base/paths.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { firstOf } from "../../base/text.ts";
import type { Baseline } from "../../model/case.ts";
import { paramNames } from "../../model/params.ts";
import type { BuildContext } from "./build-context.ts";
import { paramIn, paramProblem } from "./params.ts";
import { type Step, stepNamedBy } from "./steps.ts";
import { dollarObjectsIn, isSubstitution, mapSubstitutions, placesOfSubstitutions } from "./substitute.ts";

const MOST_NAMES_SHOWN = 20;

/** Checks the substitutions in one case's inputs and patterns, and notes in each step what it uses. */
export class Templates {
  /** Of the steps so far. */
  stepNames: Set<string> | undefined;
  /** The steps are not known yet, so `$from` may name any. */
  takesAnyStep = false;
  readonly #context: BuildContext;
  readonly #problems: ValueProblem[];

  constructor(context: BuildContext, problems: ValueProblem[]) {
    this.#context = context;
    this.#problems = problems;
  }

  /** Reads each `$file` and checks each `$from`. A value without substitutions is handed back itself, and any other as a copy. */
  prepare(value: unknown, at: Path, field: string, step: Partial<Step>): unknown {
    const suspects = dollarObjectsIn(value);
    if (!suspects) return value;
    const flag = (message: string): void => void this.#problems.push({ path: [...at, field], message });
    for (const suspect of suspects) if (!isSubstitution(suspect)) this.#checkNearMiss(suspect, flag);
    if (!suspects.some(isSubstitution)) return value;
    step.isTemplate = true;
    const places = field === "expect" ? placesOfSubstitutions(value) : undefined;
    return mapSubstitutions(value, (found) => {
      if ("$from" in found) this.#noteUse(found.$from, step, flag);
      if (!("$file" in found)) return { ...found };
      try {
        return { $literal: this.#readFile(found.$file, places?.get(found), step) };
      } catch (error) {
        flag(`$file: ${messageOf(error)}`);
        return { $literal: "" };
      }
    });
  }

  /** `place` is where an answer has the text that the file is compared with. */
  #readFile(operand: unknown, place: Path | undefined, step: Partial<Step>): string {
    const { textFiles, folder, judging } = this.#context;
    const { path, text, mark } = textFiles.read(operand, folder, place !== undefined);
    if (!place) return text;
    const rewrite: Baseline["rewrite"] = (envelope) => {
      const answered = valueAt(judging.shape(envelope, step.detail ?? {}), formatPath(place));
      if (typeof answered !== "string") return undefined;
      if (answered !== text && !textFiles.isBaseline(path))
        throw new Error(
          "the suite also uses this file for something other than an expected text. Give the expected text a file of its own.",
        );
      return mark + answered;
    };
    (step.baselines ??= []).push({ file: path, rewrite });
    return text;
  }

  #noteUse(path: unknown, step: Partial<Step>, flag: (message: string) => void): void {
    const { params } = this.#context;
    const param = params && paramIn(path);
    if (params && param !== undefined) {
      const problem = paramProblem(param, params);
      if (problem) flag(problem);
      step.params = params;
      return;
    }
    const name = this.stepNames && stepNamedBy(String(path), this.stepNames);
    if (name !== undefined) (step.uses ??= new Set()).add(name);
    else if (!this.takesAnyStep) {
      const earlier = firstOf([...(this.stepNames ?? [])], MOST_NAMES_SHOWN).join(", ") || "none";
      flag(`{$from: "${path}"} names no earlier step. Earlier steps: ${earlier}`);
    }
  }

  #wouldServe(key: string, operand: string): boolean {
    const { folder, params } = this.#context;
    if (key === "$param") return paramNames(params?.defaults).includes(operand);
    if (key === "$file") return isFile(resolve(folder, operand));
    return this.stepNames !== undefined && stepNamedBy(operand, this.stepNames) !== undefined;
  }

  /** A `$` key is data, unless it is nearly a substitution and its value would serve one. Sent as it is, it could pass a negative case. */
  #checkNearMiss(object: JsonObject, flag: (message: string) => void): void {
    for (const [key, operand] of Object.entries(object)) {
      const meant =
        key[0] === "$" && typeof operand === "string" ? nearMissOf(key, ["$from", "$file", "$param"]) : undefined;
      if (meant === "$file" && "byteOrderMark" in object)
        flag("write {$file: {path: …, byteOrderMark: …}}, with the option inside $file.");
      else if (meant && this.#wouldServe(meant, String(operand)))
        flag(
          `"${key}" would be taken as data. Write {${meant}: …} with no other key, or put the object inside $literal.`,
        );
    }
  }
}
