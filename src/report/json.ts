import { printableJson } from "../base/text.ts";
import { storedDetail } from "../model/case.ts";
import type { Output, VerdictReporter } from "../model/reporter.ts";
import { noResultJson } from "./no-result.ts";

/** The members of an object, without its braces. */
function members(record: object): string {
  return printableJson(record).slice(1, -1);
}

/** The stored report, one case or result to a line. What is known only at the end comes last, so nothing is held back. */
export default function json(output: Output): VerdictReporter {
  let runSeparator = "\n";
  let separator = "\n";
  const item = (value: unknown): void => {
    output.write(separator + printableJson(value));
    separator = ",\n";
  };
  return {
    begin({ head, cases }) {
      output.write(`{${members(head)},\n"cases":[`);
      for (const record of cases())
        item(record.steps ? { ...record, detail: storedDetail(record), steps: undefined } : record);
      output.write('],\n"runs":[');
    },
    beginRun(run) {
      output.write(`${runSeparator}{${members(run)},\n"results":[`);
      runSeparator = ",\n";
      separator = "\n";
    },
    result: item,
    endRun: ({ problems, warnings, summary, tolerated, verdicts }) =>
      output.write(`],\n${members({ problems, warnings, summary, tolerated, verdicts })}}`),
    end: ({ complete }) => output.write(`],\n"complete":${complete}}\n`),
    noResult: (message) => output.write(noResultJson(message)),
  };
}
