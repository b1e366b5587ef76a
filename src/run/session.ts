import { newRunName } from "../adapters/own-calls.ts";
import type { Secrets } from "../adapters/secrets/secrets.ts";
import { parseAdapterSettings } from "../adapters/settings.ts";
import { filesOf, type ImplementationSpec, parseImplementations } from "../adapters/target.ts";
import { startModuleHost } from "../adapters/transports/module-process.ts";
import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { isFolder } from "../base/paths.ts";
import { locateAndLoad } from "../formats/load-suite.ts";
import { type LocatedSuite, takesPlainAdapter } from "../formats/locate-suite.ts";
import type { AdapterOptions, SuiteOptions } from "../model/config.ts";
import { type AdapterSettings, type Implementation, withSuiteEnv } from "../model/implementation.ts";
import type { Options } from "../model/options.ts";
import { RUN_PARAM } from "../model/params.ts";
import type { Streams } from "../model/reporter.ts";
import { atRevision } from "../model/revisions.ts";
import type { Suite } from "../model/suite.ts";
import type { Child } from "../process/child.ts";
import { type KnownFlags, knownListsIn } from "./known-files.ts";
import { addSuite, refuseSecretNames, secretsGiven, throwHidden } from "./run-secrets.ts";
import { atClaimedRevision } from "./spec-version.ts";
import type { OpenedImplementation, RunningImplementation, Watching } from "./start-implementation.ts";

export interface SessionOptions extends SuiteOptions, Options<"revision" | "inspectBrk">, AdapterOptions {
  signal?: AbortSignal;
  /** Where reporters without a file print. The default is `process`. */
  io?: Streams;
  /** The default is every named implementation, and an empty list is none of them. */
  impl?: ImplementationSpec | readonly ImplementationSpec[];
  /** Files that the caller has read, such as a config. No output may replace one. */
  inputs?: readonly string[];
  /** The headers that the command line gave, which a rerun must give again. A config's may be meant for other suites. */
  headerFlags?: readonly string[];
}

export interface SessionHooks {
  /** Told no files once the options are known to be good, and the session's input files once the suite is loaded. */
  onInputs?(files: readonly string[]): Promise<void>;
}

export type { RunningImplementation };

export interface StartOptions extends Watching {
  /** Whether a crash or a hang of this case is known, for the implementation at that place in the session. */
  isExpected?(index: number, caseId: string): boolean;
}

export interface Session {
  /** At the revision that the options name, or else as it was loaded. */
  suite: Suite;
  implementations: readonly Implementation[];
  settings: AdapterSettings;
  secrets: Secrets;
  /** The parameter `run`. */
  runName: string;
  /** Every file that the suite, the implementations and the options were read from. No output may replace one. */
  inputs: readonly string[];
  /** Call it once. Starts every implementation, so that one that will not start is known before any case runs. */
  start(options?: StartOptions): Promise<RunningImplementation[]>;
  /** The suite at the revision to run. Unless the options name one, the claims choose it. */
  suiteFor(started: readonly RunningImplementation[]): Suite;
}

export function implementationsOf({ impl, implementations = {}, claim, ready }: SessionOptions): Implementation[] {
  return parseImplementations(listOf(impl ?? Object.keys(implementations)), implementations, { claim, ready });
}

/** Tells the loader of every known list, since an empty one in the suite's folder looks like an emptied case file. */
export function loadSuiteFor(
  path: string | undefined,
  options: SessionOptions & KnownFlags,
  onLocated?: (located: LocatedSuite) => void,
): Promise<Suite> {
  const { format, set, signal } = options;
  const known = [...knownListsIn(options), ...listOf(options.knownFlags), ...listOf(options.inputs)];
  return locateAndLoad(path ?? ".", { format, set, known, signal }, onLocated);
}

/** A module loads in its own process while the cases load in this one. */
function startModuleHosts(
  implementations: readonly Implementation[],
  located: LocatedSuite,
): Map<Implementation, Child> {
  const hosts = new Map<Implementation, Child>();
  for (const implementation of takesPlainAdapter(located) ? implementations : []) {
    const { target, cwd, env } = withSuiteEnv(implementation, located.suiteFile?.settings.env);
    if (target.kind === "module" && isFolder(cwd ?? "."))
      hosts.set(implementation, startModuleHost(target, { cwd, env }));
  }
  return hosts;
}

function awaitingDebugger(implementation: Implementation): Implementation {
  const { NODE_OPTIONS = "" } = { ...process.env, ...implementation.env };
  return { ...implementation, env: { ...implementation.env, NODE_OPTIONS: `${NODE_OPTIONS} --inspect-brk`.trim() } };
}

/** Only a run is refused, so that a stored report of such a part still verifies. */
function refusePart({ partOf, invocation }: Suite): void {
  if (partOf?.condition === undefined) return;
  throw new UsageError(
    `${invocation.suite} is part of a suite, and would run without the \`${partOf.condition}\` of ${partOf.file}. Name that file instead, and choose cases with --filter.`,
  );
}

/** Loads the suite, lends it to `work` with its implementations, and leaves no process behind. */
export async function withSession<T>(
  source: Suite | string,
  options: SessionOptions & SessionHooks,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const settings = { ...parseAdapterSettings(options), configuredNames: Object.keys(options.implementations ?? {}) };
  const named = implementationsOf(options).map((one) => (options.inspectBrk ? awaitingDebugger(one) : one));
  if (options.onInputs) await options.onInputs([]);
  let hosts = new Map<Implementation, Child>();
  const opened: OpenedImplementation[] = [];
  // The variables are searched once the hosts have started, by when a suite's module may have removed some.
  const inherited = { ...process.env };
  let knownSecrets: Secrets | undefined;
  const secretsSoFar = (): Secrets => {
    knownSecrets ??= secretsGiven(options, named, inherited);
    knownSecrets.addVariables();
    return knownSecrets;
  };
  const { revision, claim, ready, io = process as Streams } = options;
  io.hideInConsole?.(secretsSoFar);
  try {
    const startHosts = (located: LocatedSuite): void => void (hosts = startModuleHosts(named, located));
    const loaded = typeof source === "string" ? await loadSuiteFor(source, options, startHosts) : source;
    const secrets = secretsSoFar();
    const suite = revision === undefined ? loaded : atRevision(loaded, String(revision));
    const implementations =
      named.length > 0 ? named : implementationsOf({ impl: listOf(suite.defaults?.impl), claim, ready });
    await addSuite(secrets, suite);
    if (named.length === 0) for (const implementation of implementations) secrets.addImplementation(implementation);
    refuseSecretNames(suite, secrets);
    const runName = String(suite.params?.values[RUN_PARAM] ?? newRunName());
    const start: Session["start"] = async ({ isExpected, ...watching } = {}) => {
      refusePart(suite);
      if (implementations.length === 0)
        throw new UsageError("Name an implementation, as in --impl ./adapter.mjs or --impl 'python3 adapter.py'.");
      if (implementations.length > 1 && watching.record)
        throw new UsageError("--record saves the answers of one implementation. Run each by itself.");
      if (options.headerFlags?.length) (await import("./origins.ts")).checkHeaderFlag(suite, implementations);
      const { openImplementation } = await import("./start-implementation.ts");
      for (const [index, implementation] of implementations.entries()) {
        const own = { ...settings, isExpected: isExpected && ((caseId: string) => isExpected(index, caseId)) };
        const host = hosts.get(implementation);
        opened.push(
          await openImplementation(implementation, { ...watching, suite, settings: own, secrets, io, runName, host }),
        );
      }
      return Promise.all(opened.map(async (one) => ({ ...one, claim: (await one.adapter.claim()) ?? {} })));
    };
    const suiteFor: Session["suiteFor"] = (started) =>
      revision === undefined ? atClaimedRevision(suite, started) : suite;
    const inputs = [options.inputs ?? [], suite.files ?? [], implementations.flatMap(filesOf)].flat();
    await options.onInputs?.(inputs);
    return await work({ suite, implementations, settings, secrets, runName, inputs, start, suiteFor });
  } catch (error) {
    return throwHidden(error, secretsSoFar());
  } finally {
    // A run that finished has saved its recording by now. Any other must not replace the file.
    for (const { recorder } of opened) recorder?.discard();
    await Promise.allSettled(opened.map(({ close }) => close()));
    await Promise.all([...hosts.values()].map((host) => host.kill()));
  }
}
