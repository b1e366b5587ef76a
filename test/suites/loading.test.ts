import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "../../src/base/json.ts";
import { loadSuite } from "../../src/formats/load-suite.ts";
import { stepsOf } from "../../src/model/steps.ts";
import { judgeWith } from "../../src/run/judge.ts";
import { concordat, folder } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { suiteOf } from "./load.ts";

const CODED = {
  "suite.mjs":
    'import { yes } from "./lib/yes.mjs";\nexport default { assertions: { yes }, spec: { files: "*.md" } };\n',
  "lib/yes.mjs": "export const yes = () => true;\n",
  "a.json": [passing("a", { input: { $file: "t.txt" } })],
  "t.txt": "text",
  "spec.md": "# 1",
};

test("a suite's files are its own, also when another loads meanwhile", async () => {
  const path = suiteOf({ ...CODED, "report.json": { concordat: 1 }, "adapter.mjs": "" });
  const [suite] = await Promise.all([loadSuite(path), loadSuite(suiteOf(CODED))]);
  expect(suite.files.map((file) => relative(path, file)).sort()).toEqual(Object.keys(CODED).sort());
});

test("the digest of a suite's code follows its modules, and not its place, line endings or case files", async () => {
  const codeOf = async (files) => (await loadSuite(suiteOf(files))).code;
  const code = await codeOf(CODED);
  expect(code).toMatch(/^sha256:/);
  const onWindows = CODED["suite.mjs"].replaceAll("\n", "\r\n");
  expect(await codeOf({ ...CODED, "suite.mjs": onWindows, "a.json": [passing("b")] })).toBe(code);
  expect(await codeOf({ ...CODED, "lib/yes.mjs": "export const yes = () => false;\n" })).not.toBe(code);
  expect(await codeOf({ "a.json": [passing("a")] })).toBeUndefined();
});

test("each step has its line, and so has each case in a module", async () => {
  const step = { operation: "echo", expect: { ok: true } };
  const { cases } = await loadSuite(
    suiteOf({
      "a.json": `[{"id": "a", "steps": [\n${stringify(step)},\n\n${stringify(step)}]}]`,
      "b.yaml": `id: b\nsteps:\n  - ${stringify(step)}\n  - ${stringify(step)}`,
    }),
  );
  expect(cases.map((testCase) => stepsOf(testCase).map(({ source }) => source.line))).toEqual([
    [2, 4],
    [3, 4],
  ]);
  const inline = `export default { cases: [\n${stringify(passing("a"))},\n\n${stringify(passing("b"))}] };`;
  expect((await loadSuite(suiteOf({ "suite.mjs": inline }))).cases.map(({ source }) => source.line)).toEqual([2, 4]);
});

test("YAML keeps the order of keys that look like numbers", async () => {
  const { cases } = await loadSuite(
    suiteOf({ "a.yaml": "{id: a, operation: a, expect: { ok: true }, input: {<<: {b: 1, 10: 1}, 2: 1}}" }),
  );
  expect(stringify(cases[0].input)).toBe('{"b":1,"10":1,"2":1}');
});

const echo = async (operation, input) => ({
  kind: "answer" as const,
  envelope: operation === "echo" ? { ok: true, result: input } : { ok: false, error: "no" },
});

async function statusesOf(files) {
  const { cases } = await loadSuite(suiteOf(files));
  return Promise.all(cases.map(async (testCase) => (await judgeWith(testCase, echo)).status));
}

test("an assertion that returns nothing passes only the kind of answer that its case expects", async () => {
  const cases = ["echo", "reject"].flatMap((operation) =>
    [undefined, { ok: false }].map((expect, n) => ({ id: operation + n, operation, expect, assertion: "nothing" })),
  );
  const suite = "export default { assertions: { async nothing() {} } };";
  expect(await statusesOf({ "suite.mjs": suite, "a.json": cases })).toEqual(["pass", "fail", "fail", "pass"]);
});

test("a projection that gives a promise fails, and so does a $ref that an earlier answer leaves broken", async () => {
  const absent = { result: { x: { $absent: true } } };
  const steps = [
    { name: "a", operation: "echo", expect: { ok: true } },
    { operation: "echo", input: { $from: "a.result" }, expect: { result: { x: { $ref: "input.x" } } } },
  ];
  const files = {
    "suite.mjs": "export default { projections: { late: async (result) => result } };",
    "a.json": [passing("a", { input: { x: 1 }, expect: absent, project: "late" }), { id: "b", steps }],
  };
  expect(await statusesOf(files)).toEqual(["fail", "fail"]);
});

test.each([
  ["spec", "whole"],
  ["spec/more", "more"],
  ["@org/spec", "exported"],
  ["@org/spec/v2", "v2"],
])("the installed package %s is a suite", async (name, id) => {
  const inline = (one) => `export default { cases: [${stringify(passing(one))}] };`;
  const exports = { ".": { import: "./lib/main.mjs" }, "./v2": "./lib/next.suite.json" };
  const cwd = folder({
    "node_modules/spec/package.json": { name: "spec", main: "index.js" },
    "node_modules/spec/index.js": "throw new Error('a library');",
    "node_modules/spec/suite.json": { cases: [passing("whole")] },
    "node_modules/spec/more/suite.json": { cases: [passing("more")] },
    "node_modules/@org/spec/package.json": { name: "@org/spec", exports },
    "node_modules/@org/spec/lib/main.mjs": inline("exported"),
    "node_modules/@org/spec/lib/next.suite.json": { cases: [passing("v2")] },
    "deep/.keep": "",
  });
  expect(await concordat(["list", name], { cwd: join(cwd, "deep") })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(`^${id}\\b`),
  });
});
