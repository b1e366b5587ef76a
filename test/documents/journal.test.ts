import { appendFileSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { InMemoryStream } from "concordat/documents";
import { describe, expect, test } from "vitest";
import { CLI, concordat, folder, isAlive, read, start, until, write } from "../support/cli.ts";
import { command, eventsIn, FAILS, fence, js, outcomes, runIn, sh, testOf, verdictsOf } from "./support.ts";

const JOURNAL = ["--journal", "run.jsonl"];
const RESUME = [...JOURNAL, "--resume"];
const summary = ({ ok, output, results, error }) => ({ ok, output, results, error: error && `${error}` });

test("the guide passes live and on a full replay, with the same results and nothing appended", async () => {
  const journal = join(folder(), "run.jsonl");
  const args = [
    "test",
    "examples/guide/guide.md",
    "--component-dir",
    "examples/guide/components",
    "--journal",
    journal,
  ];
  const live = await concordat(args);
  const recorded = read(journal);
  const names = eventsIn(journal).flatMap(({ description, result }) =>
    description?.type === "test_result" ? [result.value.name] : [],
  );
  expect([live.code, live.stderr]).toEqual([0, ""]);
  expect(names.length).toBeGreaterThanOrEqual(36);
  expect(await concordat([...args, "--resume"])).toEqual(live);
  const reported = await concordat([...args, "--resume", "--reporter", "json"]);
  expect(verdictsOf(reported.stdout)).toEqual(names.map((name) => [name, "pass"]));
  expect(read(journal)).toBe(recorded);
});

test.each([
  ["a passing run", testOf("a", sh("echo $RANDOM")), true],
  ["a failing run", testOf("a", FAILS) + testOf("b"), true],
  ["a run without tests", "text", true],
  ["an aborted run", `${testOf("a")}text${FAILS}`, true],
  ["a failing boundary", `<Testing>${testOf("a", FAILS)}</Testing>`, false],
  ["an empty boundary", "<Testing>text</Testing>", false],
])("%s replays in full, even when its file is gone", async (_, text, testing) => {
  const cwd = folder({ "doc.md": text });
  const stream = new InMemoryStream();
  const live = await runIn(cwd, { testing, stream });
  const recorded = stream.readAll();
  rmSync(join(cwd, "doc.md"));
  expect(summary(await runIn(cwd, { testing, stream }))).toEqual(summary(live));
  expect(stream.readAll()).toEqual(recorded);
});

test.each([
  ["doc.md", { "doc.md": testOf("a", FAILS) }],
  ["Part.md", { "Part.md": FAILS }],
  ["deep.mjs", { "deep.mjs": "export default false" }],
])("a closed journal gives no pass once %s has changed", async (name, change) => {
  const cwd = folder({
    "doc.md": testOf("a", "<Part />"),
    "Part.md": `${js("import holds from './helper.mjs'; const ok = holds")}<Assert expr={ok} />`,
    "helper.mjs": "export { default } from './deep.mjs'",
    "deep.mjs": "export default true",
  });
  const options = { testing: true, stream: new InMemoryStream() };
  expect([(await runIn(cwd, options)).ok, (await runIn(cwd, options)).ok]).toEqual([true, true]);
  write(cwd, change);
  expect((await runIn(cwd, options)).error.message).toContain(`${name} has changed`);
});

test("a journal of a run without tests is none of a run with them", async () => {
  const cwd = folder({ "doc.md": `<Testing>${testOf("a")}</Testing>${testOf("b", FAILS)}` });
  const stream = new InMemoryStream();
  expect((await runIn(cwd, { stream })).ok).toBe(true);
  expect((await runIn(cwd, { stream, testing: true })).error.message).toContain("it was made without tests");
});

describe("a partial replay", () => {
  const FILES = { "Show.md": js("output(await renderChildren())"), "Up.mjs": "export default () => 'up'" };
  const record = async (text: string, options = {}) => {
    const cwd = folder({ "doc.md": text, ...FILES });
    const stream = new InMemoryStream();
    const live = await runIn(cwd, { testing: true, stream, ...options });
    const resume = async (events) => {
      const resumed = new InMemoryStream(events);
      return { ...(await runIn(cwd, { testing: true, stream: resumed, ...options })), events: resumed.readAll() };
    };
    return { cwd, live, events: stream.readAll(), resume };
  };

  test("from any point gives the same run and the same journal", async () => {
    const { live, events, resume } = await record(
      [
        js("const n = 2"),
        testOf("a", sh("echo {n}"), "<Up />", FAILS),
        `<Testing><Show>\n${testOf("b", js("const m = n + 1"), "{m}")}</Show></Testing>\n`,
        testOf("c", fence("js timeout=20ms eval", "await suspend()")),
        testOf("d", "<Nope />"),
      ].join(""),
    );
    expect(outcomes(live)).toEqual(["assertion", "pass", "error", "error"]);
    for (let kept = 0; kept < events.length; kept++) {
      const resumed = await resume(events.slice(0, kept));
      expect([summary(resumed), resumed.events], `after ${kept} events`).toEqual([summary(live), events]);
    }
  });

  test("takes a stored result over one that lacks its bindings", async () => {
    const needsFunction = testOf("a", js("const f = () => 1"), "<Assert expr={f()} />", js("output('x')"));
    const { live, events, resume } = await record(needsFunction + testOf("b", js("1")));
    expect(summary(await resume(events.slice(0, -1)))).toEqual(summary(live));
  });

  test("does not wait for a stored timeout again", async () => {
    const text = testOf("a", js("globalThis.waits = (globalThis.waits ?? 0) + 1; await suspend()"));
    const { events, resume } = await record(text, { timeoutMs: 20 });
    const { waits } = globalThis;
    expect([outcomes(await resume(events.slice(0, -1))), globalThis.waits]).toEqual([["timeout"], waits]);
  });

  test("says why a function is missing", async () => {
    const { events, resume } = await record(js("const f = () => 1") + testOf("a", "<Assert expr={f()} />"));
    expect((await resume(events.slice(0, 2))).results[0].error.message).toContain("a journal keeps only JSON values");
  });

  test("that diverges is an error, and appends nothing", async () => {
    const { cwd, events, resume } = await record(testOf("a", sh("echo a")));
    const [root, exec, result] = events;
    const renamed = { ...exec, description: { type: "exec", name: "exec:other" } };
    for (const stored of [[root, renamed], [root, renamed, result], [root, exec, result, exec], [exec]]) {
      const { error, events: after } = await resume(stored);
      expect([error.message, after]).toEqual([expect.stringContaining("diverges from this run"), stored]);
    }
    write(cwd, { "doc.md": testOf("a", FAILS) });
    expect((await resume([root])).error.message).toContain("doc.md has changed");
  });

  test("refuses a record of the wrong shape", async () => {
    const { events, resume } = await record(testOf("a", sh("echo a")));
    const [root, exec, result, close] = events;
    const holding = (event, value) => ({ ...event, result: { status: "ok", value } });
    const damaged = [
      [root, null],
      [root, holding(exec, { stdout: 1 })],
      [root, holding(result, { status: "fine", location: "x" }), close],
      [root, close, exec],
    ];
    for (const stored of damaged) expect((await resume(stored)).error.message).toContain("damaged at record 2");
  });
});

describe("on the command line", () => {
  test("a run that is killed halfway repeats no finished command, and reports each test once", async () => {
    const step = (name, more = "") => testOf(name, sh(`echo ${name} >> log`), more);
    const wait = sh("echo $$ > pid; while [ ! -f go ]; do sleep 0.05; done");
    const cwd = folder({ "doc.md": step("a") + step("b", wait) + step("c") });
    const { child, done } = start([process.execPath, CLI, "test", "doc.md", ...JOURNAL], { cwd });
    await until(() => existsSync(join(cwd, "pid")) && read(cwd, "pid"));
    child.kill("SIGKILL");
    await done;
    await until(() => !isAlive(Number(read(cwd, "pid"))), "the command to die with the run");
    appendFileSync(join(cwd, "run.jsonl"), '{"type":"yield","corou');
    write(cwd, { go: "" });
    const { code, stdout } = await concordat(["test", "doc.md", ...RESUME, "--reporter", "json"], { cwd });
    expect([code, read(cwd, "log")]).toEqual([0, "a\nb\nc\n"]);
    expect(verdictsOf(stdout)).toEqual(["a", "b", "c"].map((id) => [id, "pass"]));
    expect(eventsIn(cwd, "run.jsonl").filter(({ description }) => description?.type === "test_result")).toHaveLength(3);
  });

  test.each([
    ["an existing file", JOURNAL, "", 2, "Add --resume"],
    ["a file that is no journal", RESUME, "my notes", 1, "run.jsonl:1: this line of the journal is not JSON"],
    ["a damaged line", RESUME, '{"type":"yi\n{}\n', 1, "run.jsonl:1:"],
    ["--resume alone", ["--resume"], "", 2, "add --journal"],
  ])("%s is refused and left as it is", async (_, args, content, exit, message) => {
    const { cwd, code, stderr } = await command("test", testOf("a"), args, { "run.jsonl": content });
    expect([code, stderr, read(cwd, "run.jsonl")]).toEqual([exit, expect.stringContaining(message), content]);
  });

  test("a journal is its owner's alone, and keeps the errors that were rendered", async () => {
    const { cwd, ...live } = await command("render", "<Nope />", JOURNAL);
    expect([live.code, statSync(join(cwd, "run.jsonl")).mode & 0o777]).toEqual([1, 0o600]);
    expect(await concordat(["render", "doc.md", ...RESUME], { cwd })).toEqual(live);
  });

  test("another document's journal is refused", async () => {
    const { cwd } = await command("test", testOf("a"), JOURNAL, { "other.md": testOf("a", FAILS) });
    const { code, stderr } = await concordat(["test", "other.md", ...RESUME], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringContaining("it was made for doc.md")]);
  });
});
