import { run } from "concordat";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contrast } from "../../src/report/contrast.ts";
import { CLI, exec, folder, read, write } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";
import { annotationsIn, CLAIM, elementsIn, project, reporting } from "./support.ts";

const SHOWING = ["pretty", "tap", "junit", "ctrf", "github", "markdown"];
const impl = { name: "echo", metadata: {}, execute: (_, input) => ({ ok: true, result: input }) };

/** What each of the reporters writes, by its name. */
async function outputs(files, names = SHOWING, options = {}) {
  const cwd = folder(files);
  const known = files["known.json"] && `${cwd}/known.json`;
  await run(`${cwd}/suite`, { impl, known, reporter: names.map((name) => `${name}=${cwd}/${name}`), ...options });
  return Object.fromEntries(names.map((name) => [name, read(cwd, name)]));
}

const differing = (expected, actual) => ({
  "suite/cases.json": [passing("a", { input: actual, expect: { ok: true, result: expected } })],
});

describe("texts that look alike are shown so that they differ", () => {
  test.each([
    ["a space that does not break", "a b", "a\u00a0b", /a\\+u00a0b/],
    ["a character without width", "ab", "a\u200bb", /a\\+u200bb/],
    ["a letter of another script", "pay", "p\u0430y", /U\+0061 against U\+0430/],
    ["an accent that is not composed", "\u00e9", "e\u0301", /U\+00E9 against U\+0065/],
    ["a difference far into a text", `${"x".repeat(5000)}left`, `${"x".repeat(5000)}right`, /xleft[\s\S]*xright/],
  ])("%s", async (_, expected, actual, shown) => {
    for (const [name, text] of Object.entries(await outputs(differing(expected, actual))))
      expect(text, name).toMatch(shown);
  });

  test("Markdown keeps a run of spaces", async () => {
    expect((await outputs(differing("a b", "a  b"), ["markdown"])).markdown).toContain('"a&nbsp; b"');
  });

  test("for any two values, however long their common start", () => {
    const text = fc.string({ unit: "binary", maxLength: 200, size: "max" });
    const property = fc.property(text, text, text, fc.boolean(), (start, one, other, isNested) => {
      fc.pre(one !== other);
      const [a, b] = [one, other].map((end) => (isNested ? { list: [start, end] } : start + end));
      const shown = contrast(a, b);
      expect(shown.expected).not.toBe(shown.actual);
      expect(shown.expected + shown.actual).not.toMatch(/(?! )[\p{Z}\p{Cf}\p{Cc}\p{Cs}]/u);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

test("a failing step shows its own input and line", async () => {
  const cases =
    "- id: a\n  steps:\n  - {operation: q, expect: {ok: true}}\n  - {operation: q, input: SELECT 42, expect: {ok: false}}\n";
  const { markdown, ...others } = await outputs({ "suite/c.yaml": cases });
  expect(markdown).toContain("c.yaml:4");
  for (const [name, text] of Object.entries(others)) expect(text, name).toMatch(/c\.yaml:4[\s\S]*SELECT 42/);
});

test("a partial run says so in every output", async () => {
  const files = { "suite/cases.json": [passing("a"), passing("b")] };
  for (const [name, text] of Object.entries(
    await outputs(files, [...SHOWING, "tap13", "html", "manifest"], { exclude: "b" }),
  ))
    expect(text, name).toContain("Partial run: 1 of 2 cases, selected by --exclude b.");
});

test("no statement is made while a known failure has the placeholder for its reason", async () => {
  const cwd = folder({ "suite/cases.json": [failing("a")] });
  const options = {
    impl: { ...impl, metadata: { spec_version: "1.0.3" } },
    known: `${cwd}/known.yaml`,
    reporter: `claim=${cwd}/c.md`,
  };
  await expect(run(`${cwd}/suite`, { ...options, updateKnown: true })).rejects.toThrow(
    "placeholder as the reason for a",
  );
  await expect(run(`${cwd}/suite`, options)).rejects.toThrow("placeholder");
  write(cwd, { "known.yaml": read(cwd, "known.yaml").replace(/TODO: say why this fails/, "half built") });
  await run(`${cwd}/suite`, options);
  expect(read(cwd, "c.md")).toMatch(/that it claims: 1.0.3[\s\S]*half built/);
});

test("the rerun command keeps the flags that decided the outcome, and works as it is logged", async () => {
  const id = "##[error]b";
  const { cwd, run } = project([failing("a"), failing(id)], CLAIM, { "k.json": [{ id: "a", reason: "later" }] });
  const { stdout } = await run("--known", "k.json", "--max-answer", "1MiB", "--jobs", "1", "--timeout", "90s");
  const [, command] = /rerun +concordat (.*)/.exec(stdout);
  expect(command).toContain("--timeout 90s --max-answer 1048576 --jobs 1 --known k.json");
  const again = await exec(["sh", "-c", `"$0" "$1" ${command} --reporter json`, process.execPath, CLI], { cwd });
  expect(JSON.parse(again.stdout).cases).toMatchObject([{ id }]);
  expect(stdout + again.stdout).not.toContain("##[");
});

test("neither spelling of a workflow command reaches the log, and XML keeps its text", async () => {
  const id = "##[error] ##vso[task.complete]";
  const { cli, store } = project([failing(id, { input: id })]);
  await store("r.json");
  const names = ["github", "junit", "tap", "ctrf", "markdown", "html"];
  const logs = await Promise.all(
    names.map(async (name) => (await cli(["report", "r.json", ...reporting(name)])).stdout),
  );
  for (const [index, log] of logs.entries()) expect(log, names[index]).not.toMatch(/##(vso)?\[/);
  expect(annotationsIn(logs[0])).toHaveLength(1);
  expect(elementsIn(logs[1]).find(({ name }) => name === "testcase").attributes.name).toBe(id);
});
