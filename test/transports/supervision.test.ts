import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  CLI,
  concordat,
  exec,
  folder,
  isAlive,
  read,
  readJson,
  runReport,
  STACK_TRACE,
  start,
  until,
  write,
} from "../support/cli.ts";
import { ECHO, echoModule, failing, passing } from "../support/suites.ts";

const cases = (count: number) => Array.from({ length: count }, (_, index) => passing(`c${index}`));

/** A Python stdio adapter that echoes. `body` runs before each reply but the claim's. */
const python = (body = "pass") => `
import json, os, sys, time
count = 0
for line in sys.stdin:
    request = json.loads(line)
    data = request["input"]
    reply = {"id": request["id"], "ok": True, "result": data}
    if request["operation"] != "meta.claim":
        count += 1
${body.replace(/^/gm, "        ")}
    print(json.dumps(reply), flush=True)
`;

const runPython = (body: string, count: number, ...flags: string[]) =>
  runReport(["cases.json", "--impl", "python3 adapter.py", ...flags], {
    cwd: folder({ "cases.json": cases(count), "adapter.py": python(body) }),
  });

test("a crash that no case causes alone is a problem of the run", async () => {
  const { code, run } = await runPython("if count == 30: os._exit(1)", 50);
  expect(run.summary).toMatchObject({ pass: 50, error: 0 });
  expect(run.problems).toContainEqual({ kind: "unstable-adapter", message: expect.stringContaining("fails alone") });
  expect(code).toBe(1);
});

test("a case that crashes alone does not excuse another kind of crash in its batch", async () => {
  const { run, byId } = await runPython(
    'if data["id"] == "c5" and count > 1: os._exit(3)\nif data["id"] == "c7": os._exit(0)',
    10,
  );
  expect([byId.c5.status, byId.c7.status]).toEqual(["pass", "error"]);
  expect(run.problems).toEqual([{ kind: "unstable-adapter", message: expect.stringContaining("code 3") }]);
});

test("hangs on several processes at once are each their own case's error", async () => {
  const { run } = await runPython(
    'if data["id"] in ("c1", "c2", "c3", "c4", "c5"): time.sleep(600)',
    60,
    "--jobs",
    "6",
    "--timeout",
    "2s",
  );
  expect(run.summary).toMatchObject({ pass: 55, error: 5 });
  expect(run.problems).toEqual([]);
});

test("a case with steps is not blamed for the crash that the one before left behind", async () => {
  const step = (id: string) => ({ operation: "echo", input: { id }, expect: { ok: true } });
  const cwd = folder({
    "cases.json": [
      { id: "a", steps: [step("a"), step("last")] },
      { id: "b", steps: [step("b"), step("b")] },
    ],
    "adapter.py": python('if data["id"] == "last": print(json.dumps(reply), flush=True); time.sleep(0.2); os._exit(1)'),
  });
  const { code, statuses } = await runReport(["cases.json", "--impl", "python3 adapter.py"], { cwd });
  expect([code, statuses]).toEqual([1, { a: "pass", b: "pass" }]);
});

test("a rejection that a module leaves unhandled fails the run, also after its last case", async () => {
  const cwd = folder({
    "cases.json": cases(1),
    "a.mjs":
      'export function execute(_, result) { if (result.id) Promise.reject(new Error("lost")); return { ok: true, result }; }',
  });
  expect((await runReport(["cases.json", "--impl", "a.mjs"], { cwd })).code).toBe(1);
});

test("an adapter that keeps dying is given up on, and a known failure excuses no case that never ran", async () => {
  const cwd = folder({
    "cases.json": cases(300),
    "a.sh": `read -r line; echo '{"id":'$(echo "$line" | tr -cd 0-9)',"ok":false}'; read -r line; exit 1`,
    "known.yaml": "- { id: '*', reason: all }",
  });
  const { code, run, byId } = await runReport(["cases.json", "--impl", "sh a.sh", "--known", "known.yaml"], { cwd });
  expect(run.summary.error).toBe(300);
  expect(byId.c0).toMatchObject({ reason: { kind: "crash" }, known: "all" });
  expect(byId.c299.reason.kind).toBe("not-run");
  expect(byId.c299.known).toBeUndefined();
  expect(run.problems.map(({ kind }) => kind)).toContain("gave-up");
  expect(code).toBe(1);
});

test("time spent queued behind other calls does not count", async () => {
  const { code } = await runPython("time.sleep(0.1)", 25, "--timeout", "1500ms");
  expect(code).toBe(0);
});

test("log lines on stdout give one warning and spoil nothing", async () => {
  const { code, run } = await runPython(`print("working")\nprint('{"level": "info", "id": 1}')`, 20);
  expect(run.warnings).toEqual([{ kind: "log-lines", message: expect.any(String) }]);
  expect(code).toBe(0);
});

test.each([
  ["a repeated id", 'if count == 3: print(json.dumps(reply)); reply["ok"] = False'],
  ["an unknown id", 'if count == 2: print(json.dumps({"id": 999, "ok": True}))'],
])("%s is a problem of the run, and changes no case", async (_, body) => {
  const { code, run } = await runPython(body, 3);
  expect(run.summary.pass).toBe(3);
  expect(run.problems).toEqual([{ kind: "stray-reply", message: expect.any(String) }]);
  expect(code).toBe(1);
});

test("--jobs starts that many long-lived processes, and the results stay in suite order", async () => {
  const { run } = await runPython('data["pid"] = os.getpid()', 60, "--jobs", "3");
  expect(new Set(run.results.map(({ answer }) => answer.result.pid)).size).toBe(3);
  expect(run.results.map(({ id }) => id)).toEqual(cases(60).map(({ id }) => id));
});

test("awkward values reach Python and come back unchanged", async () => {
  const input = String.raw`{"f":1.0,"big":9007199254740993,"z":-0.0,"__proto__":{"a":1},"s":"a\u0000b\u2028c"}`;
  const cwd = folder({
    "cases.json": `[{"id":"same","operation":"echo","input":${input},"expect":{"result":{"$exact":${input}}}},
      {"id":"off by one","operation":"echo","input":9007199254740993,"expect":{"result":9007199254740992}},
      {"id":"by value","operation":"echo","input":[1.0,-0.0,1e2],"expect":{"result":[1,0,100]}}]`,
    "adapter.py": python(),
  });
  const { statuses, stdout } = await runReport(["cases.json", "--impl", "python3 adapter.py"], { cwd });
  expect(statuses).toEqual({ same: "pass", "off by one": "fail", "by value": "pass" });
  expect(stdout).toContain(`"result":${input}`);
});

test("a module that changes its input, prints replies or returns NaN gains nothing", async () => {
  const cwd = folder({
    "cases.json": [
      { id: "mutates", operation: "mutate", input: { a: 1 }, expect: { result: { $ref: "input.a" } } },
      { id: "nan", operation: "nan", expect: { result: null } },
      { id: "map", operation: "map", expect: { result: { $exact: {} } } },
      { id: "bigint", operation: "big", expect: { result: { $type: "integer" } } },
    ],
    "a.mjs": `export function execute(operation, input) {
      for (let id = 1; id < 9; id++) console.log(JSON.stringify({ id, ok: true, result: 1 }));
      input.a = 2;
      return { ok: true, result: { mutate: 2, nan: NaN, map: new Map([[1, 2]]), big: 2n ** 64n }[operation] };
    }`,
  });
  const { statuses, run } = await runReport(["cases.json", "--impl", "a.mjs"], { cwd });
  expect(statuses).toEqual({ mutates: "fail", nan: "error", map: "error", bigint: "pass" });
  expect([...run.problems, ...run.warnings]).toEqual([]);
});

test.each([
  ["./missing.mjs", 'no file or program "./missing.mjs"'],
  ["broken.mjs", "broken.mjs:2: cannot be loaded"],
  ["empty.mjs", "exports no `execute`"],
  ["empty.mjs#other", 'no export "other"'],
  ["python3 missing.py", "missing.py"],
  ["exec:sh -c 'exit 4'", "exited with code 4"],
  ["adapter.py", "python3 adapter.py"],
  ["sh -c 'oops", "Close each quote"],
])("--impl %s will not start: exit 2", async (impl, message) => {
  const cwd = folder({
    "cases.json": cases(1),
    "broken.mjs": "\nexport function (",
    "empty.mjs": "",
    "adapter.py": "",
  });
  const { code, stderr } = await concordat(["run", "cases.json", "--impl", impl, "--reporter", "json=report.json"], {
    cwd,
  });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(STACK_TRACE);
  expect(readdirSync(cwd).filter((name) => name.includes("report"))).toEqual([]);
  expect(code).toBe(2);
});

test.runIf(process.platform === "linux")("a program that opens /dev/stdin by name is told what to do", async () => {
  const cwd = folder({ "cases.json": cases(1), "adapter.py": 'open("/dev/stdin")' });
  const { code, stderr } = await concordat(["run", "cases.json", "--impl", "python3 adapter.py"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("Use the standard streams")]);
});

test.each(["SIGINT", "SIGTERM"] as const)("%s leaves no process, and an incomplete report", async (signal) => {
  const body =
    'if count == 3: import subprocess; open("pids", "w").write(f"{os.getpid()} {subprocess.Popen([\'sleep\', \'600\']).pid}"); time.sleep(600)';
  const cwd = folder({ "cases.json": cases(5), "adapter.py": python(body) });
  const { child, done } = start(
    [
      process.execPath,
      CLI,
      "run",
      "cases.json",
      "--impl",
      "python3 adapter.py",
      "--timeout",
      "5m",
      "--reporter",
      "json=report.json",
    ],
    { cwd },
  );
  await until(() => existsSync(join(cwd, "pids")) && read(cwd, "pids"));
  expect(existsSync(join(cwd, "report.json"))).toBe(false);
  child.kill(signal);
  expect((await done).code).toBe(130);
  const report = readJson(cwd, "report.json");
  expect(report.complete).toBe(false);
  expect(report.runs[0].results.map(({ status, reason }) => reason?.kind ?? status)).toEqual([
    "pass",
    "pass",
    "not-run",
    "not-run",
    "not-run",
  ]);
  await until(() => !read(cwd, "pids").split(" ").map(Number).some(isAlive), "the processes to end");
});

test("a closed pipe prints no stack trace, and the files are still written", async () => {
  const cwd = folder({ "suite/cases.json": cases(9000), "echo.mjs": echoModule() });
  const { stdout, stderr } = await exec(
    [
      "sh",
      "-c",
      `"$0" "$1" run ${ECHO.join(" ")} --reporter tap --reporter json=r.json | head -1`,
      process.execPath,
      CLI,
    ],
    { cwd },
  );
  expect([stdout, stderr]).toEqual(["TAP version 14\n", ""]);
  expect(readJson(cwd, "r.json").runs[0].summary.pass).toBe(9000);
});

test("control characters from an adapter never reach the terminal raw", async () => {
  const cwd = folder({
    "cases.json": [failing("a"), passing("b", { operation: "throw" })],
    "a.mjs": `const evil = "\\x1b[2J\\x9b1m\\x07\\r";
      export const metadata = { implementation: evil, version: evil, capabilities: [evil] };
      export function execute(operation) { console.error(evil); if (operation === "throw") throw new Error(evil); return { ok: true, result: { id: evil } }; }`,
  });
  for (const reporter of ["pretty", "tap", "json"]) {
    const { stdout, stderr } = await concordat(["run", "cases.json", "--impl", "a.mjs", "--reporter", reporter], {
      cwd,
    });
    expect(stdout).toContain("\\u001b[2J");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

test("a replay gives the verdicts of the recorded run, and no pass for a call that it lacks", async () => {
  const suite = [
    passing("a"),
    failing("b"),
    passing("c", { operation: "throw" }),
    passing("d", { operation: "decline" }),
    passing("e", { requires: ["y"] }),
  ];
  const cwd = folder({
    "suite/cases.json": suite,
    "more.json": [{ id: "new", operation: "reject", expect: { ok: false } }],
    "echo.mjs": echoModule({ capabilities: ["x"] }),
  });
  const live = await runReport([...ECHO, "--record", "answers.jsonl"], { cwd });
  const replayed = await runReport(["suite", "--impl", "replay:answers.jsonl"], { cwd });
  expect(live.statuses).toEqual({ a: "pass", b: "fail", c: "error", d: "skip", e: "skip" });
  expect(replayed.statuses).toEqual(live.statuses);
  write(cwd, { "cut.jsonl": read(cwd, "answers.jsonl").replace(/.*\n$/, "") });
  expect((await concordat(["run", "suite", "--impl", "replay:cut.jsonl"], { cwd })).stderr).toContain("is cut short");
  expect(replayed.run.claim).toEqual(live.run.claim);
  expect((await runReport(["more.json", "--impl", "replay:answers.jsonl"], { cwd })).statuses).toEqual({
    new: "error",
  });
});
