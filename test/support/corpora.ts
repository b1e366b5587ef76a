import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ROOT, readJson } from "./cli.ts";

/** A path in the folder of public suites. Without that folder these tests fail: a skip would look like a pass. */
export function corpus(...path: string[]): string {
  const root = process.env.CONCORDAT_CORPORA;
  if (!root || !existsSync(resolve(ROOT, root)))
    throw new Error("Set CONCORDAT_CORPORA to the folder of public suites.");
  return resolve(ROOT, root, ...path);
}

export const expectedVerdicts = (name: string) => readJson(corpus("expected", name));

export const notPassing = (statuses: Record<string, string>) =>
  Object.fromEntries(Object.entries(statuses).filter(([, status]) => status !== "pass"));
