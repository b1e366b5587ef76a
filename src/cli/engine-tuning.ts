// V8's defaults suit a server. These settings are the command line's alone: the library leaves its host's engine as it is.

import type { Reporter } from "../model/reporter.ts";

/** With fewer, nothing gets hot enough to be optimised. */
const FEW_CASES = { from: 500, to: 20_000 };
const LONG_RUN_MS = 2000;

function setFlag(flag: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}

/** V8 lets the heap grow to four times what is in use, which a very large suite cannot afford. */
export function keepHeapTight(): void {
  setTimeout(() => setFlag("--heap-growing-percent=40"), LONG_RUN_MS).unref();
}

/** The optimising compiler takes a core from the implementation, and a small run is over before that pays. */
export const postponeOptimising: Reporter = {
  begin({ caseCount }) {
    if (caseCount < FEW_CASES.from || caseCount > FEW_CASES.to) return;
    setFlag("--no-opt");
    setTimeout(() => setFlag("--opt"), LONG_RUN_MS).unref();
  },
};
