import { join } from "node:path";
import { CONCORDAT, corpus, NO_CORPORA, NODE, ratio } from "./measure.mjs";

export default function* (scratch) {
  const what = "tasknotes run, TAP to a file, against the bare loop";
  const suite = corpus("tasknotes");
  if (!suite) return yield { what, skipped: NO_CORPORA };
  const command = [
    ...CONCORDAT,
    "run",
    suite,
    "--impl",
    "examples/tasknotes-model.mjs",
    "--reporter",
    `tap=${join(scratch, "out.tap")}`,
  ];
  const measured = ratio(
    { command, exit: 1, shows: "2,753 pass" },
    { command: [NODE, "bench/baselines/tasknotes-loop.mjs", suite] },
    21,
  );
  // The loop has a core to spare for its compiler, and the run has two busy processes. docs/performance.md has the phases.
  yield { what, atMost: 2.3, ...measured };
}
