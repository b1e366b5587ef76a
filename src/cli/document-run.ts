import { Secrets } from "../adapters/secrets/secrets.ts";
import { listOf } from "../base/collections.ts";
import { firstOf, formatCount, plural } from "../base/text.ts";
import type { TestInfo, TestResult } from "../documents/testing/test-api.ts";
import { describeTest, noTestsMessage, reasonsToFail } from "../documents/testing/verdict.ts";
import { type OfferedTest, runDocument } from "../formats/document/run-document.ts";
import { testNamer } from "../formats/document/test-ids.ts";
import type { CaseInfo } from "../model/case.ts";
import { printToStderr } from "../report/terminal.ts";
import { loadConfig } from "../run/config.ts";
import { selectCases, selector, toSelection } from "../run/select.ts";
import { complain, type Io } from "./command.ts";
import type { DocumentFlags, Documents } from "./document-flags.ts";
import { documentPrinter } from "./document-output.ts";

const MOST_NOT_RUN = 50;

function describeNotRun(tests: readonly TestInfo[]): string[] {
  if (tests.length === 0) return [];
  const lines = firstOf(tests.map(describeTest), MOST_NOT_RUN).map((line) => `  ${line}`);
  return [`${plural(tests.length, "test")} did not run:`, ...lines];
}

/** Prints each document, and then the reasons for which any failed. Gives the exit code. */
export async function printDocuments(documents: Documents, { filter, raw }: DocumentFlags, io: Io): Promise<number> {
  const { paths, idsBeginWithFile, request } = documents;
  const secrets = new Secrets({ declared: listOf((await loadConfig()).secrets), publicFiles: () => paths });
  const { hideInLog: hide } = secrets;
  const signal = io.interruptSignal();
  const log = (text: string): void => printToStderr(io, hide(text));
  const selection = toSelection({ filter });
  const isSelected = selector(selection, { cases: [] });
  const nameOf = testNamer(idsBeginWithFile);
  const [cases, reasons]: [CaseInfo[], string[]] = [[], []];
  let isWhole = true;
  for (const docPath of paths) {
    const [results, notRun]: [TestResult[], TestInfo[]] = [[], []];
    const attempt = async (test: OfferedTest): Promise<void> => {
      const testCase = { ...nameOf(test, docPath), source: { file: docPath }, gates: {} };
      cases.push(testCase);
      if (!isSelected(testCase)) return;
      const end = await test.run();
      if (end.kind === "ran") results.push(end.result);
      else notRun.push(test);
    };
    const printer = documentPrinter(io, raw ?? false, hide);
    const end = await runDocument(
      { ...request, docPath },
      { attempt, show: printer.write, log, signal, onVariables: (variables) => secrets.addVariables(variables) },
    );
    printer.end();
    reasons.push(...reasonsToFail(results, end.boundaries), ...end.errors, ...describeNotRun(notRun));
    isWhole &&= end.errors.length === 0;
    if (signal.aborted) break;
    if (request.isTesting && end.testCount === 0 && end.errors.length === 0) reasons.push(noTestsMessage(docPath));
  }
  if (reasons.length > 0) complain(io, hide(reasons.join("\n")));
  if (filter) {
    // A run that broke off has not found every test, so it cannot tell that a filter matches none.
    const count = (isWhole ? selectCases({ cases, isDiscovered: true }, selection) : cases.filter(isSelected)).length;
    log(`This run is partial: --filter chose ${formatCount(count)} of ${plural(cases.length, "test")}.\n`);
  }
  return Math.min(reasons.length, 1);
}
