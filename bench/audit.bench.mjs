import { CONCORDAT, corpus, NO_CORPORA, ratio } from "./measure.mjs";

export default function* () {
  const what = "tasknotes audit, with mutants, against a plain run";
  const suite = corpus("tasknotes");
  if (!suite) return yield { what, skipped: NO_CORPORA };
  const args = [suite, "--impl", "examples/tasknotes-model.mjs"];
  yield {
    what,
    atMost: 10,
    ...ratio(
      { command: [...CONCORDAT, "audit", ...args], shows: "1,000 cases never notice" },
      { command: [...CONCORDAT, "run", ...args], exit: 1, shows: "2,753 pass" },
    ),
  };
}
