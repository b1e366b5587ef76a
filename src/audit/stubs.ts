import { moduleCaller } from "../adapters/transports/in-process.ts";
import { groupByEach } from "../base/collections.ts";
import { mapValues } from "../base/json.ts";
import { plural } from "../base/text.ts";
import { answer, type Caller, type Reply } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Suite } from "../model/suite.ts";
import type { CalledOperations } from "./called-operations.ts";
import type { FirstRun } from "./first-run.ts";
import { type RecordedCase, recordStub } from "./record-calls.ts";
import { type CheckResult, type Finding, idsOf, type StubScore } from "./result.ts";
import { inWords } from "./words.ts";

const BUILT_IN: Readonly<Record<string, Caller>> = {
  reject: async () => answer({ ok: false, error: "invalid" }),
  accept: async () => answer({ ok: true, result: {} }),
  null: async () => answer({ ok: true, result: null }),
  echo: async (_operation, input) => answer({ ok: true, result: input }),
};

/** What the stubs showed of a suite. */
interface StubRuns {
  passedBy: Map<string, Set<string>>;
  /** Cases that some stub passed without rejecting anything. The others that a stub passes ask for a rejection. */
  positive: Set<string>;
  /** By stub, the cause of its first error, for those that never gave a usable answer. */
  unusable: Map<string, string>;
}

type StubOutcome = CheckResult & { stubs: StubScore[] };

function isAcceptance(reply: Reply | undefined): boolean {
  return reply?.kind === "answer" && reply.envelope.ok;
}

async function runStubs(suite: Suite, called: CalledOperations, signal?: AbortSignal): Promise<StubRuns> {
  const runs: StubRuns = { passedBy: new Map(), positive: new Set(), unusable: new Map() };
  const own = mapValues(suite.stubs ?? {}, (execute) => moduleCaller({ execute }, suite.values));
  for (const [name, call] of Object.entries({ ...BUILT_IN, ...own })) {
    if (signal?.aborted) break;
    const passed = new Set<string>();
    let firstError: string | undefined;
    let hasAnswered = false;
    const take = (recorded: RecordedCase): void => {
      const { testCase, status, exchanges } = recorded;
      called.note(recorded);
      for (const { reply } of exchanges) {
        if (reply?.kind === "error") firstError ??= reply.reason.message;
        else hasAnswered = true;
      }
      if (status !== "pass") return;
      passed.add(testCase.id);
      if (exchanges.some(({ reply }) => isAcceptance(reply))) runs.positive.add(testCase.id);
    };
    await recordStub(suite, call, take, signal);
    runs.passedBy.set(name, passed);
    if (!hasAnswered && firstError !== undefined) runs.unusable.set(name, firstError);
  }
  return runs;
}

function scoreStubs(cases: readonly Case[], { passedBy }: StubRuns): StubScore[] {
  return Array.from(passedBy, ([name, passed]) => {
    const ids = idsOf(cases.filter(({ id }) => passed.has(id)));
    return { name, passed: ids.length, total: cases.length, cases: ids };
  });
}

function stubsPass(names: readonly string[]): string {
  return names.length === 1 ? `the stub ${names[0]} passes` : `the stubs ${inWords(names)} pass`;
}

function stubFindings(
  cases: readonly Case[],
  called: CalledOperations,
  { passedBy, positive, unusable }: StubRuns,
): Finding[] {
  const passing = (part: readonly Case[]): string[] =>
    [...passedBy].filter(([, passed]) => part.every(({ id }) => passed.has(id))).map(([name]) => name);
  const findings = Array.from(unusable, ([name, cause]): Finding => {
    const message = `the stub ${name} never gave a usable answer, so it tests nothing (${cause}). Make it return an envelope.`;
    return { check: "stubs", kind: "broken-stub", level: "warning", message, cases: [] };
  });
  const passingAll = passing(cases);
  if (passingAll.length > 0) {
    const message = `${stubsPass(passingAll)} the whole suite. Add a case that only a real implementation can pass.`;
    findings.push({ check: "stubs", kind: "stub-passes-suite", level: "error", message, cases: idsOf(cases) });
  }
  const parts = {
    profile: groupByEach(cases, ({ gates }) => gates.profile ?? []),
    operation: groupByEach(cases, (testCase) => called.main(testCase)),
  };
  for (const [what, groups] of Object.entries(parts)) {
    for (const [name, part] of groups) {
      const stubs = passing(part).filter((stub) => !passingAll.includes(stub));
      if (stubs.length === 0 || !part.some(({ id }) => positive.has(id))) continue;
      const message = `${stubsPass(stubs)} the whole ${what} ${name} (${plural(part.length, "case")}). Add a case that needs a real answer.`;
      findings.push({
        check: "stubs",
        kind: `stub-passes-${what}`,
        level: "warning",
        subject: name,
        message,
        cases: idsOf(part),
        source: part[0]?.source,
      });
    }
  }
  return findings;
}

/** A suite's own stub may be right about some cases, so only the built-in ones, which are as unlike as can be, count here. */
function passedByEveryStub(cases: readonly Case[], { passedBy, positive }: StubRuns): Finding[] {
  const stubs = Object.keys(BUILT_IN);
  return cases
    .filter(({ id }) => positive.has(id) && stubs.every((name) => passedBy.get(name)?.has(id)))
    .map(({ id, source }) => ({
      check: "stubs",
      kind: "stubs-pass-case",
      level: "warning",
      subject: id,
      message: `${stubsPass(stubs)} the case ${id}, so it accepts both a rejection and a result. Expect what only the right answer has.`,
      cases: [id],
      source,
    }));
}

export function withoutStubs(reason: string): StubOutcome {
  return { stubs: [], findings: [], notRun: [{ check: "stubs", reason }] };
}

export async function checkStubs(
  suite: Suite,
  { cases, called }: FirstRun,
  signal?: AbortSignal,
): Promise<StubOutcome> {
  const runs = await runStubs(suite, called, signal);
  return {
    stubs: scoreStubs(cases, runs),
    findings: [...stubFindings(cases, called, runs), ...passedByEveryStub(cases, runs)],
    notRun: [],
  };
}
