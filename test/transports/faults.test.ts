import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, isAlive, read, runReport, until } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const NODE = process.execPath;

const TARGETS = {
  module: join(FIXTURES, "faults.mjs"),
  stdio: `stdio:${NODE} ${FIXTURES}/lines.mjs`,
  "stdio, out of order": `stdio:${NODE} ${FIXTURES}/lines.mjs --concurrent`,
  exec: `exec:sh ${FIXTURES}/once.sh ${NODE}`,
};

const KINDS = {
  hang: "timeout",
  busy: "timeout",
  throw: "threw",
  exit0: "crash",
  exit3: "crash",
  signal: "crash",
  memory: "crash",
  malformed: "protocol",
  huge: "limit",
};

/** The faulty case expects a rejection, which no fault may pass for. */
const suiteWith = (fault: string) => ({
  "cases.json": Array.from({ length: 200 }, (_, index) =>
    passing(`c${index}`, index === 37 ? { input: { fault }, expect: { ok: false } } : {}),
  ),
});

const flags = (kind: string) => ["--timeout", kind === "timeout" ? "1500ms" : "60s", "--max-answer", "1MiB"];

describe.each(Object.entries(TARGETS))("%s", (transport, target) => {
  test.each(Object.entries(KINDS))("%s at one case of 200 is that case's error", async (fault, kind) => {
    const cwd = folder(suiteWith(fault));
    const env = { PID_FILE: join(cwd, "pids"), NODE_OPTIONS: "--max-old-space-size=64" };
    const { code, run, byId } = await runReport(["cases.json", "--impl", target, ...flags(kind)], { cwd, env });
    expect(run.summary).toMatchObject({ pass: 199, error: 1 });
    expect(run.problems).toEqual([]);
    // One process for each call may exit 0; its fault is that it gave no reply.
    expect(byId.c37.reason.kind).toBe(transport === "exec" && fault === "exit0" ? "protocol" : kind);
    if (fault !== "memory") expect(byId.c37.reason.stderr).toContain(`about to ${fault}`);
    expect(code).toBe(1);
    const pids = read(env.PID_FILE).trim().split("\n").map(Number);
    expect(pids.length).toBeGreaterThan(1);
    await until(() => !pids.some(isAlive), "every child and grandchild to end");
  });
});

async function serve(handle): Promise<string> {
  const server = createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request) body += chunk;
    handle(JSON.parse(body), response, request);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

const echo = (input, response) => response.end(JSON.stringify({ ok: true, result: input }));

describe("http", () => {
  const FAULTS = {
    hang: ["timeout", () => {}],
    throw: ["threw", (response) => response.end('{"threw":"boom"}')],
    status: ["protocol", (response) => response.writeHead(500).end('{"ok":false}')],
    reset: ["crash", (response) => response.socket.destroy()],
    "cut off": [
      "crash",
      (response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.socket.destroy()),
    ],
    malformed: ["protocol", (response) => response.end("<html>")],
    huge: ["limit", (response) => echo("x".repeat(3_000_000), response)],
  };

  test.each(Object.entries(FAULTS))("%s at one case of 200 is that case's error", async (fault, [kind, misbehave]) => {
    const address = await serve(({ input }, response) => (input.fault ? misbehave(response) : echo(input, response)));
    const { code, run, byId } = await runReport(["cases.json", "--impl", address, ...flags(kind)], {
      cwd: folder(suiteWith(fault)),
    });
    expect(run.summary).toMatchObject({ pass: 199, error: 1 });
    expect(run.problems).toEqual([]);
    expect(byId.c37.reason.kind).toBe(kind);
    expect(code).toBe(1);
  });

  test("a connection that breaks once is not retried in silence", async () => {
    let hasBroken = false;
    const address = await serve(({ input }, response) => {
      if (input.id !== "c5" || hasBroken) return echo(input, response);
      hasBroken = true;
      response.socket.destroy();
    });
    const cwd = folder({ "cases.json": Array.from({ length: 20 }, (_, index) => passing(`c${index}`)) });
    const { code, run } = await runReport(["cases.json", "--impl", address], { cwd });
    expect([code, run.problems[0].kind]).toEqual([1, "unstable-adapter"]);
  });

  test("sends the headers, reuses its sockets, and keeps within --jobs", async () => {
    const seen = { sockets: new Set(), tokens: new Set(), open: 0, most: 0 };
    const address = await serve(({ input }, response, request) => {
      seen.sockets.add(request.socket);
      seen.tokens.add(request.headers.authorization);
      seen.most = Math.max(seen.most, ++seen.open);
      setTimeout(() => echo(input, response, seen.open--), 3);
    });
    const cwd = folder({ "cases.json": Array.from({ length: 100 }, (_, index) => passing(`c${index}`)) });
    const { code, stdout } = await runReport(
      ["cases.json", "--impl", address, "--jobs", "3", "--header", "Authorization: Bearer sesame"],
      { cwd },
    );
    expect(code).toBe(0);
    expect([...seen.tokens]).toEqual(["Bearer sesame"]);
    expect(seen.most).toBeGreaterThan(1);
    expect(seen.most).toBeLessThanOrEqual(3);
    expect(seen.sockets.size).toBeLessThan(30);
    expect(stdout).not.toContain("sesame");
  });
});
