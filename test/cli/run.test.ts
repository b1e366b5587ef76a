import { join } from "node:path";
import { loadSuite, run } from "concordat";
import { Parser } from "tap-parser";
import { describe, expect, test } from "vitest";
import { CLI, concordat, exec, folder, runReport } from "../support/cli.ts";
import { ECHO, echoModule, failing, passing } from "../support/suites.ts";

const project = (cases: object[], more: object = {}) => ({
  cwd: folder({ "suite/a.json": cases, "echo.mjs": echoModule({ capabilities: ["x"] }), ...more }),
});

describe("selection", () => {
  const CASES = [
    passing("a/b/c", { rules: ["§1.2"] }),
    passing("a*", { tags: ["slow"] }),
    passing("a.c", { profile: "core" }),
  ];

  test.each([
    [
      ["--filter", "a*c"],
      ["a/b/c", "a.c"],
    ],
    [["--filter", "a*"], ["a*"]],
    [
      ["--filter", "a.c", "--filter", "*/c"],
      ["a/b/c", "a.c"],
    ],
    [["--rule", "1"], ["a/b/c"]],
    [["--tag", "slow"], ["a*"]],
    [["--profile", "core"], ["a.c"]],
  ])("%j selects %j", async (flags, ids) => {
    expect(Object.keys((await runReport([...ECHO, ...flags], project(CASES))).statuses)).toEqual(ids);
  });

  test.each([
    [["--filter", "b/c"], "no cases matched --filter b/c, of 3 cases in the suite. Did you mean '*b/c*'?"],
    [["--filter", "a.c", "--filter", "a.d"], "no cases matched --filter a.d"],
    [["--profile", "cor"], 'did you mean "core"?'],
    [["--format", "natvie"], 'did you mean "native"?'],
    [["--reporter", "jsno"], 'did you mean "json"?'],
    [["--fliter", "a"], "Did you mean --filter?"],
    [["--shard", "0/2"], "--shard takes I/N"],
    [["--timeout", "soon"], "is not a duration"],
    [["--set", "a=b"], 'unknown option "a"'],
    [["--reporter", "json=echo.mjs/report.json"], "Cannot write"],
  ])("%j exits 2", async (flags, message) => {
    const { code, stderr } = await concordat(["run", ...ECHO, ...flags], project(CASES));
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test("shards share out every case once, and an empty one exits 0", async () => {
    const options = project(CASES);
    const shards = await Promise.all(
      [1, 2, 3, 4].map((index) => runReport([...ECHO, "--shard", `${index}/4`], options)),
    );
    expect(shards.flatMap(({ statuses }) => Object.keys(statuses)).sort()).toEqual(CASES.map(({ id }) => id).sort());
    expect(shards.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  });
});

describe("TAP", () => {
  async function parsed(cases: object[]) {
    const { stdout } = await concordat(["run", ...ECHO, "--reporter", "tap"], project(cases));
    const events = Parser.parse(stdout, { strict: true });
    return {
      stdout,
      events,
      points: events.filter(([name]) => name === "assert").map(([, point]) => point),
      totals: events.findLast(([name]) => name === "complete")[1],
    };
  }

  test("a strict reader gets every id, skip and difference back", async () => {
    const ids = ["a # SKIP b", "back\\slash \\#", "two\nlines", "brace {", "- dash"];
    const { events, points, totals } = await parsed([
      ...ids.map((id) => failing(id)),
      passing("ok # TODO"),
      passing("gated", { requires: ["y"] }),
    ]);
    expect(events.filter(([name]) => name === "extra")).toEqual([]);
    expect(points.slice(0, 3).map(({ name }) => name)).toEqual(["a # SKIP b", "back\\slash \\#", "two lines"]);
    expect(points.slice(0, 5).map(({ diag }) => diag.mismatches)).toEqual(
      ids.map((id) => [{ path: "result.id", expected: "other", actual: id }]),
    );
    expect(points[6].skip).toBe("capability not claimed: y");
    expect(totals).toMatchObject({ ok: false, count: 7, fail: 5, skip: 1, todo: 0 });
  });

  test("a run that fails without a failing case is not green to a reader", async () => {
    const { totals, stdout } = await parsed([passing("gated", { requires: ["y"] })]);
    expect(stdout).toContain("# 0 pass, 0 fail, 0 error, 1 skip\n");
    expect(totals.ok).toBe(false);
  });
});

test("pretty groups failures, and its rerun command runs the example", async () => {
  const options = project(
    Array.from({ length: 2000 }, (_, n) => failing(`it's $case ${n}`, { operation: `op${n % 100}` })),
  );
  const { stdout } = await concordat(["run", ...ECHO], options);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(80);
  expect(stdout).toMatch(
    /20 fail {2}op0: result.id differs\n.*suite\/a.json:2 .*\n.*input .*\n.*result.id\n.*expected "other"\n.*actual {3}"it's \$case 0"/,
  );
  const rerun = await exec(
    ["sh", "-c", /rerun +(.*)/.exec(stdout)[1].replace("concordat", `"$0" "$1"`), process.execPath, CLI],
    options,
  );
  expect(rerun.stdout).toContain("0 pass, 1 fail");
});

test("a config names implementations with their environment, and a flag wins over it", async () => {
  const options = project([{ id: "a", operation: "where", expect: { result: "sub:1" } }], {
    "sub/a.mjs": 'export const execute = () => ({ ok: true, result: process.cwd().slice(-3) + ":" + process.env.N });',
    "concordat.config.yaml":
      "suite: suite\nreporter: tap\nimplementations:\n  mine: { command: a.mjs, cwd: sub, env: { N: 1 } }\n  echo: echo.mjs",
  });
  const { report, code } = await runReport([], options);
  expect(report.runs.map(({ name, summary }) => [name, summary.pass])).toEqual([
    ["mine", 1],
    ["echo", 0],
  ]);
  expect(code).toBe(1);
  expect(
    (
      await concordat(["run", "--config", "../concordat.config.yaml", "--impl", "mine"], {
        cwd: join(options.cwd, "sub"),
      })
    ).stdout,
  ).toContain("\nok 1 - a\n");
});

test("the library takes an adapter in this process, and shields the cases from it", async () => {
  const suite = await loadSuite(join(project([passing("a"), passing("never", { operation: "hang" })]).cwd, "suite"));
  const execute = (operation, input) =>
    operation === "hang" ? new Promise(() => {}) : { ok: true, result: Object.assign(input, { more: 1 }) };
  const { exitCode, report } = await run(suite, { impl: { name: "mine", execute }, timeout: "200ms" });
  expect(report.runs[0]).toMatchObject({
    name: "mine",
    results: [{ status: "pass" }, { status: "error", reason: { kind: "timeout" } }],
  });
  expect(suite.cases[0].input).toEqual({ id: "a" });
  expect(exitCode).toBe(1);
});

test("a format's check cannot turn a call without an answer into a pass", async () => {
  const format = `const swallow = (id) => ({ id, check: (ask) => ask(id, {}).then(() => [], () => []) });
    export default { name: "lax", load: () => ({ cases: [...["throw", "decline", "echo"].map(swallow), { id: "hasty", check: async (ask) => (ask("echo", {}), []) }] }) };`;
  const { statuses } = await runReport([...ECHO, "--format", "lax.mjs"], project([], { "lax.mjs": format }));
  expect(statuses).toEqual({ throw: "error", decline: "skip", echo: "pass", hasty: "error" });
});
