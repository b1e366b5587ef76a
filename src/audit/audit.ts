import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { formatSource } from "../base/problem.ts";
import { printableJson } from "../base/text.ts";
import type { Options } from "../model/options.ts";
import { optionSchemas, sessionOptions } from "../model/schemas/config-file.ts";
import type { Suite } from "../model/suite.ts";
import { type Renderers, withdrawingUnlessLoaded, withResultOutputs } from "../report/result-outputs.ts";
import { stylerFor } from "../report/terminal.ts";
import { checkOptions, checkSuiteArgument } from "../run/check-options.ts";
import { type Session, type SessionOptions, withSession } from "../run/session.ts";
import { hasRawAnswers, isListable } from "../run/suite-kinds.ts";
import { uncoveredListOf } from "../spec/read-spec.ts";
import { readRules } from "../spec/rules.ts";
import { checkCodeFamilies } from "./code-families.ts";
import { checkCoverage } from "./coverage/coverage.ts";
import { checkOutsideDocuments, findOutsideDocuments } from "./coverage/outside-documents.ts";
import { type FirstRun, runFirst } from "./first-run.ts";
import { lint } from "./lint/lint.ts";
import { checkMutants, withoutMutants } from "./mutants/mutants.ts";
import { checkOrder } from "./order.ts";
import { toFindingsPage } from "./output/page.ts";
import { renderTerminal } from "./output/terminal.ts";
import { type Audit, type Finding, hasFailed } from "./result.ts";
import { checkStubs, withoutStubs } from "./stubs.ts";

export const AUDIT_KEYS = ["citations", "strict", "verbose", "reporter"] as const;

/** The reporters are `pretty`, `json` and `html`, and the default is none. */
export interface AuditOptions extends SessionOptions, Options<(typeof AUDIT_KEYS)[number]> {}

export interface AuditOutcome extends Audit {
  exitCode: 0 | 1;
}

function judgedWhileRunning({ format }: Suite): string {
  return `a ${format} is judged while its implementation runs, so a stub cannot replace the implementation.`;
}

function whyNoStubs(suite: Suite, { needsNoAnswers }: FirstRun): string | undefined {
  if (!hasRawAnswers(suite)) return judgedWhileRunning(suite);
  return needsNoAnswers ? `this ${suite.format} calls no implementation, so a stub would change nothing.` : undefined;
}

function whyNoMutants(suite: Suite, { claim }: FirstRun): string | undefined {
  if (!hasRawAnswers(suite)) return judgedWhileRunning(suite);
  if (!isListable(suite)) return `a ${suite.format} finds its tests only by running, so its answers cannot be changed.`;
  return claim ? undefined : "there is no implementation to take answers from. Add --impl REFERENCE.";
}

/** Broken gates, then what a stub passes, then lint; and within each, what touches the most cases. */
function worstFirst(a: Finding, b: Finding): number {
  const rank = ({ level, check }: Finding): number => (level === "error" ? 0 : check === "stubs" ? 1 : 2);
  return rank(a) - rank(b) || b.cases.length - a.cases.length;
}

/** Where the lint has found the pattern that lets every stub pass a case, the stubs add nothing. */
function withoutEchoes(findings: readonly Finding[]): Finding[] {
  const explained = new Set(findings.flatMap(({ kind, cases }) => (kind === "accepts-anything" ? cases : [])));
  return findings.filter(({ kind, subject = "" }) => kind !== "stubs-pass-case" || !explained.has(subject));
}

async function auditSession(session: Session, options: AuditOptions, documents: readonly string[]): Promise<Audit> {
  const { signal } = session.settings;
  const first = await runFirst(session, signal);
  const { suite, cases } = first;
  const spec = await readRules(suite, cases);
  const { coverage, ...ofCoverage } = checkCoverage(suite, cases, spec);
  const ofDocuments = checkOutsideDocuments(documents, spec.rules, suite.version, first.claim);
  const [noStubs, noMutants] = [whyNoStubs(suite, first), whyNoMutants(suite, first)];
  const { stubs, ...ofStubs } = noStubs ? withoutStubs(noStubs) : await checkStubs(suite, first, signal);
  const { mutants, ...ofMutants } = noMutants
    ? withoutMutants(suite, noMutants)
    : await checkMutants(suite, first.recorded, signal);
  const results = [
    ofCoverage,
    ofDocuments,
    ofStubs,
    ofMutants,
    await checkOrder(suite, session.implementations[0], first.recorded, options),
    checkCodeFamilies(suite, cases, first.claim),
    await lint(suite, cases, first.called),
  ];
  signal?.throwIfAborted();
  return session.secrets.hide({
    suite: { name: suite.name, version: suite.version, format: suite.format, total: cases.length },
    coverage,
    stubs,
    mutants,
    places: Object.fromEntries(cases.map(({ id, source }) => [id, formatSource(source)])),
    findings: withoutEchoes(results.flatMap(({ findings }) => findings)).sort(worstFirst),
    notRun: results.flatMap(({ notRun }) => notRun),
  });
}

function renderersFor({ strict = false, verbose = false }: AuditOptions): Renderers<Audit> {
  return {
    pretty: (result, output) => renderTerminal(result, { styled: stylerFor(output), strict, verbose }),
    json: (result) => `${printableJson(result, 2)}\n`,
    html: async (result) =>
      (await import("../report/html/findings.ts")).renderFindingsPage(toFindingsPage(result, strict)),
  };
}

/** Judges a suite. Throws `UsageError` when it is broken or the reference will not start, and the signal's reason when aborted. */
export async function audit(source: Suite | string, options: AuditOptions = {}): Promise<AuditOutcome> {
  checkSuiteArgument(source);
  checkOptions(options, { ...sessionOptions, ...optionSchemas(AUDIT_KEYS) });
  const documents = await findOutsideDocuments(listOf(options.citations));
  const result = await withdrawingUnlessLoaded(options, (onLoaded) =>
    withSession(source, options, (session) => {
      onLoaded();
      if (session.implementations.length > 1)
        throw new UsageError(
          "`audit` takes one implementation, the reference. To compare several, use `concordat agree`.",
        );
      const inputs = [...session.inputs, ...documents, uncoveredListOf(session.suite)];
      return withResultOutputs(options, renderersFor(options), inputs, () => auditSession(session, options, documents));
    }),
  );
  return { ...result, exitCode: hasFailed(result, options.strict ?? false) ? 1 : 0 };
}
