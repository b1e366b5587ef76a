import { expect, test } from "vitest";
import { asking, serve } from "../servers/support.ts";
import { refusalOf } from "../suites/load.ts";
import { folder } from "../support/cli.ts";
import { counter, outcomesOf } from "./support.ts";

const suiteOf = (cases: object[], keys: object = {}) => folder({ "suite.json": { cases, ...keys } });
const counting = (input, result, more = {}) => ({ operation: "count", input, expect: { result }, ...more });
const echoing = (input, result = input) => ({ operation: "echo", input, expect: { result } });

test("`within` repeats a call until it matches, and running out is a fail", async () => {
  const suite = suiteOf([
    {
      id: "soon",
      steps: [counting("a", 3, { name: "poll", within: "1m" }), echoing({ $from: "poll.result" }, 3)],
    },
    { id: "never", level: "should", ...counting("b", 0, { within: "30ms" }) },
  ]);
  const { outcomes, byId, exitCode } = await outcomesOf(suite, { impl: counter().impl });
  expect([outcomes, exitCode]).toEqual([{ soon: "pass", never: "fail" }, 0]);
  expect(byId.never.mismatches).toMatchObject([
    { actual: byId.never.answer.result, message: expect.stringContaining("still after 30ms") },
  ]);
});

test("`skipIf` declines a case, which a claim does not allow, and `finally` still runs", async () => {
  const { calls, impl } = counter();
  const steps = (result) => [counting(result, 1, { skipIf: { result } }), { operation: "next", expect: {} }];
  const cases = [1, 2].map((n) => ({ id: `c${n}`, requires: "x", steps: steps(n), finally: [{ operation: "last" }] }));
  const claiming = { ...impl, metadata: { capabilities: ["x"] } };
  const { outcomes, problems } = await outcomesOf(suiteOf(cases), { impl: claiming, jobs: 1 });
  expect([outcomes, calls]).toEqual([{ c1: "skip", c2: "pass" }, ["count", "last", "count", "next", "last"]]);
  expect(problems).toMatchObject([{ kind: "declined-claim" }]);
});

test("the suite's `request` gives defaults, and `skipIf` is written as `response` is", async () => {
  const impl = await serve(({ method, headers }, response) =>
    response.writeHead(200, { Allow: method }).end(`${method} ${headers.a} ${headers.b} ${headers["content-type"]}`),
  );
  const cases = [
    asking("all", {}, { text: "PUT 1 2 application/json" }),
    asking("own", { method: "POST", text: "", headers: { a: "3", B: null } }, { text: "POST 3 undefined undefined" }),
    { ...asking("skipped", {}), skipIf: { headers: { Allow: "PUT" } } },
  ];
  const request = { method: "PUT", json: {}, headers: { A: 1, b: 2 } };
  const { outcomes } = await outcomesOf(suiteOf(cases, { protocol: "http", request }), { impl });
  expect(outcomes).toEqual({ all: "pass", own: "pass", skipped: "skip" });
});

test("a parameter stands wherever `$from` may, and `--set` gives it a value of its default's kind", async () => {
  const cases = [
    { id: "input", ...echoing([{ $param: "n" }, { $param: "s" }, { $param: "list" }], [2, "007", [1]]) },
    { id: "pattern", ...echoing(2, { $param: "n" }) },
    { id: "run", ...echoing({ $param: "run" }, { $regex: "^[a-z]+$" }) },
    { id: "literal", ...echoing({ $literal: { $param: "n" } }, { $literal: { $param: "n" } }) },
  ];
  const suite = suiteOf(cases, { params: { n: 1, s: "", list: [] } });
  const set = { n: "2", s: "007", list: "[1]" };
  const [given, plain] = [
    await outcomesOf(suite, { impl: counter().impl, set }),
    await outcomesOf(suite, { impl: counter().impl }),
  ];
  expect([given.exitCode, plain.outcomes.pattern]).toEqual([0, "fail"]);
  expect(given.report.invocation.params).toEqual({ n: 2, s: "007", list: [1], run: given.byId.run.answer.result });
  expect(given.report.suite.digest).toBe(plain.report.suite.digest);
  expect(given.report.cases[1].steps[0].expect).toEqual({ result: { $param: "n" } });
  expect(given.byId.run.answer).not.toEqual(plain.byId.run.answer);
  await expect(outcomesOf(suite, { impl: counter().impl, set: { n: "two" } })).rejects.toThrow("n takes a number");
  await expect(outcomesOf(suite, { impl: counter().impl, set: { lists: "" } })).rejects.toThrow('mean "list"');
});

test("without `params`, `$param` is an ordinary key", async () => {
  const suite = suiteOf([{ id: "a", ...echoing({ $param: "n" }, { $exact: { $param: "n" } }) }]);
  expect((await outcomesOf(suite, { impl: counter().impl })).byId.a.answer.result).toEqual({ $param: "n" });
});

const [HTTP, PEER] = [{ protocol: "http" }, { protocol: "json-lines" }];

test.each([
  [{}, counting(1, 1, { within: "soon" }), "is not a duration"],
  [{}, { steps: [counting(1, 1)], within: "1s" }, 'no "within" of its own'],
  [{}, { ...counting(1, 1), finally: [{ operation: "a", within: "1s" }] }, "nothing to wait for"],
  [{}, counting(1, 1, { skipIf: 1 }), "skipIf must be a pattern"],
  [{}, counting(1, 1, { skipIf: {} }), "every answer"],
  [{}, counting(1, 1, { skipIf: { $regex: 1 } }), "skipIf.$regex"],
  [{}, { script: "t => {}" }, "function"],
  [PEER, { silence: "1s", within: "1s" }, "nothing to wait for"],
  [PEER, { steps: [{ send: 1, skipIf: 1 }, { exit: 0 }] }, '"skipIf" needs'],
  [HTTP, { ...asking("a"), skipIf: { code: 405 } }, 'unknown field "code"'],
  [{ request: {} }, counting(1, 1), "`request` is for"],
  [{ ...HTTP, request: { header: {} } }, asking("a"), /suite\.json:\d+: .*did you mean "headers"/],
  [{ params: { size: 1 } }, echoing({ $param: "sise" }), 'did you mean "size"'],
  [{ params: { size: 1 } }, echoing({ $params: "size" }, 1), "would be taken as data"],
  [{ params: { size: 1 } }, echoing({ $param: "size", more: 1 }, 1), "would be taken as data"],
  [{ params: { run: 1 } }, counting(1, 1), "for each run"],
])("under %j, the case %j is refused", async (settings, written, message) => {
  expect(await refusalOf({ "suite.json": settings, "c.json": { id: "a", ...written } })).toMatch(message);
});
