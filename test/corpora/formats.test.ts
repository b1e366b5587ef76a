import { describe, expect, test } from "vitest";
import { concordat, exec, runReport } from "../support/cli.ts";
import { corpus, expectedVerdicts, notPassing } from "../support/corpora.ts";

const SLOW = 600_000;

describe("JSON Schema", () => {
  test.each(["examples/json-schema/cfworker.mjs", "bowtie:node examples/json-schema/bowtie-harness.mjs"])(
    "%s gets the expected verdict on every case",
    async (impl) => {
      const { run, statuses } = await runReport([corpus("json-schema"), "--impl", impl]);
      expect(run.summary).toMatchObject({ total: 1299, pass: 1257, fail: 36, error: 6, skip: 0 });
      expect(notPassing(statuses)).toEqual(expectedVerdicts("json-schema.cfworker.json"));
      expect(run.problems).toEqual([]);
    },
  );

  test("@cfworker/json-schema's failures are split by the part of the suite", async () => {
    const { stdout } = await concordat(["run", corpus("json-schema"), "--impl", "examples/json-schema/cfworker.mjs"]);
    expect(stdout.match(/\d+ fail {2}.*/g)).toEqual([
      "18 fail  validate: result.valid differs in dynamicRef",
      "15 fail  validate: result.valid differs in format",
      "3 fail  validate: result.valid differs elsewhere",
    ]);
  });

  test("ajv passes 1,237", { timeout: SLOW }, async () => {
    const { run } = await runReport([corpus("json-schema"), "--impl", "examples/json-schema/ajv.mjs"]);
    expect(run.summary).toMatchObject({ total: 1299, pass: 1237, skip: 0 });
  });

  test("the optional tests load too", async () => {
    const impl = "examples/json-schema/cfworker.mjs";
    const { run } = await runReport([corpus("json-schema"), "--set", "optional=true", "--impl", impl]);
    expect(run.summary.total).toBe(2225);
  });
});

describe("TOML", () => {
  const smolToml = (...args: string[]) =>
    runReport([corpus("toml-test"), "--set", "version=1.1.0", "--impl", "examples/toml/smol-toml.mjs", ...args]);

  test("smol-toml gets the expected verdict on every case of 1.1.0", async () => {
    const { run, statuses } = await smolToml();
    expect(run.summary).toMatchObject({ total: 712, pass: 706, fail: 6 });
    expect(notPassing(statuses)).toEqual(expectedVerdicts("toml-1.1.0.smol-toml.json"));
  });

  test("smol-toml encodes every valid document", async () => {
    const { run } = await smolToml("--set", "encoder=true");
    expect(run.summary).toMatchObject({ total: 220, pass: 220 });
  });

  test.each([
    ["stdio:", "tomllib_stdio.py"],
    ["", "tomllib_decoder.py"],
  ])("tomllib as %s%s fails only the two byte-order marks of 1.0.0", { timeout: SLOW }, async (prefix, script) => {
    // A version manager's shim takes longer to start than Python does.
    const python = (await exec(["python3", "-c", "import sys; print(sys.executable)"])).stdout.trim();
    const { run, statuses } = await runReport([
      corpus("toml-test"),
      "--impl",
      `${prefix}"${python}" examples/toml/${script}`,
    ]);
    expect(run.summary.total).toBe(709);
    expect(notPassing(statuses)).toEqual({ "valid/utf8-bom-01": "fail", "valid/utf8-bom-02": "fail" });
  });
});

test("marked gets the expected verdict on every CommonMark example", async () => {
  const { statuses } = await runReport(["commonmark-spec", "--impl", "examples/commonmark/marked.mjs"]);
  expect(notPassing(statuses)).toEqual(expectedVerdicts("commonmark.marked.json"));
});

test("UW Markdown's recorded answers get the expected verdict on every case", async () => {
  const suite = corpus("uw-markdown");
  const { run, statuses } = await runReport([suite, "--impl", `node test/corpora/play-back.mjs "${suite}"`]);
  expect(run.summary).toMatchObject({ total: 12, pass: 10, fail: 2 });
  expect(notPassing(statuses)).toEqual(expectedVerdicts("uw-markdown.recorded.json"));
});

test("cmark-gfm passes every example of GitHub's spec that is not disabled", { timeout: SLOW }, async () => {
  const { code, run } = await runReport([corpus("gfm"), "--impl", "cmark-gfm --unsafe"]);
  expect(run.summary).toMatchObject({ total: 673, pass: 671, skip: 2 });
  expect(run.results.flatMap(({ reason }) => reason?.kind ?? [])).toEqual(["set-aside", "set-aside"]);
  expect(code).toBe(0);
});
