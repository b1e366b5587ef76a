import type { Source } from "../base/problem.ts";
import type { Envelope } from "./adapter.ts";
import type { CaseInfo } from "./case.ts";

export interface SpecText {
  /** Globs, relative to the suite's root. */
  files?: readonly string[];
  /** The list of rules that are known to have no case. */
  uncovered?: string;
  /** The file of requirements: `{id, level, quote, url?}` for each. */
  requirements?: string;
  /** Makes the items of ordered lists rules, and the productions of a BNF grammar. */
  numbered?: boolean;
  /** Rules that the format has already found in the text. */
  rules?: readonly string[];
  /** What defines a rule. Without this or `pattern`, it is told from the text and from what the cases cite. */
  ids?: "headings" | "named";
  /** A regex that finds each definition. The id is its first group, or else the whole match. */
  pattern?: string | RegExp;
  /** The least that the suite promises: cases in all, rules with a case, and cases for each of those rules. */
  minimum?: { cases?: number; rules?: number; casesPerRule?: number };
  /** Where `files` start from, when that is not the suite's root. */
  root?: string;
}

export interface MutantSettings {
  /** Paths that the spec leaves open, with all below them: `result.id`, or `OPERATION:result.items[*].at`. */
  free?: readonly string[];
  /** The share of mutants, from 0 to 1, that the cases must catch. */
  minimum?: number;
}

export interface CodeFamily {
  /** Any one of these capabilities. Without one, every implementation owes the family's codes. */
  owner?: readonly string[];
  retired?: boolean;
}

export interface CodeRegistry {
  /** By prefix. */
  families: Readonly<Record<string, CodeFamily>>;
  /** The section of the spec from whose first table `families` are read when the suite loads. */
  table?: string;
  /** The keys that hold a code, or a list of codes. The default is `code`. */
  keys?: readonly string[];
  /** Makes a run fail each answer that holds a code of no family, or of a retired one. */
  enforce?: boolean;
}

/** A count that one of the suite's own files states, beside the true one. */
export interface StatedCount {
  source: Source;
  what: string;
  stated: number;
  actual: number;
}

export type Stub = (operation: string, input: unknown) => Envelope | Promise<Envelope>;

/** What `audit` needs of a suite. */
export interface AuditSettings {
  spec?: SpecText;
  /** Useless implementations, which the suite must fail. One with the name of a built-in stub takes its place. */
  stubs?: Readonly<Record<string, Stub>>;
  /** Each operation of the spec, with the capabilities that gate it. */
  operations?: Readonly<Record<string, readonly string[]>>;
  /** Rules that a case names beside those that it cites. They must exist, and are not thereby covered. */
  rulesNamedBy?(testCase: CaseInfo): readonly string[];
  mutants?: MutantSettings;
  codes?: CodeRegistry;
  /** Each `expect` is a pattern for the envelope, so that its directives mean something. */
  expectsPatterns?: boolean;
  statedCounts?(): Promise<StatedCount[]>;
}
