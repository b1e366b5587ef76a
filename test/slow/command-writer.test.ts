import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { concordat, folder, isAlive, ROOT, read, runReport, STACK_TRACE, until } from "../support/cli.ts";

const GIT = join(ROOT, "examples/git/contract.ts");

/** A Python writer for the git contract, which overrides some of these functions. */
const python = (changes: string) => `
import json, os, subprocess, sys, time

def run(argv, **how): return subprocess.run(host + argv, capture_output=True, **how)
def git(argv, stdin=None): return run(argv, input=stdin, text=True).stdout
def send(step): return git(step["action"].split() + step["args"], step.get("input"))
def ok(result=None): return {"ok": True, "result": result}
def claim(_): return ok({"implementation": "py"})
def write(step): return ok(send(step))
def facts(_): return ok("nothing")
def start(given):
    global host, state
    host, state = given["host"], given["stateDir"]
    return ok()

${changes}

# Unbuffered, so that the requests that wait are still there for a host to take.
for line in open(0, "rb", buffering=0):
    request = json.loads(line)
    name = request["operation"].split(".")[1]
    method = globals().get("start" if name == "open" else name, lambda _: {"unavailable": name})
    print(json.dumps({"id": request["id"], **method(request["input"])}), flush=True)
    if name == "close": sys.exit(0)
`;

async function runPython(changes: string, ...flags: string[]) {
  const cwd = folder({ "writer.py": python(changes) });
  return { cwd, ...(await runReport([GIT, "--impl", "python3 writer.py", ...flags], { cwd })) };
}

const messagesOf = (result) => result.mismatches.map(({ message }) => message);

describe("a sound writer passes", () => {
  test("with the host's stdin inherited and left blocking, no optional methods, and an exit of its own after close", async () => {
    const { code, run } = await runPython(
      `
def facts(_):
    git(["for-each-ref"])
    call = subprocess.Popen(host + ["for-each-ref"], stdout=subprocess.DEVNULL)
    while call.poll() is None: assert os.get_blocking(0); time.sleep(0.001)
    return ok(1)`,
      "--jobs",
      "3",
    );
    expect(run).toMatchObject({ summary: { pass: 8, skip: 1, total: 9 }, problems: [], warnings: [] });
    expect(code).toBe(0);
  });

  test("with the host's stdin left open, and null for an option", async () => {
    const { code, run } = await runPython(`
def claim(_): return ok({"implementation": "py", "options": {"actions": ["tag"], "privateState": None, "timeoutMs": 6e4}})
def git(argv, stdin=None): return subprocess.Popen(host + argv, stdin=os.pipe()[0], stdout=subprocess.PIPE, text=True).communicate()[0]`);
    expect(run).toMatchObject({ claim: { implementation: "py" }, summary: { pass: 5, skip: 4 } });
    expect(code).toBe(0);
  });
});

test("the host command passes on words, stdin, bytes and the exit status, and runs in the workspace", async () => {
  const cwd = folder({
    "contract.mjs": `import { defineContract } from ${JSON.stringify(join(ROOT, "dist/writers.js"))};
      import { writeFileSync } from "node:fs";
      export default defineContract({
        name: "shell", host: { command: ["sh", "-c"], output: "text" }, isRead: ([script]) => script !== "true",
        setup: ({ dir }) => writeFileSync(dir + "/here", "the workspace"),
        actions: { true: { argv: () => ({ args: [] }) } }, steps: [{ id: "nothing", action: "true" }],
      });`,
    "writer.py": python(`
def facts(_):
    data = bytes(range(256)) * 4096
    echoed = run(["cat; cat here >&2; exit 3"], input=data)
    words = ["", "--help", "a b+c&d=%20", "é\\n😀", "x" * 100000]
    assert (echoed.stdout == data, echoed.stderr, echoed.returncode) == (True, b"the workspace", 3)
    assert git(['printf "%s|" "$@"', "sh"] + words) == "|".join(words) + "|"
    assert run(["kill -9 $$"]).returncode == 125
    return ok(1)`),
  });
  const { code, byId } = await runReport(["contract.mjs", "--impl", "python3 writer.py"], { cwd });
  expect(byId["after/facts"].reason).toBeUndefined();
  expect(code).toBe(0);
});

test("memory fails amnesia, and other mistakes fail their own cases", async () => {
  const { code, byId, statuses } = await runPython(`
written = []
def write(step):
    written.append(step["id"])
    if step["id"] == "note": step["input"] = "Untested"
    if step["id"] == "tag": step["input"] = "unasked"
    if step["id"] == "deploy": git(["for-each-ref"])
    open(state + "/log", "w").close()
    return ok(send(step))
def facts(_): return ok({"writes": len(written)})
def holds(_): return {"ok": False, "error": "no such operation"}`);
  expect(messagesOf(byId["step/note"])).toEqual([expect.stringMatching(/sent "Untested" on the stdin/)]);
  expect(messagesOf(byId["step/tag"])).toEqual([expect.stringMatching(/sent "unasked" .* where the step has nothing/)]);
  expect(messagesOf(byId["step/deploy"])).toEqual([expect.stringMatching(/made 2 calls/)]);
  expect(messagesOf(byId["after/state"])).toEqual([expect.stringMatching(/the file log in stateDir is not declared/)]);
  expect(messagesOf(byId["after/amnesia"])).toEqual([expect.stringMatching(/at writes it was 8, and is now 0/)]);
  expect(byId["after/holds"].reason.message).toMatch(/ok: false, "no such operation".*"unavailable"/);
  expect(statuses).toMatchObject({ "after/concurrent": "pass", "after/facts": "pass" });
  expect(code).toBe(1);
});

test("a write is never sent twice, reads on opening again count against no step, and a leaked child ends", async () => {
  const { code, cwd, byId, statuses } = await runPython(`
open_writer = start
def start(given): return (open_writer(given), git(["for-each-ref"]))[0]
def write(step):
    with open("sent", "a") as log: log.write(step["id"] + " ")
    if step["id"] == "note":
        with open("pid", "w") as pid: pid.write(str(subprocess.Popen(["sleep", "600"]).pid))
        send(step)
        raise Exception("after the write")
    if step["id"] == "deploy": return {"unavailable": "not today"}
    if step["id"] == "deploy-a": sys.exit(0)
    return ok(send(step))`);
  expect(byId["step/note"].reason).toMatchObject({ kind: "crash", stderr: expect.stringMatching(/after the write/) });
  expect(byId["step/deploy"].reason.message).toMatch(/write\(\) is unavailable \(not today\)/);
  expect(byId["after/concurrent"].reason.message).toMatch(/deploy-a: write\(\) gave no answer: .* exited with code 0/);
  expect(statuses).toMatchObject({ "step/tag": "pass", "after/amnesia": "pass", "after/readBack": "pass" });
  expect(read(cwd, "sent")).toBe("note tag deploy deploy-a ");
  expect(code).toBe(1);
  await until(() => !isAlive(Number(read(cwd, "pid"))), "the end of the writer's child");
});

test("a writer that will not start again passes nothing that needs it", async () => {
  const { code, statuses } = await runPython(`
def claim(_): return ok({"options": {"actions": ["tag"]}})
if os.path.exists("started"): sys.exit(1)
open("started", "w").close()`);
  expect(statuses).toMatchObject({ "step/tag": "pass", "after/amnesia": "error" });
  expect(code).toBe(1);
});

test.each([
  ["an ordinary adapter", "del start", "python3 writer.py", /did not start: writer.open is unavailable/],
  [
    "a misspelled option",
    `def claim(_): return ok({"options": {"action": ["tag"]}})`,
    "python3 writer.py",
    /writer.py: the writer's options are wrong:\n.*did you mean "actions"/,
  ],
  ["a Bowtie harness", "", "bowtie:python3 writer.py", /a writer is a module or a command/],
])("%s exits 2", async (_, changes, impl, message) => {
  const cwd = folder({ "writer.py": python(changes) });
  const { code, stderr } = await concordat(["run", GIT, "--impl", impl], { cwd });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(STACK_TRACE);
  expect(code).toBe(2);
});
