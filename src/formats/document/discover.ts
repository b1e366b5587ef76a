import { Secrets } from "../../adapters/secrets/secrets.ts";
import type { Problem, Source } from "../../base/problem.ts";
import { describeLogs } from "../../documents/testing/display.ts";
import type { TestOutcome } from "../../documents/testing/test-api.ts";
import { emptyBoundaryMessage, noTestsMessage } from "../../documents/testing/verdict.ts";
import type { Caller } from "../../model/adapter.ts";
import { type Ask, type Case, type Judgement, Unanswered } from "../../model/case.ts";
import type { ClaimRules } from "../../model/claim.ts";
import type { Discovery } from "../../model/suite.ts";
import { printToStderr } from "../../report/terminal.ts";
import { checkCases } from "../check-suite.ts";
import type { DocumentRequest } from "./messages.ts";
import { type CallImplementation, type OfferedTest, runDocument } from "./run-document.ts";
import { testNamer } from "./test-ids.ts";

interface DocumentsToRun extends Omit<DocumentRequest, "docPath" | "isTesting"> {
  paths: readonly string[];
  idsBeginWithFile?: boolean;
  /** The profiles and capabilities that a test may name. */
  claimRules?: ClaimRules;
  /** Those of the suite's other cases. A test of such a name gains a number. */
  takenIds?: readonly string[];
}

/** The terminal's report shows only the first lines of a mismatch. */
const LOG_LINES = 6;

export const NO_TESTS = "no-tests";

function sourceOf(location: string, docPath: string): Source {
  const [, file, line, column] = /^(.+):(\d+):(\d+)$/s.exec(location) ?? [];
  return file === undefined ? { file: docPath } : { file, line: Number(line), column: Number(column) };
}

/** What has become of a test's calls. */
type Calls = "none" | "answered" | "unanswered";

function judgementOf({ result: { status, error }, compared }: TestOutcome, calls: Calls): Judgement {
  if (status === "pass") return { mismatches: [] };
  const { kind = "error", message = "the test failed" } = error ?? {};
  const log = describeLogs(error?.logs, LOG_LINES);
  if (kind === "assertion") {
    const { by, ...values } = compared ?? {};
    return { mismatches: [{ path: "actual", ...values, message: (by ? `${message}, in ${by}` : message) + log }] };
  }
  // The judge has seen the reply that ended the test, and makes it a skip or an error.
  if (kind === "error" && calls === "unanswered") return { mismatches: [] };
  // Most often the answer lacks what the test looks for in it, which is not the implementation throwing.
  if (kind === "error" && calls === "answered") return { mismatches: [{ path: "<root>", message: message + log }] };
  const stderr = describeLogs(error?.logs).trimStart() || undefined;
  return { mismatches: [], error: { kind: kind === "timeout" ? "timeout" : "threw", message, stderr } };
}

async function check(test: OfferedTest, ask: Ask): Promise<Judgement> {
  let calls: Calls = "none";
  const end = await test.run(async ({ operation, input }) => {
    try {
      const envelope = await ask(operation, input);
      if (calls === "none") calls = "answered";
      return envelope;
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      calls = "unanswered";
      throw new Error(`the implementation gave no answer to ${operation}`);
    }
  });
  return end.kind === "ran" ? judgementOf(end, calls) : { mismatches: [], error: end };
}

function callOutsideTests(call: Caller): CallImplementation {
  return async ({ operation, input }) => {
    const reply = await call(operation, input);
    if (reply.kind === "answer") return reply.envelope;
    const why =
      reply.kind === "error" ? `${reply.reason.kind}: ${reply.reason.message}` : `unavailable: ${reply.message}`;
    throw new Error(`the implementation gave no answer to ${operation} (${why})`);
  };
}

/** Runs each document with testing on, and hands each test to the judge as a case when the expansion comes to it. */
export async function discoverTests(documents: DocumentsToRun, discovery: Discovery): Promise<Problem[]> {
  const {
    judge,
    call,
    signal,
    onlyReached,
    onVariables,
    log = (text) => printToStderr(process, new Secrets().hideInLog(text)),
  } = discovery;
  const { paths, idsBeginWithFile, claimRules = {}, takenIds, ...request } = documents;
  const problems: Problem[] = [];
  const nameOf = testNamer(idsBeginWithFile, takenIds);
  for (const docPath of paths) {
    const attempt = (test: OfferedTest): Promise<unknown> => {
      const testCase: Case = {
        ...nameOf(test, docPath),
        source: sourceOf(test.location, docPath),
        gates: test.gates,
        detail: { test: test.text },
        stateful: true,
        check: (ask) => check(test, ask),
      };
      for (const { message } of checkCases([testCase], claimRules))
        problems.push({ kind: "document", message: `${test.location}: ${message}` });
      return judge(testCase);
    };
    const { errors, boundaries, testCount } = await runDocument(
      { ...request, docPath, isTesting: true },
      {
        attempt,
        call: request.hasImplementation ? callOutsideTests(call) : undefined,
        log,
        onVariables,
        onlyReached,
        signal,
      },
    );
    if (signal?.aborted) break;
    for (const message of [...boundaries.filter(({ tests }) => tests === 0).map(emptyBoundaryMessage), ...errors])
      problems.push({ kind: "document", message });
    if (testCount === 0 && errors.length === 0) problems.push({ kind: NO_TESTS, message: noTestsMessage(docPath) });
  }
  return problems;
}
