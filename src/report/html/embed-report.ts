import { groupByEach } from "../../base/collections.ts";
import { isRecord, stringify } from "../../base/json.ts";
import { decodeUtf8 } from "../../base/utf8.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { Report, RunRecord } from "../../model/report.ts";
import { type Result, skipCauses } from "../../model/result.ts";
import { stepsOf } from "../../model/steps.ts";
import { Causes } from "../causes.ts";
import { SkipCounts } from "../explain.ts";
import {
  blockName,
  CASES_PER_BLOCK,
  type IndexedCause,
  type IndexedRun,
  type IndexedSkip,
  type Labels,
  type ReportIndex,
  type SharedResult,
  STATUSES,
} from "./data.ts";

/** Gives each distinct text a number, in order of first appearance. */
class Pool {
  readonly #places = new Map<string, number>();

  placeOf(text: string): number {
    if (!this.#places.has(text)) this.#places.set(text, this.#places.size);
    return this.#places.get(text) as number;
  }

  texts(): string[] {
    return [...this.#places.keys()];
  }
}

const FEWEST_GROUPS = 3;

/** In a suite that cites no rules, the leading parts of ids stand in for them: `valid/array` of `valid/array/empty`. */
function grouper(cases: readonly CaseInfo[]): (id: string) => string[] {
  if (cases.some(({ gates }) => gates.rules?.length)) return () => [];
  const folders = (id: string): string[] => id.split("/").slice(0, -1);
  const depth = new Set(cases.map(({ id }) => folders(id)[0])).size < FEWEST_GROUPS ? 2 : 1;
  return (id) => [folders(id).slice(0, depth).join("/")].filter(Boolean);
}

function labelsOf(testCase: CaseInfo, group: string[], hasLevels: boolean): Labels {
  const { gates, tags = [], level = "must" } = testCase;
  const operations = [testCase, ...stepsOf(testCase)].map(({ operation }) => operation);
  return {
    level: hasLevels ? [level.toUpperCase()] : [],
    profile: gates.profile ?? [],
    capability: gates.capabilities ?? [],
    rule: gates.rules ?? [],
    group,
    operation: [...new Set(operations.filter((operation) => typeof operation === "string"))],
    tag: tags,
  };
}

/** Bytes travel in a field `base64`. Where they are text, that is what a reader wants to see. */
function readable(input: unknown): unknown {
  if (!isRecord(input) || typeof input.base64 !== "string") return input;
  const { base64, ...others } = input;
  const bytes = Buffer.from(base64, "base64");
  const text = bytes.toString("base64") === base64 ? decodeUtf8(bytes) : undefined;
  return text === undefined ? input : { "base64(decoded)": text, ...others };
}

/** An input as someone would type it into a search box: strings without JSON's quotes and escapes. */
function plainText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(plainText).join(", ")}]`;
  if (!isRecord(value)) return String(value);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${fields.map(([key, item]) => `${key}: ${plainText(item)}`).join(", ")}}`;
}

function inputText(input: unknown): string {
  if (!isRecord(input)) return input === undefined ? "" : plainText(input);
  const values = Object.values(input);
  return values.length === 1 ? plainText(values[0]) : plainText(input).slice(1, -1);
}

function textOf(testCase: CaseInfo): string {
  const inputs = [testCase, ...stepsOf(testCase)].map(({ input }) => inputText(readable(input)));
  return [...inputs, testCase.note].filter(Boolean).join(" · ") || (testCase.operation ?? "");
}

/** What a search reads of a case's results: every answer, and every reason. */
function saidIn(results: readonly Result[]): string {
  const parts = results.flatMap(({ answer, reason, known, mismatches = [] }) => [
    ...(isRecord(answer) ? Object.values({ ...answer, ok: undefined }) : [answer]),
    ...[reason?.message, known, ...mismatches.map(({ message }) => message)],
  ]);
  return [...new Set(parts.filter((part) => part !== undefined).map(plainText))].join("\n");
}

function causesOf(results: readonly Result[], { cases, invocation }: Report): IndexedCause[] {
  return Causes.placed(results, cases, invocation.require).map(({ ids: _, example: __, ...shown }) => shown);
}

function skipsOf(results: readonly Result[]): IndexedSkip[] {
  const counts = new SkipCounts();
  for (const result of results) counts.add(result);
  const places = groupByEach(results.keys(), (place) => {
    const { status, reason } = results[place] as Result;
    return status === "skip" ? skipCauses(reason).map((cause) => `${reason.kind} ${cause}`) : [];
  });
  return counts.explain().map((skip) => ({ ...skip, places: places.get(`${skip.kind} ${skip.cause}`) ?? [] }));
}

function indexRun({ results, ...totals }: RunRecord, report: Report): IndexedRun {
  const { implementation, version } = totals.claim;
  return {
    ...totals,
    // As text, so that a version such as 1.0 is shown as it was written.
    claim: { implementation, version: version === undefined ? undefined : String(version) },
    statuses: results.map(({ status }) => STATUSES.indexOf(status)).join(""),
    causes: causesOf(results, report),
    skips: skipsOf(results),
  };
}

function indexOf(report: Report): ReportIndex {
  const { cases, runs, ...head } = report;
  const hasLevels = head.invocation.require !== undefined;
  const pool = new Pool();
  const groupOf = grouper(cases);
  const labels = cases.map((testCase) =>
    pool.placeOf(JSON.stringify(labelsOf(testCase, groupOf(testCase.id), hasLevels))),
  );
  return {
    ...head,
    runs: runs.map((run) => indexRun(run, report)),
    labels: pool.texts().map((text) => JSON.parse(text)),
    cases: { id: cases.map(({ id }) => id), text: cases.map(textOf), labels },
  };
}

function outcomeText({
  status,
  answer,
  mismatches,
  reason,
  step,
  cut,
  redacted,
  known,
  stale,
  transcript,
}: Result): string {
  return stringify({
    status,
    answer,
    mismatches,
    reason,
    step,
    cut,
    redacted,
    known,
    stale,
    transcript,
  } satisfies SharedResult);
}

/** `CaseDetails` as JSON. Implementations mostly agree, so sharing outcomes keeps the page small. */
function detailsLine(testCase: CaseInfo, results: readonly Result[]): string {
  const pool = new Pool();
  const outcomeOf = results.map((result) => pool.placeOf(outcomeText(result)));
  const { source, note, input, expect, since, until, formerly } = testCase;
  const steps = stepsOf(testCase);
  // The detail of a case with steps is those steps.
  const rest = steps.length > 0 ? { steps } : { detail: testCase.detail };
  const fields = stringify({
    source,
    note,
    since,
    until,
    formerly,
    input: readable(input),
    expect,
    ...rest,
    outcomeOf,
  }).slice(1, -1);
  return `{${fields},"outcomes":[${pool.texts().join(",")}]}`;
}

export function* embeddedReport(report: Report): Generator<[name: string, json: string]> {
  yield ["report", JSON.stringify(indexOf(report))];
  const resultsAt = (place: number): Result[] => report.runs.map(({ results }) => results[place] as Result);
  yield ["said", JSON.stringify(report.cases.map((_, place) => saidIn(resultsAt(place))))];
  for (let first = 0; first < report.cases.length; first += CASES_PER_BLOCK) {
    const block = report.cases.slice(first, first + CASES_PER_BLOCK);
    const lines = block.map((testCase, offset) => detailsLine(testCase, resultsAt(first + offset)));
    yield [blockName(first / CASES_PER_BLOCK), lines.join("\n")];
  }
}
