import { once } from "node:events";
import { PassThrough } from "node:stream";
import { run } from "concordat";
import { expect, test } from "vitest";
import WebSocket from "ws";
import { concordat, folder, runReport, until } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";

const REPLY = `echo "$line" | sed 's/"operation":"[^"]*","input"/"ok":true,"result"/'`;
const ADAPTERS = {
  "lines.sh": `while read -r line; do echo "working with $API_TOKEN" >&2; ${REPLY}; done`,
  "a.mjs": `export const metadata = {};
    export function execute(_, result) { console.log("working with", process.env.API_TOKEN); debugger; return { ok: true, result }; }`,
};
const env = { API_TOKEN: "HUSH-HUSH" };

test.each(["a.mjs", "sh lines.sh", "exec:sh lines.sh"])("--trace shows the calls of %s one at a time", async (impl) => {
  const cwd = folder({ "cases.json": [passing("a"), passing("b")], ...ADAPTERS });
  const flags = ["--impl", impl, "--trace", "--jobs", "2", "--timeout", "none"];
  const { code, stderr } = await runReport(["cases.json", ...flags], { cwd, env });
  const lines = stderr.trimEnd().split("\n");
  expect(lines.filter((line) => /^[→←] [ab] /.test(line))).toEqual([
    '→ a  echo {"id":"a"}',
    '← a  {"ok":true,"result":{"id":"a"}}',
    '→ b  echo {"id":"b"}',
    '← b  {"ok":true,"result":{"id":"b"}}',
  ]);
  expect([code, lines.filter((line) => line === "  │ working with [redacted]").length]).toEqual([0, 3]);
});

test("a run of one case that does not pass shows what the implementation printed", async () => {
  const cwd = folder({ "cases.json": [passing("a"), failing("b")], ...ADAPTERS });
  const shown = async (...flags: string[]) =>
    (await concordat(["run", "cases.json", "--impl", "sh lines.sh", ...flags], { cwd, env })).stdout;
  expect(await shown("--filter", "b")).toContain("stderr   │ working with [redacted]");
  expect((await shown("--filter", "a")) + (await shown())).not.toContain("working");
});

test("list gives each case's calls, and the requests that need no earlier answer", async () => {
  const step = (input: object) => ({ operation: "op", input, expect: { ok: true } });
  const steps = [
    { name: "one", ...step({ n: 1 }) },
    step({ n: { $from: "one.result" } }),
    step({ $literal: { $from: 3 } }),
  ];
  const cwd = folder({ "cases.json": [passing("a"), { id: "b", steps }, passing("c", { skip: "later" })] });
  const list = async (flag: string) => (await concordat(["list", "cases.json", flag], { cwd })).stdout;
  expect(JSON.parse(await list("--json"))).toMatchObject([passing("a"), { steps }, { id: "c" }]);
  expect((await list("--requests")).split("\n")).toEqual([
    '{"id":1,"operation":"meta.claim","input":{}}',
    '{"id":2,"operation":"echo","input":{"id":"a"}}',
    '{"id":3,"operation":"op","input":{"n":1}}',
    '{"id":4,"operation":"op","input":{"$from":3}}',
    "",
  ]);
});

test.each(["NODE_PATH=lib node a.mjs", "DEBUG=true sh lines.sh", "SHELL=sh node a.mjs"])(
  "--impl '%s' points to env",
  async (impl) => {
    const cwd = folder({ "cases.json": [passing("a")], ...ADAPTERS });
    const { code, stderr } = await concordat(["run", "cases.json", "--impl", impl], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining("--impl 'env ")]);
  },
);

test("a variable whose value is the name of a trivial program is refused before anything starts", async () => {
  const { stderr } = await concordat(["run", "--impl", "NODE_ENV=test node a.mjs"], { cwd: folder({}) });
  expect(stderr).toContain("--impl 'env NODE_ENV=");
});

test("a debugger stops in a module's code, for longer than the case may take", async () => {
  const cwd = folder({ "cases.json": [passing("a", { timeout: "1ms" })], ...ADAPTERS });
  let printed = "";
  const stderr = new PassThrough({ encoding: "utf8" }).on("data", (text) => (printed += text));
  const implementations = { a: { command: `${cwd}/a.mjs`, env: { NODE_OPTIONS: "--inspect-port=0" } } };
  const running = run(`${cwd}/cases.json`, { implementations, inspectBrk: true, io: { stdout: stderr, stderr } });
  await until(() => /ws:\S+\n/.test(printed), "the debugger's address");
  const socket = new WebSocket(/ws:\S+/.exec(printed)[0]);
  const send = (method: string) => socket.send(JSON.stringify({ id: 1, method }));
  const stoppedIn = [];
  socket.on("error", () => {});
  socket.on("message", (text) => {
    const { method, params } = JSON.parse(text);
    if (method !== "Debugger.paused") return;
    stoppedIn.push(params.callFrames[0].functionName);
    send("Debugger.resume");
  });
  await once(socket, "open");
  for (const method of ["Debugger.enable", "Runtime.runIfWaitingForDebugger"]) send(method);
  expect([(await running).exitCode, stoppedIn.at(-1)]).toEqual([0, "execute"]);
});
