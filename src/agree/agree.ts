import { DEFAULT_TIMEOUT_MS } from "../adapters/open.ts";
import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import type { Problem } from "../base/problem.ts";
import { formatCount, plural, printableJson } from "../base/text.ts";
import { DEFAULT_SEED, DEFAULT_SHRINK_BUDGET } from "../model/options.ts";
import { type ExitCode, isWholeSuite, type Selection } from "../model/report.ts";
import { scopeOf } from "../model/revision-scope.ts";
import type { Suite } from "../model/suite.ts";
import { describeSelection } from "../report/describe-report.ts";
import { type Renderers, withdrawingUnlessLoaded, withResultOutputs } from "../report/result-outputs.ts";
import { ProgressLine, stylerFor } from "../report/terminal.ts";
import { checkClaim } from "../run/check-claim.ts";
import { checkSuiteArgument } from "../run/check-options.ts";
import { readKnownList } from "../run/known-list.ts";
import { makePlan, type Plan } from "../run/plan.ts";
import { tidyProblems } from "../run/problems.ts";
import { shardOf, toSelection } from "../run/select.ts";
import { type RunningImplementation, type Session, withSession } from "../run/session.ts";
import { hasRawAnswers } from "../run/suite-kinds.ts";
import { claimGatesOf } from "../run/tally.ts";
import { WatchedAdapter } from "../run/watched-adapter.ts";
import { compareOnSuite } from "./compare-cases.ts";
import { compareInputs } from "./compare-inputs.ts";
import { withAnswersCut } from "./cut-answers.ts";
import { Implementations } from "./implementations.ts";
import { type CorpusEntry, findCorpus, readCorpus } from "./inputs/corpus.ts";
import { type CorpusMapping, mappingFor } from "./inputs/corpus-mapping.ts";
import { explore } from "./inputs/explore.ts";
import { type Seed, Seeds } from "./inputs/seeds.ts";
import { KnownDisagreements } from "./known.ts";
import { markRepeatedCauses } from "./likely-cause.ts";
import { type AgreeOptions, checkAgreeOptions } from "./options.ts";
import { prepareDraftFolder, saveDrafts } from "./output/drafts.ts";
import { type AgreementJson, toJson } from "./output/json.ts";
import { toPage } from "./output/page.ts";
import { toText } from "./output/terminal.ts";
import { type Agreement, agreementExitCode, type InputSource, newOnesFirst } from "./result.ts";
import { AnswerComparer } from "./same-answer.ts";
import { shortfalls } from "./shortfalls.ts";
import type { Reported } from "./shrink-disagreements.ts";
import { SourceResults } from "./source-results.ts";

const MOST_UNREADABLE_NAMED = 10;

export interface AgreeOutcome extends AgreementJson {
  exitCode: ExitCode;
}

/** What the passes over the three sources share. */
interface Context {
  suite: Suite;
  plan: Plan;
  options: AgreeOptions;
  implementations: Implementations;
  known: KnownDisagreements;
  seeds: Seeds;
  resultsBySource: SourceResults[];
  warnings: Problem[];
  progress?: ProgressLine;
}

interface Corpus {
  mapping: CorpusMapping;
  entries: CorpusEntry[];
}

function checkUsage({ suite, implementations }: Session, options: AgreeOptions): void {
  if (implementations.length < 2)
    throw new UsageError(
      "`agree` compares two or more implementations. Name them, as in --impl ./a.mjs --impl ./b.mjs.",
    );
  if (!hasRawAnswers(suite) && (options.explore || listOf(options.corpus).length > 0))
    throw new UsageError(`A ${suite.format} has no inputs to vary. Leave out --explore and --corpus.`);
}

async function locateCorpus(suite: Suite, options: AgreeOptions, { shard }: Selection): Promise<Corpus | undefined> {
  if (listOf(options.corpus).length === 0) return undefined;
  const mapping = mappingFor(suite, options);
  const all = await findCorpus(listOf(options.corpus), mapping);
  return { mapping, entries: all.filter(({ name }) => !shard || shardOf(name, shard.count) === shard.index) };
}

function planWatched(session: Session, selection: Selection, signal?: AbortSignal): Promise<Plan> {
  const start = async (): Promise<RunningImplementation[]> =>
    (await session.start()).map((started) => ({ ...started, adapter: new WatchedAdapter(started.adapter) }));
  return makePlan({ ...session, start }, selection, { signal });
}

function beginSource({ resultsBySource, progress }: Context, source: InputSource, size: number): SourceResults {
  const sourceResults = new SourceResults(source, size, progress);
  resultsBySource.push(sourceResults);
  return sourceResults;
}

function compareOnCases(context: Context): Promise<void> {
  const { suite, plan, options, implementations, known, seeds } = context;
  const sourceResults = beginSource(context, "suite", plan.indexes.length);
  return compareOnSuite(suite, plan, implementations.comparer, sourceResults, (testCase, comparison, results) => {
    known.noteCase(testCase, comparison, results);
    if (options.explore || options.corpus) seeds.add(testCase, comparison);
  });
}

async function compareOnCorpus({ mapping, entries }: Corpus, context: Context): Promise<Reported[]> {
  const { suite, options, implementations, known, warnings } = context;
  const sourceResults = beginSource(context, "corpus", entries.length);
  const inputs = readCorpus(entries, mapping, suite, (message) => {
    sourceResults.countNotCompared("unreadable");
    if ((sourceResults.counts.causes.unreadable ?? 0) <= MOST_UNREADABLE_NAMED)
      warnings.push({ kind: "unreadable", message });
  });
  const reported = await compareInputs(
    inputs,
    implementations,
    sourceResults,
    options.shrinkBudget ?? DEFAULT_SHRINK_BUDGET,
  );
  if (!implementations.areTooFew && options.shard === undefined) known.noteFinished("corpus");
  return reported;
}

async function compareByExploring(count: number, origins: readonly Seed[], context: Context): Promise<Reported[]> {
  const { plan, options, implementations, known, seeds, warnings } = context;
  const sourceResults = beginSource(context, "explore", count);
  const inputs = explore(origins, seeds.seen, count, options.seed ?? DEFAULT_SEED);
  const reported = await compareInputs(
    inputs,
    implementations,
    sourceResults,
    options.shrinkBudget ?? DEFAULT_SHRINK_BUDGET,
  );
  // Other cases make other inputs, so what a narrower selection fails to find is not thereby gone.
  if (!implementations.areTooFew && plan.indexes.length === plan.cases.length) known.noteFinished("explore");
  const made = sourceResults.counts.compared + sourceResults.counts.notCompared;
  const message = `the compared cases yield only ${plural(made, "new input")}, not ${formatCount(count)}.`;
  if (made < count) warnings.push({ kind: "explore-exhausted", message });
  return reported;
}

/** Stops the implementations, and gathers what was wrong with each as a whole. */
async function closeAll(plan: Plan, suite: Suite): Promise<Pick<Agreement, "problems" | "warnings">> {
  const requirements = claimGatesOf(suite, plan.cases);
  const all = await Promise.all(
    plan.runs.map(async ({ started: { implementation, claim, close }, problems }) => {
      const named = ({ kind, message }: Problem): Problem => ({ kind, message: `${implementation.name}: ${message}` });
      const found = await close();
      const ofClaim = checkClaim(claim, requirements, suite.version, scopeOf(suite).revisions);
      return {
        problems: [...ofClaim.problems, ...problems, ...found.problems].map(named),
        warnings: [...ofClaim.warnings, ...found.warnings].map(named),
      };
    }),
  );
  return { problems: all.flatMap(({ problems }) => problems), warnings: all.flatMap(({ warnings }) => warnings) };
}

/** Only a shard can leave a source without inputs. Exploring starts from the shard's cases. */
function emptySources({ plan }: Context, corpus: Corpus | undefined): Set<InputSource> {
  const empty = new Set<InputSource>(plan.indexes.length === 0 ? ["suite", "explore"] : []);
  return corpus?.entries.length === 0 ? empty.add("corpus") : empty;
}

async function compareBeyondCases(corpus: Corpus | undefined, context: Context): Promise<void> {
  const { suite, options, implementations, seeds, resultsBySource } = context;
  const origins = seeds.list(suite.subject, (gates) => implementations.claimants(gates));
  const ofCase = new Map(resultsBySource[0]?.disagreements.map((one) => [one.id, one]));
  const found = [
    ...(corpus ? await compareOnCorpus(corpus, context) : []),
    ...(options.explore ? await compareByExploring(options.explore, origins, context) : []),
  ];
  const ofSuite = origins.flatMap((input) => {
    const disagreement = ofCase.get(input.origin);
    return disagreement ? { disagreement, input } : [];
  });
  await markRepeatedCauses(ofSuite, found, implementations);
}

async function conclude(context: Context, selection: Selection, corpus: Corpus | undefined): Promise<Agreement> {
  const { suite, plan, options, implementations, known, resultsBySource, warnings } = context;
  const closed = await closeAll(plan, suite);
  const complete = !options.signal?.aborted;
  const sources = Object.fromEntries(resultsBySource.map(({ source, counts }) => [source, counts]));
  const disagreements = resultsBySource.flatMap((sourceResults) => sourceResults.disagreements);
  const names = plan.runs.map(({ started }) => started.implementation.name);
  const demands = { implementations: names, empty: emptySources(context, corpus), minCompared: options.minCompared };
  const unmet = [...known.apply(disagreements), ...shortfalls(resultsBySource, demands)];
  const part = { flags: describeSelection(selection), cases: plan.indexes.length, of: plan.cases.length };
  const agreement: Agreement = {
    suite: suite.name,
    selection: isWholeSuite(selection) ? undefined : part,
    implementations: names,
    sources,
    seed: options.explore ? (options.seed ?? DEFAULT_SEED) : undefined,
    shrinkBudget: options.shrinkBudget ?? DEFAULT_SHRINK_BUDGET,
    disagreements: newOnesFirst(disagreements),
    suspects: resultsBySource.flatMap((sourceResults) => sourceResults.suspects),
    errors: resultsBySource.flatMap((sourceResults) => sourceResults.errors),
    problems: tidyProblems([...closed.problems, ...implementations.problems, ...(complete ? unmet : [])]),
    warnings: tidyProblems([...warnings, ...closed.warnings, ...implementations.comparer.warnings()]),
    complete,
  };
  const shown = plan.runs[0]?.started.secrets.hide(agreement) ?? agreement;
  // A draft of what an interrupt left half shrunk would stay beside the finished one.
  if (complete && options.save !== undefined)
    shown.saved = saveDrafts(options.save, shown.disagreements, implementations.comparer, suite);
  return { ...shown, disagreements: withAnswersCut(shown.disagreements) };
}

const RENDERERS: Renderers<Agreement> = {
  pretty: (agreement, output) => toText(agreement, stylerFor(output)),
  json: (agreement) => `${printableJson(toJson(agreement), 2)}\n`,
  html: async (agreement) => (await import("../report/html/findings.ts")).renderFindingsPage(toPage(agreement)),
};

/** Whatever the user got wrong is refused before the long work. */
async function agreeInSession(session: Session, options: AgreeOptions): Promise<Agreement> {
  const { suite, settings } = session;
  checkUsage(session, options);
  const selection = toSelection(options);
  const comparer = new AnswerComparer(suite, listOf(options.ignore));
  const entries = (await Promise.all(listOf(options.known).map((file) => readKnownList(file)))).flat();
  const corpus = await locateCorpus(suite, options, selection);
  const corpusFiles = corpus?.entries.flatMap(({ files }) => Object.values(files)) ?? [];
  return withResultOutputs(
    options,
    RENDERERS,
    [...session.inputs, ...listOf(options.known), ...corpusFiles],
    async () => {
      const plan = await planWatched(session, selection, options.signal);
      if (options.save !== undefined) prepareDraftFolder(options.save);
      const started = plan.runs.map((run) => run.started);
      const context: Context = {
        suite: plan.suite,
        plan,
        options,
        implementations: new Implementations(started, plan.suite, comparer, settings.timeoutMs ?? DEFAULT_TIMEOUT_MS),
        known: new KnownDisagreements(entries, plan.cases),
        seeds: new Seeds(),
        resultsBySource: [],
        warnings: [...(suite.warnings ?? [])],
        progress: listOf(options.reporter).length > 0 ? new ProgressLine(options.io ?? process) : undefined,
      };
      try {
        await compareOnCases(context);
        await compareBeyondCases(corpus, context);
        return await conclude(context, selection, corpus);
      } finally {
        context.progress?.clear();
      }
    },
  );
}

/** Compares implementations with each other. Throws `UsageError` when nothing can be judged. */
export async function agree(suite: Suite | string, options: AgreeOptions): Promise<AgreeOutcome> {
  checkSuiteArgument(suite);
  checkAgreeOptions(options);
  const agreement = await withdrawingUnlessLoaded(options, (onLoaded) =>
    withSession(suite, options, (session) => {
      onLoaded();
      return agreeInSession(session, options);
    }),
  );
  return { ...toJson(agreement), exitCode: agreementExitCode(agreement) };
}
