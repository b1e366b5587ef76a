import { wrapCalls } from "../adapters/calls.ts";
import { openAdapter } from "../adapters/open.ts";
import { withOwnCalls } from "../adapters/own-calls.ts";
import type { Recorder } from "../adapters/recorder.ts";
import type { Secrets } from "../adapters/secrets/secrets.ts";
import { parseHeaders } from "../adapters/settings.ts";
import { listOf } from "../base/collections.ts";
import type { JsonObject } from "../base/json.ts";
import { PROTOCOLS } from "../formats/protocols/registry.ts";
import type { Adapter, RunProblems } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { AdapterSettings, Implementation } from "../model/implementation.ts";
import { RUN_PARAM } from "../model/params.ts";
import type { Streams } from "../model/reporter.ts";
import type { Result } from "../model/result.ts";
import type { OpenImplementation, Suite } from "../model/suite.ts";
import type { Child } from "../process/child.ts";
import { printWarning } from "../report/terminal.ts";
import { caseJudge } from "./case-judge.ts";
import { checkOrigins } from "./origins.ts";
import { caseStamper } from "./run-secrets.ts";

const KEPT_OUTPUT = 16 * 1024;

export interface RunningImplementation {
  implementation: Implementation;
  adapter: Adapter;
  /** Empty for an unidentified adapter. */
  claim: JsonObject;
  /** Those of the whole run. They are hidden in whatever is stored or shown, and never before judging. */
  secrets: Secrets;
  /** The end of what its processes have printed, where `keepsOutput` asked for that. */
  output?(): string;
  /** Is to be told each result, where the run is recorded or traced. */
  judged?(result: Result, testCase: Case): void;
  /** May be called more than once. */
  close(): Promise<RunProblems>;
}

export interface Watching {
  /** A partial run keeps the answers that the file holds for other cases. */
  record?: { file: string; isPartial: boolean };
  trace?: boolean;
  keepsOutput?: boolean;
}

export interface Opening extends Watching {
  suite: Suite;
  settings: AdapterSettings;
  secrets: Secrets;
  io: Streams;
  runName: string;
  /** The process of a module, where that was started while the suite loaded. */
  host?: Child;
}

export type OpenedImplementation = Omit<RunningImplementation, "claim"> & { recorder?: Recorder };

/** A driven suite opens an implementation in its own way, unless that is a whole adapter already. */
async function adapterFor(
  implementation: Implementation,
  { suite, secrets, host }: Opening,
  settings: AdapterSettings,
): Promise<Adapter> {
  const { kind, conventions = {}, protocol, values, env } = suite;
  const stampOf = caseStamper(suite, secrets);
  const { target } = implementation;
  const isAdapter = target.kind === "replay" || (target.kind === "object" && "call" in target.object);
  const unused = listOf(host);
  const open: OpenImplementation = (hooks, given) =>
    openAdapter(
      implementation,
      hooks,
      { ...given, protocol: protocol && PROTOCOLS[protocol], values, env, secrets, stampOf },
      unused.pop(),
    );
  return kind.tag === "driven" && !isAdapter ? kind.open(implementation, settings, open) : open(conventions, settings);
}

/** Opens an implementation's adapter, and puts around it, in this order, all that watches its calls. */
export async function openImplementation(
  implementation: Implementation,
  opening: Opening,
): Promise<OpenedImplementation> {
  const { suite, settings, secrets, io, record, keepsOutput } = opening;
  checkOrigins(suite, implementation, settings);
  const trace = opening.trace ? new (await import("./trace.ts")).Trace(io, secrets, settings) : undefined;
  const decoder = new TextDecoder();
  let output = "";
  const onOutput = (chunk: Uint8Array | string): void => {
    trace?.printed(chunk);
    output += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    if (output.length > KEPT_OUTPUT) output = `…${output.slice(-KEPT_OUTPUT)}`;
  };
  const inner = await adapterFor(implementation, opening, {
    ...settings,
    jobs: trace ? 1 : settings.jobs,
    headers: { ...parseHeaders(implementation.header), ...settings.headers },
    onOutput: trace || keepsOutput ? onOutput : undefined,
    onWait: (message) => printWarning(io, secrets.hideInLog(message)),
  });
  const learning = secrets.readsCalls
    ? await (await import("./learn-secrets.ts")).learningSecrets(inner, secrets, suite)
    : inner;
  const followed = trace?.follow(learning) ?? learning;
  const secretParams = Object.entries(suite.params?.values ?? {}).filter(([, value]) => secrets.hide(value) !== value);
  const facts = {
    params: { ...Object.fromEntries(secretParams), [RUN_PARAM]: opening.runName },
    ...(settings.timeoutMs === Infinity && { isUntimed: true }),
  };
  // A recording answers Concordat's own calls as it does any others.
  const isReplay = implementation.target.kind === "replay";
  const traced = isReplay ? followed : wrapCalls(followed, (call) => withOwnCalls(call, facts));
  const recorder =
    record &&
    new (await import("../adapters/recorder.ts")).Recorder(traced, {
      ...record,
      io,
      secrets,
      signal: settings.signal,
      stampOf: caseStamper(suite, secrets),
      // A suite that finds its cases by running cannot judge one of them again.
      judgeOn: suite.kind.tag === "discovered" ? undefined : (replay) => caseJudge(suite, replay),
    });
  const adapter = recorder?.adapter ?? traced;
  let closing: Promise<RunProblems> | undefined;
  return {
    implementation,
    adapter,
    secrets,
    recorder,
    output: keepsOutput ? () => output.trimEnd() : undefined,
    judged(result, testCase) {
      trace?.showReplies();
      recorder?.endCase(result, testCase);
    },
    close: () => (closing ??= adapter.close()),
  };
}
