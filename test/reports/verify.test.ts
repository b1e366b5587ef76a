import { run, verify } from "concordat";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { concordat, folder, read, STACK_TRACE, write } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";
import { CLAIM, MIXED, project } from "./support.ts";

const resultOf = (report, id) => report.runs[0].results.find((result) => result.id === id);

/** Makes `link/bad` a pass, with the counts and the verdict to match. */
function forgePass(report) {
  Object.assign(resultOf(report, "link/bad"), { status: "pass", mismatches: undefined });
  Object.assign(report.runs[0].summary, { pass: 4, fail: 0 });
  report.runs[0].verdicts[1].verdict = "upheld";
}

const TAMPERINGS = {
  "a changed status": [(report) => (resultOf(report, "link/bad").status = "pass"), /status .*"link\/bad"/],
  "a pass made a skip": [(report) => (resultOf(report, "a").status = "skip"), /status .*"a" is said to be skip/],
  "a skip made a pass": [
    (report) => Object.assign(resultOf(report, "rename"), { status: "pass", reason: undefined }),
    /plan .*skips "rename"/,
  ],
  "a status changed with its counts": [forgePass, /"link\/bad" is said to be pass, but its answer is judged fail/],
  "a removed answer": [
    (report) => [forgePass(report), delete resultOf(report, "link/bad").answer],
    /"link\/bad" .* has no answer/,
  ],
  "a removed result": [({ runs }) => runs[0].results.splice(3, 1), /the result for "link\/bad" is missing/],
  "a repeated result": [({ runs }) => runs[0].results.push(runs[0].results[0]), /"a" has more than one result/],
  "a removed case": [({ runs, cases }) => [runs[0].results.splice(3, 1), cases.splice(3, 1)], /✗ digest/],
  "a changed count": [({ runs }) => runs[0].summary.pass++, /count .*pass is 4, and the results give 3/],
  "a changed verdict": [({ runs }) => (runs[0].verdicts[1].verdict = "upheld"), /verdict .*capability links/],
  "a widened claim": [({ runs }) => runs[0].claim.capabilities.push("rename"), /plan .*lets "rename" run/],
  "a claim widened by what no case tests": [({ runs }) => runs[0].claim.capabilities.push("x"), /capability x/],
  "a narrowed claim": [({ runs }) => (runs[0].claim.capabilities = ["rename"]), /plan .*skips "link\/bad"/],
  "an edited expectation": [({ cases }) => (cases[3].expect = { ok: true }), /case .*"link\/bad" was edited/],
  "another version of the spec": [({ runs }) => (runs[0].claim.spec_version = "3"), /problem .*spec version 3/],
  "a failure set aside": [
    (report) =>
      Object.assign(resultOf(report, "boom"), { status: "skip", reason: { kind: "set-aside", message: "x" } }),
    /plan .*lets "boom" run/,
  ],
  "a changed digest": [({ suite }) => (suite.digest = "sha256:0"), /✗ digest/],
};

describe("verify", () => {
  test("accepts an honest report of a failing run, and says what it did not check", async () => {
    const { cli, store } = project();
    await store("r.json");
    const [alone, withSuite, rerun] = await Promise.all(
      [[], ["suite"], ["suite", "--impl", "echo.mjs"]].map((args) => cli(["verify", "r.json", ...args])),
    );
    expect([alone.code, withSuite.code, rerun.code]).toEqual([0, 0, 0]);
    expect(alone.stdout).toMatch(/not checked .*real suite/);
    expect(withSuite.stdout).toMatch(/4 stored answers.*\n.*not checked .*add --impl/);
    expect(rerun.stdout).not.toContain("not checked");
  });

  test.each([
    [["--shard", "2/3"]],
    [["--filter", "link/*", "--no-skip"]],
    [["--profile", "extra", "--no-skip"]],
    [["--impl", "a=echo.mjs", "--impl", "b=echo.mjs"]],
  ])("accepts an honest report made with %j", async (args) => {
    const { cli, store } = project();
    await store("r.json", ...args);
    expect(await cli(["verify", "r.json", "suite", "--impl", "echo.mjs"])).toMatchObject({ code: 0, stderr: "" });
  });

  test("holds a pass of several steps to its last step's pattern, where that stands alone", async () => {
    const first = { name: "first", operation: "echo", input: 1, expect: { ok: true } };
    const ending = (id, result) => ({ id, steps: [first, { operation: "echo", input: 1, expect: { result } }] });
    const cases = [
      ending("wrong", 2),
      ending("right", 1),
      ending("from", { $from: "first.result" }),
      ending("literal", { $literal: 1 }),
      { ...ending("finally", 1), finally: [{ operation: "echo", input: 3 }] },
    ];
    const suite = folder({ "cases.json": cases });
    const { report } = await run(suite, { impl: { execute: (_, result) => ({ ok: true, result }) } });
    expect((await verify(report, suite)).mismatches).toEqual([]);
    Object.assign(resultOf(report, "wrong"), { status: "pass", mismatches: undefined });
    Object.assign(report.runs[0].summary, { pass: 5, fail: 0 });
    expect((await verify(report, suite)).mismatches).toEqual([
      { kind: "status", message: expect.stringMatching(/"wrong" .* its last step is judged fail/) },
    ]);
  });

  test("accepts exact numbers, steps and a suite's own assertions", async () => {
    const step = (n) => ({ operation: "echo", input: { n }, expect: { result: { n } } });
    const { cli, store } = project([{ id: "steps", steps: [step(1), step(2)] }], CLAIM, {
      "suite/exact.yaml": "- { id: n, operation: echo, input: [1.0, 9007199254740993], expect: { ok: true } }",
      "suite/reject.yaml": "- { id: r, operation: reject, assertion: envelope_error }",
    });
    await store("r.json");
    for (const [args, unjudged] of [
      [[], "2 results"],
      [["suite"], "1 result"],
    ]) {
      const ran = await cli(["verify", "r.json", ...args]);
      expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining(`the stored answers of ${unjudged}`) });
    }
  });

  test("names each way of tampering, with or without the suite", async () => {
    const { cwd, store } = project();
    const honest = await store("r.json");
    for (const [name, [change, message]] of Object.entries(TAMPERINGS)) {
      const report = structuredClone(honest);
      change(report);
      for (const suite of [undefined, `${cwd}/suite`]) {
        const { ok, mismatches } = await verify(report, suite);
        const lines = mismatches.map(({ kind, message }) => `✗ ${kind} ${message}`).join("\n");
        expect([ok, lines], name).toEqual([false, expect.stringMatching(message)]);
      }
    }
  });

  test("names a note that was added, changed or removed", async () => {
    const { cwd, store } = project([passing("a"), passing("b", { note: "plain" }), passing("c", { note: "plain" })]);
    const report = await store("r.json");
    for (const [index, note] of ["disputed", "disputed", undefined].entries()) report.cases[index].note = note;
    const { mismatches } = await verify(report, `${cwd}/suite`);
    expect(mismatches.map(({ message }) => /^"(\w)".* has the note/.exec(message)?.[1])).toEqual(["a", "b", "c"]);
  });

  test("holds a report to the suite's code, and says so where the report has no digest of it", async () => {
    const module = (body) => `export default { cases: [{ id: "a", steps: [{ operation: "echo", assertion: "mine" }] }],
      assertions: { mine: ${body} } };`;
    const { cwd, cli, edit } = project([], CLAIM, { "own/suite.mjs": module("() => true") });
    await cli(["run", "own", "--impl", "echo.mjs", "--reporter", "json=r.json"]);
    expect((await cli(["verify", "r.json", "own"])).code).toBe(0);
    write(cwd, { "own/suite.mjs": module("({ result }) => result === 5") });
    edit("r.json", "older.json", ({ suite }) => Object.assign(suite, { code: undefined, pin: undefined }));
    const [now, older] = await Promise.all(["r.json", "older.json"].map((file) => cli(["verify", file, "own"])));
    expect(now).toMatchObject({ code: 1, stdout: expect.stringContaining("other code") });
    expect(older).toMatchObject({ code: 0, stdout: expect.stringMatching(/not checked +the suite's code/) });
  });

  test("names an edited, added or removed fixture, and changed claim rules", async () => {
    const { cwd, cli, store } = project();
    await store("r.json");
    write(cwd, {
      "suite/cases.json": [failing("a", { profile: "core" }), ...MIXED.slice(2), passing("new")],
      "suite/suite.yaml": 'name: demo\nversion: "2.1"\nemptyClaim: none\n',
    });
    const { code, stdout } = await cli(["verify", "r.json", "suite"]);
    expect(code).toBe(1);
    for (const message of [
      /✗ digest/,
      /"a" \(suite\/cases.json:2\) was edited/,
      /"b" is in the report/,
      /"new" .* missing/,
      /version 2.0/,
      /claim rules than/,
    ])
      expect(stdout).toMatch(message);
  });

  test("accepts a suite that was only reformatted, reordered and moved", async () => {
    const { cwd, cli, store } = project();
    await store("r.json");
    const reversed = MIXED.map((testCase) => Object.fromEntries(Object.entries(testCase).reverse())).reverse();
    const copy = folder({
      "suite.yaml": read(cwd, "suite/suite.yaml"),
      "one.yaml": `\ufeff# A comment\n${stringify(reversed.slice(0, 3))}`.replaceAll("\n", "\r\n"),
      "more/two.jsonl": reversed
        .slice(3)
        .map((testCase) => JSON.stringify(testCase))
        .join("\n"),
    });
    expect(await cli(["verify", "r.json", copy])).toMatchObject({ code: 0, stderr: "" });
  });

  test("needs --impl to catch a forged answer, or another version", async () => {
    const { cli, store, edit } = project(MIXED, CLAIM, { "next.mjs": echoModule({ ...CLAIM, version: "2" }) });
    await store("r.json");
    edit("r.json", "bad.json", (report) => [
      forgePass(report),
      (resultOf(report, "link/bad").answer.result.id = "other"),
    ]);
    expect((await cli(["verify", "bad.json", "suite"])).code).toBe(0);
    const rerun = await cli(["verify", "bad.json", "suite", "--impl", "echo.mjs"]);
    expect(rerun).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"link/bad" is pass in the report, and fail now'),
    });
    const next = await cli(["verify", "r.json", "suite", "--impl", "next.mjs"]);
    expect(next).toMatchObject({ code: 1, stdout: expect.stringContaining('version: "1.2.3" → "2"') });
  });

  test("runs again past any number of known hangs", async () => {
    const ids = Array.from({ length: 7 }, (_, index) => `hang/${index}`);
    const { cwd } = project(
      [...ids.map((id) => passing(id, { operation: "hang", timeout: "20ms" })), passing("last")],
      CLAIM,
      {
        "known.json": [{ id: "hang/*", reason: "never ends" }],
      },
    );
    const execute = (operation, result) => (operation === "hang" ? new Promise(() => {}) : { ok: true, result });
    const options = { impl: { execute }, jobs: 1 };
    const { exitCode, report } = await run(`${cwd}/suite`, { ...options, known: `${cwd}/known.json` });
    expect([exitCode, (await verify(report, `${cwd}/suite`, options)).mismatches]).toEqual([0, []]);
    for (const result of report.runs[0].results) delete result.known;
    expect((await verify(report, `${cwd}/suite`, options)).mismatches).toContainEqual({
      kind: "rerun",
      message: expect.stringContaining('"last" is pass in the report, and error now'),
    });
  });

  test("loads no code on a report's word", async () => {
    const { cwd, cli, store, edit } = project(MIXED, CLAIM, { "format.mjs": "console.log('loaded');" });
    await store("r.json");
    edit("r.json", "bad.json", ({ invocation }) => (invocation.format = "format.mjs"));
    expect(await cli(["verify", "bad.json", "suite"])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("--format format.mjs"),
    });
    for (const key of ["component-dir", "root"]) {
      edit("r.json", "bad.json", ({ invocation }) => (invocation.set = { [key]: "theirs" }));
      await expect(verify(`${cwd}/bad.json`, `${cwd}/suite`)).rejects.toThrow(`add --set ${key}=theirs`);
    }
  });
});

test("every command refuses a report of a newer format, and says so", async () => {
  const { cwd, cli, store } = project();
  await store("r.json");
  write(cwd, { "new.json": { concordat: 2, anything: "else" } });
  const failed = ["run", "suite", "--impl", "echo.mjs", "--failed"];
  for (const args of [["report"], ["verify"], ["diff", "r.json"], failed]) {
    const { code, stderr } = await cli([...args, "new.json"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/new\.json.*newer.*Upgrade/);
    expect(stderr).not.toMatch(STACK_TRACE);
  }
});

test("a replay does not count as running the implementation again", async () => {
  const cwd = folder({ "suite/a.json": [passing("a")], "echo.mjs": echoModule() });
  await concordat(["run", "suite", "--impl", "echo.mjs", "--record", "calls", "--reporter", "json=r.json"], { cwd });
  const { stdout } = await concordat(["verify", "r.json", "suite", "--impl", "replay:calls"], { cwd });
  expect(stdout).toMatch(/checked +the claim and every status of echo.mjs, against a recording/);
  expect(stdout).toMatch(/not checked +that echo.mjs really gives these answers/);
});
