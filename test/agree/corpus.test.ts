import { join } from "node:path";
import { expect, test } from "vitest";
import { concordat, folder, read } from "../support/cli.ts";
import { agreeJson, CASES, comparing, UPPER_CORPUS, upper, upperCase, wrongOn } from "./support.ts";

const PROSE = "Some ordinary words, on a line of their own.\n".repeat(500);
const project = (files: object) =>
  folder({ "suite/cases.json": CASES, "a.mjs": upper(), "b.mjs": wrongOn("@@"), ...files });

test("files are compared apart from the suite, shrunk, and folded", async () => {
  const cwd = project({
    "docs/clean.txt": PROSE,
    "docs/é one.txt": `${PROSE}mail@@host\n${PROSE}`,
    "docs/deep/two.TXT": "\ufeff@@ first\r\n",
    "docs/binary.txt": Buffer.from([0xff, 0xfe]),
  });
  const result = await agreeJson(cwd, ["--corpus", "docs/**/*.txt", ...UPPER_CORPUS]);
  expect(result.code).toBe(1);
  expect(result.sources).toMatchObject({
    suite: { compared: 3, disagreed: 0 },
    corpus: { compared: 3, disagreed: 2, causes: { unreadable: 1 } },
  });
  expect(result.disagreements).toMatchObject([
    { source: "corpus", input: { text: "@@" }, count: 2, origins: ["docs/deep/two.TXT", "docs/é one.txt"] },
  ]);
  expect(result.warnings[0].message).toContain("docs/binary.txt:1: is not UTF-8");
  const alone = await agreeJson(cwd, ["--corpus", join(cwd, "docs/é one.txt"), ...UPPER_CORPUS]);
  expect(alone.disagreements[0].id).toBe(result.disagreements[0].id);
});

test("a file that holds an earlier finding and a new one gives the new one", async () => {
  const cwd = project({
    "b.mjs": upper('if (/@@|%%/.test(input.text)) return { ok: true, result: "wrong" };'),
    "docs/1.txt": "x @@",
    "docs/2.txt": "first %% and then @@",
  });
  const { disagreements } = await agreeJson(cwd, ["--corpus", "docs", ...UPPER_CORPUS]);
  expect(disagreements.map(({ text }) => text)).toEqual(["@@", "%%"]);
});

test("shrinking keeps the same split", async () => {
  const cwd = project({
    "b.mjs": wrongOn("@@"),
    "c.mjs": upper("if (input.text.length < 6 && !/ /.test(input.text)) return { ok: false };"),
    "in.txt": "some words @@ and more",
  });
  const { disagreements } = await agreeJson(cwd, ["--corpus", "in.txt", ...UPPER_CORPUS], comparing("abc"));
  expect(disagreements).toMatchObject([{ alone: "b", text: expect.stringMatching(/^(?=.*@@).{3,6}$/) }]);
});

test("shrinking keeps within its budget of calls", async () => {
  const counting = upper(`if (operation === "upper") (await import("node:fs")).appendFileSync("calls", "x");`);
  const cwd = project({ "a.mjs": counting, "in.txt": `${PROSE}@@${PROSE}` });
  const { disagreements } = await agreeJson(cwd, ["--corpus", "in.txt", ...UPPER_CORPUS, "--shrink-budget", "5"]);
  expect(disagreements[0].shrinking).toMatchObject({ calls: 5, finished: false });
  expect(disagreements[0].text).toContain("@@");
  expect(read(cwd, "calls")).toHaveLength(CASES.length + 1 + 5);
});

test("a corpus call has what the operation's cases all have, and their gates", async () => {
  const limited = (id: string) =>
    upperCase(id, "x", { operation: "cut", input: { text: "x", max: 3 }, requires: "cut" });
  const cwd = project({
    "suite/cut.json": [limited("cut/1")],
    "b.mjs": upper('if (input.max === 3 && input.text === "@") return { ok: false };'),
    "c.mjs": upper("", { capabilities: ["other"] }),
    "in.txt": "@",
  });
  const flags = ["--corpus", "in.txt", "--operation", "cut", "--field", "text"];
  expect((await agreeJson(cwd, flags)).disagreements).toMatchObject([{ input: { text: "@", max: 3 } }]);
  expect(await agreeJson(cwd, flags, comparing("ac"))).toMatchObject({
    code: 1,
    sources: { corpus: { causes: { capability: 1 } } },
    problems: [{ kind: "nothing-compared" }],
  });
});

test("a field that holds data in the suite takes the files as JSON", async () => {
  const cwd = project({
    "suite/cases.json": [{ id: "size", operation: "size", input: { doc: [1] }, expect: { ok: true } }],
    "b.mjs": upper('if (JSON.stringify(input.doc).includes("null")) return { ok: false };'),
    "docs/good.json": { name: "x", list: [1, null, 3] },
    "docs/bad.json": "{",
  });
  const result = await agreeJson(cwd, ["--corpus", "docs/*", "--operation", "size", "--field", "doc"]);
  expect(result.sources.corpus.causes).toEqual({ unreadable: 1 });
  expect(JSON.stringify(result.disagreements[0].input.doc).length).toBeLessThanOrEqual('{"a":null}'.length);
});

test.each([["projects/*"], ["projects/*/"], ["projects/**"]])("each folder of %s is a project", async (glob) => {
  const format = `export default { name: "folders", load: () => ({
    cases: [{ id: "empty", operation: "build", input: { files: {} }, expect: { ok: true } }],
    subject: {
      unit: "folder",
      takes: (path) => path.endsWith(".ts"),
      toCall: (files) => ({ operation: "build", input: { files } }),
      toTexts: ({ input }) => input.files,
    },
  }) };`;
  const cwd = project({
    "format.mjs": format,
    "b.mjs": upper('if (input.files["lib/x.ts"]?.includes("!") && "main.ts" in input.files) return { ok: false };'),
    "projects/one/main.ts": "import x",
    "projects/one/other.ts": "other",
    "projects/one/lib/x.ts": "export x!",
    "projects/one/logo.png": Buffer.from([0xff]),
    "projects/two/main.ts": "nothing",
  });
  const { sources, disagreements } = await agreeJson(cwd, ["--format", "./format.mjs", "--corpus", glob]);
  expect(sources.corpus).toMatchObject({ compared: 2, notCompared: 0 });
  expect(disagreements.map(({ origins, input }) => [origins, input.files])).toEqual([
    [["projects/one"], { "lib/x.ts": "!", "main.ts": "" }],
  ]);
});

test.each([
  [["--corpus", "a.mjs"], "--operation upper --field text"],
  [["--corpus", "nowhere/*", ...UPPER_CORPUS], "matches no file"],
  [["--corpus", "a.mjs", "--operation", "uper", "--field", "text"], 'did you mean "upper"'],
  [["--corpus", "a.mjs", "--operation", "upper", "--field", "txet"], 'did you mean "text"'],
])("refuses %j", async (flags, message) => {
  const { code, stderr } = await concordat([...comparing(), ...flags], { cwd: project({}) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
