import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { loadSuite, run } from "concordat";
import { describe, expect, test } from "vitest";
import { folder, inFolder } from "../support/cli.ts";
import { JQ_SUITE } from "../support/jq-suite.ts";

const lambda = { js: "function () { return 'x' }" };
const greeting = {
  name: "Hi",
  data: { who: "you" },
  template: "{{who}}{{>p}}",
  partials: { p: "!" },
  expected: "you!",
};

/** A small suite of each format, laid out as its repository is, with the ids that it must give. */
const SUITES = {
  url: {
    impl: "examples/url/whatwg-url.mjs",
    files: {
      "url/resources/urltestdata.json": [
        "a comment",
        { input: "b?q=1", base: "http://h/a", href: "http://h/b?q=1", searchParams: "q=1" },
        "another",
        { input: "//h", base: null, failure: true, relativeTo: "any-base" },
      ],
      "url/resources/urltestdata-javascript-only.json": [{ input: "a:\ud800", base: null, href: "a:%EF%BF%BD" }],
      "url/resources/toascii.json": [{ input: "a", output: "a" }],
    },
    ids: ["urltestdata-javascript-only/1", "urltestdata/1", "urltestdata/2"],
  },
  "uri-template": {
    impl: "examples/uri-template/url-template.mjs",
    files: {
      "package.json": { name: "tests" },
      "some.json": {
        Maps: {
          variables: { m: { a: "1", b: "2" }, odd: { $file: "x" }, half: "\ud800" },
          testcases: [
            ["{m}", ["b,2,a,1", "a,1,b,2"]],
            ["{odd}", "%24file,x"],
            ["{half}", false],
          ],
        },
      },
    },
    ids: ["some/Maps/1", "some/Maps/2", "some/Maps/3"],
  },
  mustache: {
    impl: "examples/mustache/mustache.mjs",
    files: {
      "specs/plain.json": { overview: "", tests: [greeting, greeting] },
      "specs/~lambdas.yml": `tests:\n- name: Call\n  data: {f: !code ${JSON.stringify(lambda)}}\n  template: "{{f}}"\n  expected: x\n`,
      "specs/~lambdas.json": {
        tests: [{ name: "Call", data: { f: { __tag__: "code", ...lambda } }, template: "{{f}}", expected: "x" }],
      },
    },
    ids: ["plain/Hi", "plain/Hi#2", "~lambdas/Call"],
  },
  json5: {
    impl: "examples/json5/json5.mjs",
    files: {
      "package.json": {},
      "numbers/odd.json5": "[NaN, -Infinity, +.5, -0, -0x0, 0xFf, 5.e1, /* done */]",
      "objects/keys.json5": "\ufeff{while: 'a\\\r\nb', \\u0061: null, '$regex': true, $number: 'NaN', d: 1, d: 2}",
      "objects/hole.js": "[,]",
      "objects/hole.errorSpec": "{}",
      "todo/empty.txt": "",
    },
    ids: ["numbers/odd.json5", "objects/hole.js", "objects/keys.json5", "todo/empty.txt"],
  },
  "html-tree": {
    impl: "examples/html-tree/parse5.mjs",
    files: {
      "encoding/t.dat": "#data\nx\n#encoding\nutf-8\n",
      "tree-construction/t.dat":
        '#data\na\r\n\n#document\n#errors\n(1,1): x\n#document-fragment\nsvg g\n#document\n| "a\n\n#document"\n\n' +
        "#data\n#errors\n#script-off\n#document\n| <html>\n|   <head>\n|   <body>\n",
    },
    ids: ["t/1/script-on", "t/1/script-off", "t/2/script-off"],
  },
  grapheme: {
    impl: "examples/grapheme/graphemer.mjs",
    files: { "GraphemeBreakTest.txt": "\ufeff# ÷ 0061 ÷\r\n÷ 0061 × 0301 ÷ 1F600 ÷\t# why\r\n\r\n÷ D800 ÷ 0020 ÷\r\n" },
    ids: ["2", "4"],
  },
  msgpack: {
    impl: "examples/msgpack/msgpack.mjs",
    files: {
      "dist/msgpack-test-suite.json": {},
      "src/1.all.yaml": [
        '- binary: "ff"\n  msgpack: ["c5-00-01-ff", "c4-01-ff"]',
        '- bignum: "18446744073709551615"\n  msgpack: ["cf-ff-ff-ff-ff-ff-ff-ff-ff"]',
        '- timestamp: [1, 1]\n  msgpack: ["d7-ff-00-00-00-04-00-00-00-01"]',
        '- ext: [9, "aa"]\n  msgpack: ["d4-09-aa"]',
      ].join("\n"),
    },
    ids: ["1/encode", "1/decode/1", "1/decode/2", ...[2, 3, 4].flatMap((n) => [`${n}/encode`, `${n}/decode/1`])].map(
      (id) => `1.all/${id}`,
    ),
  },
  yaml: {
    impl: "examples/yaml/yaml.mjs",
    files: {
      "AAAA/===": "Two documents\n",
      "AAAA/in.yaml": "$regex: a\n--- [-1]\n",
      "AAAA/in.json": '{"$regex": "a"}\n[-1]\n',
      "AAAA/test.event": "+STR\n=VAL :a \n-STR\n",
      "BBBB/00/in.yaml": "[",
      "BBBB/00/in.json": "[]",
      "BBBB/00/error": "",
      "BBBB/01/in.yaml": "a",
      "BBBB/01/in.json": '"a"',
      "BBBB/01/test.event": "+STR\n",
    },
    ids: ["AAAA", "BBBB/00", "BBBB/01"],
  },
  // test/consumers runs the real jq on it.
  jq: JQ_SUITE,
};

const answering = (execute) => ({ metadata: {}, execute });
const QUIET = { reporter: [{}] };

async function statuses(suite, impl, options = {}) {
  const { report } = await run(suite, { impl, ...QUIET, ...options });
  return Object.fromEntries(report.runs[0].results.map(({ id, status }) => [id, status]));
}

describe.each(Object.entries(SUITES))("%s", (format, { impl, files, ids }) => {
  test(impl ? "is recognised, and a real implementation passes it" : "is recognised", async () => {
    const suite = await loadSuite(folder(files));
    expect(suite.format).toBe(format);
    if (impl) expect(await statuses(suite, impl)).toEqual(Object.fromEntries(ids.map((id) => [id, "pass"])));
  });

  test("an implementation that accepts everything fails every case, and one that rejects everything fails the valid ones", async () => {
    const suite = await loadSuite(folder(files));
    const accepted = await statuses(
      suite,
      answering(() => ({ ok: true, result: {} })),
    );
    const rejected = await statuses(
      suite,
      answering(() => ({ ok: false })),
    );
    expect(new Set(Object.values(accepted))).toEqual(new Set(["fail"]));
    expect(rejected).toEqual(
      Object.fromEntries(suite.cases.map(({ id, expect }) => [id, expect.ok ? "fail" : "pass"])),
    );
    expect(Object.values(rejected)).toContain("fail");
  });
});

const tree = (text: string) => ({ "t.dat": `#data\na\n#errors\n#document\n| "a"\n\n${text}` });

test.each([
  ["url", { "urltestdata.json": '[\n{"input": }]' }, /urltestdata.json:2/],
  ["url", { "urltestdata.json": "{}" }, /urltestdata.json:1: expected a list/],
  ["url", { "urltestdata.json": '["a",\n{"input": "a"}]' }, /json:2: .*`failure: true` or attributes/],
  ["url", { "urltestdata.json": '[\n{"input": "a:", "href": "a:", "hots": ""}]' }, /json:2: "hots" is not a key/],
  [
    "uri-template",
    { "a.json": '{"g": {"variables": {}, "testcases": [\n["a", "a"],\n["a", []]]}}' },
    /a.json:3: expected a text/,
  ],
  ["uri-template", { "a.json": '{\n"g": {"variables": {}, "tests": []}}' }, /a.json:2: "g" needs/],
  [
    "uri-template",
    { "a.json": '{"g": {"level": 5, "variables": {}, "testcases": [\n["a", "a"]]}}' },
    /a.json:2: .*level-5/,
  ],
  ["mustache", { "a.yml": "tests:\n- name: a\n  data: {}\n  template: a\n" }, /a.yml:2: a test needs/],
  ["json5", { "a/code.json5": "[\nprocess.exit(1)]" }, /code.json5:2: is not a literal/],
  ["json5", { "a/open.json": '[\n\n"a' }, /open.json:3: is not a literal/],
  ["json5", { "a/two.json": "1 2" }, /two.json:1: a valid test holds one value/],
  ["json5", { "a/b.json": "1", "a/c.jsonc": "1" }, /c.jsonc: is not part of any case/],
  ["json5", { "a/latin.txt": Uint8Array.of(10, 0xe9) }, /latin.txt:2.*UTF-8/],
  ["html-tree", tree("#data\nb\n#errors\n"), /t.dat:7: a test needs #document/],
  ["html-tree", tree("#data\nb\n#erors\n#document\n"), /t.dat:9: expected one of/],
  ["html-tree", tree("#data\nb\n#errors\n#script-of\n#document\n"), /t.dat:10: expected one of/],
  ["html-tree", tree("#dtaa\nb\n#errors\n#document\n"), /t.dat:9: a second #errors/],
  ["html-tree", { "t.dat": "#data\r\na\r\n#errors\r\n#document\r\n" }, /t.dat:1: .*carriage return/],
  ["grapheme", { "GraphemeBreakTest.txt": "÷ 0061 ÷\n÷ 0061 0062 ÷\n" }, /txt:2: expected code points/],
  ["grapheme", { "GraphemeBreakTest.txt": "÷ 110000 ÷\n" }, /txt:1: expected code points/],
  [
    "msgpack",
    { "a.yaml": '- nil: null\n  msgpack: ["c0"]\n- bool: true\n  msgpack: ["c"]\n' },
    /a.yaml:3: expected bytes/,
  ],
  ["msgpack", { "a.yaml": '\n- float: 1\n  msgpack: ["01"]\n' }, /a.yaml:2: an entry needs its value/],
  ["yaml", { "A/in.yaml": "a", "A/in.json": '"a"\n{"b" 1}' }, /A\/in.json:2: .*a colon/],
  ["yaml", { "A/in.yaml": "a", "B/===": "t", "B/in.yml": "a" }, /B\/===: .*no in.yaml/],
  ["jq", { "jq.test": ".\n1\n1\n.a\n{}\n" }, /jq.test:4: expected an output/],
  ["jq", { "jq.test": "# a\n.\n" }, /jq.test:2: a test needs a program/],
])("%s names the file, the line and the cause for %j", async (format, files, message) => {
  await expect(inFolder(folder(files), () => loadSuite(".", { format }))).rejects.toThrow(message);
});

const idsOf = async (path: string, options?) => (await loadSuite(path, options)).cases.map(({ id }) => id);

test.each([
  ["url", "url/resources"],
  ["mustache", "specs"],
  ["html-tree", "tree-construction"],
  ["html-tree", "tree-construction/t.dat"],
  ["grapheme", "GraphemeBreakTest.txt"],
  ["uri-template", "some.json"],
  ["msgpack", "src/1.all.yaml"],
  ["jq", "tests/jq.test"],
])("%s gives the same ids when %s is named", async (format, part) => {
  expect(await idsOf(join(folder(SUITES[format].files), part))).toEqual(SUITES[format].ids);
});

test("what not every implementation can do is a capability or a profile", async () => {
  const gatesOf = async (format) => (await loadSuite(folder(SUITES[format].files))).cases.map(({ gates }) => gates);
  expect(await gatesOf("url")).toEqual([{ capabilities: ["lone-surrogates"] }, {}, {}]);
  expect(await gatesOf("grapheme")).toEqual([{}, { capabilities: ["lone-surrogates"] }]);
  expect(await gatesOf("mustache")).toEqual([{}, {}, { capabilities: ["lambdas"] }]);
  expect((await gatesOf("uri-template"))[0]).toEqual({ profile: ["level-4"] });
});

test("JSON5's zero is not its negative zero", async () => {
  const suite = folder({ "numbers/a.json5": "-0", "numbers/b.json5": "0" });
  const zero = answering(() => ({ ok: true, result: 0 }));
  expect(await statuses(suite, zero)).toEqual({ "numbers/a.json5": "fail", "numbers/b.json5": "pass" });
});

test("YAML's integers are exact, and a document has no further keys", async () => {
  const suite = folder({ "A/in.yaml": "", "A/===": "", "A/in.json": '{"n": -9007199254740993}' });
  const verdictOn = async (document) =>
    (
      await statuses(
        suite,
        answering(() => ({ ok: true, result: [document] })),
      )
    ).A;
  expect(await verdictOn({ n: -9007199254740993n })).toBe("pass");
  expect(await verdictOn({ n: -9007199254740992 })).toBe("fail");
  expect(await verdictOn({ n: -9007199254740993n, more: 1 })).toBe("fail");
});

test("a YAML test loads once, whether name/ and tags/ hold links or copies", async () => {
  const root = folder({ ...SUITES.yaml.files, "tags/map/.keep": "", "name/.keep": "" });
  symlinkSync("../../AAAA", join(root, "tags/map/AAAA"));
  cpSync(join(root, "AAAA"), join(root, "name/two-documents"), { recursive: true });
  expect(await idsOf(root)).toEqual(SUITES.yaml.ids);
  expect(await idsOf(join(root, "AAAA"))).toEqual(["AAAA"]);
});

test("--set events asks for YAML's event lines", async () => {
  const { cases } = await loadSuite(folder(SUITES.yaml.files), { set: { events: "true" } });
  expect(cases.map(({ operation }) => operation)).toEqual(["events", "events", "events"]);
  expect(cases[0].expect).toEqual({ ok: true, result: { $exact: ["+STR", "=VAL :a ", "-STR"] } });
  expect(cases[1].expect).toEqual({ ok: false });
});

test("an HTML test keeps its carriage returns, and one that needs a script engine is set aside", async () => {
  const root = folder({ ...SUITES["html-tree"].files, "tree-construction/scripted/t.dat": tree("")["t.dat"] });
  const { cases } = await loadSuite(root);
  expect(cases.find(({ id }) => id === "t/1/script-on").input.html).toBe("a\r\n\n#document");
  expect(cases.filter(({ skip }) => skip).map(({ id }) => id)).toEqual([
    "scripted/t/1/script-on",
    "scripted/t/1/script-off",
  ]);
  expect((await loadSuite(root, { set: { scripted: "true" } })).cases.filter(({ skip }) => skip)).toEqual([]);
});

test.each(["", "html/syntax/parsing", "html/syntax/parsing/resources"])(
  "WPT's HTML tests are found from %j, need no #errors, and have their scripted files set aside",
  async (part) => {
    const test = "#data\n<td>\n#document-fragment\ntr\n#script-on\n#document\n| <td>\n";
    const root = folder({
      "html/syntax/parsing/resources/plain.dat": `${test}\n${test}`,
      "html/syntax/parsing/resources/scripted_a.dat": test,
    });
    const { cases } = await loadSuite(join(root, part));
    expect(cases.map(({ id, skip }) => [id, Boolean(skip)])).toEqual([
      ["plain/1/script-on", false],
      ["plain/2/script-on", false],
      ["scripted_a/1/script-on", true],
    ]);
    expect(cases[0].input).toEqual({ html: "<td>", scripting: true, context: "tr" });
  },
);

test.each([
  ["html-tree", { "tokenizer/a.test": "{}", "encoding/a.dat": "#data\n<p>\n#encoding\nutf-8\n" }, /web-platform-tests/],
  ["yaml", { "src/ZZ9Z.yaml": "---\n- name: A\n  yaml: |\n    a\n" }, /branch `data`/],
])("a clone that lacks the tests of %s is told where they are", async (format, files, message) => {
  await expect(loadSuite(folder(files))).rejects.toThrow(message);
  await expect(loadSuite(folder(files), { format })).rejects.toThrow(message);
});

test("jq runs in the C locale, unless the suite file sets another", async () => {
  const files = { "jq.test": 'env.LC_ALL\nnull\n"C"\n' };
  const impl = String.raw`sh -c 'echo "\"$LC_ALL\""'`;
  expect(await statuses(await loadSuite(folder(files)), impl)).toEqual({ 1: "pass" });
  const other = folder({ ...files, "suite.yaml": "env: { LC_ALL: POSIX }" });
  expect(await statuses(await loadSuite(other), impl)).toEqual({ 1: "fail" });
});

test("of Unicode's break tests, a folder gives the graphemes and names the others", async () => {
  const root = folder({ ...SUITES.grapheme.files, "LineBreakTest.txt": "× 0061 × 0020 ÷ 0062 ÷\n" });
  expect((await loadSuite(root)).warnings[0].message).toContain("LineBreakTest.txt");
  expect((await loadSuite(join(root, "LineBreakTest.txt"))).cases[0].expect.result).toEqual(["a ", "b"]);
});

test("MessagePack's prebuilt file gives the ids of its sources", async () => {
  const root = folder({ "dist/msgpack-test-suite.json": { "10.nil.yaml": [{ nil: null, msgpack: ["c0"] }] } });
  expect(await idsOf(root)).toEqual(["10.nil/1/encode", "10.nil/1/decode/1"]);
});

test("only a compile error passes a jq program that must not compile", async () => {
  const suite = await loadSuite(folder({ "jq.test": "%%FAIL\n}\nwords\n" }));
  const verdicts = await Promise.all([3, 5, 2].map((code) => statuses(suite, `sh -c 'exit ${code}'`)));
  expect(verdicts).toEqual([{ 1: "pass" }, { 1: "fail" }, { 1: "error" }]);
});

test("a native suite whose inputs look like a public suite's stays native", async () => {
  const input = { variables: {}, testcases: [], template: "", expected: "", tests: [], msgpack: "" };
  const files = { "a.json": [{ id: "a", operation: "o", input, expect: { ok: true } }], "inputs/a.json5": "1" };
  expect((await loadSuite(folder(files))).format).toBe("native");
});
