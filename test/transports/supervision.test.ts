import { existsSync } from "node:fs";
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
} from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";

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
  const cwd = folder({
    "cases.json": cases(60).map((one, index) => (index < 5 ? { ...one, timeout: "200ms" } : one)),
    "adapter.py": python('if data["id"] in ("c0", "c1", "c2", "c3", "c4"): time.sleep(600)'),
  });
  const flags = ["--jobs", "6", "--timeout", "1m"];
  const { run } = await runReport(["cases.json", "--impl", "python3 adapter.py", ...flags], { cwd });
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
    "cases.json": [...cases(30), passing("c299")],
    "a.sh": `read -r line; echo '{"id":'$(echo "$line" | tr -cd 0-9)',"ok":false}'; read -r line; exit 1`,
    "known.yaml": "- { id: c0, reason: all }\n- { id: c299, reason: all }",
  });
  const { code, run, byId } = await runReport(["cases.json", "--impl", "sh a.sh", "--known", "known.yaml"], { cwd });
  expect(run.summary.error).toBe(31);
  expect(byId.c0).toMatchObject({ reason: { kind: "crash" }, known: "all" });
  expect(byId.c299.reason.kind).toBe("not-run");
  expect(byId.c299.known).toBeUndefined();
  expect(run.problems.map(({ kind }) => kind)).toContain("gave-up");
  expect(code).toBe(1);
});

test("known crashes and hangs never make the run give up, and explain no other crash", async () => {
  const cwd = folder({
    "cases.json": ["poison", "victim", "other", ...cases(25).map(({ id }) => id)].map((id) => passing(id)),
    "a.sh": `while read -r line; do
      case $line in *poison*) sick=1 ;; *victim*) [ "$sick" ] && exit 1 ;; *'"id":"c'*) exit 1 ;; esac
      echo "$line" | sed 's/"operation":"[^"]*","input"/"ok":true,"result"/'
    done`,
    "known.yaml": "- { id: 'c*', reason: crashes }",
  });
  const { code, run } = await runReport(["cases.json", "--impl", "sh a.sh", "--known", "known.yaml"], { cwd });
  expect(run.summary).toMatchObject({ pass: 3, error: 25, known: 25 });
  expect([code, run.problems.map(({ kind }) => kind)]).toEqual([1, ["unstable-adapter"]]);
});

test.each([
  ["kill -ABRT $$", 1, "problems"],
  ["exit 139", 1, "problems"],
  ["exit 1", 0, "warnings"],
])("`%s` after the last answer exits %i", async (ending, exit, list) => {
  const cwd = folder({
    "cases.json": cases(1),
    "a.sh": `ulimit -c 0; while read -r line; do echo "$line" | sed 's/"operation":"[^"]*","input"/"ok":true,"result"/'; done; ${ending}`,
  });
  const { code, run } = await runReport(["cases.json", "--impl", "sh a.sh"], { cwd });
  expect([code, run[list].length]).toEqual([exit, 1]);
});

test("our own lack of descriptors delays calls, or stops the run, and is never the adapter's crash", async () => {
  const cwd = folder({ "cases.json": cases(60) });
  const once = `sh ${join(import.meta.dirname, "fixtures/once.sh")}`;
  const run = (impl: string) =>
    exec(
      [
        "sh",
        "-c",
        'ulimit -n 100; exec "$@"',
        "sh",
        process.execPath,
        CLI,
        "run",
        "cases.json",
        "--jobs",
        "60",
        "--impl",
        impl,
      ],
      { cwd },
    );
  expect(await run(`exec:${once}`)).toMatchObject({ code: 0, stdout: expect.stringContaining("60 pass") });
  expect(await run(`stdio:${once}`)).toMatchObject({ code: 2, stderr: expect.stringContaining("--jobs") });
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
  const { code, stderr } = await concordat(["run", "cases.json", "--impl", impl], { cwd });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(STACK_TRACE);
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
