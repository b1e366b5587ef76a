import { expect, test } from "vitest";
import { loadSuite } from "../../src/formats/load-suite.ts";
import { hashCase } from "../../src/model/digest.ts";
import { refusalOf, resultsOf, statusesOf, suiteOf } from "./load.ts";

const step = (operation: string, more = {}) => ({ operation, expect: { ok: true }, ...more });

/** Answers with the number of calls so far, but rejects `bad` and declines `later`. */
function counter() {
  const calls: string[] = [];
  const execute = (operation: string) => {
    if (operation === "meta.claim") return { ok: false };
    calls.push(operation);
    return operation === "later" ? { unavailable: "not built" } : { ok: operation !== "bad", result: calls.length };
  };
  return { calls, impl: { execute } };
}

test("`finally` runs after a miss, which stays the case's outcome", async () => {
  const { calls, impl } = counter();
  const cleanUp = [step("lost", { input: { $from: "made.result" } }), { operation: "bad" }, step("remove")];
  const steps = [step("bad"), step("make", { name: "made" })];
  const { a } = await resultsOf({ "c.json": { id: "a", steps, finally: cleanUp } }, impl);
  expect(calls).toEqual(["bad", "bad", "remove"]);
  expect(a).toMatchObject({ status: "fail", step: 1, answer: { result: 1 } });
});

test("a miss under `finally` fails a case that had passed", async () => {
  const { a } = await resultsOf({ "c.json": { id: "a", ...step("make"), finally: [step("bad")] } }, counter().impl);
  expect(a).toMatchObject({ status: "fail", step: 2, mismatches: [{ message: "in step 2 (finally)" }] });
});

test("`before` opens every case, which may use its answers", async () => {
  const { calls, impl } = counter();
  const cases = ["a", "b"].map((id) => ({ id, ...step(id, { input: { $from: "hello.result" } }) }));
  const files = { "suite.json": { before: [step("hello", { name: "hello" })] }, "c.json": cases };
  expect(await statusesOf(files, impl, { jobs: 1 })).toEqual({ a: "pass", b: "pass" });
  expect(calls.toSorted()).toEqual(["a", "b", "hello", "hello"]);
});

test("`separate` counts each step, and a miss stops nothing", async () => {
  const from = (name: string) => step("use", { input: { $from: `${name}.result` } });
  const steps = [step("bad", { name: "x" }), from("x"), step("later", { name: "y" }), from("y")];
  const files = { "c.json": { id: "s", separate: true, steps, finally: [{ operation: "close" }] } };
  const statuses = await statusesOf(files, counter().impl);
  expect(statuses).toEqual({ "s/x": "fail", "s/2": "pass", "s/y": "skip", "s/4": "skip", "s/5": "pass" });
});

test.each([
  ["bad", "fail"],
  ["later", "skip"],
  ["lost", "error"],
])("after the `before` step %s, each separate step is a %s, and only `finally` is sent", async (operation, status) => {
  const { calls, impl } = counter();
  const execute = (name: string) => (name === "lost" ? Promise.reject(new Error("boom")) : impl.execute(name));
  const files = {
    "suite.json": { before: [step(operation)] },
    "c.json": { id: "s", separate: true, steps: [step("a"), step("b")], finally: [{ operation: "close" }] },
  };
  expect(await statusesOf(files, { execute })).toEqual({ "s/1": status, "s/2": status, "s/3": status });
  expect(calls.filter((call) => call !== operation)).toEqual(["close"]);
});

test("the hashes of separate steps follow their order", async () => {
  const hashesOf = async (names: string[]) => {
    const steps = names.map((name) => step(name, { name }));
    return (await loadSuite(suiteOf({ "c.json": { id: "s", separate: true, steps } }))).cases.map(hashCase).sort();
  };
  expect(await hashesOf(["a", "b"])).not.toEqual(await hashesOf(["b", "a"]));
});

test.each([
  [{}, { ...step("a"), separate: true }, "`separate` is for a case with `steps`"],
  [{}, { ...step("a"), timeout: "soon" }, "is not a duration"],
  [{}, { ...step("a"), skip: true }, "expected the reason"],
  [{}, { request: {}, response: {} }, "Name it under `protocol`"],
  [{}, { steps: [{ expect: {} }] }, '"steps[0].operation" is missing'],
  [{ before: [{ operation: "a" }] }, step("a"), /^suite\/suite\.json:\d+: .*"before\[0\]\.expect" is missing$/],
  [{ protocol: "json-lines" }, { send: 1 }, "checks nothing"],
  [{ protocol: "json-lines" }, { recieve: 1 }, /did you mean "receive"/],
  [{ protocol: "json-lines" }, { receive: 1, expect: {} }, '"expect" is for a call with an `operation`'],
  [{ protocol: "json-lines" }, { steps: [{ receive: 1 }, { name: "idle" }] }, /steps\[1\].*one of/],
  [{ protocol: "json-lines" }, { receive: null, steps: [{ exit: 0 }] }, 'no "receive" of its own'],
])("under %j, the case %j is refused", async (settings, written, message) => {
  expect(await refusalOf({ "suite.json": settings, "c.json": { id: "a", ...written } })).toMatch(message);
});

test("a step keeps its own `line`, also as a separate case", async () => {
  const steps = [step("a", { line: 7 }), step("b", { line: 9 })];
  const { cases } = await loadSuite(
    suiteOf({
      "c.json": [
        { id: "one", steps },
        { id: "each", separate: true, steps },
      ],
    }),
  );
  expect(cases.map(({ stepLines, source }) => stepLines ?? source.line)).toEqual([[7, 9], 7, 9]);
});
