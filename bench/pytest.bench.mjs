import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { corpus, NO_CORPORA, NODE, PYTHON, ratio, timed } from "./measure.mjs";

export default function* (scratch) {
  const what = "TOML 1.0.0 through tomllib under pytest, against a plain parametrised loop";
  const suite = corpus("toml-test");
  if (!suite) return yield { what, skipped: NO_CORPORA };
  const python = [PYTHON, "/usr/bin/python3"].find((one) => spawnSync(one, ["-c", "import pytest"]).status === 0);
  if (!python) return yield { what, skipped: "install pytest" };
  timed({ command: [NODE, "scripts/standalone.mjs", scratch, "--quick"] });
  const wheel = readdirSync(scratch).find((name) => name.endsWith(".whl"));
  const installed = join(scratch, "installed");
  timed({ command: [python, "-m", "pip", "install", "--no-index", "--target", installed, join(scratch, wheel)] });
  const pytest = (file) => ({
    command: [python, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", file],
    env: { PYTHONPATH: installed, TOML_TEST: suite },
    exit: 1,
    shows: "2 failed, 707 passed",
  });
  yield {
    what,
    atMost: 3,
    ...ratio(pytest("examples/toml/test_tomllib.py"), pytest("bench/baselines/test_toml_loop.py"), 5),
  };
}
