import { describe, expect, test } from "vitest";
import { CLI, concordat, exec, folder, read, STACK_TRACE } from "../support/cli.ts";
import { agreeJson, camps, comparing, ids, project, upper, upperCase, wrongOn } from "./support.ts";

/** Answers each case with the envelope that its input holds under this implementation's name. */
const scripted = (name: string) => upper(`return input.${name};`);
const scriptedProject = (answers: Record<string, object>, files: object = {}) =>
  project({
    "suite/cases.json": Object.entries(answers).map(([id, input]) => ({
      id,
      operation: "say",
      input,
      expect: { ok: { $type: "boolean" } },
    })),
    "a.mjs": scripted("a"),
    "b.mjs": scripted("b"),
    "c.mjs": scripted("c"),
    ...files,
  });

describe("grouping", () => {
  test("agreement exits 0", async () => {
    expect(await agreeJson(project({}))).toMatchObject({ code: 0, compared: 3, notCompared: 0, disagreements: [] });
  });

  test("shows who stands alone, and who meets the expectation", async () => {
    const cwd = project({ "a.mjs": wrongOn("-") });
    const { code, disagreements } = await agreeJson(cwd, [], comparing("abc"));
    expect(code).toBe(1);
    expect(disagreements).toMatchObject([
      {
        id: "two",
        source: "suite",
        input: { text: "a-b c" },
        alone: "a",
        groups: [
          { implementations: ["b", "c"], answer: { ok: true, result: { text: "A-B C" } }, passes: true },
          { implementations: ["a"], answer: { ok: true, result: { text: "wrong" } }, passes: false },
        ],
      },
    ]);
    expect((await concordat(comparing("abc"), { cwd })).stdout).toContain("DISAGREE two  a stands alone");
  });

  test("agreement against the expectation makes the fixture the suspect", async () => {
    const cwd = project({ "suite/more.json": [upperCase("typo", "a", { expect: { result: { text: "B" } } })] });
    expect(await agreeJson(cwd)).toMatchObject({ code: 0, disagreements: [], suspects: [{ id: "typo" }] });
    expect((await concordat(comparing(), { cwd })).stdout).toMatch(/SUSPECT typo[\s\S]*expected "B", got "A"/);
  });
});

describe("the same answer", () => {
  const rejection = (error: string, error_details?: object) => ({ ok: false, error, error_details });
  const rejections = {
    wording: { a: rejection("no"), b: rejection("nope") },
    message: { a: rejection("no", { code: 1, message: "x" }), b: rejection("no", { code: 1, message: "y" }) },
    "one code": { a: rejection("no", { code: 1 }), b: rejection("no") },
    "two codes": { a: rejection("no", { code: 1 }), b: rejection("no", { code: 2 }) },
    verdict: { a: rejection("no"), b: { ok: true } },
    order: { a: { ok: true, result: { x: 1, y: 2 } }, b: { ok: true, result: { y: 2, x: 1 }, error: null } },
  };

  test("never depends on wording, and on details only where both give them", async () => {
    expect(ids((await agreeJson(scriptedProject(rejections))).disagreements)).toEqual(["two codes", "verdict"]);
  });

  test("includes the error text where the suite asks", async () => {
    const cwd = scriptedProject(rejections, { "suite/suite.yaml": "agree: { errorText: true }" });
    expect(ids((await agreeJson(cwd)).disagreements)).toEqual(["wording", "two codes", "verdict"]);
  });

  test("a side that gives no code does not join two that differ", async () => {
    const cwd = scriptedProject({
      x: { a: rejection(""), b: rejection("", { code: 1 }), c: rejection("", { code: 2 }) },
    });
    expect((await agreeJson(cwd, [], comparing("abc"))).disagreements.map(camps)).toEqual([["ab", "c"]]);
  });

  test("leaves out ignored paths, and warns of one that no answer holds", async () => {
    const items = (id: number, name: string) => ({ ok: true, result: { at: id, items: [{ id, name }] } });
    const cwd = scriptedProject(
      { ids: { a: items(1, "x"), b: items(2, "x") }, names: { a: items(1, "x"), b: items(2, "y") } },
      { "suite/suite.yaml": "agree:\n  ignore:\n    - result.items[*].id" },
    );
    expect(ids((await agreeJson(cwd)).disagreements)).toEqual(["ids", "names"]);
    const { disagreements, warnings } = await agreeJson(cwd, ["--ignore", "result.at", "--ignore", "at"]);
    expect(ids(disagreements)).toEqual(["names"]);
    expect(warnings).toMatchObject([{ message: expect.stringContaining("ignored path at.") }]);
  });

  test("is taken after a case's masks", async () => {
    const input = { a: { ok: true, result: "took 12 ms" }, b: { ok: true, result: "took 7 ms" } };
    const plain = { id: "plain", operation: "say", input, expect: { ok: true } };
    const { id: _, ...step } = plain;
    const cwd = scriptedProject(
      {},
      {
        "suite/cases.json": [
          plain,
          { ...plain, id: "masked", masks: "digits" },
          { id: "steps", steps: [{ ...step, masks: "digits" }] },
        ],
        "suite/suite.yaml": "masks: { digits: { pattern: '[0-9]+', replace: N } }",
      },
    );
    expect(ids((await agreeJson(cwd)).disagreements)).toEqual(["plain"]);
  });
});

describe("silence", () => {
  test("is counted by cause, and a crash beside an answer is a disagreement", async () => {
    const cwd = project({
      "suite/more.json": [upperCase("gated", "g", { requires: "extra" }), upperCase("thrown", "t")],
      "b.mjs": upper(
        `if (input.text === "a-b c") { console.error("last words"); process.exit(3); }
         if (input.text === "x 12") return { unavailable: "no digits" };
         if (input.text === "t") throw new Error("boom");`,
        { capabilities: ["other"] },
      ),
    });
    const result = await agreeJson(cwd);
    expect(result).toMatchObject({
      code: 1,
      compared: 3,
      notCompared: 2,
      disagreements: [{ id: "two" }, { id: "thrown" }],
    });
    expect(result.sources.suite.causes).toEqual({ unavailable: 1, capability: 1 });
    expect(result.errors[0]).toMatchObject({ implementation: "b", kind: "crash", origins: ["two"] });
    const { code, stdout } = await concordat([...comparing(), "--min-compared", "4"], { cwd });
    expect(code).toBe(1);
    expect(stdout).toMatch(/ERROR b: crash on 1 input \(suite: two\)[\s\S]*last words[\s\S]*asks for 4/);
  });

  test("two that crash alike do not agree, and comparing nothing exits 1", async () => {
    const cwd = project({ "a.mjs": upper("process.exit(1);"), "b.mjs": upper("process.exit(1);") });
    expect(await agreeJson(cwd)).toMatchObject({ code: 1, compared: 0, problems: [{ kind: "nothing-compared" }] });
  });

  test("a third that crashes stands alone, and a third that declines does not", async () => {
    const cwd = project({
      "c.mjs": upper(
        `if (input.text === "a-b c") process.exit(3); if (input.text === "x 12") return { unavailable: "" };`,
      ),
    });
    const { code, sources, disagreements } = await agreeJson(cwd, [], comparing("abc"));
    expect([code, sources.suite.compared, sources.suite.partly]).toEqual([1, 3, 2]);
    expect(disagreements).toMatchObject([
      { id: "two", alone: "c", groups: [{}, { answer: { crash: expect.any(String) } }] },
    ]);
  });
});

describe("steps", () => {
  const store = (token: string, read: string) =>
    upper(`if (operation === "put") { globalThis.kept = input.value; return { ok: true, result: { token: "${token}" } }; }
           return ${read};`);
  const steps = [
    { name: "put", operation: "put", input: { value: 5 }, expect: { ok: true } },
    { operation: "get", input: { token: { $from: "put.result.token" } }, expect: { ok: true } },
  ];
  const withSteps = (read: string) =>
    project({
      "suite/cases.json": [{ id: "store", steps }],
      "suite/suite.yaml": "agree: { ignore: result.token }",
      "a.mjs": store("A", "{ ok: true, result: kept }"),
      "b.mjs": store("B", read),
    });

  test("are compared one by one, though their inputs differ", async () => {
    expect(await agreeJson(withSteps("{ ok: true, result: kept }"))).toMatchObject({ code: 0, compared: 1 });
    expect((await agreeJson(withSteps("{ ok: true, result: kept + 1 }"))).disagreements).toMatchObject([
      {
        operation: "get",
        before: [{ operation: "put" }],
        groups: [{ answer: { result: 5 } }, { answer: { result: 6 } }],
      },
    ]);
  });

  test("are not compared when one side declines the last", async () => {
    expect(await agreeJson(withSteps('{ unavailable: "no" }'))).toMatchObject({ code: 1, compared: 0, notCompared: 1 });
  });
});

describe("the command", () => {
  test("compares across transports, with numbers by their exact value", async () => {
    const python = `import json, sys
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], "ok": True, "result": {"n": request["input"].get("n", 0) * 1}}), flush=True)`;
    const cwd = folder({
      "suite/cases.yaml": `- { id: float, operation: echo, input: { n: 1.0 }, expect: { ok: true } }
- { id: big, operation: echo, input: { n: 9007199254740993 }, expect: { ok: true } }`,
      "a.mjs": upper("return { ok: true, result: { n: Number(input.n) } };"),
      "b.py": python,
    });
    const { disagreements, stdout } = await agreeJson(cwd, ["--impl", "python3 b.py"], comparing("a"));
    expect(ids(disagreements)).toEqual(["big"]);
    expect(stdout).toContain("9007199254740993");
  });

  test("writes a page and JSON beside the text, and keeps users' text inert", async () => {
    const cwd = project({
      "suite/cases.json": [upperCase("::error::\u001b[2J</script>", "-\u200b")],
      "b.mjs": wrongOn("-"),
    });
    const flags = ["--reporter", "html=out/a.html", "--reporter", "json=out/a.json"];
    const { code, stdout } = await concordat([...comparing(), ...flags], { cwd });
    expect(code).toBe(1);
    expect(stdout).toContain('{"text":"-\\u200b"}');
    expect(stdout).not.toMatch(/^\s*::/m);
    expect(stdout).not.toContain("\u001b");
    expect(read(cwd, "out/a.html")).toContain("a against b");
    expect(read(cwd, "out/a.html")).not.toContain("[2J</script>");
    expect(JSON.parse(read(cwd, "out/a.json")).disagreements).toHaveLength(1);
  });

  test.skipIf(process.platform === "win32")("shows progress on a terminal, and only there", async () => {
    const cwd = project({});
    const onTerminal = ["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])", process.execPath, CLI];
    expect((await exec([...onTerminal, ...comparing()], { cwd, env: { TERM: "xterm" } })).stdout).toContain(
      "suite 1/3",
    );
    expect((await concordat(comparing(), { cwd })).stderr).toBe("");
  });

  test("leaves a config's known failures and reporters to `run`", async () => {
    const config = { implementations: { a: "a.mjs", b: "b.mjs" }, known: "missing.yaml", reporter: "tap" };
    const cwd = project({ "concordat.config.json": config });
    expect(await agreeJson(cwd, [], comparing(""))).toMatchObject({ code: 0, implementations: ["a", "b"] });
  });

  test.each([
    [comparing("a"), "two or more implementations"],
    [[...comparing(), "--reporter", "htm"], 'did you mean "html"'],
    [[...comparing(), "--ignore", "a..b"], 'Cannot ignore "a..b"'],
    [[...comparing(), "--explore", "many"], "whole number"],
    [[...comparing(), "--save", "a.mjs/drafts"], "Cannot save drafts"],
    [[...comparing(), "--field", "text"], "Add --corpus"],
  ])("refuses %j", async (args, message) => {
    const { code, stderr } = await concordat(args, { cwd: project({}) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toMatch(STACK_TRACE);
  });
});
