import { messageOf } from "../../base/errors.ts";
import { formatDuration } from "../../base/units.ts";
import type { Gates } from "../../model/case.ts";
import { withDeadline } from "../deadlines.ts";
import { type DocumentError, Halted, locationOf, TimeoutError, toDocumentError, UnwaitedError } from "../errors.ts";
import { Execution } from "../execution.ts";
import { checkLength, type Daemon } from "../frame.ts";
import { Invocation } from "../invocation.ts";
import type { Journal } from "../journal/journal.ts";
import { parseTimeout } from "../limits.ts";
import { asTest } from "../owners.ts";
import { type Scope, scoped } from "../scope.ts";
import { withLf } from "../syntax/nodes.ts";
import { AssertionError } from "./assertions.ts";
import { describeLogs, note } from "./display.ts";
import { boundaryRecord, storedBoundary, storedTest, type TestExtra, testRecord } from "./records.ts";
import { GATE_PROPS, Harness, TestApi, type TestFailure, type TestInfo, type TestOutcome } from "./test-api.ts";

type Prepare = (scope: Scope) => void;
type Rendered = TestOutcome & { output: string };

class TestTimeout extends TimeoutError {}

function namesIn(tag: Invocation, prop: string): string[] {
  const value = tag.prop(prop) ?? [];
  const names = typeof value === "string" ? (value.match(/[^\s,]+/g) ?? []) : [value].flat();
  if (names.every((name) => typeof name === "string" || typeof name === "number")) return names.map(String);
  throw tag.error(`"${prop}" takes names, as in ${prop}="a, b" or ${prop}={["a", "b"]}`);
}

/** Runs `work` in `scope`, which it has to itself, under the timeout of a test. */
function timed<T>(scope: Scope, ms: number, work: () => Promise<T>): Promise<T> {
  const overrun = (): DocumentError =>
    new TestTimeout(`the test timed out after ${formatDuration(ms)}. Give it more time with <Test timeout="…">.`);
  return withDeadline(scope, ms, overrun, work);
}

function timeoutOf(tag: Invocation): number | undefined {
  if (!tag.has("timeout")) return undefined;
  const value = tag.prop("timeout");
  try {
    return parseTimeout(String(value));
  } catch (error) {
    throw tag.error(`"timeout": ${messageOf(error)}`);
  }
}

/** A test whose props are wrong has no gates, so that it is sure to be reached, and fails. */
async function describeTest(tag: Invocation): Promise<{ info: TestInfo; timeoutMs: number; problem?: DocumentError }> {
  const info: TestInfo = { location: locationOf(tag.position), gates: {}, text: withLf(tag.node.text) };
  let timeoutMs = Harness.get(tag.scope, "timeoutMs")();
  const read = async (own: Invocation): Promise<void> => {
    info.name = own.textProp("name") || undefined;
    own.checkProps(["name", "timeout", ...Object.keys(GATE_PROPS)]);
    timeoutMs = timeoutOf(own) ?? timeoutMs;
    const gates = Object.entries(GATE_PROPS).map(([prop, gate]) => [gate, namesIn(own, prop)] as const);
    info.gates = Object.fromEntries(gates.filter(([, names]) => names.length > 0)) as Gates;
  };
  const readInTime = (scope: Scope): Promise<void> =>
    timed(scope, timeoutMs, () => read(new Invocation(tag.node, { ...tag.frame, scope })));
  try {
    await (tag.node.props.some(({ kind }) => kind === "expression") ? scoped(readInTime, tag.scope) : read(tag));
    return { info, timeoutMs };
  } catch (error) {
    return { info, timeoutMs, problem: toDocumentError(error, tag.position) };
  }
}

function failureOf(error: DocumentError, isBodyDone: boolean): TestFailure {
  if (error instanceof TestTimeout) return { kind: "timeout", message: error.message };
  if (error instanceof AssertionError && !isBodyDone)
    return { kind: "assertion", message: error.detail, ...error.shown };
  return { kind: isBodyDone && !(error instanceof UnwaitedError) ? "teardown" : "error", message: error.message };
}

async function logsOf(daemons: readonly Daemon[]): Promise<Pick<TestFailure, "logs">> {
  const read = daemons.map(async ({ position, readLog }) => ({
    location: locationOf(position),
    text: await readLog(),
  }));
  const logs = (await Promise.all(read)).filter(({ text }) => text !== "");
  return logs.length > 0 ? { logs } : {};
}

async function runBody(
  tag: Invocation,
  { name, location }: TestInfo,
  timeoutMs: number,
  prepare: Prepare,
): Promise<Rendered> {
  const identity = name === undefined ? { location } : { name, location };
  const { run } = tag.frame;
  const {
    actions,
    daemons: { length: earlierDaemons },
  } = run;
  let output = "";
  let isBodyDone = false;
  const keep = (text: string): void => {
    checkLength(output.length + text.length);
    output += text;
  };
  const expandBody = async (scope: Scope): Promise<void> => {
    Harness.around(scope, { isInTest: () => true });
    Execution.around(scope, { errorsAbort: () => true });
    prepare(scope);
    await tag.expandTo(keep, { scope, isolate: true, wholeChildren: true });
    if (run.actions === actions) throw tag.error("nothing ran in it. Add an assertion, or a fence with exec or eval.");
    // An error that the body left behind, such as an unhandled rejection, halts the scope before it is closed.
    scope.onHalt((reason) => (isBodyDone = reason instanceof Halted));
  };
  try {
    await asTest(tag.scope, tag.position, timeoutMs, (scope) => timed(scope, timeoutMs, () => expandBody(scope)));
    return { result: { status: "pass", ...identity }, output };
  } catch (thrown) {
    // What ends the surroundings, such as an interrupt, is no verdict on this test.
    tag.scope.throwIfHalted();
    const error = toDocumentError(thrown, tag.position);
    const inReach = run.daemons.filter(({ scope }, index) => index >= earlierDaemons || !scope.isHalted);
    const failure = { ...failureOf(error, isBodyDone), ...(await logsOf(inReach)) };
    const heading = `✗ **Test failed:** ${name === undefined ? location : `${name} (${location})`}`;
    return {
      result: { status: "fail", ...identity, error: failure },
      compared: error instanceof AssertionError ? error.compared : undefined,
      output:
        output + error.note + note([heading, `- ${failure.kind}: ${failure.message}${describeLogs(failure.logs)}`]),
    };
  }
}

/** A stored result beats a recomputed one, which may lack bindings that no journal can keep. */
async function runOrReplay(
  journal: Journal,
  { location, gates, text }: TestInfo,
  run: () => Promise<Rendered>,
): Promise<Rendered> {
  let replayed: Rendered | undefined;
  const entry = await journal.replayPart(testRecord(location), async (own) => {
    if (storedTest(own).result.error?.kind !== "timeout") replayed = await run();
  });
  if (entry) return { output: replayed?.output ?? "", ...storedTest(entry) };
  const { result, output, compared } = await run();
  // Any stored step that is left over belongs to no part of this run, and taking it says so.
  journal.take(testRecord(location));
  const extra: TestExtra = { output, gates, text, compared };
  await journal.record(testRecord(location), { status: "ok", value: result }, extra);
  return { result, output, compared };
}

/** Gives the text of a test. Its failure is a result, and never an error of the surroundings. */
export async function expandTest(tag: Invocation): Promise<string> {
  const { scope } = tag;
  if (!TestApi.get(scope, "testing")()) return "";
  if (Harness.get(scope, "isInTest")()) throw tag.error("a test cannot be nested in another test. Move it out.");
  const { info, timeoutMs, problem } = await describeTest(tag);
  let running: Promise<Rendered> | undefined;
  const run = async (prepare?: Prepare): Promise<Rendered> => {
    const setUp: Prepare = (inner) => {
      if (problem) throw problem;
      prepare?.(inner);
    };
    const rendered = await runOrReplay(tag.frame.run.journal, info, () => runBody(tag, info, timeoutMs, setUp));
    TestApi.get(scope, "record")(rendered.result);
    return rendered;
  };
  await Harness.get(scope, "attempt")({ ...info, run: (prepare) => (running = run(prepare)) });
  return (await running)?.output ?? "";
}

/** Turns tests on beneath the tag. Whether that fails the run is judged when the run ends. */
export async function expandTesting(tag: Invocation): Promise<string> {
  tag.checkProps([]);
  const counts = { tests: 0, failed: 0 };
  await scoped((scope) => {
    Execution.around(scope, { errorsAbort: () => true });
    Harness.around(scope, {
      attempt(test, next) {
        counts.tests++;
        return next(test);
      },
    });
    TestApi.around(scope, {
      testing: () => true,
      record(result, next) {
        if (result.status === "fail") counts.failed++;
        next(result);
      },
    });
    return tag.expandTo(tag.write, { scope });
  }, tag.scope);
  const { journal } = tag.frame.run;
  const location = locationOf(tag.position);
  const entry = journal.take(boundaryRecord(location));
  if (!entry) await journal.record(boundaryRecord(location), { status: "ok", value: counts });
  Harness.get(tag.scope, "closeBoundary")(entry ? storedBoundary(entry) : { location, ...counts });
  return "";
}
