import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { run, verify } from "concordat";
import { describe, expect, test } from "vitest";
import { stringify } from "../../src/base/json.ts";
import { loadSuite } from "../../src/formats/load-suite.ts";
import { echo, idsIn, refusalOf, resultsOf, statusesOf, suiteOf } from "./load.ts";

const CASE = "const toCase = (id, input, more) => ({ id, operation: 'e', input, expect: { ok: true }, ...more });";
const mapped = (files: string, map: string) => ({
  "suite.mjs": `${CASE} export default { cases: { files: "${files}", map: ${map} } };`,
});
const casesOf = async (files) => (await loadSuite(suiteOf(files))).cases;

describe("map", () => {
  test("reads other people's data as their own tools do", async () => {
    const cases = await casesOf({
      ...mapped("t.*", "(rows) => rows.map((row) => toCase('a', row))"),
      "t.json": '[{"op":"add","op":"remove","n":1.0}]',
      "t.jsonl": '{"k":1,"k":2}\n\n{"k":3}\n',
      "t.yml": "- {k: 1, k: 2}\n- code: !code {js: x}\n",
    });
    expect(cases.map(({ id, input, source }) => `${id} ${stringify(input)} ${source.line}`)).toEqual([
      'a {"op":"remove","n":1.0} 1',
      'a#2 {"k":2} 1',
      'a#3 {"k":3} 3',
      'a#4 {"k":2} 1',
      'a#5 {"code":{"js":"x"}} 2',
    ]);
  });

  test.each([
    ["t.json", '{"a": {"ok": false},\n"a": {"ok": true}}'],
    ["t.yaml", "a: [{ok: false}]\na: [{ok: true}]"],
  ])("loses no test to a repeated key in %s", async (name, text) => {
    const files = { ...mapped(name, "() => toCase('a')"), [name]: text };
    expect(await refusalOf(files)).toMatch(/t\.\w+:2: duplicate key "a".*Rename one.*as: "text"/);
    expect(await idsIn({ ...files, [name]: text.replace("false", "true") })).toEqual(["a"]);
  });

  test.each([Buffer.of(0x22, 0xe9, 0x22), "[1,]"])(
    "is told how to get a file that is broken on purpose (%#)",
    async (bytes) => {
      expect(await refusalOf({ ...mapped("t.json", "() => toCase('a')"), "t.json": bytes })).toContain('`as: "bytes"`');
    },
  );

  test("that reads a misspelled field passes no negative case, and may still leave an optional one undefined", async () => {
    const map =
      "(rows) => rows.map((row) => toCase(row.id, { text: row.text, mode: row.mode }, { expect: { ok: row.ok } }))";
    const [good, bad] = [
      { id: "good", text: "a", mode: 1, ok: true },
      { id: "bad", text: "?", ok: false },
    ];
    const files = (rows) => ({ ...mapped("*.json", map), "good.json": [good], "t.json": rows });
    expect(await idsIn(files([bad]))).toEqual(["good", "bad"]);
    expect(await refusalOf(files([{ id: "bad", txet: "?", ok: false }]))).toContain("input.text is undefined");
    expect(await refusalOf({ ...mapped("t.json", map), "t.json": [bad] })).toContain("input.mode is undefined");
  });

  test("that copies a number as an object is refused", async () => {
    const files = { ...mapped("t.json", "(rows) => toCase('a', structuredClone(rows))"), "t.json": "[1.0]" };
    expect(await refusalOf(files)).toContain("copied the number 1.0");
  });

  test("loads a linked file once, under its own path", async () => {
    const path = suiteOf({ ...mapped("**/in.txt", "(text, file) => toCase(file, text)"), "z/in.txt": "x" });
    symlinkSync("z", join(path, "a"));
    expect((await loadSuite(path)).cases.map(({ id }) => id)).toEqual(["z/in.txt"]);
  });

  test("reads neighbours exactly, and makes them files of the suite", async () => {
    const map = `(_, file, read) => toCase("a", [read.text("n.out"), [...read.bytes("n.out")].length, read.exists("no"), read.lines(), read.blocks()])`;
    const path = suiteOf({ ...mapped("d/*.txt", map), "d/t.txt": "a\r\nb\r\n \r\nc", "d/n.out": "\ufeffx\r\n" });
    const { cases, files } = await loadSuite(path);
    const lines = ["a", "b", " ", "c"].map((text, index) => ({ text, line: index + 1 }));
    expect(cases[0].input).toEqual(["\ufeffx\r\n", 6, false, lines, [{ text: "a\nb", line: 1 }, lines[3]]]);
    expect(files).toContain(join(path, "d/n.out"));
  });

  test.each([
    ["t.json", '{"g":\n {"rows": [\n  ["a"],\n  ["b"]]}}'],
    ["t.yaml", "g:\n rows:\n  - [a]\n  - [b]"],
  ])("finds the line of a nested list in %s, also after the data was changed", async (name, text) => {
    const map = "({ g }, _, read) => g.rows.reverse().map((row) => toCase(row[0], {}, { line: read.lineOf(row) }))";
    const cases = await casesOf({ ...mapped(name, map), [name]: text });
    expect(cases.map(({ id, source }) => `${id}:${source.line}`)).toEqual(["b:4", "a:3"]);
  });

  test.each([
    ['read.text("../outside")', /t\.txt: .*outside the suite/],
    ['read.text("none")', /suite\/none: cannot be read/],
    ['read.data("bad.json")', /suite\/bad\.json:2: .*trailing comma/],
    ['{ throw Object.assign(new Error("no arrow."), { line: 7 }) }', /^suite\/t\.txt:7: no arrow\.$/],
    ['toCase("a", NaN, { line: 3 })', /t\.txt:3: .*NaN/],
  ])("names the place when it does %s", async (body, message) => {
    const files = { ...mapped("t.txt", `(_, file, read) => ${body}`), "t.txt": "x", "bad.json": "[\n1,]" };
    expect(await refusalOf(files)).toMatch(message);
  });

  test("takes a module's default export as data", async () => {
    const suite = `${CASE} export default { cases: { files: "t.mjs", as: "data", map: (ids) => ids.map((id) => toCase(id)) } };`;
    expect(await idsIn({ "suite.mjs": suite, "t.mjs": "export default ['a']" })).toEqual(["a"]);
  });

  test("serves a format too, with ids that stay distinct across its calls", async () => {
    const format = `${CASE} const how = { files: ["*.txt", "*.none"], values: "extended", map: () => toCase("a", NaN) };
      export default { name: "own", load: async ({ mapFiles }) => ({ cases: [...await mapFiles(how), ...await mapFiles(how)] }) };`;
    const suite = await loadSuite(suiteOf({ "suite.yaml": "format: ./own.mjs", "own.mjs": format, "t.txt": "x" }));
    expect(suite).toMatchObject({ values: "extended", cases: [{ id: "a", input: { $number: "NaN" } }, { id: "a#2" }] });
  });
});

describe("values: extended", () => {
  test("tells its values apart, in patterns and in the suite's own code", async () => {
    const statuses = await statusesOf({
      "suite.mjs": `const is = (id, input, result, more) => ({ id, operation: "e", input, expect: { ok: true, result }, ...more });
        export default { values: "extended", assertions: { real: ({ result }, { match }) => match(result.length, 2) },
        projections: { negated: (n) => -n }, cases: [
          is("nan", NaN, NaN), is("zero", 0, -0), is("minus", -0, 0), is("number", -Infinity, { $type: "number", $is: { max: 0 } }),
          is("object", NaN, {}), is("lookalike", { $number: "NaN" }, NaN), is("kept", { $bytes: 1 }, { $bytes: 1 }),
          is("bytes", Uint8Array.of(1, 2), { $type: "bytes", $is: { length: 2 } }), is("bound", NaN, { $is: { min: 0 } }),
          is("asserted", Uint8Array.of(1, 2), 0, { assertion: "real", expect: undefined }), is("projected", 0, -0, { project: "negated" }) ] };`,
    });
    const failed = Object.keys(statuses).filter((id) => statuses[id] !== "pass");
    expect(failed).toEqual(["zero", "minus", "object", "lookalike", "bound"]);
  });

  const yaml = "- {id: a, operation: e, input: [.nan, -.inf, -0.0, !!binary /w==, {$number: NaN}], expect: {ok: true}}";

  test("has a spelling in YAML", async () => {
    const [{ input }] = await casesOf({ "suite.yaml": "values: extended", "c.yaml": yaml });
    const [nan, ...others] = ["NaN", "-Infinity", "-0"].map(($number) => ({ $number }));
    expect(input).toEqual([nan, ...others, { $bytes: "/w==" }, nan]);
    expect(await idsIn({ "suite.yaml": `values: extended\ncases:\n${yaml}` })).toEqual(["a"]);
  });

  test("gives a report that verifies without its suite", async () => {
    const cases = "{id: a, operation: e, input: !!binary /w==, expect: {result: {$type: bytes}}}";
    const { report, exitCode } = await run(suiteOf({ "suite.yaml": "values: extended", "c.yaml": cases }), {
      impl: echo,
    });
    expect([exitCode, (await verify(report)).mismatches]).toEqual([0, []]);
  });

  test("must be asked for, and refuses a malformed tag", async () => {
    expect(await refusalOf({ "c.yaml": yaml })).toMatch(/c\.yaml:1/);
    const malformed = { "suite.yaml": "values: extended", "c.yaml": yaml.replace("NaN", "nan") };
    expect(await refusalOf(malformed)).toContain("malformed $number");
  });
});

test("a suite's `command` runs a plain program, and its own faults are errors", async () => {
  const lines = {
    files: "{ args: ['process.stdout.write(fs.readFileSync(`d/in`))'], files: { 'd/in': 'x' } }",
    binary: "{ args: ['process.stdin.pipe(process.stdout)'], stdin: Uint8Array.of(255) }",
    misspelt: "{ arg: [] }",
    escaping: "{ files: { '../out': 'x' } }",
  };
  const suite = `const lines = { ${Object.entries(lines).map(([id, line]) => `${id}: ${line}`)} };
    export default { cases: Object.keys(lines).map((id) => ({ id, operation: id, expect: { ok: true, result: "x" } })),
      command: { call: (id) => lines[id], answer: ({ stdout }) => ({ ok: true, result: stdout }) } };`;
  const error = (message: string) => ({ status: "error", reason: { message: expect.stringContaining(message) } });
  expect(await resultsOf({ "suite.mjs": suite }, "node -e")).toMatchObject({
    files: { status: "pass" },
    binary: error("not UTF-8"),
    misspelt: error('did you mean "args"'),
    escaping: error("outside its folder"),
  });
});

test("a suite's `sameAnswer` sees plain numbers, and only `true` is a yes", async () => {
  const suite = `${CASE} export default { cases: [toCase("a")], sameAnswer: (a, b) => a.result === b.result || "no" };`;
  const { sameAnswer } = await loadSuite(suiteOf({ "suite.mjs": suite }));
  const same = (a, b) => sameAnswer({ ok: true, result: a }, { ok: true, result: b }, { operation: "e", input: {} });
  const [{ input: exact }] = await casesOf({ "c.yaml": "{id: a, operation: e, input: 1.0, expect: { ok: true }}" });
  expect([same(exact, 1), same(1, 2)]).toEqual([true, false]);
});

test("documents run beside case files, as one suite", async () => {
  const testOf = (name, n) =>
    `<Test name="${name}">\n<Call operation="e" input={1} as="a" />\n<AssertEquals actual={a.result} expected={${n}} />\n</Test>\n`;
  const files = {
    "suite.yaml": "cases: [c.json, '*.md']",
    "c.json": [{ id: "a", operation: "e", expect: { ok: true } }],
    "one.md": testOf("a", 1),
    "two.md": testOf("b", 2),
  };
  expect(await statusesOf(files)).toEqual({ a: "pass", "a#2": "pass", b: "fail" });
  const impl = { execute: () => ({ ok: true, result: 1 }) };
  const { exitCode, report } = await run(suiteOf({ ...files, "two.md": "No test." }), { impl });
  expect([exitCode, report.runs[0].problems[0].kind]).toEqual([1, "no-tests"]);
});

test("map may give promises, and a list for each group", async () => {
  const map = "(groups) => groups.map(async (ids) => ids.map((id) => toCase(id, 1)))";
  expect(await idsIn({ ...mapped("t.json", map), "t.json": [["a", "b"], ["c"]] })).toEqual(["a", "b", "c"]);
});

describe("half of a pair", () => {
  const byEnding = mapped(
    "*.in",
    `(text, file) => toCase(file, text, { expect: { result: { $file: file.replace(/in$/, "out") } } })`,
  );
  const pairs = { ...byEnding, "a.in": "a", "a.out": "a", "b.out": "b" };
  const byFolder = mapped("*/input.txt", `(text, file, read) => toCase(file, [text, read.text("output.txt")])`);
  const folders = { ...byFolder, "a/input.txt": "a", "a/output.txt": "a", "b/output.txt": "b" };
  const warningsOf = async (files) => (await loadSuite(suiteOf(files))).warnings.map(({ message }) => message);

  test("is refused beside a misspelt other half", async () => {
    expect(await refusalOf({ ...pairs, "b.inn": "b" })).toMatch(/^suite\/b\.inn: is not run.*b\.in\b/);
    expect(await refusalOf({ ...folders, "b/imput.txt": "b" })).toMatch(/^suite\/b\/imput\.txt: is not run/);
  });

  test("is named when it is alone, unless the globs leave it out", async () => {
    expect(await warningsOf({ ...pairs, "c.in~": "" })).toEqual([expect.stringContaining("b.out")]);
    expect(await warningsOf(folders)).toEqual([expect.stringContaining("output.txt")]);
    const without = (name) => ({ "suite.mjs": byEnding["suite.mjs"].replace('"*.in"', `["*.in", "!${name}"]`) });
    expect(await warningsOf({ ...pairs, ...without("b.out"), "b.inn": "b" })).toEqual([]);
    expect(await warningsOf({ ...pairs, ...without("b.in"), "b.in": "b" })).toEqual([]);
  });
});

test.each([
  ["the mapped file", "a.in", `text + "!"`, "a.in"],
  ["a file that map reads", "a.out", `read.text("a.in") + "!"`, "a.in"],
  ["an input behind a link", "a.in", `text + "!"`, "link"],
  ["an output beside its input", "a.in", "text", "a.out"],
  ["a mapped output", "a.out", `read.text("a.in")`, "a.out"],
])("--update-expected rewrites outputs and never inputs: %s", async (_, files, input, baseline) => {
  const map = `(text, file, read) => toCase(file, ${input}, { expect: { result: { $file: "${baseline}" } } })`;
  const path = suiteOf({ ...mapped(files, map), "a.in": "in", "a.out": "old" });
  symlinkSync("a.in", join(path, "link"));
  const { report } = await run(path, { impl: echo, updateExpected: true });
  expect(readFileSync(join(path, baseline), "utf8")).toBe("in");
  expect(report.runs[0].problems).toMatchObject([
    { kind: baseline === "a.out" ? "baseline-rewritten" : "baseline-kept" },
  ]);
});

test("a case that keeps only the text of its item still has that item's line", async () => {
  const cases = await casesOf({
    ...mapped("t.yaml", "(rows) => rows.map(({ n }) => toCase(n, n))"),
    "t.yaml": "\n- n: a\n\n- n: b\n",
  });
  expect(cases.map(({ source }) => source.line)).toEqual([2, 4]);
});
