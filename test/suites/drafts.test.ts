import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadSuite } from "concordat";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { concordat, folder, read, write } from "../support/cli.ts";

const one = { name: "one", "raw text": "1", wanted: 1 };

test.each([
  ["a list", { "a.json": [one, { name: "two", fails: true }] }, 'test["raw text"]', ["a.json/1", "a.json/2"], "1"],
  ["a list under a key", { "x/a.yml": "tests: [{given: 1}]", "README.md": "" }, "test.given", ["x/a.yml/1"], 1],
  ["groups", { "a.json": [{ schema: 5, tests: [one, one] }] }, "group.schema", ["a.json/1/1", "a.json/1/2"], 5],
  ["named tests", { "a.json": { b: one, c: one } }, "test.wanted", ["a.json/b", "a.json/c"], 1],
  ["a test in each file", { "a.json": one, "b.json": one }, "test.name", ["a.json", "b.json"], "one"],
  ["pairs", { "x/a.out": "2", "x/a.in": "1", "b.in": "", "b.out": "" }, 'read.text(stem + ".out")', ["b", "x/a"], ""],
  ["pairs with JSON", { "a.json": "1", "a.toml": "" }, 'read.text(stem + ".json")', ["a"], "1"],
  ["pairs of data", { "a-expected.json": [one], "a-input.json": [one] }, 'read.text(stem + "-expected.json")', ["a"]],
  [
    "a folder for each test",
    { "a/source.c": "", "a/output.txt": "A", "b/source.c": "", "b/output.txt": "B" },
    'read.text("output.txt")',
    ["a", "b"],
    "A",
  ],
  [
    "plain files",
    { "y_a.json": "1", "n_b.json": "[,", "n_c.json": "{" },
    "read.text()",
    ["n_b.json", "n_c.json", "y_a.json"],
  ],
])("a draft for %s names what a test has, and runs only once it is finished", async (_, files, part, ids, first?) => {
  const cwd = folder();
  write(join(cwd, "their tests"), files);
  expect((await concordat(["init", "mine", "--adopt", "their tests"], { cwd })).code).toBe(0);
  const draft = read(cwd, "mine/suite.mjs");
  expect(draft).toContain(`//   ${part}`);
  await expect(loadSuite(join(cwd, "mine"))).rejects.toThrow(/suite.mjs:2: .*is a draft/);
  const unguarded = draft.replace(/^throw .*/m, "").replace("input: {}", `input: { part: ${part} }`);
  write(cwd, {
    "unfinished/suite.mjs": unguarded,
    "finished/suite.mjs": unguarded.replace("undefined,", '"op",').replace("undefined,", "{ ok: true },"),
  });
  await expect(loadSuite(join(cwd, "unfinished"))).rejects.toThrow(/operation/);
  const { cases } = await loadSuite(join(cwd, "finished"));
  expect(cases.map(({ id }) => id)).toEqual(ids);
  if (first !== undefined) expect(cases[0].input).toEqual({ part: first });
});

test("a draft keeps the data's text as text, and names the files that it does not map", async () => {
  const cwd = folder({ "a.json": [{ "x\nprocess.exit()": "\u2028process.exit()" }], "notes.txt": "" });
  await concordat(["init", "--adopt", "."], { cwd });
  const lines = read(cwd, "suite.mjs").split(/[\n\u2028]/);
  expect(lines.filter((line) => /process.exit|notes.txt/.test(line)).map((line) => line.slice(0, 2))).toEqual([
    "//",
    "//",
  ]);
});

test("--format writes a suite file that pins a public suite", async () => {
  const cwd = folder();
  expect((await concordat(["init", "s", "--format", "gfm"], { cwd })).stdout).toContain("concordat list s");
  expect(parse(read(cwd, "s/suite.yaml"))).toEqual({
    format: "commonmark",
    upstream: { git: "https://github.com/github/cmark-gfm", commit: expect.stringMatching(/^[\da-f]{40}$/) },
    path: "test/spec.txt",
  });
});

test.each([
  [["--adopt", "nowhere"], /nowhere: is not a folder/],
  [["--adopt", "empty"], /empty: holds no files of tests/],
  [["--format", "tolm"], /"toml"/],
  [["--format", "grapheme"], /no repository is known for grapheme/],
  [["--format", "toml", "--adopt", "empty"], /--format and --adopt/],
])("init %j is refused, and writes nothing", async (flags, message) => {
  const cwd = folder({ "empty/README.md": "" });
  const { code, stderr } = await concordat(["init", "s", ...flags], { cwd });
  expect([code, stderr, existsSync(join(cwd, "s"))]).toEqual([2, expect.stringMatching(message), false]);
});
