import type { Problem } from "../model/adapter.ts";
import type { Subject } from "../model/agreement-traits.ts";
import { listOf, type SelectionOptions } from "../model/config.ts";
import { UsageError } from "../model/errors.ts";
import type { Selection } from "../model/report.ts";
import type { Suite } from "../model/suite.ts";
import { grouped, plural } from "../model/text.ts";
import { parseDuration } from "../model/units.ts";
import { claimProblems, claimWarnings } from "../run/check-claim.ts";
import { readKnownList } from "../run/known-list.ts";
import { makePlan, type Plan } from "../run/plan.ts";
import { tidyProblems } from "../run/problems.ts";
import { shardOf, toSelection } from "../run/select.ts";
import { type Session, type SessionOptions, type Started, withSession } from "../run/session.ts";
import { requirementsOf } from "../run/tally.ts";
import { type CorpusEntry, type CorpusOptions, corpusSubject, findCorpus, readCorpus } from "./corpus.ts";
import { prepareDraftFolder, saveDrafts } from "./drafts.ts";
import { explore } from "./explore.ts";
import { holdToKnown } from "./known.ts";
import { Ledger } from "./ledger.ts";
import { type Agreement, type InputSource, total } from "./outcome.ts";
import { Panel } from "./panel.ts";
import { Sameness } from "./same-answer.ts";
import { SeedBank } from "./seeds.ts";
import { compareOnSuite, WatchedAdapter } from "./suite-pass.ts";
import { survey } from "./survey.ts";

export const DEFAULT_SEED = 1;
export const DEFAULT_SHRINK_BUDGET = 2000;
const DEFAULT_TIMEOUT = "10s";
const MOST_UNREADABLE_NAMED = 10;

export interface AgreeOptions extends SessionOptions, SelectionOptions, CorpusOptions {
  corpus?: readonly string[];
  explore?: number;
  seed?: number;
  /** The most calls to each implementation that shrinking one input may take. */
  shrinkBudget?: number;
  ignore?: readonly string[];
  minCompared?: number;
  known?: string;
  save?: string;
  onProgress?(describe: () => string): void;
}

/** What the passes over the three sources share. */
interface Context {
  suite: Suite;
  options: AgreeOptions;
  panel: Panel;
  warnings: Problem[];
  openLedger(source: InputSource, size: number): Ledger;
}

interface Corpus {
  subject: Subject;
  entries: CorpusEntry[];
}

function checkUsage({ suite, implementations }: Session, options: AgreeOptions): void {
  if (implementations.length < 2)
    throw new UsageError(
      "`agree` compares two or more implementations. Name them, as in --impl ./a.mjs --impl ./b.mjs.",
    );
  if (listOf(options.corpus).length === 0 && (options.operation ?? options.field) !== undefined)
    throw new UsageError("--operation and --field say how the files of a corpus are sent. Add --corpus GLOB.");
  if (suite.conventions?.inProcess && (options.explore || listOf(options.corpus).length > 0))
    throw new UsageError(`A ${suite.format} has no inputs to vary. Leave out --explore and --corpus.`);
}

async function locateCorpus(suite: Suite, options: AgreeOptions, { shard }: Selection): Promise<Corpus | undefined> {
  if (!options.corpus?.length) return undefined;
  const subject = corpusSubject(suite, options);
  const all = await findCorpus(options.corpus, subject);
  return { subject, entries: all.filter(({ name }) => !shard || shardOf(name, shard.count) === shard.index) };
}

function planWatched(session: Session, selection: Selection, signal?: AbortSignal): Promise<Plan> {
  const start = async (): Promise<Started[]> =>
    (await session.start()).map((started) => ({ ...started, adapter: new WatchedAdapter(started.adapter) }));
  return makePlan({ ...session, start }, selection, signal);
}

async function compareOnCorpus({ subject, entries }: Corpus, context: Context): Promise<void> {
  const { suite, options, panel, warnings } = context;
  const ledger = context.openLedger("corpus", entries.length);
  const specimens = readCorpus(entries, subject, suite, (message) => {
    ledger.countNotCompared("unreadable");
    if ((ledger.counts.causes.unreadable ?? 0) <= MOST_UNREADABLE_NAMED) warnings.push({ kind: "unreadable", message });
  });
  await survey(specimens, panel, ledger, options.shrinkBudget ?? DEFAULT_SHRINK_BUDGET);
}

async function compareByExploring(bank: SeedBank, count: number, context: Context): Promise<void> {
  const { suite, options, panel, warnings } = context;
  const ledger = context.openLedger("explore", count);
  const seeds = bank.seeds(suite.subject, (gates) => panel.claimants(gates));
  const specimens = explore(seeds, bank.seen, count, options.seed ?? DEFAULT_SEED);
  await survey(specimens, panel, ledger, options.shrinkBudget ?? DEFAULT_SHRINK_BUDGET);
  const made = ledger.counts.compared + ledger.counts.notCompared;
  if (made === count) return;
  const message = `the compared cases yield only ${plural(made, "new input")}, not ${grouped(count)}.`;
  warnings.push({ kind: "explore-exhausted", message });
}

/** Stops the implementations, and gathers what was wrong with each as a whole. */
async function closeAll(plan: Plan, suite: Suite): Promise<Pick<Agreement, "problems" | "warnings">> {
  const requirements = requirementsOf(suite, plan.cases);
  const all = await Promise.all(
    plan.runs.map(async ({ started: { implementation, claim, close }, problems }) => {
      const named = ({ kind, message }: Problem): Problem => ({ kind, message: `${implementation.name}: ${message}` });
      const found = await close();
      const ofClaim = [...claimProblems(claim, requirements), ...claimWarnings(claim, suite.version)];
      return {
        problems: [...problems, ...found.problems].map(named),
        warnings: [...ofClaim, ...found.warnings].map(named),
      };
    }),
  );
  return { problems: all.flatMap(({ problems }) => problems), warnings: all.flatMap(({ warnings }) => warnings) };
}

/** Too little was compared for the lack of a disagreement to mean anything. */
function shortfalls(sources: Agreement["sources"], minCompared = 0): Problem[] {
  const compared = total({ sources }, "compared");
  const problems = Object.entries(sources)
    .filter(([source, counts]) => counts.compared === 0 && (source !== "suite" || compared === 0))
    .map(([source]) => ({
      kind: "nothing-compared",
      message: `${source}: nothing was compared, since no input was answered by two implementations.`,
    }));
  if (compared >= minCompared) return problems;
  const message = `only ${plural(compared, "input")} could be compared, and --min-compared asks for ${grouped(minCompared)}.`;
  return [...problems, { kind: "min-compared", message }];
}

async function agreeIn(session: Session, options: AgreeOptions): Promise<Agreement> {
  const { suite } = session;
  checkUsage(session, options);
  const selection = toSelection(options);
  const sameness = new Sameness(suite, options.ignore);
  const known = options.known === undefined ? [] : await readKnownList(options.known);
  const corpus = await locateCorpus(suite, options, selection);
  const plan = await planWatched(session, selection, options.signal);
  if (options.save !== undefined) prepareDraftFolder(options.save);

  const started = plan.runs.map((run) => run.started);
  const ledgers: Ledger[] = [];
  const context: Context = {
    suite,
    options,
    panel: new Panel(started, suite, sameness, parseDuration(options.timeout ?? DEFAULT_TIMEOUT)),
    warnings: [...(suite.warnings ?? [])],
    openLedger(source, size) {
      const ledger = new Ledger(source, size, options.onProgress ?? (() => {}));
      ledgers.push(ledger);
      return ledger;
    },
  };
  const bank = new SeedBank();
  const [agreed, unanswered] = [new Set<string>(), new Set<string>()];
  await compareOnSuite(plan, sameness, context.openLedger("suite", plan.indexes.length), (testCase, comparison) => {
    if (options.explore) bank.add(testCase, comparison);
    if (known.length > 0 && comparison.kind !== "split")
      (comparison.kind === "agreed" ? agreed : unanswered).add(testCase.id);
  });
  if (corpus) await compareOnCorpus(corpus, context);
  if (options.explore) await compareByExploring(bank, options.explore, context);

  const closed = await closeAll(plan, suite);
  const complete = !options.signal?.aborted;
  const sources = Object.fromEntries(ledgers.map(({ source, counts }) => [source, counts]));
  const disagreements = ledgers.flatMap((ledger) => ledger.disagreements);
  // Other cases make other inputs, so what a narrower run fails to find is not thereby gone.
  const isWhole = (source: InputSource): boolean =>
    !sources[source]?.causes["not-run"] &&
    (source === "explore" ? plan.indexes.length === plan.cases.length : !selection.shard);
  const surveyed = ledgers.map(({ source }) => source).filter(isWhole);
  const stale = holdToKnown(known, {
    disagreements,
    caseIds: plan.cases.map(({ id }) => id),
    agreed,
    unanswered,
    surveyed,
  });
  const unusedPaths = [...sameness.unusedPaths].map((path) => ({
    kind: "unused-ignore",
    message: `no compared answer holds the ignored path ${path}. Paths start at the envelope, as in result.id.`,
  }));
  return {
    suite: suite.name,
    implementations: started.map(({ implementation }) => implementation.name),
    sources,
    seed: options.explore ? (options.seed ?? DEFAULT_SEED) : undefined,
    shrinkBudget: options.shrinkBudget ?? DEFAULT_SHRINK_BUDGET,
    disagreements,
    suspects: ledgers.flatMap((ledger) => ledger.suspects),
    breakages: ledgers.flatMap((ledger) => ledger.breakages),
    problems: tidyProblems([
      ...closed.problems,
      ...context.panel.problems,
      ...(complete ? [...stale, ...shortfalls(sources, options.minCompared)] : []),
    ]),
    warnings: tidyProblems([...context.warnings, ...closed.warnings, ...unusedPaths]),
    // What an interrupt left half shrunk would never be replaced by the finished draft.
    saved:
      options.save !== undefined && complete ? saveDrafts(options.save, disagreements, sameness, suite) : undefined,
    complete,
  };
}

/** Compares implementations with each other. Throws `UsageError` when nothing can be judged. */
export function agree(suite: Suite | string, options: AgreeOptions): Promise<Agreement> {
  return withSession(suite, options, (session) => agreeIn(session, options));
}
