import { once } from "node:events";
import { expect, test } from "vitest";
import { folder, runReport } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { echo, serve } from "./fixtures/server.ts";

const cases = (count: number) => Array.from({ length: count }, (_, index) => passing(`c${index}`));
const runAgainst = (address: string, list: object[], ...flags: string[]) =>
  runReport(["cases.json", "--impl", address, ...flags], { cwd: folder({ "cases.json": list }) });

const FAULTS = {
  throw: ["threw", (response) => response.end('{"threw":"boom"}')],
  status: ["protocol", (response) => response.writeHead(500).end('{"ok":false}')],
  reset: ["crash", (response) => response.socket.destroy()],
  "cut off": [
    "crash",
    (response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.socket.destroy()),
  ],
  malformed: ["protocol", (response) => response.end("<html>")],
  latin1: ["protocol", (response) => response.end(Buffer.from('{"ok":false,"error":"\xe9"}', "latin1"))],
  huge: ["limit", (response) => echo("x".repeat(3_000_000), response)],
};

test("each fault is its own case's error, and no request is sent twice", async () => {
  const received: string[] = [];
  const address = await serve(({ input }, response) => {
    received.push(input.id);
    if (input.id in FAULTS) FAULTS[input.id][1](response);
    else echo(input, response);
  });
  const list = Object.keys(FAULTS).flatMap((fault) => [
    passing(fault, { expect: { ok: false } }),
    ...cases(10).map(({ id }) => passing(`${fault}-${id}`)),
  ]);
  const { run } = await runAgainst(address, list, "--max-answer", "1MiB");
  expect(run.results.map(({ status, reason }) => reason?.kind ?? status)).toEqual(
    list.map(({ id }) => FAULTS[id]?.[0] ?? "pass"),
  );
  expect(run.problems).toEqual([]);
  expect(received.sort()).toEqual(list.map(({ id }) => id).sort());
});

test("a request that gets no answer is dropped", async () => {
  let dropped: Promise<unknown>;
  const address = await serve((_, response) => (dropped = once(response, "close")));
  const { byId } = await runAgainst(address, [passing("hang", { timeout: "500ms" })]);
  expect(byId.hang.reason.kind).toBe("timeout");
  await dropped;
});

test("a server that closes each socket that it had offered to keep conforms", async () => {
  const address = await serve(({ input }, response, { socket }) =>
    echo(input, response.setHeader("connection", "keep-alive"), () => socket.end()),
  );
  expect((await runAgainst(address, cases(100))).code).toBe(0);
});

test("when a server drops all its requests, only the one that does so alone is blamed", async () => {
  const held = [];
  let hasDied = false;
  const address = await serve(({ input }, response) => {
    if (hasDied) return input.id === "c2" ? response.socket.destroy() : echo(input, response);
    hasDied = held.push(response) === 4;
    if (hasDied) for (const { socket } of held) socket.destroy();
  });
  const { run, statuses } = await runAgainst(address, cases(4));
  expect([statuses, run.problems]).toEqual([{ c0: "pass", c1: "pass", c2: "error", c3: "pass" }, []]);
});

test("calls that never reach a server that has gone are not blamed", async () => {
  const address = await serve(({ input }, response, { socket }) => {
    socket.server.close();
    echo(input, response);
  });
  const { run } = await runAgainst(address, cases(3), "--jobs", "1");
  expect(run.results.map(({ status, reason }) => reason?.kind ?? status)).toEqual(["pass", "not-run", "not-run"]);
  expect(run.problems).toEqual([{ kind: "gave-up", message: expect.stringContaining("the server stopped answering") }]);
});

test("sends the headers, and keeps --jobs requests open", async () => {
  const tokens = new Set();
  const held = [];
  const address = await serve(({ input }, response, request) => {
    tokens.add(request.headers.authorization);
    if (held.push(() => echo(input, response)) === 3) setImmediate(() => held.splice(0).map((release) => release()));
  });
  const { code } = await runAgainst(address, cases(30), "--jobs", "3", "--header", "Authorization: Bearer sesame");
  expect([code, [...tokens]]).toEqual([0, ["Bearer sesame"]]);
});
