import type { CaseInfo } from "../model/case.ts";
import type { RecordedCase } from "./record-calls.ts";
import { writtenOperations } from "./written-calls.ts";

/** The operations of each case. Where its check is code, they are known only from the calls that it was seen to make. */
export class CalledOperations {
  readonly #unwritten = new Map<string, Set<string>>();

  note({ testCase, exchanges }: RecordedCase): void {
    const written = writtenOperations(testCase);
    for (const { operation } of exchanges) {
      if (written.includes(operation)) continue;
      this.#unwritten.set(testCase.id, (this.#unwritten.get(testCase.id) ?? new Set<string>()).add(operation));
    }
  }

  all(testCase: CaseInfo): string[] {
    return [...writtenOperations(testCase), ...(this.#unwritten.get(testCase.id) ?? [])];
  }

  /** What the case is about: the operations that it spells out, where there are any. */
  main(testCase: CaseInfo): string[] {
    const written = writtenOperations(testCase);
    return written.length > 0 && testCase.script === undefined ? written : this.all(testCase);
  }
}
