import type { Call, Envelope, Reply } from "./adapter.ts";

export interface Launch {
  /** Added after the words of the user's command. */
  args?: readonly string[];
  stdin?: string | Uint8Array;
  /** Run here. The words of the user's command that are paths keep their meaning. */
  cwd?: string;
  /** Added to the environment, for this process alone. */
  env?: Readonly<Record<string, string>>;
}

export interface Finished {
  code: number;
  /** A Node `Buffer`, described so that our types need none of Node's. */
  stdout: Uint8Array & { toString(encoding?: "utf8" | "base64"): string };
  /** Only the last of it. */
  stderr: string;
}

/**
 * Answers one call by running a plain command, or without it (`meta.claim`, say). `launch` rejects on a signal, a
 * timeout or too much output; let that pass, and the supervisor turns it into the case's error.
 */
export type CommandConvention = (call: Call, launch: (how: Launch) => Promise<Finished>) => Promise<Reply>;

export interface Sample {
  call: Call;
  /** The suite expects a rejection. */
  isRejected: boolean;
  passes(envelope: Envelope): Promise<boolean>;
}

/** What the module transport serves. */
export interface AdapterModule {
  metadata?: unknown;
  /** Returns an envelope or `{ unavailable }`, or a promise of one. */
  execute(operation: string, input: unknown): unknown;
  /** Whether a throw is the implementation's way to reject its input. Any other throw is an error. */
  rejects?(error: unknown): boolean;
}

export interface BridgedModule extends AdapterModule {
  /** A call starts without waiting for the one before it. */
  concurrent?: boolean;
}

/** The default export of a bridge. It runs inside the implementation's process, and `exported` is its module or `#export`. */
export type ModuleBridge = (exported: unknown, options: unknown) => BridgedModule | Promise<BridgedModule>;

export interface ModuleTarget {
  file: string;
  exportName?: string;
}

/** How a format meets implementations that were written for it and not for Concordat. */
export interface TransportHooks {
  command?: CommandConvention;
  /** A plain command that hangs or dies when asked for its claim is unidentified, and the run goes on. */
  claimIsOptional?: boolean;
  /** Calls by which to tell that a plain command never starts. A format may give some, and the suite's cases add theirs. */
  samples?(): readonly Sample[] | Promise<readonly Sample[]>;
  /** What a Bowtie harness is told of a case. Harnesses decide by it what to skip. */
  describeCase?(caseId: string): string | undefined;
  /** A file whose default export is a `ModuleBridge`, and the JSON options to hand it. */
  bridge?: { file: string; options?: unknown };
}
