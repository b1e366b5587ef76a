import type { Problem } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import { UsageError } from "../model/errors.ts";
import type { JsonObject } from "../model/json.ts";
import type { Suite } from "../model/suite.ts";
import { type Session, type SessionOptions, withSession } from "../run/session.ts";
import { checkCodeFamilies } from "./code-families.ts";
import { checkCoverage } from "./coverage/coverage.ts";
import { lint } from "./lint/lint.ts";
import { checkMutants, withoutMutants } from "./mutants/mutants.ts";
import type { Audit, Finding, NotRun } from "./result.ts";
import { runStubs, type StubRuns, scoreStubs, stubFindings, watchStub } from "./stubs.ts";
import { type Watched, watchRun } from "./watch.ts";

/** A run of the whole suite. Only the cases that passed keep their answers. */
interface FirstRun {
  /** Undefined when there is no implementation. */
  claim?: JsonObject;
  watched: Watched[];
  problems: Problem[];
}

const NO_IMPLEMENTATION = "there is no implementation whose answers could be damaged. Add --impl REFERENCE.";

/** Without an implementation, only a suite that finds its cases by running is run, and each call is declined. */
async function runFirst({ suite, implementations, start }: Session, signal?: AbortSignal): Promise<FirstRun> {
  const watched: Watched[] = [];
  const take = (one: Watched): void =>
    void watched.push(one.status === "pass" || suite.discover ? one : { ...one, exchanges: [] });
  const [reference] = implementations.length > 0 ? await start() : [];
  if (reference) {
    const problems = await watchRun(suite, reference, take, signal);
    return { claim: reference.claim, watched, problems: [...problems, ...(await reference.close()).problems] };
  }
  if (!suite.discover) return { watched, problems: [] };
  const problems = await watchStub(
    suite,
    async () => ({ kind: "unavailable", message: "there is no --impl" }),
    take,
    signal,
  );
  return { watched, problems };
}

/** Coverage of a part of the tests would be a guess, so a run that stopped early is refused as a broken suite is. */
function casesOf(suite: Suite, { watched, problems }: FirstRun, signal?: AbortSignal): readonly Case[] {
  if (!suite.discover) return suite.cases;
  if (problems.length > 0 && !signal?.aborted)
    throw new UsageError(
      [
        `a ${suite.format} is audited by running it, and this one did not run cleanly:`,
        ...problems.map(({ message }) => message),
      ].join("\n"),
    );
  if (watched.length === 0 && !signal?.aborted) throw new UsageError(`${suite.invocation.suite}: no tests were found.`);
  return watched.map(({ testCase }) => testCase);
}

function mutantsOf(suite: Suite, first: FirstRun, signal?: AbortSignal): ReturnType<typeof checkMutants> {
  if (first.claim && !suite.discover) return checkMutants(suite, first.watched, signal);
  const refusal = `a ${suite.format} finds its tests only by running, so they cannot be judged again without calls.`;
  return Promise.resolve(withoutMutants(suite.discover ? refusal : NO_IMPLEMENTATION));
}

/** Broken gates, then what a stub passes, then lint; and within each, what touches the most cases. */
function worstFirst(a: Finding, b: Finding): number {
  const rank = ({ level, check }: Finding): number => (level === "error" ? 0 : check === "stubs" ? 1 : 2);
  return rank(a) - rank(b) || b.cases.length - a.cases.length;
}

async function auditSession(session: Session, signal?: AbortSignal): Promise<Audit> {
  const { suite } = session;
  if (session.implementations.length > 1)
    throw new UsageError("`audit` takes one implementation, the reference. To compare several, use `concordat agree`.");
  const first = await runFirst(session, signal);
  const cases = casesOf(suite, first, signal);
  const stubRuns: StubRuns = await runStubs(suite, signal);
  const { coverage, ...ofCoverage } = await checkCoverage(suite, cases);
  const { mutants, ...ofMutants } = await mutantsOf(suite, first, signal);
  const outcomes = [
    ofCoverage,
    { findings: stubFindings(cases, stubRuns), notRun: [] as NotRun[] },
    ofMutants,
    checkCodeFamilies(suite, cases, first.claim),
    await lint(suite, cases, stubRuns.alsoCalled),
  ];
  return {
    suite: { name: suite.name, version: suite.version, format: suite.format, total: cases.length },
    coverage,
    stubs: scoreStubs(cases, stubRuns),
    mutants,
    findings: outcomes.flatMap(({ findings }) => findings).sort(worstFirst),
    notRun: outcomes.flatMap(({ notRun }) => notRun),
  };
}

/** Judges the suite at `path`. Throws `UsageError` when it is broken, or the implementation will not start. */
export function audit(path: string, options: SessionOptions): Promise<Audit> {
  return withSession(path, options, (session) => auditSession(session, options.signal));
}
