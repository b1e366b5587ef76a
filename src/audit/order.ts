import { wantsPort } from "../adapters/transports/placeholders.ts";
import { Random } from "../base/random.ts";
import { formatCount } from "../base/text.ts";
import { PROTOCOLS } from "../formats/protocols/registry.ts";
import type { Case } from "../model/case.ts";
import type { Implementation } from "../model/implementation.ts";
import type { Suite } from "../model/suite.ts";
import { caseRunner } from "../run/plan.ts";
import { type RunningImplementation, type SessionOptions, withSession } from "../run/session.ts";
import { hasRawAnswers, isListable } from "../run/suite-kinds.ts";
import type { RecordedCase } from "./record-calls.ts";
import type { CheckResult, Finding } from "./result.ts";

const SEED = 1;
/** Each new start of the implementation costs as much as thousands of calls. */
const MOST = { cases: 500, alone: 100, traced: 10 };

/** Runs the cases in this order on a new process, and gives those that pass. */
type RunAfresh = (cases: readonly Case[]) => Promise<Set<Case>>;

/** A case that passed in the suite's order, and the cases after which it did not. */
interface Suspect {
  testCase: Case;
  after: readonly Case[];
  how: string;
}

function whyNotRun(suite: Suite, reference: Implementation | undefined): string | undefined {
  if (!isListable(suite) || !hasRawAnswers(suite)) return `the cases of a ${suite.format} have a fixed order.`;
  if (!reference) return "there is no implementation to run the cases on. Add --impl REFERENCE.";
  const { kind } = reference.target;
  if (kind === "exec" || (kind === "command" && suite.conventions?.command))
    return "each call has a process of its own.";
  const canRestart = kind !== "address" && kind !== "replay" && kind !== "object";
  return canRestart ? undefined : "the implementation cannot be restarted. Name a module or a command.";
}

function hasProcessForEachCase({ protocol }: Suite, reference: Implementation): boolean {
  const command = "command" in reference.target ? reference.target.command : [];
  return Boolean(protocol && PROTOCOLS[protocol].startsEachCase) && !wantsPort(command, reference);
}

function shuffled<T>(items: readonly T[], random: Random): T[] {
  const left = [...items];
  return items.flatMap(() => left.splice(random.below(left.length), 1));
}

/** A reversal turns every pair of cases round, and a shuffle or a lone run finds what rests on one of several others. */
async function findSuspects(
  cases: readonly Case[],
  passing: ReadonlySet<Case>,
  alone: readonly Case[],
  run: RunAfresh,
): Promise<Suspect[]> {
  const orders: [string, readonly Case[]][] = [
    [`shuffled with seed ${SEED}`, shuffled(cases, new Random(SEED))],
    ["in reverse", cases.toReversed()],
    ...alone.map((testCase): [string, Case[]] => ["alone", [testCase]]),
  ];
  const suspects = new Map<Case, Suspect>();
  for (const [how, order] of orders) {
    const open = order.filter((testCase) => passing.has(testCase) && !suspects.has(testCase));
    const passed = open.length > 0 ? await run(order) : new Set();
    for (const testCase of open.filter((one) => !passed.has(one)))
      suspects.set(testCase, { testCase, after: order.slice(0, order.indexOf(testCase)), how });
  }
  return [...suspects.values()];
}

/** The last case of the shortest start of `earlier` after which `matters` holds. Undefined if it does not hold after them all. */
async function findCause(
  earlier: readonly Case[],
  matters: (start: readonly Case[]) => Promise<boolean>,
): Promise<Case | undefined> {
  if (earlier.length === 0 || !(await matters(earlier))) return undefined;
  let [tooShort, enough] = [0, earlier.length];
  while (enough - tooShort > 1) {
    const middle = (tooShort + enough) >> 1;
    if (await matters(earlier.slice(0, middle))) enough = middle;
    else tooShort = middle;
  }
  return earlier[enough - 1];
}

async function explain(
  { testCase, after }: Suspect,
  cases: readonly Case[],
  run: RunAfresh,
): Promise<{ why: string; earlier?: Case }> {
  const passesAfter = async (start: readonly Case[]): Promise<boolean> =>
    (await run([...start, testCase])).has(testCase);
  if (!(await passesAfter([]))) {
    const earlier = await findCause(cases.slice(0, cases.indexOf(testCase)), passesAfter);
    return {
      earlier,
      why: `It fails alone${earlier ? `, and needs ${earlier.id} before it` : ""}. Make it set up what it needs, in steps.`,
    };
  }
  const earlier = await findCause(after, async (start) => !(await passesAfter(start)));
  if (earlier)
    return {
      earlier,
      why: `It passes alone, and fails after ${earlier.id}. Make that case clean up, in \`finally\`, or give this one \`fresh: true\`.`,
    };
  return { why: "That did not happen again, so the implementation's answers may vary." };
}

/** Finds the cases that pass in the suite's order and in no other, which a filter or a shard would fail. */
export async function checkOrder(
  suite: Suite,
  reference: Implementation | undefined,
  recorded: readonly RecordedCase[],
  options: SessionOptions,
): Promise<CheckResult> {
  const reason = whyNotRun(suite, reference);
  if (reason) return { findings: [], notRun: [{ check: "order", reason }] };
  if (reference && hasProcessForEachCase(suite, reference)) return { findings: [], notRun: [] };
  const run: RunAfresh = (cases) =>
    withSession(suite, { ...options, revision: undefined, jobs: 1 }, async ({ start }) => {
      const runCase = caseRunner(suite, (await start())[0] as RunningImplementation, options.signal);
      const passed = new Set<Case>();
      for (const testCase of cases) if ((await runCase(testCase)).status === "pass") passed.add(testCase);
      options.signal?.throwIfAborted();
      return passed;
    });
  // A case that hangs or crashes would do so in every order.
  const all = recorded.filter(({ status, testCase }) => (status === "pass" || status === "fail") && !testCase.fresh);
  const tried = all.length > 1 ? all.slice(0, MOST.cases) : [];
  const cases = tried.map(({ testCase }) => testCase);
  const passing = new Set(tried.flatMap(({ status, testCase }) => (status === "pass" ? testCase : [])));
  const alone = suite.protocol ? cases.slice(1, MOST.alone + 1) : [];
  const findings: Finding[] = [];
  for (const suspect of await findSuspects(cases, passing, alone, run)) {
    const { id, source } = suspect.testCase;
    const { why, earlier } = findings.length < MOST.traced ? await explain(suspect, cases, run) : { why: "" };
    const message = `${id} depends on order: it passes in the suite's order, and not ${suspect.how}. ${why}`.trim();
    const ids = earlier ? [id, earlier.id] : [id];
    findings.push({
      check: "order",
      kind: "depends-on-order",
      level: "warning",
      subject: id,
      message,
      cases: ids,
      source,
      seed: SEED,
    });
  }
  const cut = `only the first ${formatCount(MOST.cases)} cases were run in other orders.`;
  return { findings, notRun: all.length > MOST.cases ? [{ check: "order", reason: cut, partly: true }] : [] };
}
