import type { Envelope } from "./adapter.ts";
import type { Source } from "./errors.ts";

export interface SpecText {
  /** Globs, relative to the suite's root. */
  files?: readonly string[];
  /** The list of rules that knowingly have no case. */
  uncovered?: string;
  /** Rules that the format has already found in the text. */
  rules?: readonly string[];
}

/** A count that one of the suite's own files states, beside the true one. */
export interface StatedCount {
  source: Source;
  what: string;
  stated: number;
  actual: number;
}

/** What `audit` needs of a suite. */
export interface AuditTraits {
  spec?: SpecText;
  /** Useless implementations, which the suite must fail. */
  stubs?: Readonly<Record<string, (operation: string, input: unknown) => Envelope | Promise<Envelope>>>;
  /** Each operation of the spec, with the capabilities that gate it. */
  operations?: Readonly<Record<string, readonly string[]>>;
  statedCounts?(): Promise<StatedCount[]>;
}
