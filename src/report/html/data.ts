import type { CaseInfo } from "../../model/case.ts";
import type { ReportHead, RunTotals } from "../../model/report.ts";
import type { Result, Status } from "../../model/result.ts";
import type { PlacedStep } from "../../model/steps.ts";
import type { Cause } from "../causes.ts";
import type { ExplainedSkip } from "../explain.ts";

// What a page embeds. The index is parsed on opening; a case's details stay text until it is looked at.

export const FACETS = ["level", "profile", "capability", "rule", "group", "operation", "tag"] as const;
export type Facet = (typeof FACETS)[number];

/** The names under which a case is counted. Most cases share theirs with many others. */
export type Labels = Record<Facet, readonly string[]>;

export const STATUSES: readonly Status[] = ["pass", "fail", "error", "skip"];

export interface IndexedCause extends Omit<Cause, "ids" | "example"> {
  /** Its cases. The first is its example. */
  places: number[];
}

export interface IndexedSkip extends ExplainedSkip {
  places: number[];
}

export interface IndexedRun extends RunTotals {
  /** A digit for each case: the place of its status in `STATUSES`. */
  statuses: string;
  causes: IndexedCause[];
  skips: IndexedSkip[];
}

export interface ReportIndex extends ReportHead {
  complete: boolean;
  runs: IndexedRun[];
  labels: Labels[];
  /** Columns with an entry for each case. */
  cases: { id: string[]; labels: number[] };
}

/** Columns that only the list of cases needs. A search reads both. */
export interface CaseTexts {
  /** What a row shows beside the id. */
  rows: string[];
  /** Expectations, answers, reasons and transcripts. */
  said: string[];
}

/** A result without what differs between equal answers. */
export type SharedResult = Omit<Result, "id" | "ms">;

export interface CaseDetails
  extends Pick<
    CaseInfo,
    "source" | "note" | "input" | "expect" | "detail" | "script" | "since" | "until" | "formerly"
  > {
  steps?: PlacedStep[];
  /** Each distinct outcome once. */
  outcomes: SharedResult[];
  /** For each run, the place of its outcome. */
  outcomeOf: number[];
}

/** Details come in blocks of JSON lines, a line for each case. */
export const CASES_PER_BLOCK = 500;

/**
 * Opening a large page is mostly the browser reading its text. So where there are more cases than this, the texts and the
 * later blocks of details are packed: each is gzipped, and embedded as a JSON string of base64.
 */
export const MOST_PLAIN_CASES = 5000;

export function blockName(block: number): string {
  return `details-${block}`;
}
