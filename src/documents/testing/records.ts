import type { Gates } from "../../model/case.ts";
import { type Description, isText, listOf, optional, shaped, type YieldEvent } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { Scope } from "../scope.ts";
import type { Compared } from "./assertions.ts";
import { type Boundary, FAILURE_KINDS, Harness, TestApi, type TestOutcome, type TestResult } from "./test-api.ts";

const TEST = "test_result";
const BOUNDARY = "testing_boundary";

/** Kept beside a result, so that a replay renders and reports the test as the live run did. */
export interface TestExtra {
  output?: string;
  gates?: Gates;
  text?: string;
  compared?: Compared;
}

const names = optional(listOf(isText));
const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;
const isBoundary = shaped({ tests: isCount, failed: isCount });
const isExtra = optional(
  shaped({
    output: optional(isText),
    text: optional(isText),
    gates: optional(shaped({ profile: names, capabilities: names, rules: names })),
    compared: optional(shaped({})),
  }),
);
const isFailure = shaped({
  kind: (kind) => FAILURE_KINDS.some((known) => known === kind),
  message: isText,
  actual: optional(isText),
  expected: optional(isText),
});
const identity = { name: optional(isText), location: isText };
const isPass = shaped({ ...identity, status: (status) => status === "pass", error: (error) => error === undefined });
const isFail = shaped({ ...identity, status: (status) => status === "fail", error: optional(isFailure) });

export function testRecord(location: string): Description {
  return { type: TEST, name: `test:${location}` };
}

export function boundaryRecord(location: string): Description {
  return { type: BOUNDARY, name: `testing:${location}` };
}

function valueIn({ result }: YieldEvent): unknown {
  return result.status === "ok" ? result.value : undefined;
}

export function storedTest(entry: YieldEvent): TestOutcome & TestExtra {
  return { ...(entry.extra as TestExtra | undefined), result: valueIn(entry) as TestResult };
}

export function storedBoundary(entry: YieldEvent): Boundary {
  const { tests, failed } = valueIn(entry) as Boundary;
  return { location: entry.description.name.replace(/^testing:/, ""), tests, failed };
}

export function checkRecords(journal: Journal): void {
  for (const [index, entry] of journal.entries.entries()) {
    const { type } = entry.description;
    const value = valueIn(entry);
    const isValid =
      type === TEST ? (isPass(value) || isFail(value)) && isExtra(entry.extra) : type !== BOUNDARY || isBoundary(value);
    if (!isValid) journal.refuse(`is damaged at record ${index + 1}: its ${type} value is invalid`);
  }
}

/** For a full replay, in which nothing expands: tells of the stored tests and boundaries as if they had just run. */
export async function restoreRecords(journal: Journal, scope: Scope): Promise<void> {
  for (const entry of journal.entries) {
    if (entry.description.type === BOUNDARY) Harness.get(scope, "closeBoundary")(storedBoundary(entry));
    if (entry.description.type !== TEST) continue;
    const { result, compared, gates = {}, text = "" } = storedTest(entry);
    const run = async (): Promise<TestOutcome> => {
      TestApi.get(scope, "record")(result);
      return { result, compared };
    };
    await Harness.get(scope, "attempt")({ name: result.name, location: result.location, gates, text, run });
  }
}
