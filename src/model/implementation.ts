import type { JsonObject } from "../base/json.ts";
import type { Adapter } from "./adapter.ts";
import type { AdapterModule, ModuleTarget } from "./transport-hooks.ts";

export type Target =
  | ({ kind: "module" } & ModuleTarget)
  | { kind: "stdio" | "exec" | "bowtie" | "command"; command: readonly string[] }
  | { kind: "address"; address: string }
  | { kind: "replay"; file: string }
  | { kind: "object"; object: AdapterModule | Adapter };

export interface Implementation {
  name: string;
  /** The target as the user wrote it, without its credentials. */
  text?: string;
  target: Target;
  env?: Readonly<Record<string, string>>;
  cwd?: string;
  /** Its own headers, from the config. */
  header?: string | readonly string[];
  /** Its own list of known failures, from the config. */
  known?: string;
  /** The claim of a server or a peer, which is never asked for one. */
  claim?: JsonObject;
  /** The path that answers 2xx once a server is ready. */
  ready?: string;
  /** Where its command listens, with `{port}` in place of the port. */
  address?: string;
}

/** How to talk to implementations: the options, parsed. */
export interface AdapterSettings {
  /** For each call; `Infinity` is no limit. Undefined leaves it to the default of the suite's kind. */
  timeoutMs?: number;
  /** For each start of a process. Undefined leaves it to the transport. */
  startTimeoutMs?: number;
  maxAnswerBytes: number;
  jobs?: number;
  /** By name, in lower case. */
  headers: Readonly<Record<string, string>>;
  /** Where requests may go besides the target. */
  origins?: readonly string[];
  signal?: AbortSignal;
  /** All calls share state, so there is one process: no call is sent again, and every call after a fault gets that fault. */
  stateful?: boolean;
  /** Whether a known failure excuses an error of this case. Its crash or hang is no reason to give up on the implementation. */
  isExpected?(caseId: string): boolean;
  /** Told all that the implementation's processes print besides their replies, as it comes. */
  onOutput?(output: Uint8Array | string): void;
  /** Told at once why the run stands still. */
  onWait?(message: string): void;
}

/** An implementation's own variables lie over those of the suite. */
export function withSuiteEnv(implementation: Implementation, env: Implementation["env"]): Implementation {
  return { ...implementation, env: { ...env, ...implementation.env } };
}
