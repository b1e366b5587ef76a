import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, concordatProcess, folder, isAlive, read, runReport, start, until } from "../support/cli.ts";
import { echoModule } from "../support/suites.ts";
import { counter, outcomesOf, scriptSuite } from "./support.ts";

const HOLDS = 't.expect(await t.call("echo", 1), { result: 1 });';
const MISSES = 't.expect(await t.call("echo", 1), { result: 2 });';

test("only a script that checked its answers passes", async () => {
  const scripts = {
    holds: [HOLDS, "pass"],
    "takes members out": ['const { call, expect } = t; expect(await call("echo", 1), { result: 1 });', "pass"],
    "calls at once": [
      't.expect(await Promise.all([1, 2].map((n) => t.call("echo", n))), [{ result: 1 }, {}]);',
      "pass",
    ],
    misses: [MISSES, "fail"],
    "catches its miss": [`try { ${MISSES} } catch {} ${HOLDS}`, "fail"],
    "skips after a miss": [`try { ${MISSES} } finally { t.skip("no"); }`, "fail"],
    "lacks a value": ['t.expect([(await t.call("echo", 1)).none], [1]);', "fail"],
    skips: ['t.skip("off");', "skip"],
    "catches its skip": [`try { t.skip("off"); } catch {} ${HOLDS}`, "skip"],
    "is declined": [`await t.call("later").catch(() => {}); ${HOLDS}`, "skip"],
    "catches an error": [`await t.call("boom").catch(() => {}); ${HOLDS}`, "threw"],
    "checks nothing": ['await t.call("echo");', "threw"],
    "calls nothing": ["t.expect(1, 1);", "threw"],
    "returns false": [`${HOLDS} return false;`, "threw"],
    "returns a message": [`${HOLDS} return "not so";`, "threw"],
    "expects a promise": [`${HOLDS} t.expect({ a: [t.call("echo")] }, { a: [{ b: { $absent: true } }] });`, "threw"],
    "expects a Map": [`${HOLDS} t.expect(new Map([["b", 1]]), { b: { $absent: true } });`, "threw"],
    "gives a call a pattern": [`${HOLDS} await t.call("echo", 1, { ok: false });`, "threw"],
    "gives two patterns": ['t.expect(await t.call("echo", 1), { ok: true }, { result: 2 });', "threw"],
    "gives a message": ['t.expect(await t.call("echo", 1), { ok: true }, "it echoes");', "pass"],
    "has no pattern": ['t.expect(await t.call("echo"));', "threw"],
    "catches its mistake": [`try { t.expect(1, { $regex: 1 }); } catch {} ${HOLDS}`, "threw"],
    "leaves a call open": [`${HOLDS} t.call("echo");`, "threw"],
    "leaves a loop open": [`${HOLDS} [1, 2].forEach(async () => { ${MISSES} });`, "threw"],
    "leaves a poll open": [`${HOLDS} t.within("1s", async () => { ${MISSES} });`, "threw"],
    "polls for a boolean": [
      `${HOLDS} await t.within("1s", async () => (await t.call("echo", 1)).result === 2);`,
      "threw",
    ],
    "polls for a check and a boolean": [`await t.within("1s", async () => { ${HOLDS} return false; });`, "threw"],
    "sends a function": ['t.expect(await t.call("echo", { f() {} }), {});', "threw"],
    "has no protocol": [`${HOLDS} await t.request({});`, "threw"],
  };
  const bodies = Object.fromEntries(Object.entries(scripts).map(([id, [body]]) => [id, body]));
  const { outcomes, problems } = await outcomesOf(scriptSuite(bodies), { impl: counter().impl });
  expect(outcomes).toEqual(Object.fromEntries(Object.entries(scripts).map(([id, [, outcome]]) => [id, outcome])));
  expect(problems).toEqual([]);
});

test("a miss and a throw name their line, and `finally` still cleans up", async () => {
  const { calls, impl } = counter();
  const suite = scriptSuite(
    {
      misses: [`try { ${HOLDS} ${MISSES} await t.call("never"); } finally { await t.call("remove"); }`, {}],
      throws: ['(await t.call("echo", null)).result.items;', { finally: [{ operation: "last" }] }],
    },
    { before: [{ operation: "first", expect: { ok: true } }] },
  );
  const { byId } = await outcomesOf(suite, { impl, jobs: 1 });
  expect(calls).toEqual(["first", "echo", "echo", "remove", "first", "echo", "last"]);
  expect(byId.misses).toMatchObject({ step: 3, source: { line: 2 }, answer: { result: 1 } });
  expect(byId.misses.mismatches).toEqual([
    { path: "result", expected: 2, actual: 1, message: expect.stringMatching(/^at .*suite\.mjs:2$/) },
  ]);
  expect(byId.throws.reason.message).toMatch(/^the suite's script threw at .*suite\.mjs:3: .*items/);
});

test("`t.within` forgives only the misses of its earlier attempts", async () => {
  const until = (n) => `async () => t.expect(await t.call("count", ${n}), { result: 3 })`;
  const suite = scriptSuite({
    soon: `await t.within("1m", ${until(1)});`,
    "side by side": `await Promise.all([t.within("1m", ${until(2)}), t.within("1m", ${until(3)})]);`,
    never: `await t.within("30ms", async () => { ${MISSES} }).catch(() => {}); ${HOLDS}`,
    "missed before": `try { ${MISSES} } catch {} await t.within("1m", ${until(4)});`,
    "caught inside": `await t.within("1m", async () => { try { ${MISSES} } catch {} });`,
  });
  const { outcomes } = await outcomesOf(suite, { impl: counter().impl });
  expect(Object.values(outcomes)).toEqual(["pass", "pass", "fail", "fail", "fail"]);
});

test("a script that goes on for ever ends at its limit, and the run goes on", async () => {
  const { calls, impl } = counter();
  const timeout = "100ms";
  const suite = scriptSuite({
    pages: [`try { for (;;) ${HOLDS} } finally { await t.call("remove"); }`, { timeout }],
    swallows: [`for (;;) try { ${HOLDS} } catch {}`, { timeout }],
    hangs: [`${HOLDS} await new Promise(() => {});`, { timeout }],
    after: HOLDS,
  });
  const record = join(folder(), "answers.jsonl");
  const { outcomes, byId } = await outcomesOf(suite, { impl, record });
  expect(outcomes).toEqual({ pages: "timeout", swallows: "timeout", hangs: "timeout", after: "pass" });
  expect((await outcomesOf(suite, { impl: `replay:${record}` })).outcomes).toEqual(outcomes);
  expect(byId.pages.reason.message).toContain("did not end within 100ms");
  expect(calls).toContain("remove");
});

test("a miss or a throw that nobody awaits ends its case, and not the run", async () => {
  const floating = (work) =>
    `t.call("echo", 1).then((one) => ${work}); ${HOLDS} await new Promise(setImmediate); ${HOLDS}`;
  const suite = scriptSuite({
    misses: floating("t.expect(one, { result: 2 })"),
    throws: floating("one.a.b"),
    after: HOLDS,
  });
  const impl = join(folder({ "echo.mjs": echoModule() }), "echo.mjs");
  const { code, statuses, byId } = await runReport([suite, "--impl", impl], {}, concordatProcess);
  expect([code, statuses]).toEqual([1, { misses: "fail", throws: "error", after: "pass" }]);
  expect(byId.throws.reason.message).toContain("suite.mjs:3");
});

test.skipIf(process.platform === "win32")("a script that never yields is ended by a signal", async () => {
  const write = (name, text) => `process.getBuiltinModule("fs").writeFileSync("${name}", ${text});`;
  const cwd = folder({ "echo.mjs": echoModule() + write("pid", "String(process.pid)") });
  const suite = scriptSuite({ spins: `${HOLDS} ${write("began", '""')} for (;;);` });
  const { child, done } = start([process.execPath, CLI, "run", suite, "--impl", "echo.mjs"], { cwd });
  await until(() => existsSync(join(cwd, "began")));
  child.kill("SIGTERM");
  expect((await done).code).not.toBe(0);
  await until(() => !isAlive(Number(read(cwd, "pid"))), "the implementation to end");
});

test.each(["exit", "closed", "close"])("t.%s is not given a status, as its step is", async (member) => {
  const { byId } = await outcomesOf(scriptSuite({ a: `await t.${member}(0);` }, { protocol: "lines" }), {
    impl: counter().impl,
  });
  expect(byId.a.reason.message).toContain(`t.${member} takes 0 arguments`);
});

test("a check that a script makes after its end is not blamed on the script that runs by then", async () => {
  const suite = scriptSuite({
    early: `${HOLDS} new Promise((go) => { globalThis.go = go; }).then(() => t.expect(1, 2));`,
    later: `${HOLDS} await new Promise((next) => setTimeout(next)); go(); await new Promise(() => {});`,
  });
  const cwd = folder({ "echo.mjs": echoModule() });
  const { code, stderr } = await concordatProcess(["run", suite, "--impl", "echo.mjs"], { cwd });
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^concordat: the script at .*suite.mjs:2 used `t` after it had ended/),
  ]);
});
