import { join } from "node:path";
import { UsageError } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { displayPath, isFolder } from "../base/paths.ts";
import { findFiles } from "../files/find.ts";
import { parseJsonFile } from "../files/json-file.ts";
import { readText } from "../files/read.ts";
import { type CaseRecord, REPORT_VERSION, type Report, type RunRecord } from "../model/report.ts";
import { isFailing, type Result } from "../model/result.ts";
import { checkValue } from "../model/schemas/common.ts";
import { reportSchema, stepRecords } from "../model/schemas/report-file.ts";

/** A report holds inputs and answers a few levels down. */
export const REPORT_NESTING = limits.nesting + 10;

const SKIP_KINDS: readonly string[] = ["profile", "capability", "unavailable", "set-aside", "revision"];
const NOT_A_REPORT =
  "is not a Concordat report. This needs the stored report, which --reporter json=FILE writes, and not a statement, a summary or a page.";
const WRITE_IT_AGAIN = "Write the report again, and do not edit it.";

function refusal(name: string, message: string): UsageError {
  return new UsageError(`${name}: ${message}`);
}

/** The file has a case's steps inside its `detail`, where they also stay for programs that read them there. */
export function withTypedSteps(record: CaseRecord): CaseRecord {
  const steps = record.steps ? undefined : record.detail?.steps;
  return steps !== undefined && stepRecords.safeParse(steps).success ? ({ ...record, steps } as CaseRecord) : record;
}

/** `name` stands for the report in messages. Its counts and verdicts are taken as they stand. */
export function checkShape(value: unknown, name: string): Report {
  if (!isRecord(value) || typeof value.concordat !== "number") throw refusal(name, NOT_A_REPORT);
  if (value.concordat > REPORT_VERSION) {
    throw refusal(
      name,
      `has report format ${value.concordat}, which is newer than this Concordat reads (${REPORT_VERSION}). Upgrade Concordat.`,
    );
  }
  if (typeof value.noResult === "string")
    throw refusal(name, `holds no result, since its run could not begin: ${value.noResult}\nFix that, and run again.`);
  if (value.statement === "claim")
    throw refusal(
      name,
      "is a claim statement. Name the report that it was made from, written by --reporter json=FILE.",
    );
  const checked = checkValue(reportSchema, value);
  if (!checked.ok)
    throw refusal(
      name,
      `is not a valid report: ${checked.error[0]?.message}. Write it again with --reporter json=FILE.`,
    );
  // The value as it was read, since the validator's copy would lose keys such as `__proto__`.
  const report = value as unknown as Report;
  return { ...report, cases: report.cases.map(withTypedSteps) };
}

/** For `verify`, which names as mismatches what `readReport` refuses. */
export async function readReportAsItStands(file: string): Promise<Report> {
  const [text, name] = [readText(file, limits.reportBytes), displayPath(file)];
  if (/^\s*[^\s{]/.test(text)) throw refusal(name, NOT_A_REPORT);
  return checkShape((await parseJsonFile(text, name, REPORT_NESTING)).value, name);
}

/** Whether a result has the kind of reason that its status calls for. The schema leaves this open, for `verify` to name. */
export function hasFittingReason({ status, reason }: Result): boolean {
  if (status === "pass") return reason === undefined;
  if (reason === undefined) return status === "fail";
  return SKIP_KINDS.includes(reason.kind) === (status !== "error");
}

/** Counts are made afresh from the results, so a failure that was edited away would make a green run. */
function hiddenFailure({ name, results, summary }: RunRecord): string | undefined {
  const edited = results.find(({ status, mismatches }) => status !== "fail" && mismatches?.length);
  if (edited) return `the result of ${name} for "${edited.id}" is said to be ${edited.status}, but it has mismatches`;
  const isShort = results.filter(isFailing).length < summary.fail + summary.error;
  return isShort ? `the results of ${name} hold fewer failures than its summary counts` : undefined;
}

/** Refuses what is no report, one whose results do not pair with its cases, and one that shows a failure edited away. */
export function requireWhole(report: Report, name: string): void {
  if (!isRecord(report) || !Array.isArray(report.runs) || !Array.isArray(report.cases))
    throw refusal(name, "is not a report. Give the result of `await readReport(file)`, or the `report` of a run.");
  for (const run of report.runs) {
    const { name: runName, results } = run;
    if (results.length !== report.cases.length || report.cases.some(({ id }, index) => results[index]?.id !== id))
      throw refusal(name, `the results of ${runName} are not one for each case, in order. ${WRITE_IT_AGAIN}`);
    const unexplained = results.find((result) => !hasFittingReason(result));
    if (unexplained)
      throw refusal(
        name,
        `the result of ${runName} for "${unexplained.id}" has no reason that fits its status. ${WRITE_IT_AGAIN}`,
      );
    const hidden = hiddenFailure(run);
    if (hidden) throw refusal(name, `${hidden}. ${WRITE_IT_AGAIN}`);
  }
}

/** A folder stands for every file below it but Markdown, so that no mistake in a name leaves a report unread. */
export async function reportFiles(paths: readonly string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths) {
    const found = isFolder(path) ? (await findFiles(["**", "!**/*.md"], path)).map((file) => join(path, file)) : [path];
    if (found.length === 0) throw refusal(displayPath(path), "holds no report. Write one with --reporter json=FILE.");
    files.push(...found);
  }
  return files;
}

/** Reads a stored report. Throws `UsageError` for a file that is not one, whole. */
export async function readReport(file: string): Promise<Report> {
  const report = await readReportAsItStands(file);
  requireWhole(report, displayPath(file));
  return report;
}
