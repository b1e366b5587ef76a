import { mapValues } from "../../base/json.ts";
import { onExit } from "../../process/exit.ts";
import { toOperation } from "../blocks/tasks.ts";
import { Execution, type ExecutionHandle, type ExecutionOperations, type Result } from "../execution.ts";
import type { Invocation } from "../invocation.ts";
import { Scope } from "../scope.ts";
import { ASSERTIONS, expandAssertion } from "./assertions.ts";
import { expandCall } from "./call.ts";
import { mocksFor } from "./mocks.ts";
import { checkRecords, restoreRecords } from "./records.ts";
import { expandTest, expandTesting } from "./test.ts";
import { type Boundary, Harness, TestApi, type TestResult } from "./test-api.ts";
import { noTestsMessage, reasonsToFail, TestFailureError } from "./verdict.ts";

export interface TestingOptions {
  /** All that is installed goes away with this. Give the same scope to `execute`. */
  scope: Scope;
  /** Render the notes of assertions outside testing mode too. */
  verbose?: boolean;
  /** For each test. The default is 20 seconds. */
  timeoutMs?: number;
}

interface TestingSession {
  /** A frozen snapshot, in the order in which the tests were found. */
  readonly results: readonly TestResult[];
}

const TAGS = new Map([
  ["Testing", expandTesting],
  ["Test", expandTest],
  ["Call", expandCall],
]);

export const TESTING_TAG_NAMES: readonly string[] = [...TAGS.keys(), ...ASSERTIONS.keys()];

function expandInvocation(tag: Invocation, next: ExecutionOperations["expandInvocation"]): string | Promise<string> {
  const assertion = ASSERTIONS.get(tag.name);
  if (!assertion) return (TAGS.get(tag.name) ?? next)(tag);
  return expandAssertion(tag, assertion, TestApi.get(tag.scope, "testing")() || Harness.get(tag.scope, "isVerbose")());
}

/** Collects the results that are recorded within `scope`, and passes each on. */
function collectResults(scope: Scope): () => readonly TestResult[] {
  const results: TestResult[] = [];
  const snapshot = (): readonly TestResult[] => Object.freeze([...results]);
  TestApi.around(scope, {
    record(result, next) {
      results.push(
        Object.freeze(result.error ? { ...result, error: Object.freeze({ ...result.error }) } : { ...result }),
      );
      next(result);
    },
    results: snapshot,
  });
  return snapshot;
}

/** Turns a run that succeeded into a failure, if there are reasons. The error of one that failed stays as it is. */
function judged({ output, result }: ExecutionHandle, findReasons: () => readonly string[]): ExecutionHandle {
  const judge = (outcome: Result<string>): Result<string> => {
    const reasons = outcome.ok ? findReasons() : [];
    return reasons.length === 0 ? outcome : { ok: false, error: new TestFailureError(reasons.join("\n")) };
  };
  return { output, result: result.then(judge) };
}

function executeWithVerdict(
  options: Parameters<ExecutionOperations["execute"]>[0],
  next: ExecutionOperations["execute"],
): ExecutionHandle {
  const scope = new Scope(options.scope);
  const results = collectResults(scope);
  const boundaries: Boundary[] = [];
  Harness.around(scope, {
    closeBoundary(boundary, passOn) {
      boundaries.push(boundary);
      passOn(boundary);
    },
  });
  Execution.around(scope, {
    async journalOpened(journal, passOn) {
      await checkRecords(journal);
      if (journal.closing) await restoreRecords(journal, scope);
      await passOn(journal);
    },
  });
  const { output, result } = judged(next({ ...options, scope }), () => reasonsToFail(results(), boundaries));
  return { output, result: result.finally(() => scope.close()) };
}

/** What `@executablemd/testing` lets a block ask, with `yield*` or `await`. */
function testingImports(scope: Scope): object {
  const answers = {
    testing: TestApi.get(scope, "testing")(),
    inTest: Harness.get(scope, "isInTest")(),
    verbose: Harness.get(scope, "isVerbose")(),
    sessionActive: Harness.get(scope, "hasSession")(),
  };
  const operation = (value: unknown): unknown => toOperation(Promise.resolve(value));
  return { ...mapValues(answers, operation), results: () => operation(TestApi.get(scope, "results")()) };
}

/** Registers `<Testing>`, `<Test>`, `<Call>` and the assertions. Tests stay off outside a `<Testing>`. */
export function installTestingVocabulary(options: TestingOptions): void {
  if (!(options?.scope instanceof Scope))
    throw new TypeError("testing needs a `scope`, as in scoped((scope) => useTesting({ scope }))");
  const { scope, verbose, timeoutMs } = options;
  if (verbose !== undefined) Harness.around(scope, { isVerbose: () => verbose });
  if (timeoutMs !== undefined) Harness.around(scope, { timeoutMs: () => timeoutMs });
  if (Harness.get(scope, "isInstalled")()) return;
  Harness.around(scope, { isInstalled: () => true });
  Execution.around(scope, {
    execute: executeWithVerdict,
    expandInvocation,
    tagNames: (_, next) => [...next(), ...TESTING_TAG_NAMES],
    importNames: (owner, next) => ({ ...next(owner), ...testingImports(owner) }),
    evalNames: (owner, next) => ({ ...next(owner), ...mocksFor(owner) }),
  });
}

/** Registers the vocabulary, and turns testing on for one execution, which fails unless it has tests and all pass. */
export function useTesting(options: TestingOptions): TestingSession {
  if (options?.scope instanceof Scope && Harness.get(options.scope, "hasSession")())
    throw new Error("useTesting is already active in this scope. Use a new scope for each document.");
  installTestingVocabulary(options);
  const { scope } = options;
  const results = collectResults(scope);
  let hasExecuted = false;
  Harness.around(scope, { hasSession: () => true });
  TestApi.around(scope, { testing: () => true });
  Execution.around(scope, {
    errorsAbort: () => true,
    execute(executeOptions, next) {
      if (hasExecuted) throw new Error("useTesting covers one execution. Use a new scope for each document.");
      hasExecuted = true;
      const { output, result } = next(executeOptions);
      // Code of the document may end the process, and unfinished tests are no success.
      const cancel = onExit(() => (process.exitCode ||= 1));
      return judged({ output, result: result.finally(cancel) }, () =>
        results().length > 0 ? [] : [noTestsMessage(executeOptions.docPath)],
      );
    },
  });
  return {
    get results() {
      return results();
    },
  };
}
