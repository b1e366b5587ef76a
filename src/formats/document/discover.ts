import { execute } from "../../documents/execute.ts";
import type { ExecuteOptions } from "../../documents/execution.ts";
import { type Scope, scoped } from "../../documents/scope.ts";
import { Implementation } from "../../documents/testing/call.ts";
import { noTestsMessage, useTesting } from "../../documents/testing/install.ts";
import { type FoundTest, Harness, type TestOutcome } from "../../documents/testing/test-api.ts";
import { emptyBoundaryMessage, TestFailureError } from "../../documents/testing/verdict.ts";
import type { Caller, Envelope, Problem } from "../../model/adapter.ts";
import { type Ask, type Case, type Judgement, Unanswered } from "../../model/case.ts";
import type { ClaimRules } from "../../model/claim.ts";
import type { Source } from "../../model/errors.ts";
import type { Discovery } from "../../model/suite.ts";
import { checkCases } from "../check-suite.ts";

export interface DocumentsToRun extends Pick<ExecuteOptions, "componentDirs" | "stream">, Pick<ClaimRules, "profiles"> {
  paths: readonly string[];
  /** Without one, a `<Call>` is an error that says how to name one. */
  hasImplementation: boolean;
}

export const NO_TESTS = "no-tests";

/** Gives each test its name or else its position, with `#2` and so on for a repeat. */
function idMaker(): (test: FoundTest) => string {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return ({ name, location }) => {
    const base = name ?? location;
    let count = repeats.get(base) ?? 1;
    let id = base;
    while (taken.has(id)) id = `${base}#${++count}`;
    repeats.set(base, count);
    taken.add(id);
    return id;
  };
}

function sourceOf(location: string, docPath: string): Source {
  const [, file, line, column] = /^(.+):(\d+):(\d+)$/s.exec(location) ?? [];
  return file === undefined ? { file: docPath } : { file, line: Number(line), column: Number(column) };
}

function judgementOf({ result: { status, error }, compared }: TestOutcome): Judgement {
  if (status === "pass") return { mismatches: [] };
  const { kind = "error", message = "the test failed" } = error ?? {};
  if (kind === "assertion") return { mismatches: [{ path: "<root>", ...compared, message }] };
  return { mismatches: [], error: { kind: kind === "timeout" ? "timeout" : "threw", message } };
}

/** A call without an answer ends the test, and the judge, who has seen the reply, says what that makes of it. */
async function check(test: FoundTest, ask: Ask | undefined, signal: AbortSignal | undefined): Promise<Judgement> {
  let isUnanswered = false;
  const call = ({ operation, input }: { operation: string; input: unknown }): Promise<Envelope> =>
    (ask as Ask)(operation, input).catch((error) => {
      isUnanswered = error instanceof Unanswered;
      throw isUnanswered ? new Error(`the implementation gave no answer to ${operation}`) : error;
    });
  try {
    const outcome = await test.run(ask && ((scope) => Implementation.around(scope, { call })));
    return isUnanswered && outcome.result.error?.kind === "error" ? { mismatches: [] } : judgementOf(outcome);
  } catch (error) {
    if (!signal?.aborted) throw error;
    return { mismatches: [], error: { kind: "not-run", message: "the run was interrupted" } };
  }
}

function callOutsideTests(scope: Scope, call: Caller): void {
  Implementation.around(scope, {
    async call({ operation, input }) {
      const reply = await call(operation, input);
      if (reply.kind === "answer") return reply.envelope;
      const why =
        reply.kind === "error" ? `${reply.reason.kind}: ${reply.reason.message}` : `unavailable: ${reply.message}`;
      throw new Error(`the implementation gave no answer to ${operation} (${why})`);
    },
  });
}

/** Runs each document with testing on, and hands each test to the judge as a case when the expansion comes to it. */
export async function discoverTests(documents: DocumentsToRun, { judge, call, signal }: Discovery): Promise<Problem[]> {
  const { paths, componentDirs, stream, profiles, hasImplementation } = documents;
  const problems: Problem[] = [];
  const idOf = idMaker();
  const runDocument = async (docPath: string, scope: Scope): Promise<void> => {
    let found = 0;
    useTesting({ scope });
    if (hasImplementation) callOutsideTests(scope, call);
    Harness.around(scope, {
      attempt(test) {
        found++;
        const testCase: Case = {
          id: idOf(test),
          source: sourceOf(test.location, docPath),
          gates: test.gates,
          stateful: true,
          check: (ask) => check(test, hasImplementation ? ask : undefined, signal),
        };
        for (const { message } of checkCases([testCase], { profiles }))
          problems.push({ kind: "document", message: `${test.location}: ${message}` });
        return judge(testCase);
      },
      closeBoundary(boundary) {
        if (boundary.tests === 0) problems.push({ kind: "document", message: emptyBoundaryMessage(boundary) });
      },
    });
    const result = await execute({ docPath, componentDirs, stream, scope, signal, guardProcess: true });
    if (result.ok || signal?.aborted) return;
    if (!(result.error instanceof TestFailureError)) problems.push({ kind: "document", message: result.error.message });
    else if (found === 0) problems.push({ kind: NO_TESTS, message: noTestsMessage(docPath) });
  };
  for (const path of paths) if (!signal?.aborted) await scoped((scope) => runDocument(path, scope));
  return problems;
}
