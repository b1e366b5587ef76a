import type { Problem } from "../base/problem.ts";
import type { Adapter, Call, Caller, Envelope } from "./adapter.ts";
import type { AgreementHooks } from "./agreement-hooks.ts";
import type { AuditSettings, SpecText } from "./audit-settings.ts";
import type { Case, CaseInfo, Mismatch } from "./case.ts";
import type { ClaimRules } from "./claim.ts";
import type { AdapterSettings, Implementation } from "./implementation.ts";
import type { Params } from "./params.ts";
import type { RunInvocation, Upstream } from "./report.ts";
import type { Result } from "./result.ts";
import type { TransportHooks } from "./transport-hooks.ts";

/** What a suite that finds its cases by running is given, once for each implementation. */
export interface Discovery {
  /** Selects, gates and judges a case that was just found. Undefined means that the selection leaves it out. */
  judge(testCase: Case): Promise<Result | undefined>;
  /** For calls that belong to no case. */
  call: Caller;
  /** Shows what the suite's code prints, which comes in whole lines. The default is this process's standard error. */
  log?(text: string): void;
  /** Is told the variables that the suite's code has set in a process of its own, since some may be secret. */
  onVariables?(variables: Readonly<Record<string, string | undefined>>): void;
  /** Leaves out the cases after an early end, which are known only from the suite's text. */
  onlyReached?: boolean;
  signal?: AbortSignal;
}

export type Discover = (discovery: Discovery) => Promise<Problem[]>;

/** Opens the implementation anew under the supervisor, each time that it is called. */
export type OpenImplementation = (hooks: TransportHooks, settings: AdapterSettings) => Promise<Adapter>;

export type ProtocolName =
  "http" | "json-lines" | "content-length" | "lines" | "crlf-lines" | "websocket" | "http-client";

/** Everything about a suite but its cases. A format gives these, and a suite file may override them. */
export interface SuiteSettings extends ClaimRules, AuditSettings, AgreementHooks {
  name?: string;
  version?: string;
  /** The folder that the suite's own relative paths start from. */
  root?: string;
  conventions?: TransportHooks;
  /** The implementation speaks this itself, and has no adapter. */
  protocol?: ProtocolName;
  /** Its cases and answers hold `NaN`, the infinities, `-0` and bytes, in their tagged form. */
  values?: "extended";
  params?: Params;
  /** The origins that its requests spell out, each of which must be the target's or be named by `--origin`. */
  origins?: ReadonlySet<string>;
  /** Variables for every implementation that we start. */
  env?: Readonly<Record<string, string>>;
  /** The variables that a contract gives its host. Some may be secret. */
  hostEnv?: Readonly<Record<string, string>>;
  /** By implementation: exactly the cases that it skips. */
  skips?: Readonly<Record<string, readonly string[]>>;
  /** Options that the format's own environment variables set. */
  defaults?: { impl?: string; noSkip?: boolean };
  /** Shown with every run. */
  warnings?: readonly Problem[];
  /** Whether the transport would never give this answer to this call, so that a case notices it without judging it. */
  holdsBack?(call: Call, envelope: Envelope): boolean;
  /** A demand on every answer, beside the case's own. */
  everyAnswer?(envelope: Envelope, testCase: CaseInfo): Mismatch[];
  /** In place of `cases`: runs the suite, hands each case to `judge`, and tells what went wrong outside any case. */
  discover?: Discover;
  /** For a suite that drives the implementation itself: the adapter whose answers are its cases' verdicts. */
  drive?(implementation: Implementation, settings: AdapterSettings, open: OpenImplementation): Adapter;
}

/** How a suite's cases come to their results. */
export type SuiteKind =
  /** The cases are known beforehand, and call the implementation. */
  | { tag: "calls" }
  /** The cases are found by running the suite. */
  | { tag: "discovered"; discover: Discover }
  /** The suite drives the implementation itself, so each answer is a verdict already. */
  | {
      tag: "driven";
      open(implementation: Implementation, settings: AdapterSettings, open: OpenImplementation): Adapter;
    };

/** One version of the spec, and the parts of the suite that differ with it. */
export interface Revision {
  name: string;
  spec?: SpecText;
  /** All the cases, those outside the revision too, at the levels that its requirements give them. */
  cases: readonly Case[];
  kind: SuiteKind;
}

export interface Suite extends Omit<SuiteSettings, "discover" | "drive"> {
  kind: SuiteKind;
  name: string;
  root: string;
  format: string;
  invocation: Pick<RunInvocation, "suite" | "format" | "set" | "rerun">;
  cases: readonly Case[];
  /** Oldest first. A suite is loaded at its newest, and `atRevision` gives it at another. */
  revisions?: readonly Revision[];
  /** The absolute path of every file that belongs to the suite: its cases, what they name, its modules and its spec. */
  files?: readonly string[];
  /** A digest of the suite's own modules and what they import by a relative path. Undefined when it has none. */
  code?: string;
  /** A digest of the files in its folder that those modules read as they load. Undefined when there are none. */
  data?: string;
  upstream?: Upstream;
  /**
   * Where it is a file or a folder of a larger suite, whose other cases a known list or a recording may hold: that suite's file,
   * and a key there without which the cases may not run.
   */
  partOf?: { file: string; condition?: string };
}
