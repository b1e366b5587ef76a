import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { run } from "concordat";
import { describe, expect, test } from "vitest";
import { loadSuite } from "../../src/formats/load-suite.ts";
import { concordat, folder } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { echo, idsIn, refusalOf, resultsOf, statusesOf, suiteOf } from "./load.ts";

const A = { "cases/a.json": [passing("a")] };
const B = "# more\n---\n- id: b\n  operation: echo\n  expect: { ok: false }\n";
const LISTED = { ...A, "suite.yaml": "cases: cases/*.json" };
const PEER = {
  "suite.yaml": "protocol: json-lines\ncases: cases/*.yaml",
  "cases/a.yaml": "{id: a, send: 1, receive: 1}",
};
const served = (response) => ({ "suite.yaml": `protocol: http\ncases: [{id: a, request: {}, response: ${response}}]` });
const mapped = (files, map) => ({ "suite.mjs": `export default { cases: { files: "${files}", map: ${map} } };` });
const WHOLE_TEXT = '(text, id) => ({ id, operation: "echo", input: { text }, expect: { ok: true } })';

describe("a file", () => {
  test.each([
    ["cases/b.yaml.txt", { ...A, "cases/b.yaml.txt": B }],
    ["cases/b.ymal", { ...A, "cases/b.ymal": `\ufeff${B.replaceAll("\n", "\r\n")}` }],
    ["cases/b", { ...A, "cases/b": [passing("b")] }],
    ["cases/.b.yaml", { ...A, "cases/.b.yaml": B }],
    ["cases/b.yaml.bak", { ...A, "cases/b.yaml.bak": B }],
    ["cases/b.yml", { ...LISTED, "cases/b.yml": B }],
    ["more/b.yaml", { ...LISTED, "more/b.yaml": Buffer.from(`\ufeff${B}`, "utf16le") }],
    ["cases/b.txt", { ...A, "cases/b.txt": [{ note: "long ".repeat(5000), ...passing("b") }] }],
    ["cases/bjson", { ...LISTED, "cases/bjson": [passing("b")] }],
    ["cases/b.ndjson", { ...LISTED, "cases/b.ndjson": JSON.stringify([passing("b")]) }],
    ["cases/b.jsn", { ...LISTED, "cases/b.jsn": [passing("b")] }],
    ["cases/more/b.json", { ...LISTED, "cases/more/b.json": [passing("b")] }],
    ["case/b.yaml", { ...LISTED, "case/b.yaml": B }],
    ["b.yaml", { ...LISTED, "b.yaml": `${B}  broken: [` }],
    ["b.yaml", { "suite.json": { cases: [passing("a")] }, "b.yaml": B }],
    ["cases/b.yaml", { "suite.yaml": "path: d.md", "d.md": "text", "cases/b.yaml": B }],
    ["b.yml", { ...mapped("*.yaml", WHOLE_TEXT), "a.yaml": "x", "b.yml": "x" }],
    ["cases/b.yml", { ...PEER, "cases/b.yml": "whatever: it holds" }],
    ["cases/b.json", { ...PEER, "cases/b.json": [{ id: "b", steps: [{ send: 1 }, { receive: { $regex: "(" } }] }] }],
    ["more/b.yaml", { ...PEER, "more/b.yaml": "- {title: ends, id: b, exit: 0}" }],
    ["b.yaml", { ...LISTED, "b.yaml": "- {level: must, id: b, operation: echo, assertion: unknown}" }],
    ["b.yaml", { ...LISTED, "b.yaml": { cases: [passing("b")] } }],
    [
      "b.yaml",
      {
        "suite.mjs": `export default ${JSON.stringify({ cases: [passing("a")] })}`,
        "b.yaml": "- {operation: echo, expect: {ok: false}}",
      },
    ],
    [
      "b.yaml",
      { "suite.mjs": `import "node:fs"; export default ${JSON.stringify({ cases: [passing("ab")] })}`, "b.yaml": B },
    ],
    ["b.yaml", { ...LISTED, "b.yaml": "- {id: b, operation: echo, expct: {ok: false}}" }],
    ["more/b.yaml", { ...PEER, "more/b.yaml": "- {id: b, send: 1, recieve: 1}" }],
    ["b.yaml", { ...served("{status: 200}"), "b.yaml": "- {id: b, request: {path: /}}" }],
    ["b.yaml", { ...LISTED, "b.yaml": "- {name: b, operation: echo, expect: {ok: false}}" }],
    ["more/b.yaml", { ...LISTED, "more/b.yaml": Buffer.from(`\ufeff${B}`, "utf16le") }],
    ["cases/b.txt", { ...A, "cases/b.txt": "- {operation: echo, expect: {ok: false}}" }],
    ["more/b.yaml", { ...PEER, "more/b.yaml": "- steps: [{send: 1}, {receive: 1}]" }],
    ["b.yaml", { ...served("{status: 200}"), "b.yaml": "- {request: {path: /}, response: {status: 200}}" }],
    ["b.jsonc", { ...A, "b.jsonc": `// more\n${JSON.stringify([passing("b")])}` }],
    ["b.json5", { ...A, "b.json5": "[{id:'b',operation:'echo',expect:{ok:true},}]" }],
    ["suite.yaml.txt", { ...A, "suite.yaml.txt": "name: x" }],
    ["unknown-fields.yaml", { ...A, "unknown-fields.yaml": "" }],
    ["known-answers.json", { ...A, "known-answers.json": [] }],
    ["known.yaml", { ...A, "known.yaml": "" }],
    ["b.jsonl", { ...A, "b.jsonl": "\n" }],
    ["b.json", { ...mapped("*.json", "(cases) => cases"), "a.json": [passing("a")], "b.json": [] }],
  ])("%s is refused by name (%#)", async (name, files) => {
    expect(await refusalOf(files)).toMatch(new RegExp(`^suite/${name}[:\\d]* (holds|misses|is not read)[^\\n]*$`));
  });

  test.each([
    ["notes and scripts that show a case", { ...A, "README.md": `Add:\n${B}`, "make.mjs": `console.log(\`${B}\`)` }],
    ["a backup", { ...A, "cases/a.json~": [passing("a")], "cases/a.json.orig": [passing("a")] }],
    ["a known list", { ...A, "x.yaml": [{ id: "a", reason: "r", status: "fail", step: 1, answer: { ok: false } }] }],
    ["an empty known list", { ...A, "known.yaml": "[]", "linux.known.json": [] }],
    ["a tool's settings", { ...A, "package.json": { name: "x" }, "tsconfig.json": "{ // loose\n}" }],
    ["a file that is left out", { ...A, "suite.yaml": "cases: [cases/*.json, '!old/**']", "old/b.yaml": B }],
    ["another suite's cases", { ...LISTED, "next/suite.yaml": "name: next", "next/cases/b.yaml": B }],
    ["a folder that suites share", { ...LISTED, "slow.suite.yaml": "cases: slow/*", "slow/b.yaml": B }],
    [
      "JSON with comments that a module reads",
      {
        "suite.mjs": `export default ${JSON.stringify({ cases: [passing("a")] })}`,
        "a.jsonc": `// read\n${JSON.stringify([passing("a")])}`,
      },
    ],
    [
      "data with ids, under a protocol whose cases need no call of their own",
      {
        "suite.yaml": "protocol: websocket\ncases: [{id: a, receive: {text: a}}]",
        "requirements.yaml": "- {id: R-1, level: must, quote: It answers.}",
      },
    ],
    ["drafts", { ...LISTED, "drafts.json": [passing("b", { draft: true })] }],
    [
      "fixtures with ids",
      {
        ...LISTED,
        "users.json": [
          { id: 1, tags: ["a"], note: "x" },
          { id: 2, steps: ["mix"] },
        ],
      },
    ],
    ["requests", { ...LISTED, "requests.jsonl": '{"id":1,"operation":"echo","input":{}}' }],
    ["a fixture beside a peer's cases", { ...PEER, "cases/call.json": { id: 1, method: "ping", name: "x" } }],
    ["a known list with the other ending", { ...PEER, "cases/known.yml": "- {id: a, reason: r}" }],
    ["a hidden folder", { ...A, ".old/b.yaml": B }],
  ])("that holds %s is no case file", async (_, files) => {
    expect(await idsIn(files)).toEqual(["a"]);
  });

  test("of cases runs, whatever its name and whoever reads it as text", async () => {
    const reader = passing("a", { input: { $file: "b.yaml" } });
    expect(await idsIn({ "a.json": [reader], "b.yaml": B, "package.json": [passing("c")] })).toEqual(["a", "b", "c"]);
  });

  test("whose cases a module reads by its own means is no stray", async () => {
    const suite = `import fs from "node:fs";
      const written = JSON.parse(fs.readFileSync(new URL("more.json", import.meta.url)));
      export default { cases: written.map((one) => ({ ...one, id: "more/" + one.id })) };`;
    expect(await idsIn({ "suite.mjs": suite, "more.json": [passing("b")] })).toEqual(["more/b"]);
    const numbering = suite.replace("(one)", "(one, index)").replace("one.id", "index");
    for (const id of [undefined, "b"])
      expect(await idsIn({ "suite.mjs": numbering, "more.json": [passing(id)] })).toEqual(["more/0"]);
  });

  test.each([
    ["json5-tests", { "arrays/a.json5": "[]" }],
    ["a map", { ...mapped("*/*", WHOLE_TEXT), "texts/a.txt": "a" }],
  ])("that a reporter wrote is no test of %s", async (_, files) => {
    const path = suiteOf(files);
    const before = await loadSuite(path);
    const outputs =
      "json=r.json html=r.html junit=r.xml tap=r.tap ctrf=c.json badge=b.json badge=b.svg markdown=r.md claim=c.md";
    const reporter = outputs.split(" ").map((spec) => spec.replace("=", `=${path}/reports/`));
    await run(path, { impl: echo, reporter, record: `${path}/reports/calls.jsonl` });
    expect(await loadSuite(path)).toMatchObject({ cases: before.cases, files: before.files });
  });

  test("that is a fixture or another project's tests gets one short refusal, with both ways out", async () => {
    const tests = Array.from({ length: 60 }, (_, n) => ({ name: `n${n}`, input: n, wanted: n }));
    const refusal = await refusalOf({ ...A, "numbers.json": tests, "user.json": { id: 3 } });
    expect(refusal).toMatch(/^suite\/numbers.json:\d+: holds nothing.*\n.*user.json.*\n.*`cases`.*\n.*--adopt.*$/);
  });

  test("that a link leads to a second time is no stray", async () => {
    const path = suiteOf(LISTED);
    symlinkSync("cases", join(path, "latest"));
    expect((await loadSuite(path)).cases).toHaveLength(1);
  });

  test("that the run names as a known list may be empty, and is none of the suite's", async () => {
    const path = suiteOf({ ...A, "excused.yaml": "" });
    expect((await loadSuite(path, { known: join(path, "excused.yaml") })).files).toEqual([join(path, "cases/a.json")]);
  });
});

describe("a name", () => {
  const one = (more, suite = "") => ({ "suite.yaml": suite, "a.json": [passing("a", more)], "t.txt": "text" });
  const not = (pattern) => one({ expect: { result: { $is: { not: pattern } } } });
  const citing = (rules, more = "") => ({
    ...one({ rules }, `spec: { requirements: r.yaml, ${more} }`),
    "r.yaml": "[{id: escape-html, level: must, quote: q}, {id: indents, level: may, quote: q}]",
  });
  const second = (step) => ({
    "a.json": {
      id: "a",
      steps: [
        { name: "first", operation: "echo", expect: { ok: true } },
        { operation: "echo", expect: { ok: true }, ...step },
      ],
    },
  });

  test.each([
    [one({ requires: "max-lenght" }, "capabilities: max-length"), 'capability "max-lenght"; did you mean "max-length"'],
    [one({}, "capabilities: big\noperations: { echo: bgi }"), 'operations.echo: unknown capability "bgi"'],
    [one({}, "capabilities: big\nprofiles: { p: { needs: { capabilities: bgi } } }"), 'unknown capability "bgi"'],
    [one({ operation: "ehco" }, "operations: { echo: [] }"), 'operation "ehco"; did you mean "echo"'],
    [not({ $regexp: "a" }), 'directive "$regexp"; did you mean "$regex"'],
    [not({ $oneOf: [1, { $Type: "string" }] }), 'did you mean "$type"'],
    [not({ $min: 1 }), "did you mean {$is: {min: …}}"],
    [{ ...PEER, "cases/a.yaml": "{id: a, where: {$regexp: a}, silence: 1ms}" }, 'did you mean "$regex"'],
    [one({ expect: { result: { $ref: "#/a" } } }), "To match a key named $ref"],
    [one({ expect: {} }), "checks nothing"],
    [served("{}"), 'an empty "response"'],
    [one({ expect: { $oneOf: [{ ok: false }, { $contains: {} }] } }), "checks nothing"],
    [one({ expect: { $type: "object" } }), "checks nothing"],
    [{ "a.json": { id: "a", steps: [{ operation: "echo", expect: {} }] } }, "checks nothing"],
    [one({ skip: "no" }), '"no" would skip the case'],
    [one({}, "revisions: ['2.0', '1.10']"), '"1.10" comes after "2.0"'],
    [one({}, "revisions: [2019-09, 2021-01, 2020-12]"), '"2020-12" comes after "2021-01"'],
    [citing(["escapes", "indents"]), /unknown rule "escapes".*make it a MAY/],
    [one({ expect: { result: { $ref: "input.di" } } }), "names input.di, which the input does not hold"],
    [one({ input: { text: { $file: "t.txt" } }, expect: { result: { $ref: "input.txet" } } }), "mean input.text?"],
    [one({ input: { $flie: "t.txt" } }), '"$flie" would be taken as data'],
    [second({ input: { $form: "first.result" } }), '"$form" would be taken as data'],
    [second({ input: { $from: "first.result", more: 1 } }), '"$from" would be taken as data'],
    [
      { "a.yaml": "{id: a, operation: a, input: {n:4}, expect: {ok: false}}" },
      '"n:4" is read as a key without a value',
    ],
    [one({}, "hosts: {}"), "suite.yaml:1: the format native does not read `hosts`"],
    [one({}, "cases: { files: a.json, as: text }"), "there is no `map`"],
    [{ "suite.yaml": "path: d.md\nmasks: {}", "d.md": "text" }, "the format document does not read `masks`"],
  ])("that would be passed over is refused (%#)", async (files, message) => {
    expect(await refusalOf(files)).toMatch(message);
  });

  test.each([
    [
      "a step that takes any answer, before one that checks",
      {
        "a.json": {
          id: "a",
          steps: [
            { operation: "echo", expect: {} },
            { operation: "echo", expect: { ok: true } },
          ],
        },
      },
    ],
    ["revisions in their order", one({}, "revisions: [C99, C11, '1.9', '1.10', draft]")],
    ["a section beside a MAY", citing(["§3", "indents"])],
    [
      "a rule of the spec's text beside a MAY",
      { ...citing(["R-Wrap", "indents"], "files: s.md, pattern: '^(R-\\w+)'"), "s.md": "R-Wrap: lines wrap." },
    ],
    ["an unknown rule beside a MUST", citing(["other", "escape-html", "indents"])],
  ])("is not refused for %s", async (_, files) => {
    expect(await idsIn(files)).toEqual(["a"]);
  });

  test("that is nearly a directive is a key where it can only fail, and then gives a hint", async () => {
    const results = await resultsOf({
      "a.json": [
        passing("key", { input: { $each: [1] }, expect: { result: { $each: [1] } } }),
        passing("text", { input: "a", expect: { result: { $regexp: "a" } } }),
        passing("object", { input: {}, expect: { result: { $Type: "object" } } }),
        passing("invented", { input: 5, expect: { result: { $is: { not: { $gt: 3 } } } } }),
      ],
    });
    const hinting = (hint) => ({ status: "fail", mismatches: [{ message: expect.stringContaining(hint) }] });
    expect(results).toMatchObject({
      key: { status: "pass" },
      text: hinting('did you mean "$regex"'),
      object: hinting('did you mean "$type"'),
      invented: { status: "error" },
    });
  });

  test("with a $ is data where it is near no directive", async () => {
    const data = { $schema: 1, $defs: {}, $set: {}, $filter: "t", $date: 1, $from: "x" };
    expect(await idsIn(one({ input: data, expect: { result: { ...data, a: { $exact: { $regexp: 1 } } } } }))).toEqual([
      "a",
    ]);
  });

  test("is read by a format in a module if it asks for it", async () => {
    const files = (name) => ({
      "suite.yaml": "format: f.mjs\ncases: x",
      "f.mjs": `export default { name: "f", load: ({ suiteFile }) => ({ cases: [{ id: String(${name}), operation: "a", expect: { ok: true } }] }) };`,
    });
    expect(await idsIn(files("suiteFile.settings.cases"))).toEqual(["x"]);
    expect(await refusalOf(files("1"))).toContain("the format f does not read `cases`");
  });
});

describe("a byte-order mark", () => {
  const named = ($file) => ({ "a.json": [passing("a", { input: { $file } })], "t.txt": "\ufefftext" });

  test("on a text that is an input is refused, with the way to keep it", async () => {
    expect(await refusalOf(named("t.txt"))).toContain("byteOrderMark: keep");
    expect(await refusalOf({ ...mapped("*.txt", WHOLE_TEXT), "t.txt": "\ufefftext" })).toContain("read.text()");
  });

  test.each([
    ["keep", "\ufefftext"],
    ["drop", "text"],
  ])("follows byteOrderMark: %s", async (byteOrderMark, input) => {
    expect((await loadSuite(suiteOf(named({ path: "t.txt", byteOrderMark })))).cases[0].input).toBe(input);
  });

  test("on a table is dropped", async () => {
    const rows =
      '(text) => text.split("\\n").map((id) => ({ id, operation: "echo", input: id, expect: { ok: true } }))';
    expect(await idsIn({ ...mapped("*.csv", rows), "t.csv": "\ufeffa\nb" })).toEqual(["a", "b"]);
  });
});

test("a mistake that every case repeats is shown a hundred times at most", async () => {
  const cases = Array.from({ length: 3000 }, (_, n) => ({ id: `c${n}`, operation: "echo", expcet: {} }));
  const lines = (await refusalOf({ "a.json": cases })).split("\n");
  expect(lines).toHaveLength(102);
  expect(lines[1]).toContain('a.json:10: case "c1": unknown field "expcet"; did you mean "expect"?');
});

test("cases that a module exports by name, and not in its default export, are refused", async () => {
  const named = `export const cases = ${JSON.stringify([passing("b")])};`;
  expect(await refusalOf({ ...A, "suite.mjs": `${named} export default {};` })).toContain("exports `cases` by name");
  const before = "export const before = []; export default {};";
  expect(await refusalOf({ ...A, "suite.mjs": before })).toContain("exports `before` by name");
});

test("a case that a module adds after it has loaded is not dropped in silence", async () => {
  const suite = `const cases = ${JSON.stringify([passing("a")])}; globalThis.addLate = () => cases.push({});`;
  expect(await idsIn({ "suite.mjs": `${suite} export default { cases };` })).toEqual(["a"]);
  expect(globalThis.addLate).toThrow("adds a case after it has loaded");
});

test("a list without its brackets skips no case", async () => {
  expect(await refusalOf({ "a.json": [passing("a", { profile: "core, full" })] })).toContain("Write [core, full]");
  const tagged = { "a.json": [passing("a", { tags: "smoke" }), passing("b", { tags: "slow, smoke" })] };
  await expect(resultsOf(tagged, undefined, { tag: "smoke" })).rejects.toThrow("Write `tags: [slow, smoke]`");
  expect(await idsIn(tagged)).toEqual(["a", "b"]);
});

test("a script checks nothing by matching a whole answer against a pattern for any object", async () => {
  const script = (id, part) => `{ id: "${id}", script: async (t) => t.expect((await t.call("echo", {}))${part}, {}) }`;
  const suite = folder({ "suite.mjs": `export default { cases: [${script("a", "")}, ${script("b", ".result")}] };` });
  const { report } = await run(suite, { impl: { execute: () => ({ ok: true, result: {} }) } });
  expect(report.runs[0].results).toMatchObject([
    { status: "error", reason: { message: expect.stringContaining("it checked nothing") } },
    { status: "pass" },
  ]);
});

test("what an assertion never looks at still counts", async () => {
  const wrong = { result: "wrong" };
  const cases = ["dropsMatch", "negates", "ignoresExpect", "readsExpect"].map((id) => ({
    id,
    operation: "echo",
    assertion: id,
    ...(id.endsWith("Expect") && { expect: wrong }),
  }));
  const suite = `export default { cases: ${JSON.stringify(cases)}, assertions: {
    dropsMatch({ result }, { match }) { match(result, "wrong"); },
    negates: ({ result }, { match }) => match(result, "wrong").length > 0,
    ignoresExpect: () => true,
    readsExpect: ({ result }, { expect }) => result !== expect.result,
  } };`;
  expect(await statusesOf({ "suite.mjs": suite })).toEqual({
    dropsMatch: "fail",
    negates: "pass",
    ignoresExpect: "fail",
    readsExpect: "pass",
  });
});

test("two spellings of a profile or a capability are refused, unless the suite file lists both", async () => {
  const cases = {
    "a.json": [
      passing("a", { profile: "core", requires: ["max-length", "v1-10"] }),
      passing("b", { profile: "Core", requires: ["max_length", "v11-0"] }),
    ],
  };
  const refusal = await refusalOf(cases);
  expect(refusal.match(/the \w+ ".*" is spelled ".*" elsewhere/g)).toEqual([
    'the profile "Core" is spelled "core" elsewhere',
    'the capability "max_length" is spelled "max-length" elsewhere',
  ]);
  const listed = { profiles: { core: {}, Core: {} }, capabilities: ["max-length", "max_length", "v1-10", "v11-0"] };
  expect(await idsIn({ ...cases, "suite.json": listed })).toEqual(["a", "b"]);
});

test("an option of $file that stands beside it is refused", async () => {
  const input = { text: { $file: "gone.txt", byteOrderMark: "keep" } };
  expect(await refusalOf({ "a.json": [passing("a", { input })] })).toContain("with the option inside $file");
});

test("a command case beside its fixtures is refused, and one of another suite is not", async () => {
  const command = (id) => ({ id, command: "sum", args: [], expect: { kind: "exit-only" } });
  const refusal = await refusalOf({
    "cases/a.case.json": command("a"),
    "fixtures/b/b.case.json": command("b"),
    "next/cases/c.case.json": command("c"),
  });
  expect(refusal).toContain("fixtures/b/b.case.json: is not part of any case");
  expect(refusal).not.toContain("c.case.json");
});

test("a config that an editor saved as text is refused", async () => {
  const cwd = folder({ "concordat.config.yaml.txt": "noSkip: true" });
  expect((await concordat(["run"], { cwd })).stderr).toContain("concordat.config.yaml.txt cannot be read as a config");
});
