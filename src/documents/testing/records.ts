import type { Gates } from "../../model/case.ts";
import type { Description, YieldEvent } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { Scope } from "../scope.ts";
import { type Boundary, type Compared, Harness, TestApi, type TestOutcome, type TestResult } from "./test-api.ts";

const TEST = "test_result";
const BOUNDARY = "testing_boundary";

/** Kept beside a result, so that a replay renders and reports the test as the live run did. */
export interface TestExtra {
  output?: string;
  gates?: Gates;
  text?: string;
  compared?: Compared;
}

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

export async function checkRecords(journal: Journal): Promise<void> {
  if (journal.entries.length > 0) await journal.check((await import("./record-schemas.ts")).TESTING_STEPS);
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
