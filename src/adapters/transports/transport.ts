import type { Call, ErrorReason, Reply } from "../../model/adapter.ts";
import type { AdapterSettings, Implementation } from "../../model/implementation.ts";
import type { Suite } from "../../model/suite.ts";

export interface ConnectionEvents {
  /** `id` is whatever the implementation said it was. */
  reply(id: unknown, reply: Reply): void;
  /** The connection is of no more use, and it is not known which call is to blame. */
  fault(reason: ErrorReason): void;
  /** The channel of one call broke, where each has its own. */
  lost(id: number, reason: ErrorReason): void;
  /** A line that is no reply came where replies belong. */
  log(): void;
}

/** Moves messages, and nothing more: time, blame and restarts are the supervisor's. */
export interface Connection {
  /** Throws when the call cannot be encoded. `caseId` is not for the implementation to see. */
  send(id: number, call: Call, caseId?: string): void;
  /** Whether so much still waits to be written that more calls would only fill our memory. */
  isBackedUp?(): boolean;
  /** Drops one call and leaves the others, where each has a channel of its own. */
  cancel?(id: number): void;
  /** Asks for the claim, where that differs from sending `meta.claim`. */
  handshake?(id: number): void;
  /**
   * Whether the open call may have had an effect, so that a fault is blamed on it and it is never sent again. False means
   * that it never arrived, and undefined that it is retried alone like an adapter's call.
   */
  mayHaveActed?(): boolean | undefined;
  /** The last of what the implementation logged. */
  evidence?(): string;
  /** A better reason than a timeout for having heard nothing. */
  explainSilence?(timeout: ErrorReason): ErrorReason | undefined;
  /** Ends what belongs to the case that has just run, where the process goes on to serve others unless it is `spent`. */
  endCase?(): Promise<"kept" | "spent">;
  /** Asks the implementation to stop, and resolves when it has. It may never. */
  finish?(): Promise<void>;
  /** Stops it by force, with all that it started. */
  kill(): Promise<void>;
}

export interface Transport {
  /** Connections in use at once. */
  workers: number;
  /** Unanswered calls that one connection may hold. */
  depth: number;
  /** A connection outlives its calls, so each new one has a handshake, and its start is not charged to a case. */
  longLived: boolean;
  /** For a handshake. The default is the limit for a call, and at least a few seconds. */
  startTimeoutMs?: number;
  /** We did not start what answers, so no case can have a new process. */
  isBorrowed?: boolean;
  /** Every case gets a new process. */
  isAlwaysFresh?: boolean;
  /** The time that a call spends waiting on purpose, which is added to its limit. */
  pauseOf?(call: Call): number;
  /** Only a crash makes its process end with a code other than 0. */
  endsCleanly?: boolean;
  /** Whether to go on, unidentified, after a handshake that failed. */
  claimIsOptional?(reason: ErrorReason): boolean;
  connect(events: ConnectionEvents): Connection;
}

export interface TransportOptions
  extends Pick<AdapterSettings, "maxAnswerBytes" | "jobs" | "startTimeoutMs" | "origins">,
    Pick<Suite, "values">,
    Pick<Implementation, "env" | "cwd" | "ready" | "address"> {}

/** What a suite with a protocol tests: a program that we start, or a server that is running already. */
export type Product = { command: readonly string[] } | { address: string };

/** How a protocol reaches what it tests. */
export interface ProtocolTransport {
  name: string;
  /** The schemes of the addresses that it may be given, the usual one first. */
  schemes: readonly string[];
  /** It has a use for the config's `ready`. */
  takesReady?: boolean;
  /** Starts nothing. Throws `UsageError` for a product or a setting that does not fit. */
  open(product: Product, options: TransportOptions, headers: AdapterSettings["headers"]): Promise<Transport>;
}

/** Deep pipelines save round trips; shallow ones share slow calls evenly among several processes. */
export function pipelined({ jobs = 1 }: TransportOptions): Pick<Transport, "workers" | "depth" | "longLived"> {
  return { workers: jobs, depth: jobs === 1 ? 512 : 16, longLived: true };
}
