import { displayPath } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { describeLogs, describeValues } from "./display.ts";
import type { Boundary, TestResult } from "./test-api.ts";

/** The document ran to its end, and a test failed or none was found where some were called for. */
export class TestFailureError extends Error {
  override readonly name = "TestFailureError";
}

export function describeTest({ name, location }: Pick<TestResult, "name" | "location">): string {
  return name === undefined ? location : `${name} (${location})`;
}

function describeFailure({ error, ...test }: TestResult): string {
  const why = error ? `: ${error.kind}: ${error.message}${describeValues(error)}${describeLogs(error.logs)}` : "";
  return `  ${describeTest(test)}${why.replaceAll("\n", "\n    ")}`;
}

export function emptyBoundaryMessage({ location }: Boundary): string {
  return `${location}: no tests were found in this <Testing>. Add a <Test>, or remove the tag.`;
}

/** The reasons for which the results and the boundaries of a run fail it. */
export function reasonsToFail(results: readonly TestResult[], boundaries: readonly Boundary[]): string[] {
  const failures = results.filter(({ status }) => status === "fail");
  const reasons = boundaries.filter(({ tests }) => tests === 0).map(emptyBoundaryMessage);
  if (failures.length > 0)
    return [
      `${failures.length} of ${plural(results.length, "test")} failed:`,
      ...failures.map(describeFailure),
      ...reasons,
    ];
  const failed = boundaries.filter((boundary) => boundary.failed > 0);
  return [...failed.map(({ location }) => `${location}: a test failed in this <Testing>`), ...reasons];
}

export function noTestsMessage(docPath: string): string {
  return `${displayPath(docPath)}: no tests were found. Add a <Test>, or use \`concordat render\`.`;
}
