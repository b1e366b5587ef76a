// V8's defaults suit a server. These settings are only for processes that are ours: the command line and a module's host.
// The library leaves its caller's engine as it is.

import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import type { Reporter } from "../model/reporter.ts";

/** V8's own default, in bytes of bytecode run. Later versions count differently, and gain little from a change. */
const NODE_20_BUDGET = 67_584;
const HOT_FACTOR = 16;
/** With fewer, nothing gets hot enough to be optimised. */
const FEW_CASES = { from: 500, to: 20_000 };
const SHORT_LOAD_MS = 120;
const LONG_RUN_MS = 2000;

/** Node's built-in modules load more slowly under a changed flag, so none is set before it is needed. */
function setEngineFlag(flag: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}

/**
 * In a run of a few thousand cases V8 optimises much that is merely warm, which takes a core from the other process and
 * is over too late to pay. Under `hot`, code that really is busy is still optimised within moments.
 */
export function optimiseCodeThatIs(heat: "warm" | "hot"): void {
  if (!process.versions.node.startsWith("20.")) return;
  setEngineFlag(`--interrupt-budget=${NODE_20_BUDGET * (heat === "hot" ? HOT_FACTOR : 1)}`);
}

/**
 * V8 lets the heap grow to four times what is in use, and takes calls that outlive one collection for lasting objects.
 * A very large suite can afford neither.
 */
export function keepHeapTight(): void {
  const flags = ["--heap-growing-percent=25", "--no-allocation-site-pretenuring"];
  setTimeout(() => flags.forEach(setEngineFlag), LONG_RUN_MS).unref();
}

/** The optimising compiler takes a core from the implementation, and a small run is over before that pays. Call it before the suite loads. */
export function postponeOptimising(): Reporter {
  // Not at once, so that a module's process need not wait for it to start.
  setImmediate(() => optimiseCodeThatIs("hot"));
  const warmAfter = (ms: number): NodeJS.Timeout => setTimeout(() => optimiseCodeThatIs("warm"), ms).unref();
  const longLoad = warmAfter(SHORT_LOAD_MS);
  return {
    begin({ caseCount, protocol }) {
      // We and a server or a peer work in turns, so a core is free.
      if (protocol) return optimiseCodeThatIs("warm");
      if (caseCount < FEW_CASES.from || caseCount > FEW_CASES.to) return;
      clearTimeout(longLoad);
      optimiseCodeThatIs("hot");
      warmAfter(LONG_RUN_MS);
    },
  };
}
