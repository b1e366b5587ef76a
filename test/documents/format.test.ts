import { expect, test } from "vitest";
import { concordat, folder, read, runReport, write } from "../support/cli.ts";
import { echoModule } from "../support/suites.ts";
import { js, sh, testOf } from "./support.ts";

const RUN = ["spec.md", "--impl", "echo.mjs"];
const ECHOES =
  '<Call operation="echo" input={{ n: 1 }} as="r" /><AssertEquals actual={r} expected={{ ok: true, result: { n: 1 } }} />';
const project = (spec: string, more = {}) =>
  folder({ "spec.md": spec, "echo.mjs": echoModule({ profiles: ["core"], capabilities: ["a"] }), ...more });

test("only an answer that meets the assertions is a pass", async () => {
  const calling = (operation, more = "") => testOf(operation, `<Call operation="${operation}" as="r" />`, more);
  const spec = [
    testOf("pass", ECHOES),
    calling("echo", "<AssertEquals actual={r.result} expected={{ n: 2 }} />"),
    calling("reject", "<Assert expr={r.result.n} />"),
    calling("decline"),
    calling("throw"),
  ];
  const { code, statuses, byId } = await runReport(RUN, { cwd: project(spec.join("")) });
  expect([code, statuses]).toEqual([
    1,
    { pass: "pass", echo: "fail", reject: "fail", decline: "skip", throw: "error" },
  ]);
  expect(byId.echo.mismatches).toMatchObject([{ actual: {}, expected: { n: 2 } }]);
});

test("a crash is its test's error, and the next test gets a new process", async () => {
  const crashing =
    "export const execute = (name, result) => (name === 'crash' ? process.exit(0) : { ok: true, result })";
  const cwd = project(testOf("a", '<Call operation="crash" />') + testOf("b", ECHOES), { "echo.mjs": crashing });
  const { byId } = await runReport(RUN, { cwd });
  expect([byId.a.reason.kind, byId.b.status]).toEqual(["crash", "pass"]);
});

test("a test that is gated out or not selected does not run", async () => {
  const gated = (name, props) => `<Test name="${name}" ${props}>\n${sh(`echo ${name} >> log`)}</Test>\n`;
  const spec = [
    gated("a", 'profile="core, other" requires="a" rules="1.1"'),
    gated("b", 'profile="other" rules={["1.2"]}'),
    gated("c", 'requires={["a", "b"]} rules="1.3"'),
    gated("d", 'rules="2"'),
  ];
  const cwd = project(`<Testing>${spec.join("")}</Testing>`);
  const { code, run } = await runReport([...RUN, "--rule", "1"], { cwd });
  expect(run.results.map(({ reason, status }) => reason?.kind ?? status)).toEqual(["pass", "profile", "capability"]);
  expect([code, read(cwd, "log")]).toEqual([0, "a\n"]);
});

test("a suite file adds profiles, and a test that names another is a problem", async () => {
  const suite = "format: document\npath: text/spec.md\nprofiles: { core: { implies: [base] }, base: {} }\n";
  const spec = '<Test name="a" profile="base"><Own /></Test><Test name="b" profile="bsae" />';
  const cwd = project("", { "s/suite.yaml": suite, "s/text/spec.md": spec, "s/components/Own.md": ECHOES });
  const { code, statuses, run } = await runReport(["s", "--impl", "echo.mjs"], { cwd });
  expect([code, statuses.a, run.problems[0].message]).toEqual([
    1,
    "pass",
    expect.stringContaining('did you mean "base"'),
  ]);
});

test("a call outside a test works, and one without an answer ends the run", async () => {
  const { code, statuses, run } = await runReport(RUN, {
    cwd: project(`${ECHOES}\n${testOf("a")}<Call operation="decline" />${testOf("b")}`),
  });
  expect([code, statuses, run.problems[0].message]).toEqual([
    1,
    { a: "pass", b: "error" },
    expect.stringContaining("not built"),
  ]);
});

test("the digest covers a test's text, but not its line ends or the prose around it", async () => {
  const cwd = project("");
  const digestOf = async (spec) => {
    write(cwd, { "spec.md": spec });
    return (await runReport(RUN, { cwd })).report.suite.digest;
  };
  const digest = await digestOf(testOf("a", ECHOES));
  expect(await digestOf(`\ufeffProse.\n${testOf("a", ECHOES)}`.replaceAll("\n", "\r\n"))).toBe(digest);
  expect(await digestOf(testOf("a"))).not.toBe(digest);
});

test("the suite's code covers its components and the blocks outside its tests, and no output replaces them", async () => {
  const spec = (limit) => js(`const limit = ${limit}`) + testOf("a", "<Check />");
  const cwd = project(spec(1), { "Check.md": "one" });
  const codeAfter = async (files) => {
    write(cwd, files);
    return (await runReport(RUN, { cwd })).report.suite.code;
  };
  const codes = [await codeAfter({}), await codeAfter({ "Check.md": "two" }), await codeAfter({ "spec.md": spec(2) })];
  expect(new Set(codes).size).toBe(3);
  const { code, stderr } = await concordat(["run", ...RUN, "--reporter", "json=Check.md"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("would replace Check.md")]);
});

test("an audit takes the document's own headings for its rules", async () => {
  const cwd = project(`## 1 Echo\n\n<Test rules="1">${ECHOES}</Test>\n\n## 2 Untested\n`);
  const { code, stdout } = await concordat(["audit", "spec.md", "--json"], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/"uncovered":\s*\[\s*"§?2"/)]);
});

test.each([
  [["run", ...RUN], "text", "no tests were found"],
  [["run", ...RUN], "\n<Test>", "spec.md:2:1: unclosed <Test>"],
  [["run", ...RUN, "--shard", "1/2"], testOf("a"), "only by running"],
  [["run", ...RUN, "--set", "component-dir=prats"], testOf("a"), "there is no folder prats"],
  [["list", "spec.md"], testOf("a"), "only by running"],
])("%j on %j judges nothing", async (args, spec, message) => {
  const { code, stderr } = await concordat(args, { cwd: project(spec) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
