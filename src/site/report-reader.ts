import { randomUUID } from "node:crypto";
import { isRecord } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { readUtf8Bytes } from "../files/read.ts";
import { parseStrictJson } from "../files/strict-json.ts";
import type { Report, RunRecord } from "../model/report.ts";
import type { Result } from "../model/result.ts";
import { reportSchema } from "../model/schemas/report-file.ts";
import { REPORT_NESTING, readReportAsItStands, withTypedSteps } from "../stored/read-report.ts";

// The layout of the JSON reporter, which writes a case or a result to a line.
const CASES = { before: '\n"cases":', after: ',\n"runs":' };
const RESULTS = /(\n"results":)\[\r?\n(.*?)\](?=,\r?\n"problems":)/gs;
/** A result's duration differs from run to run, and a site shows none. */
const DURATION = /,"ms":(?:0|[1-9]\d*)(?:\.\d+)?(?=\}(?:,\r?\n|$))/g;
const MOST_LISTS_KEPT = 4;

/**
 * Reports of one suite mostly hold the same cases and the same results. What has the same text as in an earlier report is
 * the same object, which is then parsed, checked and judged once. A report in another layout, or with a fault,
 * is read in the ordinary way.
 */
export class ReportReader {
  #caseLists: { bytes: Buffer; cases: Report["cases"] }[] = [];
  #lastRun = { lines: [] as string[], results: [] as Result[] };

  async read(file: string): Promise<Report> {
    return this.#readSharing(file) ?? readReportAsItStands(file);
  }

  /** Each list gives way to a mark. That the marks turn up in the right places shows that the text was cut rightly. */
  #readSharing(file: string): Report | undefined {
    const bytes = readUtf8Bytes(file, limits.reportBytes);
    const [start, end] = [bytes.indexOf(CASES.before) + CASES.before.length, bytes.lastIndexOf(CASES.after)];
    if (end < start) return undefined;
    const mark = randomUUID();
    const lists: string[] = [];
    const tail = bytes.toString("utf8", end).replace(RESULTS, (_, key, list) => `${key}"${mark}${lists.push(list)}"`);
    const frame = parseStrictJson(`${bytes.toString("utf8", 0, start)}"${mark}"${tail}`, REPORT_NESTING)?.value;
    if (!isRecord(frame) || frame.cases !== mark || !Array.isArray(frame.runs)) return undefined;
    const isMarked = (run: unknown, nth: number): boolean => isRecord(run) && run.results === `${mark}${nth + 1}`;
    if (frame.runs.length !== lists.length || !frame.runs.every(isMarked)) return undefined;

    const caseBytes = bytes.subarray(start, end);
    const shared = this.#caseLists.find((list) => list.bytes.equals(caseBytes))?.cases;
    const cases = shared ? [] : parseStrictJson(caseBytes.toString(), REPORT_NESTING)?.value;
    const parsed = lists.map((list) => this.#parseResults(list));
    const runs = frame.runs.map((run, nth) => ({ ...run, results: parsed[nth]?.fresh }));
    const checked = { ...frame, cases, runs } as Report;
    if (!reportSchema.safeParse(checked).success) return undefined;

    const records = shared ?? checked.cases.map(withTypedSteps);
    if (!shared) this.#caseLists = [{ bytes: caseBytes, cases: records }, ...this.#caseLists].slice(0, MOST_LISTS_KEPT);
    this.#lastRun = parsed.at(-1) ?? this.#lastRun;
    const whole = checked.runs.map((run, nth) => ({ ...run, results: parsed[nth]?.results }) as RunRecord);
    return { ...checked, cases: records, runs: whole };
  }

  /** `fresh` are the results that no earlier report had, and whose shape is yet to be checked. */
  #parseResults(list: string): { lines: string[]; results: Result[]; fresh: unknown[] } {
    const lines = list.replace(DURATION, "").split(/,\r?\n/);
    const fresh: unknown[] = [];
    const results = lines.map((line, place) => {
      if (line === this.#lastRun.lines[place]) return this.#lastRun.results[place];
      fresh.push(parseStrictJson(line, REPORT_NESTING)?.value);
      return fresh.at(-1);
    });
    return { lines, results: results as Result[], fresh };
  }
}
