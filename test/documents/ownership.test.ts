import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folder, isAlive, read } from "../support/cli.ts";
import { command, FAILS, fence, HOLDS, js, outcomes, reported, runTests, sh, testOf } from "./support.ts";

const messagesOf = ({ results }) => results.map(({ error }) => error?.message ?? "pass");
const containing = (texts: string[]) => texts.map((text) => expect.stringContaining(text));
const runEach = async (bodies: string[], files = {}) =>
  messagesOf(await runTests(bodies.map((body) => testOf("t", body)).join(""), files));
const daemon = (code: string) => fence("sh daemon exec", code);

test("an operation that nothing waited for is an error of its test", async () => {
  // Node 24 throws an error of its own when a request for a data: address is aborted, so these take no signal.
  const table = {
    [js("when(() => { throw new Error('not ready') })")]: "nothing waited for when()",
    [js("sleep(1); await sleep(5)")]: "nothing waited for sleep()",
    [js("const text = (await fetch('data:,a', { signal: null })).text()")]: "nothing waited for text()",
    [js("fetch('data:,a', { signal: null }).expect()")]: "nothing waited for fetch()",
    [js("all([call(() => 1)])")]: "nothing waited for all()",
    [js("import { exec } from '@executablemd/runtime'; exec({ command: ['false'] })")]: "nothing waited for exec()",
    [fence("js persist eval", "call(() => 1)")]: "nothing waited for call()",
    [js("function* check() {}; check()")]: "a generator was called and never run",
    [js("function* check() {}; for (const _ of [1]) await check()")]: "a generator was called and never run",
    "<Forgets />": "nothing waited for sleep()",
    [js("await Promise.race([sleep(1), sleep(60_000)]); spawn(() => suspend()); ensure(() => {})")]: "pass",
    [fence("js persist eval", "const later = sleep(1)") + js("await later")]: "pass",
  };
  const files = { "Forgets.mjs": "export default (_, { sleep }) => { sleep(1); return '' }" };
  expect(await runEach(Object.keys(table), files)).toEqual(containing(Object.values(table)));
});

test("a test in which nothing ran is no pass, and nor is a check that could not fail", async () => {
  const who = `<Capture as="who">\n${sh("echo root")}</Capture>`;
  const table = {
    "To be written.": "nothing ran",
    [`<!-- ${HOLDS} -->\n${fence("sh", "false")}<Capture as="a">text</Capture>`]: "nothing ran",
    [js("// To do") + sh("\n# To do") + js("")]: "nothing ran",
    "<Prose />": "nothing ran",
    "<Checks />": "pass",
    "<Script />": "pass",
    [`${HOLDS}\n${fence("sh exit=1", "true")}`]: "this fence does not run",
    [`${HOLDS}\n${fence("sh daemon", "false")}`]: "this fence does not run",
    [js("await when(() => true, { timout: 1 })")]: 'did you mean "timeout"',
    [js("await when(() => false, { timeout: '1s' })")]: "numbers of milliseconds",
    [js("await when(1 === 2)")]: "takes a function",
    [js("await when(() => false, { timeout: 0 })")]: "still returned false",
    [js("let n = 0; await when(() => ++n === 3, { timeout: 60_000 })")]: "pass",
    [`${HOLDS}\n${fence("sh {exec}", "false")}`]: "this fence does not run",
    [`${HOLDS}\n\n<Marked />`]: "this fence does not run",
    '<Capture as="a" select="code">prose</Capture>': "nothing in the captured text matches",
    [`${who}<AssertNotEquals actual={who} expected="root" />`]: "begins with a line break",
    [`${who}<AssertNotMatch actual={who} expected={/^root$/} />`]: "begins with a line break",
    [`${who}<AssertFalse expr={who === "root"} />`]: "begins with a line break",
    [`${who}<Assert expr={!who.startsWith("root")} />`]: "begins with a line break",
    '<AssertNotStrictEquals actual={"root"}>\nroot\n</AssertNotStrictEquals>': "begins with a line break",
    [`${who}<AssertNotEquals actual={who} expected="guest" /><Assert expr={who === "\\nroot"} />`]: "pass",
    [daemon("no-such-server") + HOLDS]: "the daemon ended early: the process exited with code 127",
  };
  const files = {
    "Marked.md": fence("{sh, exec}", "false"),
    "Prose.md": "To be written.",
    "Checks.md": HOLDS,
    "Script.mjs": "export default () => ''",
  };
  expect(await runEach(Object.keys(table), files)).toEqual(containing(Object.values(table)));
});

test("a late error fails the test that made it, and never the next", async () => {
  const late = [
    "setTimeout(() => { throw new Error('late') }, 30)",
    "setInterval(() => { throw new Error('late') }, 30)",
    "Promise.reject(new Error('late'))",
    "[1].forEach(async () => { await (await import('node:timers/promises')).setTimeout(30); throw new Error('late') })",
    "import { stat } from 'node:fs'; stat('.', () => stat('.', () => { throw new Error('late') }))",
    "import { execFile } from 'node:child_process'; execFile('true', () => { throw new Error('late') })",
    "ensure(() => void setTimeout(() => { throw new Error('late') }))",
    "import { pbkdf2 } from 'node:crypto'; pbkdf2('a', 'b', 50_000, 1, 'sha1', () => { throw new Error('late') })",
    "import { gzip } from 'node:zlib'; gzip(Buffer.alloc(5e6), () => { throw new Error('late') })",
    "import { Worker } from 'node:worker_threads'; new Worker('throw new Error(`late`)', { eval: true })",
    "globalThis.fetch(url).then(() => { throw new Error('late') })",
  ];
  // The last of them goes over a connection that was opened outside the tests.
  const server = js(`import { createServer } from "node:http";
    const server = createServer((_, response) => setTimeout(() => response.end(), 30).unref()).unref();
    await new Promise((resolve) => server.on("connection", (socket) => socket.unref()).listen(0, "127.0.0.1", resolve));
    const url = "http://127.0.0.1:" + server.address().port;
    await fetch(url).text();`);
  const innocent = testOf("innocent", js("await sleep(1)"));
  const { byId, run } = await reported(
    server +
      late.map((code, index) => testOf(`guilty ${index}`, js(code)) + innocent).join("") +
      testOf("cut off", js("[1].forEach(async () => { await sleep(60_000) })")) +
      testOf("stopped", js("setInterval(() => {}, 1); setTimeout(() => { throw 1 }, 600_000)")),
  );
  expect(late.map((_, index) => byId[`guilty ${index}`].reason.message)).toEqual(containing(late.map(() => ": late")));
  expect(byId["cut off"].reason.message).toContain("was cut off when its block ended");
  expect([run.summary.pass, run.problems]).toEqual([late.length + 1, []]);
});

test("an error that comes after its test, or from outside the tests, is the run's", async () => {
  const failOnceTold = (name) =>
    `const timer = setInterval(() => { if (state.go) { clearInterval(timer); state.told++; throw new Error("${name}") } }, 1).unref()`;
  const { code, run } = await reported(
    js(`const state = { go: false, told: 0 }; ${failOnceTold("shared")}`) +
      testOf("a", js(failOnceTold("own"))) +
      testOf("b", js("state.go = true; await when(() => state.told === 2, { timeout: 60_000 })")) +
      js("import { pbkdf2 } from 'node:crypto'; pbkdf2('a', 'b', 1, 1, 'sha1', () => { throw new Error('last') })"),
  );
  expect([code, run.summary.pass]).toEqual([1, 2]);
  const problems = run.problems.map(({ message }) => message).join("\n");
  for (const cause of [/outside the tests: .*shared/, /doc.md:4:1: .*own/, /last/]) expect(problems).toMatch(cause);
});

describe("a daemon", () => {
  const waitFor = (file: string) => sh(`until [ -s ${file} ]; do sleep 0.02; done`);

  test("that tests share and that dies is named once, and every test is reported", async () => {
    const text =
      daemon("echo $$ > pid; echo out of disk; exec sleep 600") +
      waitFor("pid") +
      testOf("a") +
      testOf("b", sh("kill $(cat pid); sleep 600")) +
      '<Case title="c" />' +
      testOf("d");
    const files = { "Case.md": `---\ninputs: { title: null }\n---\n<Test name={title}>${HOLDS}</Test>` };
    const { code, stdout, verdicts } = await reported(text, [], files);
    expect([code, verdicts]).toEqual([1, { a: "pass", b: "not-run", c: "not-run", d: "not-run" }]);
    expect(stdout.match(/ended early.*out of disk/g)).toHaveLength(1);
  });

  test("shows its log when a test fails, and is gone before the next test", async () => {
    const own = daemon("trap '' TERM; echo own log >&2; sleep 600 & echo $! > pid; wait") + waitFor("pid");
    const isGone = js(
      "import fs from 'node:fs'; const stat = `/proc/${fs.readFileSync('pid', 'utf8').trim()}/stat`;" +
        "console.assert(!fs.existsSync(stat) || fs.readFileSync(stat, 'utf8').includes(') Z'))",
    );
    const text =
      daemon("echo shared log; sleep 600") + testOf("a", own, FAILS) + testOf("b", isGone) + testOf("c", FAILS);
    const { cwd, stderr } = await command("test", text);
    expect(stderr).toMatch(/2 of 3 tests failed:\n {2}a .*shared log.*own log\n {2}c .*shared log\n$/s);
    expect(isAlive(Number(read(cwd, "pid")))).toBe(false);
  });
});

test("a failed command shows the end of both its outputs", async () => {
  const [message] = await runEach([sh("seq 1000; echo why >&2; exit 3")]);
  expect(message).toMatch(/exited with code 3\nstandard output:\n…\n981\n.*\n1000\nstandard error:\nwhy$/s);
});

test("a command that is timed out shows what it had printed", async () => {
  const printed = join(folder(), "printed");
  // The clock jumps past the limit once the command has printed.
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + (existsSync(printed) ? 600_000 : 0));
  onTestFinished(() => clock.mockRestore());
  const [message] = await runEach([
    fence("sh timeout=5m exec", `echo waiting for a lock; touch ${printed}; sleep 600`),
  ]);
  expect(message).toMatch(/timed out.*waiting for a lock/s);
});

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: the shell's own
test("${name} in a command is the command's, whatever is bound", async () => {
  const { output } = await runTests(js('const out = "build"') + sh('out=own; echo "${out}/cache {out}"'));
  expect(output).toBe("own/cache build\n");
});
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: the shell's own

test("a test may have a limit of its own, against which a block with one does not count", async () => {
  const limited = (limit: string, body: string) => `<Test timeout="${limit}">\n${body}</Test>\n`;
  const clock = vi.spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  const now = Object.getPrototypeOf(performance).now.bind(performance);
  vi.stubGlobal("skipTwoMinutes", () => clock.mockImplementation(() => now() + 120_000));
  onTestFinished(() => void vi.unstubAllGlobals());
  const outlasts = fence("js timeout=5m eval", "skipTwoMinutes()");
  const text = limited("20ms", js("await suspend()")) + limited("1m", outlasts) + limited("soon", HOLDS);
  expect(outcomes(await runTests(text, {}, { timeoutMs: 600_000 }))).toEqual(["timeout", "pass", "error"]);
});
