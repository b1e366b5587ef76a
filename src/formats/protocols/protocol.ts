import type * as z from "zod";
import type { ProtocolTransport } from "../../adapters/transports/transport.ts";
import type { JsonObject, Path } from "../../base/json.ts";
import type { Call, Envelope } from "../../model/adapter.ts";
import type { AuditSettings } from "../../model/audit-settings.ts";
import type { Mismatch } from "../../model/case.ts";
import type { SuiteSettings } from "../../model/suite.ts";

/** The call that begins every case, ahead of the suite's `before` steps. It is written in keys of the case itself. */
export interface Opening extends Pick<Protocol, "fields" | "toCall"> {
  /** Keys that any case may have, and that belong to the opening here. */
  ordinaryKeys?: readonly string[];
  /** A case that has this key checks something, and needs no steps. */
  expectKey?: string;
}

/** The shorthand in which a protocol's steps are written. */
export interface Protocol {
  /**
   * The keys of a step, or of a case of one step. All are optional, and must let `$from`, `$file` and `$literal` through.
   * A key that takes any value needs only its description, and then no schema is loaded for it.
   */
  fields: Readonly<Record<string, z.ZodType | string>>;
  /** The key to ask for when a step stands for a call with no `expect`. */
  expectKey?: string;
  /** The steps of a case share a process or a connection, so even one step alone is no ordinary call. */
  converses?: boolean;
  opening?: Opening;
  /**
   * The ordinary call that a step stands for, and the pattern for its envelope. `step` holds those of `fields` that were
   * written, as their schemas gave them. `flag` takes a path within the step.
   */
  toCall(step: JsonObject, flag: (path: Path, message: string) => void): Call & { expect?: unknown };
  /** Those of `fields` that hold the pattern for a step's answer, where a step may wait for one thing or another. */
  patternKeys?: readonly string[];
  /** The call that itself waits up to `ms` for its answer, and then answers `ok: false`. Undefined for one that cannot wait. */
  waitUpTo?(call: Call, ms: number): Call | undefined;
  /** A script may make requests of its own, and read a response while it makes others. */
  hasStreams?: boolean;
  /** What `$from` finds at a path of an envelope. `input` is the template being filled, where that is an input. */
  valueIn?(envelope: Envelope, path: string, input?: unknown): unknown;
  /** The origin that a call spells out, if any. */
  originOf?(call: Call): string | undefined;
  /** Why an envelope that matches a pattern may do so only because part of it cannot be seen. */
  undecided?(envelope: Envelope, expect: unknown): Mismatch[] | undefined;
  /** Whether a call passes on any program. A case that has only such calls is refused. */
  checksNothing?(operation: string, expect: unknown): boolean;
  /** What `agree` compares of an answer. */
  comparedPart?(envelope: Envelope): Envelope;
  holdsBack?: SuiteSettings["holdsBack"];
  stubs?: AuditSettings["stubs"];
}

/** What `init --protocol` writes. */
export interface Scaffold {
  files: Readonly<Record<string, string>>;
  /** The file that passes the suite. */
  implementation: string;
  /** What Node must be given after that file. */
  args?: string;
}

/** All that is particular to one protocol. */
export interface ProtocolDescriptor extends ProtocolTransport {
  /** Each case is a conversation, which a closing call ends. */
  converses?: boolean;
  /** A command that listens on no port is started anew for each case. */
  startsEachCase?: boolean;
  /** We make HTTP requests of the program, so `--header` has somewhere to go. */
  takesHeaders?: boolean;
  steps(): Promise<Protocol>;
  scaffold(): Promise<Scaffold>;
  /** For a program that gives no usable answer. It follows "Check that it speaks NAME". */
  advice?: string;
  /** For generated suites: two steps, and an answer to every call that passes the one and fails the other. */
  sample: { passing: JsonObject; failing: JsonObject; answer: Envelope };
}
