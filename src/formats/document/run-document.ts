import type { Variables } from "../../adapters/secrets/secrets.ts";
import { messageOf } from "../../base/errors.ts";
import { stringify } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import { displayPath } from "../../base/paths.ts";
import { formatDuration } from "../../base/units.ts";
import { DEFAULT_COMPONENT_DIRS } from "../../documents/limits.ts";
import type { Boundary, TestFailure, TestInfo, TestOutcome } from "../../documents/testing/test-api.ts";
import type { Call, Envelope } from "../../model/adapter.ts";
import { describeExit } from "../../process/child.ts";
import { DocumentProcess, type Message, type ProcessEnding } from "./document-process.ts";
import type { DocumentRequest, Reply } from "./messages.ts";

/** Rejects when the implementation gives no answer. */
export type CallImplementation = (call: Call) => Promise<Envelope>;

export type TestEnd = ({ kind: "ran" } & TestOutcome) | { kind: "not-run"; message: string };

export interface OfferedTest extends TestInfo {
  run(call?: CallImplementation): Promise<TestEnd>;
}

export interface DocumentListeners {
  /** Gets every test, one at a time, also those after an early end. One that it does not run is left out. */
  attempt(test: OfferedTest): Promise<unknown>;
  /** For calls outside tests. Without it, a `<Call>` is an error that says how to name an implementation. */
  call?: CallImplementation;
  /** Gets the text as it is made. */
  show?(text: string): void;
  /** Gets what the document's code prints. */
  log(text: string): void;
  /** Gets the variables that its code has set, as each eval block ends. */
  onVariables?(variables: Variables): void;
  /** Leaves out the tests after an early end. */
  onlyReached?: boolean;
  signal?: AbortSignal;
}

export interface DocumentEnd {
  /** What went wrong outside the tests, with the errors that were rendered as comments. */
  errors: string[];
  boundaries: Boundary[];
  testCount: number;
}

/** Why the process ended before its document did. It is the fault of the test that was running, if one was. */
function faultOf(ending: ProcessEnding): TestFailure | undefined {
  if (ending.kind === "killed") {
    const message = `code was still busy after the time limit of ${formatDuration(ending.limitMs)}. Look for an endless loop.`;
    return { kind: "timeout", message };
  }
  if (ending.kind !== "died") return undefined;
  return { kind: "error", message: `the document did not finish: ${describeExit(ending.exit).message}` };
}

function cutShort({ name, location }: TestInfo, ending: ProcessEnding): TestEnd {
  const error = faultOf(ending);
  if (error) return { kind: "ran", result: { status: "fail", name, location, error } };
  const message = ending.kind === "interrupted" ? "the run was interrupted" : "its document ended during this test";
  return { kind: "not-run", message };
}

async function replyTo(call: CallImplementation | undefined, operation: string, input: string): Promise<Reply> {
  try {
    if (!call) throw new Error("the test that made this call has ended");
    return { kind: "answer", envelope: stringify(await call({ operation, input: parseJson(input) })) };
  } catch (error) {
    return { kind: "no-answer", message: messageOf(error) };
  }
}

/** The tests that the text shows, less those that the run came to. A component that is used twice repeats its places. */
async function unreachedTests(request: DocumentRequest, reached: readonly string[]): Promise<TestInfo[]> {
  const { writtenTests } = await import("../../documents/testing/written-tests.ts");
  const { tests } = await writtenTests(request.docPath, request.componentDirs ?? DEFAULT_COMPONENT_DIRS);
  const counts = new Map<string, number>();
  for (const location of reached) counts.set(location, (counts.get(location) ?? 0) + 1);
  return tests.filter(({ location }) => {
    const count = counts.get(location) ?? 0;
    counts.set(location, count - 1);
    return count <= 0;
  });
}

/** How every command runs a document: in a process of its own, which asks before each test and each call. */
export async function runDocument(request: DocumentRequest, listeners: DocumentListeners): Promise<DocumentEnd> {
  const { attempt, call, show, log, signal } = listeners;
  const [errors, boundaries, reached]: [string[], Boundary[], string[]] = [[], [], []];
  const running = new Map<number, { test: TestInfo; call?: CallImplementation; finish(end: TestEnd): void }>();
  const thrown: unknown[] = [];
  let ending: ProcessEnding | undefined;
  let attempts: Promise<unknown> = Promise.resolve();
  const offer = async (id: number, test: TestInfo): Promise<void> => {
    let isRun = false;
    const run: OfferedTest["run"] = (own) =>
      new Promise((finish) => {
        if (ending) return finish({ kind: "not-run", message: "its document ended before this test" });
        isRun = true;
        running.set(id, { test, call: own, finish });
        host.reply(id, { kind: "run" });
      });
    // An error of the caller's is thrown at the end, so that the process is not left waiting.
    if (thrown.length === 0) await attempt({ ...test, run }).catch((error) => thrown.push(error));
    if (!isRun) host.reply(id, { kind: "leave-out" });
  };
  const take = (message: Message): void => {
    if (message.kind === "output") show?.(message.text);
    else if (message.kind === "variables") listeners.onVariables?.(message.variables);
    else if (message.kind === "boundary") boundaries.push(message.boundary);
    else if (message.kind === "error-rendered") errors.push(message.message);
    else if (message.kind === "found") {
      reached.push(message.test.location);
      attempts = attempts.then(() => offer(message.id, message.test));
    } else if (message.kind === "outcome") {
      running.get(message.testId)?.finish({ kind: "ran", ...message.outcome });
      running.delete(message.testId);
    } else {
      const { id, testId, operation, input } = message;
      const caller = testId === undefined ? call : running.get(testId)?.call;
      void replyTo(caller, operation, input).then((reply) => host.reply(id, reply));
    }
  };
  const host = new DocumentProcess(
    { ...request, hasImplementation: call !== undefined, wantsOutput: show !== undefined },
    { take, log, signal },
  );
  ending = await host.ended;
  const [blamed] = running.values();
  for (const { test, finish } of running.values()) finish(cutShort(test, ending));
  await attempts;
  if (thrown.length > 0) throw thrown[0];
  const fault = faultOf(ending);
  if (ending.kind === "interrupted") errors.push("the run was interrupted");
  else if (ending.kind === "end" && ending.error !== undefined) errors.push(ending.error);
  else if (fault && blamed)
    errors.push(`${blamed.test.location}: this test ended its document, so the rest did not run.`);
  else if (fault) errors.push(`${displayPath(request.docPath)}: ${fault.message}`);
  const isEarly = fault !== undefined || (ending.kind === "end" && ending.isEarly);
  const unreached =
    isEarly && request.isTesting && !listeners.onlyReached ? await unreachedTests(request, reached) : [];
  for (const test of unreached)
    await attempt({ ...test, run: async () => ({ kind: "not-run", message: "its document ended before this test" }) });
  return { errors, boundaries, testCount: reached.length + unreached.length };
}
