import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { concordat, concordatProcess, folder, runReport, STACK_TRACE } from "../support/cli.ts";
import { ECHO, echoModule, passing } from "../support/suites.ts";
import { refusalOf } from "./load.ts";

const project = (files: Record<string, unknown>) => ({
  cwd: folder({
    "echo.mjs": echoModule(),
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`suite/${name}`, content])),
  }),
});

async function refusal(files: Record<string, unknown>, command = concordat): Promise<string> {
  const { code, stdout, stderr } = await command(["run", ...ECHO], project(files));
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).not.toMatch(STACK_TRACE);
  return stderr;
}

const line = (testCase: object) => JSON.stringify(testCase);

describe("a broken suite", () => {
  test("shows all its faults at once, each with file, line and cause", async () => {
    const stderr = await refusal({
      "suite.yaml": "profiles: { core: {} }\nnmae: x",
      "a.json": `[\n${line(passing("one"))},\n{"id": "two", "operation": "echo",\n"expects": {}}\n]`,
      "b.yaml":
        "- id: one\n  operation: echo\n  profile: cor\n  assertion: envelope_equal\n  expect:\n    result: { $regex: '(' }\n",
      "c.jsonl": `${line(passing("three"))}\n\n{"id": \n`,
      "d.yaml": "- id: [\n",
    });
    for (const expected of [
      'suite.yaml:2: unknown field "nmae"; did you mean "name"?',
      'a.json:4: case "two": unknown field "expects"; did you mean "expect"?',
      'b.yaml:1: duplicate id "one", first used at suite/a.json:2',
      'b.yaml:1: unknown profile "cor"; did you mean "core"?',
      'b.yaml:4: case "one": unknown assertion "envelope_equal"',
      'b.yaml:6: case "one": expect.result.$regex is not a valid regex',
      "c.jsonl:3: invalid JSON",
      "d.yaml:2: invalid YAML",
    ])
      expect(stderr).toContain(expected);
  });

  test.each([
    [{ "suite.yaml": "name: x" }, "holds no cases"],
    [{ "a.json": [passing("a")], "b.yaml": "# later\n" }, "b.yaml:1: holds no case"],
    [
      { "suite.yaml": "cases: [a.json, case/*.json]", "a.json": [passing("a")] },
      'suite.yaml:1: no file matches "case/*.json"',
    ],
    [{ "a.json": '[\n{"id": "a",\n"id": "b"}]' }, 'a.json:3: duplicate key "id"'],
    [{ "a.jsonl": '\n{"id": "a", "id": "b"}' }, 'a.jsonl:2: duplicate key "id"'],
    [{ "a.yaml": "id: a\nid: b" }, 'a.yaml:2: duplicate key "id"'],
    [{ "a.json": `[\n${line(passing("a"))},\n]` }, "a.json:3: JSON does not allow a trailing comma"],
    [{ "a.yaml": "- id: a\n\toperation: echo" }, "a.yaml:2: invalid YAML: this line is indented with a tab"],
    [{ "a.yaml": "```yaml\n- id: a\n```\n" }, "a.yaml:1: invalid YAML: this line is a Markdown fence"],
    [{ "a.yaml": "- id:\u00a0a\n  operation: echo" }, "a.yaml:1: invalid YAML: this line has a no-break space"],
    [
      { "a.jsonl": JSON.stringify([passing("a")], null, 2) },
      "a.jsonl:1: JSON Lines holds one whole value on each line",
    ],
    [{ "a.json": "```json\n[]\n```" }, "a.json:1: invalid JSON: this line is a Markdown fence"],
    [{ "a.json": "[\n// note\n]" }, "a.json:2: JSON does not allow comments"],
    [{ "a.json": '[\n"a\tb"]' }, "a.json:2: invalid JSON"],
    [{ "a.yaml": Buffer.from("# one\n- id: café", "latin1") }, "a.yaml:2: is not UTF-8"],
    [{ "a.yaml": "id: a\noperation: echo\nexpect: { result: .nan }" }, "a.yaml:3: JSON cannot hold .nan"],
    [{ "a.json": [{ id: "a", operation: "echo" }] }, 'the field "expect" is missing'],
    [{ "a.json": [passing("a", { expect: { result: { $regex: "a", b: 1 } } })] }, 'mixes $regex with the key "b"'],
    [{ "a.json": [passing("a", { input: { $from: "x.result" } })] }, "names no earlier step"],
    [{ "a.json": [passing("a", { input: { $file: "../echo.mjs" } })] }, "outside the suite's folder"],
    [
      { "suite.mjs": 'export default { cases: [{ id: "a", operation: "echo", expect: { result: undefined } }] }' },
      "expect.result is undefined",
    ],
    [{ "a.json": "[".repeat(100_000) }, "nested deeper than the limit of 500"],
    [{ "a.yaml": `${"[".repeat(5000)}${"]".repeat(5000)}` }, "nested deeper than the limit of 500"],
    [{ "a.yaml": "a: &a [*a]" }, "nested deeper than the limit of 500"],
    [
      {
        "a.yaml": `k0: &k0 [1]\n${Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join("\n")}`,
      },
      "aliases expand to more than",
    ],
    [{ "a.yaml": "#".repeat(17 << 20) }, "over the limit of 16 MiB"],
  ])("%#: is refused with its cause", async (files, message) => {
    expect(await refusalOf(files)).toContain(message);
  });

  test.each([
    [{ "suite.mjs": "export default {\n  cases: [,,\n}" }, "suite.mjs:3: cannot be loaded"],
    [{ "suite.mjs": 'import "./lib.mjs";', "lib.mjs": "\nlet = ;" }, "lib.mjs:2: cannot be loaded"],
    [{ "suite.mjs": 'Promise.reject(new Error("lost"));\nexport default {};' }, "suite.mjs:1:16: lost"],
    [{ "suite.mjs": "process.exit(0)" }, "the process ended before the command did"],
  ])("%#: in a module is refused with its cause", async (files, message) => {
    expect(await refusal(files, concordatProcess)).toContain(message);
  });
});

test("files as people save them give the clean result", async () => {
  const options = project({
    "suite.yaml": "\ufeffname: saved\r\nversion: 1.10\r\ncases: '**/*.{json,jsonl,yaml}'",
    "Été 2026/A.JSON": `\ufeff${JSON.stringify(passing("lone"), null, 2).replaceAll("\n", "\r\n")}`,
    "b.jsonl": `\r\n${line(passing("first"))}\r\n\r\n${line(passing("last", { requires: null }))}`,
    "c.yaml":
      '%YAML 1.1\n---\n- &base\n  id: 007\n  operation: echo\n  input: [no, 2026-01-01, 0x10, .5]\n  expect: { result: ["no", "2026-01-01", 16, 0.5] }\n---\n- &b { id: b, operation: echo, expect: { ok: true } }\n- { <<: *b, id: 1.10 }',
    "../elsewhere/d.json": [passing("linked", { input: { id: { $file: "d.txt" } } })],
    "../elsewhere/d.txt": "linked",
  });
  symlinkSync(join(options.cwd, "elsewhere"), join(options.cwd, "suite/link"));
  const { report, statuses } = await runReport(ECHO, options);
  expect(statuses).toEqual({
    lone: "pass",
    first: "pass",
    last: "pass",
    "007": "pass",
    b: "pass",
    "1.10": "pass",
    linked: "pass",
  });
  expect(report.suite).toMatchObject({ name: "saved", version: "1.10" });
});

test("the digest follows the cases' content, and not their layout", async () => {
  const digest = async (files) => (await runReport(ECHO, project(files))).report.suite.digest;
  const asJson = await digest({ "a.json": [passing("a"), passing("b")] });
  expect(
    await digest({
      "b.yaml": "operation: echo\nid: a\nexpect: { result: { id: a }, ok: true }\ninput: { id: a }",
      "a.jsonl": line(passing("b")),
    }),
  ).toBe(asJson);
  expect(await digest({ "a.json": [passing("a"), passing("b", { input: {} })] })).not.toBe(asJson);
});

test("a suite in TypeScript maps other people's data and adds assertions", async () => {
  const { statuses, byId, report } = await runReport(
    ECHO,
    project({
      "data.json": '[\n{"n": [2.0]},\n{"n": [3]}\n]',
      "suite.ts": `export default {
        assertions: { even: ({ result }: { result: number[] }) => result[0] === 2 || "odd", vague: () => null, throws() { throw new Error("no"); } },
        cases: { files: "data.json", map: (data: { n: number }[], file: string) => [
          ...data.map(({ n }, i) => ({ id: file + i, operation: "echo", input: n, assertion: "even" })),
          ...["vague", "throws"].map((id) => ({ id, operation: "echo", assertion: id })),
        ] },
      };`,
    }),
  );
  expect(statuses).toEqual({ "data.json0": "pass", "data.json1": "fail", vague: "fail", throws: "fail" });
  expect(byId["data.json1"].mismatches[0].message).toBe("even: odd");
  expect(report.cases[1].source).toEqual({ file: "suite/data.json", line: 3 });
});

test("a negative case passes only on ok: false", async () => {
  const cases = ["reject", "throw", "echo", "decline"].map((id) => ({
    id,
    operation: id,
    assertion: "envelope_error",
  }));
  expect((await runReport(ECHO, project({ "a.json": cases }))).statuses).toEqual({
    reject: "pass",
    throw: "error",
    echo: "fail",
    decline: "skip",
  });
});

test("a runaway regex is its case's error", async () => {
  const cases = [
    passing("slow", { input: `${"a".repeat(60)}!`, expect: { result: { $regex: "^(a+)+$" } } }),
    passing("next"),
  ];
  const { byId } = await runReport(ECHO, project({ "a.json": cases }));
  expect([byId.slow.status, byId.slow.reason.kind, byId.next.status]).toEqual(["error", "limit", "pass"]);
});

describe("steps", () => {
  const step = (name: string, input: unknown, result: unknown = { $type: "object" }) => ({
    name,
    operation: "echo",
    input,
    expect: { result },
  });

  test("use earlier answers, files and literals", async () => {
    const { statuses, byId } = await runReport(
      ECHO,
      project({
        "text.json": "{ not a case",
        "a.json": [
          { id: "from", steps: [step("a", { list: [{ x: 1 }] }), step("b", { $from: "a.result.list[0]" }, { x: 1 })] },
          { id: "broken path", steps: [step("a", {}), step("b", { $from: "a.result.x" })] },
          {
            id: "no directives from an answer",
            steps: [step("a", { $regex: "" }, {}), step("b", "text", { $from: "a.result" })],
          },
          passing("file", { input: { $file: "text.json" }, expect: { result: "{ not a case" } }),
          passing("literal", { input: { $literal: { $file: "x" } }, expect: { result: { $literal: { $file: "x" } } } }),
        ],
      }),
    );
    expect(statuses).toEqual({
      from: "pass",
      "broken path": "fail",
      "no directives from an answer": "fail",
      file: "pass",
      literal: "pass",
    });
    expect(byId["broken path"].mismatches[0].path).toBe("a.result.x");
  });

  test("have one process to themselves", async () => {
    const cases = Array.from({ length: 40 }, (_, n) =>
      n % 2
        ? { id: `put${n}`, operation: "put", input: -1, expect: { ok: true } }
        : {
            id: `c${n}`,
            steps: [
              { operation: "put", input: n, expect: { ok: true } },
              { operation: "get", expect: { result: n } },
            ],
          },
    );
    const cwd = folder({
      "a.json": cases,
      "store.mjs":
        'let held; export const execute = (op, input) => ({ ok: true, result: op === "put" ? (held = input) : held });',
    });
    expect((await runReport(["a.json", "--impl", "store.mjs", "--jobs", "3"], { cwd })).run.summary.pass).toBe(40);
  });
});

test("a JSON Lines file so large that its cases stay as bytes is judged as a small one is", async () => {
  const cases = [
    passing("plain"),
    passing("regex", { expect: { result: { id: { $regex: "^other$" } } } }),
    passing("literal", { input: { $literal: { $from: 1 } }, expect: { result: { $literal: { $from: 1 } } } }),
    { id: "steps", steps: [{ operation: "echo", input: { n: 1 }, expect: { result: { n: 1 } } }] },
  ].map(line);
  const exact = '{"id":"exact","operation":"echo","input":1,"expect":{"result":1.00000000000000000001}}';
  const judged = async (padding: number) => {
    const blank = `\r\n${" ".repeat(padding)}\n`;
    const { report, statuses } = await runReport(ECHO, project({ "a.jsonl": [...cases, exact].join(blank) }));
    return { statuses, cases: report.cases };
  };
  const large = await judged(9 << 20);
  expect(large.statuses).toEqual({ plain: "pass", regex: "fail", literal: "pass", steps: "pass", exact: "fail" });
  expect(large).toEqual(await judged(0));
});
