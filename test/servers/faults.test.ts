import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, isAlive, read } from "../support/cli.ts";
import { asking, listen, runCases, serve } from "./support.ts";

const OK = { path: "/ok" };
const configured = (implementation: object, more: object = {}) => ({
  impl: "server",
  implementations: { server: implementation },
  ...more,
});
const script = (text: string, ...args: string[]) => ({ command: [process.execPath, "-e", text, ...args] });

async function runFaulty(cases: object[]) {
  const env = { LOG: join(folder(), "log") };
  const command = [process.execPath, join(import.meta.dirname, "fixtures/faulty-server.mjs")];
  const ran = await runCases(cases, configured({ command, env }, { maxAnswer: "1MiB", timeout: "60s" }));
  const log = read(env.LOG).trimEnd().split("\n");
  const starts = log.filter((line) => line.startsWith("started")).map((line) => line.split(" ").slice(1).map(Number));
  return { ...ran, log, starts };
}

const FAULTS = {
  hang: "timeout",
  busy: "timeout",
  "endless-events": "timeout",
  reset: "crash",
  close: "crash",
  exit: "crash",
  "die-mid-body": "crash",
  "cut-chunks": "crash",
  "endless-body": "limit",
  "endless-headers": "limit",
  "not-http": "protocol",
  "bad-chunk": "protocol",
  "long-body": "protocol",
  "two-lengths": "protocol",
};

test("each fault is its own case's error, nothing is sent twice, and no process or port is left", async () => {
  const cases = Object.entries(FAULTS).flatMap(([fault, kind]) => [
    { ...asking(fault, { method: "POST", path: `/${fault}` }), timeout: kind === "timeout" ? "700ms" : undefined },
    asking(`after ${fault}`, OK),
  ]);
  const { outcomes, problems, byId, log, starts } = await runFaulty([asking("first", OK), ...cases]);
  expect(outcomes).toEqual(Object.fromEntries([{ id: "first" }, ...cases].map(({ id }) => [id, FAULTS[id] ?? "pass"])));
  expect(problems).toEqual([]);
  expect(byId.exit.reason).toMatchObject({ cause: { kind: "exit", code: 3 }, stderr: "last words" });
  const posts = log.filter((line) => line.startsWith("POST"));
  expect(posts).toEqual([...new Set(posts)]);
  expect(starts.length).toBeGreaterThan(2);
  expect(starts.filter(([pid]) => isAlive(pid))).toEqual([]);
  const [, port] = starts.at(-1);
  await expect(once(connect(port, "127.0.0.1"), "connect")).rejects.toThrow("ECONNREFUSED");
});

test("a server that drops a connection keeps its state, and a fresh case gets a new one", async () => {
  const { outcomes } = await runFaulty([
    asking("reset"),
    asking("second", OK, { json: 2 }),
    { ...asking("fresh", OK, { json: 1 }), fresh: true },
  ]);
  expect(outcomes).toEqual({ reset: "crash", second: "pass", fresh: "pass" });
});

test("a server that exits at start, or never listens, is refused with its last output", async () => {
  const exits = script('console.log("no database"); process.exitCode = 1');
  await expect(runCases([asking("a")], configured(exits))).rejects.toThrow(/exited with code 1.*no database/s);
  const idles = { command: ["sh", "-c", "echo warming up; sleep 600"] };
  await expect(runCases([asking("a")], configured(idles, { startTimeout: "1s" }))).rejects.toThrow(
    /not ready within 1s: nothing listens on port \d+.*warming up/s,
  );
});

test("an address where nothing listens is refused", async () => {
  const server = createServer();
  const impl = await listen(server);
  server.close();
  await expect(runCases([asking("a")], { impl, startTimeout: "300ms" })).rejects.toThrow(
    /did not start.*\nCheck the address/,
  );
});

test("an address that fails at TLS gets advice on it", async () => {
  const impl = (await listen(createServer((socket) => socket.end("HTTP/1.1 400 No\r\n\r\n")))).replace("http", "https");
  await expect(runCases([asking("a")], { impl })).rejects.toThrow(/write http:.*NODE_EXTRA_CA_CERTS/);
});

test("a command gets its port as {port}, and no case runs before `ready` answers 2xx", async () => {
  const server = script(
    `let asked = 0;
    require("http").createServer((request, response) => {
      if (request.url === "/health") asked++;
      response.writeHead(asked < 3 ? 503 : 200).end(String(asked));
    }).listen(process.argv[1].slice(2), "localhost");`,
    "p={port}",
  );
  const { outcomes } = await runCases([asking("a", OK, { json: 3 })], configured({ ...server, ready: "/health" }));
  expect(outcomes).toEqual({ a: "pass" });
});

test("`finally` reaches a running server after a request that hung", async () => {
  const seen: string[] = [];
  const impl = await serve(({ method }, response) => seen.push(method) && method === "DELETE" && response.end());
  const hangs = {
    id: "a",
    timeout: "1s",
    steps: [{ request: { method: "POST" }, response: { status: 201 } }],
    finally: [{ request: { method: "DELETE" } }],
  };
  expect([(await runCases([hangs], { impl })).outcomes, seen]).toEqual([{ a: "timeout" }, ["POST", "DELETE"]]);
});
