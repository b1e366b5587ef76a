import { once } from "node:events";
import { createServer } from "node:net";
import { run } from "concordat";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../support/cli.ts";
import { logged, outcomesOf, split, suiteOf } from "./peers.ts";

const HELLO = { receive: { $regex: "^hello" } };
const ANY_LINE = { receive: { $type: "string" } };
const raw = (text: string) => ({ send: `RAW ${JSON.stringify(text)}` });
const server = (more?) => logged("line-server.mjs", ["{port}"], more);

/** A server in this process, which is given as an address. */
async function running(onConnection) {
  const listener = createServer((socket) => onConnection(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  return `tcp://127.0.0.1:${listener.address().port}`;
}

test("a server that greets first is started once, and each case gets a new connection", async () => {
  const [cases, expected] = split({
    first: ["pass", [{ receive: "hello 1" }, { send: ["SAY ", 2, "50"], receive: 250 }]],
    blank: ["pass", [{ receive: "hello 2" }, { sendText: "SAY\r\nSAY é" }, { receive: "" }, { receive: "é" }]],
    chosen: ["pass", [raw("* 1\r\na OK\r\n"), { where: { $regex: "^a" }, receive: "a OK" }, HELLO, { receive: "* 1" }]],
    closes: ["pass", [{ send: "BYE", closed: true }, HELLO]],
    resets: ["pass", [HELLO, { send: "RESET", closed: true }]],
    closedByUs: ["pass", [{ close: true, closed: true }]],
    wrong: ["fail", [{ receive: "hello 1" }]],
    bareLineFeed: ["protocol", [HELLO, raw("a\n"), ANY_LINE]],
    notUtf8: ["protocol", [HELLO, raw("\xff\r\n"), ANY_LINE]],
    cutOff: ["protocol", [HELLO, { send: "BYE half" }, ANY_LINE]],
    junkAtTheEnd: ["protocol", [HELLO, raw("a\r\nb\n"), ANY_LINE]],
    endlessLine: ["limit", [HELLO, { send: 'FLOOD "x"' }, ANY_LINE]],
    endlessLines: ["limit", [{ send: 'FLOOD "x\\r\\n"' }, { where: "y", ...ANY_LINE }]],
    hangsUp: ["crash", [HELLO, { send: "BYE" }, ANY_LINE]],
    closedIsNotSilent: ["crash", [HELLO, { send: "BYE" }, { silence: "1m" }]],
    inTime: ["pass", [{ ...HELLO, within: "1m" }]],
    late: ["fail", [HELLO, { sendText: "IGNORE\n", ...ANY_LINE, within: "1ms" }]],
    declines: ["unavailable", [{ receive: "hi", skipIf: HELLO.receive }]],
    closesInstead: ["fail", [HELLO, { send: "BYE", ...ANY_LINE, within: "1m" }]],
    cutOffInTime: ["protocol", [HELLO, { send: "BYE half", ...ANY_LINE, within: "1m" }]],
    last: ["pass", [{ receive: "hello 21" }]],
  });
  const { options, starts, left } = server();
  const { outcomes, problems, byId } = await outcomesOf(suiteOf("crlf-lines", cases), {
    ...options,
    maxAnswer: "64KiB",
  });
  expect([outcomes, problems, starts().length, await left()]).toEqual([expected, [], 1, []]);
  expect(byId.late.mismatches[0].message).toContain("sendText wrote a line that ends in LF");
});

test("a server that ends or hangs is started again, and only its own case is blamed", async () => {
  const [cases, expected] = split({
    crashIsNoClose: ["crash", [HELLO, { send: "EXIT 3", closed: true }]],
    crashIsNoMiss: ["crash", [HELLO, { send: "EXIT 3", ...ANY_LINE, within: "1m" }]],
    crashesAfterItsReply: ["crash", [HELLO, { send: "CRASH_AFTER", receive: "ok" }]],
    exitsAsAsked: ["pass", [{ send: "EXIT 1", exit: 1 }, { closed: true }]],
    spins: ["timeout", { timeout: "200ms", steps: [{ send: "SPIN" }, { where: "x", ...ANY_LINE }] }],
    crashesAtClose: ["pass", [{ receive: "hello 1" }, { send: "CRASH_AT_CLOSE", receive: "ok" }]],
    after: ["pass", [{ receive: "hello 1" }]],
    fresh: ["pass", { fresh: true, receive: "hello 1" }],
  });
  const { options, left } = server();
  const { outcomes, problems } = await outcomesOf(suiteOf("crlf-lines", cases), options);
  expect([outcomes, await left()]).toEqual([expected, []]);
  expect(problems).toEqual([{ kind: "unstable-adapter", message: expect.stringContaining("code 4") }]);
});

test("a server that accepts one connection serves every case, where the config's address says that it listens", async () => {
  const { options } = logged("line-server.mjs", [], { env: { ONCE: "1" }, address: "tcp://127.0.0.1:{port}" });
  const suite = suiteOf("lines", { a: [{ receive: "hello 1\r" }], b: [{ receive: "hello 1\r" }] });
  expect(await outcomesOf(suite, options)).toMatchObject({ exitCode: 0, outcomes: { a: "pass", b: "pass" } });
});

test.each(["json-lines", "content-length", "lines"])(
  "%s reaches a running server, and leaves no connection",
  async (protocol) => {
    const sockets = [];
    const impl = await running((socket) => sockets.push(socket.pipe(socket)));
    const suite = suiteOf(protocol, {
      a: [{ send: "a" }, { send: "b", receive: "a" }],
      b: [{ send: "c", receive: "c" }],
      exits: [{ exit: 0 }],
    });
    expect((await outcomesOf(suite, { impl })).outcomes).toEqual({ a: "pass", b: "pass", exits: "unavailable" });
    await until(() => sockets.every(({ destroyed }) => destroyed));
    expect(sockets).toHaveLength(3);
  },
);

test("an empty line that comes in pieces is a message", async () => {
  const impl = await running((socket) =>
    socket.on("data", (data) => socket.write(String(data) === "1\n" ? "a\nb" : "\n\nc\n")),
  );
  const steps = [{ send: 1, receive: "a" }, { send: 2, receive: "b" }, { receive: "" }, { receive: "c" }];
  expect((await outcomesOf(suiteOf("lines", { a: steps }), { impl, maxAnswer: 3 })).outcomes).toEqual({ a: "pass" });
});

test("an interrupt leaves no process and no port", async () => {
  const { options, starts, left } = server();
  const interrupt = new AbortController();
  const suite = suiteOf("crlf-lines", { a: [HELLO], waits: [HELLO, { silence: "1m" }] });
  const running = run(suite, { ...options, signal: interrupt.signal }).catch(() => {});
  await until(() => starts().length > 0);
  interrupt.abort();
  await running;
  expect(await left()).toEqual([]);
});

test.each([
  ["lines", { command: "ws://localhost:1" }, "is not reached over ws:"],
  ["lines", { command: "tcp://localhost" }, "a host and a port"],
  ["lines", { command: "cat", address: "tcp://localhost:25" }, "needs {port}"],
  ["lines", { command: "tcp://localhost:1", address: "tcp://localhost:{port}" }, "already an address"],
  ["http", { command: "cat", address: "tcp://localhost:{port}" }, "such as http://localhost:{port}"],
  ["http-client", { command: "http://localhost:1" }, "Give a command"],
  ["http-client", { command: "cat" }, "Put {url} in its command"],
  [undefined, { command: "tcp://localhost:1" }, "an adapter is not reached over tcp:"],
  [undefined, { command: "cat", address: "tcp://localhost:{port}" }, "is for a suite with a `protocol`"],
])("under %s, %j is refused", async (protocol, it, message) => {
  const suite = suiteOf(protocol, { a: [{ operation: "receive", expect: { ok: true } }] });
  await expect(run(suite, { implementations: { it } })).rejects.toThrow(message);
});

test("steps that no line could meet are refused by name", async () => {
  const suite = suiteOf("lines", {
    a: [{ send: "a\nb", receive: "a" }],
    b: [{ send: { a: 1 }, receive: "a" }],
    c: [{ where: { ERROR: "x" }, silence: "1s" }],
    d: [{ closed: 1000 }],
  });
  const { message } = await run(suite, { impl: "cat" }).catch((error) => error);
  for (const part of ["raw text with sendText", "send must be text", "where must be text", "closed: "])
    expect(message).toContain(part);
});
