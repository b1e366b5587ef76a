import { posix } from "node:path";
import { listOf } from "../../base/collections.ts";
import { compareStrings, preview } from "../../base/text.ts";
import type { WriterSettings } from "../options.ts";
import { type ContractProblem, violation } from "../problem.ts";
import { STATE_CATEGORIES } from "../writer.ts";

export const CATEGORIES_IN_WORDS = "cache, telemetry, secret or runtime";

export function isCategory(value: unknown): boolean {
  return STATE_CATEGORIES.some((category) => category === value);
}

function covers(declared: string, file: string): boolean {
  const path = posix.normalize(declared.replaceAll("\\", "/")).replace(/(.)\/$/, "$1");
  return declared !== "" && (path === "." || file === path || file.startsWith(`${path}/`));
}

/** Every file that the writer keeps is declared, and as something that may live outside the repository. */
export function checkState(files: ReadonlySet<string>, declared: WriterSettings["privateState"]): ContractProblem[] {
  const misdeclared = declared.filter(({ is }) => listOf(is).length === 0 || !listOf(is).every(isCategory));
  const undeclared = [...files].filter((file) => !declared.some(({ path }) => covers(path, file)));
  return [
    ...misdeclared.map(({ path, is }) =>
      violation(`the private state ${path} is declared as ${preview(is)}, and must be ${CATEGORIES_IN_WORDS}`),
    ),
    ...undeclared
      .sort(compareStrings)
      .map((file) =>
        violation(`the file ${file} in stateDir is not declared in privateState as ${CATEGORIES_IN_WORDS}`),
      ),
  ];
}
