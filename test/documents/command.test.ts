import { describe, expect, test } from "vitest";
import { concordat, folder, STACK_TRACE } from "../support/cli.ts";
import { command, fence, HOLDS, js, sh, testOf, verdictsOf } from "./support.ts";

const FAILS = "<AssertEquals actual={1} expected={2} />";

describe("render", () => {
  test("tidies blank lines outside fences, and keeps text from the terminal, unless it is raw", async () => {
    const text = "a\r\n\r\n\r\n```\n\n\n```\n::error::x\u001b[2J";
    expect((await command("render", text)).stdout).toBe("a\r\n\r\n```\n\n\n```\n│ ::error::x\\u001b[2J");
    expect((await command("render", text, ["--raw"])).stdout).toBe(text);
  });

  test("finds components from the working directory, shows an error in place, and fails at the end", async () => {
    const files = { "components/A.md": "default", "A.md": "here" };
    const text = `<A /><Nope />after\n<Testing>${testOf("a", FAILS)}</Testing>`;
    const { code, stdout, stderr } = await command("render", text, [], files);
    expect([code, stdout, stderr]).toEqual([
      1,
      expect.stringMatching(/^default<!-- ERROR.*after\n/),
      expect.stringMatching(/^concordat: 1 of 1 test failed.*\ndoc.md:1:6/s),
    ]);
  });

  test("takes --component-dir, and --verbose shows assertions and steps", async () => {
    const files = { "A.md": "here", "é x/A.md": `named${HOLDS}` };
    const { stdout, stderr } = await command("render", "<A />", ["-V", "--component-dir", "é x"], files);
    expect([stdout, stderr]).toEqual([
      expect.stringMatching(/^named.*passed/s),
      expect.stringContaining("[journal] import"),
    ]);
  });
});

test("test says why each document failed", async () => {
  const table = [
    [testOf("a", FAILS), "a (0.md:1:1): assertion: the values are not equal (actual: 1, expected: 2)"],
    ["text", "1.md: no tests were found"],
    [new Uint8Array([0xe9]), "is not UTF-8"],
    [js("await new Promise(() => {})") + testOf("b"), "can never happen\n1 test did not run:\n  b (3.md:4:1)"],
  ];
  const files = Object.fromEntries(table.map(([text], index) => [`${index}.md`, text]));
  const { code, stderr } = await concordat(["test", ...Object.keys(files), "missing.md"], { cwd: folder(files) });
  expect(code).toBe(1);
  for (const [, message] of [...table, ["", "missing.md: there is no such file"]]) expect(stderr).toContain(message);
  expect(stderr).not.toMatch(STACK_TRACE);
});

test.each([
  ["test", [], "inherits"],
  ["test", [], "loads"],
  ["test", ["--reporter", "tap"], "inherits"],
  ["test", ["--reporter", "tap"], "loads"],
  ["render", ["--raw", "--verbose"], "inherits"],
  ["render", [], "loads"],
])("%s %j hides the secrets that it %s in all that it prints", async (name, args, how) => {
  const token = "Zk29sLq7Vx04mRt6Bn";
  const text = [
    js(how === "loads" ? "process.loadEnvFile();" : "1;"),
    sh("echo shown $API_TOKEN"),
    js("console.log('logged', process.env.API_TOKEN)"),
    "<Testing>\n",
    testOf("command", sh("echo rejected $API_TOKEN >&2; exit 1")),
    testOf("daemon", fence("sh daemon exec", "echo $API_TOKEN; sleep 600"), FAILS),
    testOf("long", '<AssertEquals actual={"-".repeat(187) + process.env.API_TOKEN} expected="" />'),
    "</Testing>",
  ].join("");
  const cwd = folder({ "doc.md": text, ".env": `API_TOKEN=${token}` });
  const options = { cwd, env: how === "loads" ? {} : { API_TOKEN: token } };
  const { stdout, stderr } = await concordat([name, "doc.md", ...args], options);
  expect([stdout, stderr]).toEqual(["rejected", "logged"].map((word) => expect.stringContaining(`${word} [redacted]`)));
  expect(stdout + stderr).not.toContain(token.slice(0, 6));
});

describe("test --reporter", () => {
  test("gives the same results, with an id for each, across documents", async () => {
    const text = testOf("a", js("process.stdout.write('noise')")) + testOf("a", FAILS) + testOf("a#2", sh("exit 1"));
    const more = `<Test>${HOLDS}</Test>${testOf("call", '<Call operation="x" />')}<Testing /><Nope />${testOf("b")}`;
    const { code, stdout } = await command("test", text, ["more.md", "--reporter", "json"], { "more.md": more });
    expect([code, Object.fromEntries(verdictsOf(stdout))]).toEqual([
      1,
      { a: "pass", "a#2": "fail", "a#2#2": "threw", "more.md:1:1": "pass", call: "threw", b: "not-run" },
    ]);
    expect(JSON.parse(stdout).runs[0].problems).toMatchObject(
      ["unknown component", "in this <Testing>"].map((cause) => ({ message: expect.stringContaining(cause) })),
    );
  });

  test("exits 1 without tests", async () =>
    expect((await command("test", "text", ["--reporter", "tap"])).code).toBe(1));

  test("names the command that runs a test again", async () => {
    const { stdout } = await command("test", testOf("a", FAILS), ["--reporter", "pretty", "--test-timeout", "1m"]);
    expect(stdout).toMatch(/rerun +concordat test doc\.md --test-timeout 1m --filter a\n/);
  });
});

test.each([
  [["--reporter", "json=doc.md"], "would replace doc.md"],
  [["--reporter", "tap=components/A.md"], "would replace components/A.md"],
  [["--journal", "helper.mjs", "--resume"], "would replace helper.mjs"],
  [["--journal", "out", "--reporter", "json=out"], "would write to one file"],
  [["--journal", "out", "--filter", "a"], "Leave out --journal or --filter"],
  [["--component-dir", "compnents"], "there is no folder compnents"],
  [["--raw", "--reporter", "tap"], "Keep one"],
  [["--test-timeout", "soon"], "is not a duration"],
])("test %j is refused", async (args, message) => {
  const files = { "components/A.md": js('import "../helper.mjs"'), "helper.mjs": "" };
  const { code, stderr } = await command("test", testOf("a", "<A />"), args, files);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
