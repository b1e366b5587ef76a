import { join } from "node:path";
import { collect, Execution, execute, Scope, scoped, Test, TestFailureError, useTesting } from "concordat/documents";
import { describe, expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { FAILS, fence, js, outcomes, render, runTests, sh, testOf } from "./support.ts";

describe("testing mode", () => {
  test("outside it, a test is skipped whole", async () => {
    const { ok, output } = await render(`a${testOf("t", "text", js("const x = 1"), FAILS, "<Nope />")}{x}`);
    expect([ok, output]).toEqual([true, "a\n{x}"]);
  });

  test("a boundary runs all its tests, and fails the run at the end", async () => {
    const { error, output } = await render(`<Testing>${testOf("a", FAILS)}${testOf("b", "second")}</Testing>after`);
    expect(error).toBeInstanceOf(TestFailureError);
    expect(output).toMatch(/Test failed:\*\* a .*second.*after$/s);
  });

  test.each([
    ["no tests", "text", "no tests were found"],
    ["an empty inner boundary", `${testOf("a")}<Testing></Testing>`, "no tests were found in this <Testing>"],
    ["a test that is never rendered", `<Never>${testOf("a")}</Never>`, "<Test> never runs"],
    ["an error outside a test", `${testOf("a")}${sh("exit 1")}`, "exited with code 1"],
    ["an unclosed test", `---\na: 1\n---\n${testOf("a")}  <Test name="b">\n`, "doc.md:7:3: unclosed <Test>"],
    ["a closing tag alone", `${testOf("a")}<test></Test>`, "</Test> closes no tag"],
  ])("%s fails the run", async (_, text, message) => {
    expect((await runTests(text, { "Never.md": "" })).error.message).toContain(message);
  });

  test("a type argument is not an unclosed tag", async () => {
    expect((await runTests(`List<Test> and Promise<Output>\n${testOf("a")}`)).ok).toBe(true);
  });

  test("an assertion outside a test is silent until it fails, and then ends the run", async () => {
    const { error, output } = await render(`<Assert expr />a${FAILS}b`);
    expect([error.name, output]).toEqual(["AssertionError", "a"]);
    expect((await runTests(`a${FAILS}b`)).output).toMatch(/^a\n> ✗ \*\*Assert\*\* failed[^b]*$/);
  });
});

describe("a test", () => {
  test.each([
    ["assertion", FAILS],
    ["assertion", "\n    <AssertEquals actual={1} expected={2} />\n"],
    ["error", "<AssertEqual actual={1} expected={1} />"],
    ["error", "<AssertEqual actual={1} expected={1}>"],
    ["error", "<AssertEquals actual={1} expected=2 />"],
    ["error", sh("exit 1")],
    ["error", js("throw new Error('x')")],
    ["error", fence("js timeout=10ms eval", "await suspend()")],
    ["error", testOf("inner")],
    ["error", js("try { process.exit(0) } catch {}")],
    ["error", fence("sh daemon exec", "exit 0") + js("await suspend()")],
    ["teardown", fence("js persist eval", "ensure(() => { throw new Error('x') })")],
    [
      "teardown",
      fence("js persist eval", "yield* resource(function* (give) { try { yield* give(1) } finally { throw 1 } })"),
    ],
    ["teardown", fence("js persist eval", "spawn(async () => { try { await suspend() } finally { throw 1 } })")],
    ["assertion", fence("js persist eval", "ensure(() => { throw new Error('x') })") + FAILS],
  ])("fails with the kind %s, and the next one runs: %j", async (kind, body) => {
    expect(outcomes(await runTests(testOf("a", body) + testOf("b")))).toEqual([kind, "pass"]);
  });

  test.each([js("await sleep(60_000)"), sh("sleep 60"), js("while (true) await 0")])("times out: %j", async (body) => {
    expect(outcomes(await runTests(testOf("a", body), {}, { timeoutMs: 30 }))).toEqual(["timeout"]);
  });

  test("is torn down before the next one starts", async () => {
    const start = fence("js persist eval", "ensure(async () => { await sleep(30); log.push('down') })");
    const text =
      js("const log = []") +
      testOf("a", start, FAILS) +
      testOf("b", '<AssertEquals actual={log} expected={["down"]} />');
    expect(outcomes(await runTests(text))).toEqual(["assertion", "pass"]);
  });

  test("keeps the output of the children that finished", async () => {
    const { output } = await runTests(testOf("a", "kept", `<Box>lost${FAILS}</Box>`, "never"), {
      "Box.md": "<Content />",
    });
    expect(output).toContain("kept");
    expect(output).not.toMatch(/lost|never/);
  });

  test("is contained, even in documentation", async () => {
    const ran = await runTests(`${testOf("a", "<Nope />")}${testOf("b")}<Output>shown</Output>`);
    expect([outcomes(ran), ran.output]).toEqual([["error", "pass"], "shown"]);
  });

  test("in a component leaks nothing to the caller of its content", async () => {
    const files = { "Case.md": `<Test><Content />\n${sh("true")}</Test>` };
    expect((await runTests('<Case><Capture as="v">x</Capture></Case>{v}', files)).output).toBe("\n{v}");
  });

  test("has a mock to itself", async () => {
    const mocked = testOf("a", fence("js persist eval", "yield* useFailingExec(7)"), fence("sh exit=7 exec", "true"));
    expect(outcomes(await runTests(mocked + testOf("b", sh("true"))))).toEqual(["pass", "pass"]);
  });

  test("has a result with its place in the file, frontmatter counted", async () => {
    const text = `---\nt: <Test>\n---\n <Test name={"a" + 1}><AssertEquals actual="x" expected={[1]} msg="why" /></Test>\n<Test skip />`;
    const [first, second] = (await runTests(text)).results;
    expect(first).toEqual({
      status: "fail",
      name: "a1",
      location: expect.stringMatching(/doc\.md:4:2$/),
      error: { kind: "assertion", message: "the values are not equal: why", actual: '"x"', expected: "[ 1 ]" },
    });
    expect(second.error.message).toContain('unknown prop "skip"');
  });
});

test("each assertion passes, fails and is misused as it should", async () => {
  const table = {
    "Assert expr={0}": "assertion",
    "AssertFalse expr={1}": "assertion",
    "AssertExists actual={undefined}": "assertion",
    "AssertExists actual={NaN}": "pass",
    "AssertEquals actual={undefined} expected={null}": "assertion",
    "AssertNotEquals actual={[0]} expected={[-0]}": "assertion",
    "AssertNotEquals actual={new WeakMap()} expected={new WeakMap()}": "assertion",
    "AssertStrictEquals actual={0} expected={-0}": "assertion",
    "AssertNotStrictEquals actual={Map} expected={Map}": "assertion",
    'AssertStringIncludes actual={["a"]} expected="a"': "assertion",
    'AssertMatch actual="a" expected="a"': "assertion",
    "AssertNotMatch actual={1} expected={/a/}": "assertion",
    "AssertGreater actual={1} expected={1}": "assertion",
    "AssertGreaterOrEqual actual={NaN} expected={NaN}": "assertion",
    "AssertLess actual={1n} expected={2}": "pass",
    "AssertLessOrEqual actual={2} expected={1}": "assertion",
    "AssertEquals actual={1}": "error",
    "Assert expr other": "error",
    "Assert expr={missing}": "error",
    "Assert expr msg={1}": "error",
  };
  const tags = Object.keys(table).map((tag) => `<${tag} />`);
  const withChildren = ['<AssertEquals actual="a" expected="a">a</AssertEquals>', "<Assert expr>a</Assert>"];
  const ran = await runTests([...tags, ...withChildren].map((tag) => testOf("t", tag)).join(""));
  expect(outcomes(ran)).toEqual([...Object.values(table), "error", "error"]);
});

test("a value that throws or changes when it is looked at changes no outcome", async () => {
  const values = js(`
    const state = { looks: 0 };
    const boom = () => { state.looks++; throw new Error("looked") };
    const values = [
      { get a() { return boom() }, toString: boom, toJSON: boom, [Symbol.for("nodejs.util.inspect.custom")]: boom },
      new Proxy({}, { get: boom, ownKeys: boom, getPrototypeOf: boom }),
      { get [Symbol.toStringTag]() { throw new Error("tag") } },
    ];`);
  const tests = [0, 1, 2].flatMap((index) => [
    testOf("holds", `<AssertEquals actual={values[${index}]} expected={values[${index}]} />`),
    testOf("fails", `<AssertStrictEquals actual={values[${index}]} expected={1} />`),
  ]);
  const text = values + tests.join("") + testOf("unseen", "<AssertEquals actual={state.looks} expected={0} />");
  const stream = { readAll: () => [], append: (event) => void JSON.stringify(event) };
  const expected = ["pass", "assertion", "pass", "assertion", "pass", "assertion", "pass"];
  expect(outcomes(await runTests(text, {}, { stream }))).toEqual(expected);
});

describe("the library", () => {
  const docOf = (text: string) => join(folder({ "doc.md": text }), "doc.md");
  const drain = async (output) => {
    const reader = output[Symbol.asyncIterator]();
    const chunks = [];
    for (let step = await reader.next(); ; step = await reader.next()) {
      if (step.done) return { chunks, closedWith: step.value };
      chunks.push(step.value);
    }
  };

  test("the engine alone knows no tests", async () => {
    expect(await collect(execute({ docPath: docOf("<Test />") }))).toContain("unknown component <Test>");
  });

  test("a failure is a result, and collect throws it", async () => {
    const execution = execute({ docPath: "missing.md" });
    expect(await execution).toEqual({ ok: false, error: expect.any(Error) });
    await expect(collect(execution)).rejects.toThrow("there is no such file");
  });

  test("early, late and repeated subscribers get the same output", async () => {
    const execution = execute({ docPath: docOf(`a\n${sh("echo b")}c`) });
    const early = await drain(execution.output);
    expect(early).toEqual({ chunks: ["a\n", "b\n", "c"], closedWith: "a\nb\nc" });
    expect([await drain(execution.output), await drain(execution.output)]).toEqual([early, early]);
  });

  test("closing the scope halts the run", async () => {
    const scope = new Scope();
    const execution = execute({ docPath: docOf(`a\n${js("await suspend()")}b`), scope });
    await execution.output[Symbol.asyncIterator]().next();
    await scope.close();
    expect([(await execution).ok, (await drain(execution.output)).closedWith]).toEqual([false, "a\n"]);
  });

  test("middleware can claim a tag, answer with nothing, or decline", () =>
    scoped(async (scope) => {
      Execution.around(scope, {
        expandInvocation: async (tag, next) =>
          tag.name === "Up"
            ? (await tag.expand()).toUpperCase() + tag.prop("end")
            : tag.name === "Hide"
              ? ""
              : next(tag),
      });
      const docPath = docOf('<Capture as="v">a</Capture><Up end={v}>{v}</Up><Hide />');
      expect(await collect(execute({ docPath, scope }))).toBe("Aa");
    }));

  test("useTesting is once for a scope, covers one execution, and goes with the scope", async () => {
    const docPath = docOf(testOf("a", FAILS));
    const scope = new Scope();
    const session = useTesting({ scope });
    const before = session.results;
    expect(() => useTesting({ scope })).toThrow("already active");
    expect((await execute({ docPath, scope })).error).toBeInstanceOf(TestFailureError);
    expect(() => execute({ docPath, scope })).toThrow("one execution");
    expect(Test.get(scope, "testing")()).toBe(true);
    await scope.close();
    expect(Test.get(scope, "testing")()).toBe(false);
    expect([before.length, session.results.length]).toEqual([0, 1]);
    expect([session.results, session.results[0], session.results[0].error].every(Object.isFrozen)).toBe(true);
  });
});

test.each([undefined, {}])("useTesting(%j) says that it needs a scope", (options) => {
  expect(() => useTesting(options)).toThrow("testing needs a `scope`");
});
