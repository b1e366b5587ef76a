import { gzipSync } from "node:zlib";
import { groupByEach } from "../../base/collections.ts";
import { stringify } from "../../base/json.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { Report, RunRecord } from "../../model/report.ts";
import { type Result, skipCauses } from "../../model/result.ts";
import { stepsOf } from "../../model/steps.ts";
import { Causes } from "../causes.ts";
import { SkipCounts } from "../explain.ts";
import { constantFields, readable, rowText, searchText } from "./case-text.ts";
import {
  blockName,
  CASES_PER_BLOCK,
  type CaseTexts,
  type IndexedCause,
  type IndexedRun,
  type IndexedSkip,
  type Labels,
  MOST_PLAIN_CASES,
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

function resultsAt({ runs }: Report, place: number): Result[] {
  return runs.map(({ results }) => results[place] as Result);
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
    cases: {
      id: cases.map(({ id }) => id),
      labels,
    },
  };
}

/** The fields are in a fixed order, so that a live and a stored result give the same text. */
function outcomeText(result: Result): string {
  const { status, answer, mismatches, reason, step, source, stderr, cut, redacted, known, stale, transcript } = result;
  const shared = { status, answer, mismatches, reason, step, source, stderr, cut, redacted, known, stale, transcript };
  return stringify(shared satisfies SharedResult);
}

/** `CaseDetails` as JSON. Implementations mostly agree, so sharing outcomes keeps the page small. */
function detailsLine(testCase: CaseInfo, results: readonly Result[]): string {
  const pool = new Pool();
  const outcomeOf = results.map((result) => pool.placeOf(outcomeText(result)));
  const { source, note, input, expect, script, since, until, formerly } = testCase;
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
    script,
    ...rest,
    outcomeOf,
  }).slice(1, -1);
  return `{${fields},"outcomes":[${pool.texts().join(",")}]}`;
}

function packed(text: string): string {
  return `"${gzipSync(text).toString("base64")}"`;
}

export function* embeddedReport(report: Report): Generator<[name: string, json: string]> {
  const constant = constantFields(report.cases);
  const rows = report.cases.map((testCase, place) => rowText(testCase, resultsAt(report, place), constant));
  const said = report.cases.map((testCase, place) =>
    searchText(testCase, resultsAt(report, place), constant, rows[place] as string),
  );
  yield ["report", JSON.stringify(indexOf(report))];
  const texts = JSON.stringify({ rows, said } satisfies CaseTexts);
  yield ["texts", rows.length > MOST_PLAIN_CASES ? packed(texts) : texts];
  for (let first = 0; first < report.cases.length; first += CASES_PER_BLOCK) {
    const block = report.cases.slice(first, first + CASES_PER_BLOCK);
    const lines = block.map((testCase, offset) => detailsLine(testCase, resultsAt(report, first + offset)));
    const text = lines.join("\n");
    yield [blockName(first / CASES_PER_BLOCK), first < MOST_PLAIN_CASES ? text : packed(text)];
  }
}
