import { CONCORDAT, corpus, NO_CORPORA, PYTHON, ratio } from "./measure.mjs";

export default function* () {
  const what = "TOML 1.0.0 through tomllib, times faster over stdio: than with a process for each case";
  const suite = corpus("toml-test");
  if (!suite) return yield { what, skipped: NO_CORPORA };
  const through = (impl) => ({
    command: [...CONCORDAT, "run", suite, "--jobs", "1", "--impl", impl],
    exit: 1,
    shows: "707 pass, 2 fail",
  });
  const python = JSON.stringify(PYTHON);
  yield {
    what,
    atLeast: 30,
    ...ratio(
      through(`${python} examples/toml/tomllib_decoder.py`),
      through(`stdio:${python} examples/toml/tomllib_stdio.py`),
      1,
    ),
  };
}
