// V8's defaults suit a server. These settings are the command line's alone: the library leaves its host's engine as it is.

const SHORT_RUN_MS = 500;

function setFlag(flag: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}

/** V8 lets the heap grow to four times what is in use, which a very large suite cannot afford. */
export function keepHeapTight(): void {
  setTimeout(() => setFlag("--heap-growing-percent=40"), 2 * SHORT_RUN_MS).unref();
}

/** The optimising compiler takes a core from the implementation, and a short run is over before that pays. */
export function postponeOptimising(): void {
  setImmediate(() => setFlag("--no-opt"));
  setTimeout(() => setFlag("--opt"), SHORT_RUN_MS).unref();
}
