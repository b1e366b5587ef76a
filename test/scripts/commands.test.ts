import { join } from "node:path";
import { agree, audit, mergeReports, run, verify } from "concordat";
import { expect, test } from "vitest";
import { concordat, folder, write } from "../support/cli.ts";
import { counter, outcomesOf, scriptSuite } from "./support.ts";

const POLLS = `const seen = [];
  await t.within("1m", async () => { seen.push((await t.call("count", t.params.run)).result); t.expect(seen, [1, 2, 3]); });`;
const NEVER = 'await t.within("30ms", async () => t.expect(await t.call("count", 0), { result: 0 }));';
const ECHOES = 't.expect(await t.call("echo", { a: t.params.a, b: 2 }), { ok: true, result: { a: t.params.a } });';

test("a recording replays every attempt of a poll, with the recorded `run`", async () => {
  const suite = scriptSuite({ polls: POLLS, never: `try { ${NEVER} } finally { await t.call("remove"); }` });
  const record = join(folder(), "recording.jsonl");
  const live = await outcomesOf(suite, { impl: counter().impl, record });
  const replayed = await outcomesOf(suite, { impl: `replay:${record}` });
  expect(live.outcomes).toEqual({ polls: "pass", never: "fail" });
  expect([replayed.outcomes, replayed.byId.never.answer]).toEqual([live.outcomes, live.byId.never.answer]);
});

test("agree compares the last attempt of a poll, however many came before", async () => {
  const readyAfter = (attempts: number, extra: number) => {
    let left = attempts;
    return {
      execute: (operation, input) =>
        operation === "ready" ? { ok: --left <= 0, result: input } : { ok: true, result: { extra } },
    };
  };
  const polls = 'await t.within("1m", async () => t.expect(await t.call("ready", t.params.run), { ok: true }));';
  const suite = scriptSuite({ polls, differs: 't.expect(await t.call("other"), { ok: true });' });
  const { disagreements } = await agree(suite, { impl: [readyAfter(1, 1), readyAfter(3, 2)] });
  expect(disagreements.map(({ id }) => id)).toEqual(["differs"]);
});

test("audit damages a script's answers, and a stub cannot keep one going", async () => {
  const endless =
    'while ((await t.call("count", 9)).result !== 2); t.expect(await t.call("echo", 1), { result: 1, ok: true });';
  const suite = scriptSuite(
    {
      echoes: `try { ${ECHOES} } finally { t.expect(await t.call("echo", 0), { $exact: { ok: true, result: 0 } }); }`,
      endless,
    },
    { params: { a: 1 } },
  );
  const { mutants, stubs } = await audit(suite, { impl: counter().impl });
  const missed = mutants.survivors.filter(({ cases }) => cases.includes("echoes"));
  expect(missed.map(({ path }) => path)).toEqual(["result.b", "result.b"]);
  expect(stubs.filter(({ passed }) => passed > 0)).toMatchObject([{ name: "echo", cases: ["echoes"] }]);
});

test("a known failure of a script names the check that it excuses", async () => {
  const suite = scriptSuite({
    a: 'const { result } = await t.call("count", 0); t.expect(result, 1); t.expect(result, 0);',
  });
  const known = join(folder({ "known.yaml": "- { id: a, step: 2, reason: wrong }\n" }), "known.yaml");
  const { impl } = counter();
  expect((await run(suite, { impl, known })).exitCode).toBe(0);
  expect((await run(suite, { impl, known })).exitCode).toBe(1);
});

test("verify, diff, the rerun command and a merge keep sight of parameters", async () => {
  const suite = scriptSuite(
    { echoes: ECHOES, one: 't.expect((await t.call("echo", t.params.a)).result, 1);' },
    { params: { a: 1, b: 1 } },
  );
  const reportOf = async (options: object) => (await run(suite, { impl: counter().impl, ...options })).report;
  const [plain, changed] = [await reportOf({}), await reportOf({ set: { a: "2" } })];
  const verified = await verify(changed, suite, { impl: counter().impl });
  expect([verified.ok, verified.unchecked[0]]).toEqual([true, expect.stringMatching(/parameters.*a=2$/)]);

  const cwd = folder();
  write(cwd, { "plain.json": plain, "changed.json": { ...changed, runs: [{ ...changed.runs[0], target: "a.mjs" }] } });
  expect((await concordat(["diff", "plain.json", "changed.json"], { cwd })).stdout).toContain("a=2");
  expect((await concordat(["report", "changed.json"], { cwd })).stdout).toMatch(/with a=2.*--set a=2/s);

  const shards = [await reportOf({ shard: "1/2" }), await reportOf({ shard: "2/2" })];
  expect(mergeReports(shards).runs[0].summary.pass).toBe(2);
  const other = await reportOf({ shard: "2/2", set: { a: "2" } });
  expect(() => mergeReports([shards[0], other])).toThrow("a=2");
});

test("a suite module lists case files beside its scripts, and still refuses a file that it leaves out", async () => {
  const plain = (id) => [{ id, operation: "echo", input: 1, expect: { result: 1 } }];
  const files = (more = "") => ({
    "suite.mjs": `export default { cases: [
      { id: "script", async script(t) { t.expect(await t.call("echo", 1), { result: 1 }); } },
      "a.json",${more}
    ] };`,
    "a.json": plain("from-file"),
  });
  const { impl } = counter();
  const { outcomes } = await outcomesOf(folder(files()), { impl });
  expect(Object.entries(outcomes).join()).toBe("from-file,pass,script,pass");
  await expect(run(folder({ ...files(), "b.json": plain("stray") }), { impl })).rejects.toThrow(
    /b\.json.*does not name/,
  );
  await expect(run(folder(files('"c.json"')), { impl })).rejects.toThrow(/no file matches "c\.json"/);
  await expect(run(folder(files("undefined")), { impl })).rejects.toThrow(/cases\[2\]/);
});

test("--set gives the scripts of a suite without `params` their `run`", async () => {
  const suite = scriptSuite({
    a: 't.expect(await t.call("echo", [t.params.run, { $param: 1 }]), { result: ["same", {}] });',
  });
  const { outcomes, report } = await outcomesOf(suite, { impl: counter().impl, set: { run: "same" } });
  expect([outcomes, report.invocation.set]).toEqual([{ a: "pass" }, undefined]);
});

test("a miss in a helper names the script's line too", async () => {
  const suite = folder({
    "suite.mjs": `async function helper(t, n) { t.expect(await t.call("echo", n), { result: 1 }); }
      export default { cases: [{ id: "a", async script(t) {
        await helper(t, 1);
        await helper(t, 2);
      } }] };`,
  });
  const { byId } = await outcomesOf(suite, { impl: counter().impl });
  expect(byId.a.mismatches[0].message).toMatch(/suite\.mjs:1, reached from .*suite\.mjs:4$/);
});
