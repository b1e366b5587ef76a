import { createServer } from "node:net";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { asking, listen, runCases, serve } from "./support.ts";

const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n`;
const STREAM = `${OK}Content-Type: text/event-stream\r\n\r\n`;
const ABSENT = { $absent: true };

/** Gives these bytes for each path, and closes unless the path begins with /open. */
const serveBytes = (byPath: Record<string, string>) =>
  listen(
    createServer((socket) =>
      socket.once("data", (bytes) => {
        const path = String(bytes).split(" ")[1];
        socket[path.startsWith("/open") ? "write" : "end"](byPath[path], "latin1");
      }),
    ),
  );

test("each request has a connection of its own, and is sent once", async () => {
  const sockets = [];
  const impl = await serve(({ socket }, response) => response.end(String(sockets.push(socket))));
  const cases = Array.from({ length: 150 }, (_, n) => asking(`c${n}`, { method: n % 10 ? "GET" : "POST" }));
  const { exitCode } = await runCases(cases, { impl });
  expect([exitCode, sockets.length, new Set(sockets).size]).toEqual([0, 150, 150]);
});

test("a refusal that comes before the upload has ended is the answer", async () => {
  const refuse = (socket) => socket.write("HTTP/1.1 413 No\r\nContent-Length: 0\r\n\r\n", () => socket.destroy());
  const impl = await listen(createServer((socket) => socket.once("data", () => refuse(socket))));
  const { outcomes } = await runCases([asking("a", { text: "x".repeat(8e6) }, { status: 413 })], { impl });
  expect(outcomes).toEqual({ a: "pass" });
});

test("a body is read after its Content-Encoding is undone, within the limit", async () => {
  const text = '{"n":1}';
  const bodies = {
    gzip: gzipSync(text),
    deflate: deflateSync(text),
    "GZIP, br": brotliCompressSync(gzipSync(text)),
    identity: Buffer.from(text),
    "x-gzip": Buffer.from(text),
    compress: Buffer.from(text),
    br: brotliCompressSync(Buffer.alloc(100_000)),
  };
  const impl = await serve(({ headers: { coding } }, response) =>
    response.writeHead(200, { "content-encoding": coding }).end(bodies[coding]),
  );
  const cases = Object.entries(bodies).map(([coding, bytes]) =>
    asking(coding, { headers: { coding } }, { text, json: { n: 1 }, base64: bytes.toString("base64") }),
  );
  const { outcomes } = await runCases(cases, { impl, maxAnswer: "50kB" });
  expect(Object.values(outcomes)).toEqual(["pass", "pass", "pass", "pass", "fail", "fail", "limit"]);
});

test("trailers, event ids and reconnection times are seen, and `take` ends any endless body", async () => {
  const impl = await serveBytes({
    "/trailer": `${CHUNKED}Checksum: c0ffee\r\n\r\n`,
    "/garbage": `${CHUNKED}the rest of my body\r\n\r\n`,
    "/events": `${STREAM}id: 4\nretry: 1\n\ndata: a\n\ndata: b\n\nid\ndata: c\n\nretry: 2\n\n`,
    "/open-lines": `${OK}Content-Type: application/x-ndjson\r\n\r\n{}\n`,
    "/open-events": `${STREAM}data: the first\n\n`,
    "/sized": `${OK}Content-Length: 2\r\n\r\nok`,
  });
  const events = [{ id: "4", retry: 1 }, { id: "4", retry: ABSENT }, { id: "" }];
  const { outcomes, byId } = await runCases(
    [
      asking("trailer", undefined, { text: "ok", trailers: { checksum: "c0ffee" } }),
      asking("garbage"),
      asking("events", undefined, { events, retry: 2 }),
      asking("lines", { path: "/open-lines", take: 0 }, { status: 200, text: ABSENT }),
      asking("sized", { path: "/sized", take: 0 }, { text: "ok" }),
      { ...asking("short", { path: "/open-events", take: 2 }), timeout: "700ms" },
    ],
    { impl },
  );
  expect(Object.values(outcomes)).toEqual(["pass", "protocol", "pass", "pass", "pass", "timeout"]);
  expect(byId.short.reason.message).toMatch(/2 events that `take` waits for, 1 came.*the first/);
});

test("what a body is not cannot be judged where it has no text", async () => {
  const impl = await serveBytes({ "/latin": `${OK}\r\nTraceback: caf\xe9`, "/plain": `${OK}\r\nfine` });
  const traceback = { $regex: "Traceback" };
  const cases = [
    asking("inside", { path: "/latin" }, { text: { $is: { not: traceback } } }),
    asking("outside", { path: "/latin" }, { $oneOf: [{ $is: { not: { text: traceback } } }] }),
    asking("other", { path: "/latin" }, { status: { $is: { not: 500 } }, text: ABSENT }),
    asking("plain", undefined, { text: { $is: { not: traceback } } }),
  ];
  expect(Object.values((await runCases(cases, { impl })).outcomes)).toEqual(["limit", "limit", "pass", "pass"]);
});

test("a failure names the status first, and the difference from the nearest alternative", async () => {
  const impl = await serveBytes({ "/status": `${OK}\r\n`, "/either": `${STREAM}data: {"type":"text"}\n\n` });
  const json = { type: "image" };
  const cases = [
    asking("status", undefined, { headers: { location: "/" }, status: 201 }),
    asking("either", undefined, { $oneOf: [{ json }, { events: [{ json }] }] }),
  ];
  const { byId } = await runCases(cases, { impl });
  expect(byId.status.mismatches[0].path).toBe("result.status");
  expect(byId.either.mismatches).toMatchObject([{ path: "result.events[0].json.type", actual: "text" }]);
});

test("an interrupted case says that its `finally` steps were not sent", async () => {
  const interrupt = new AbortController();
  const impl = await serve(() => interrupt.abort());
  const cases = ["begun", "waiting"].map((id) => ({ ...asking(id), finally: [{ request: { method: "DELETE" } }] }));
  const { byId } = await runCases(cases, { impl, signal: interrupt.signal });
  expect(byId.begun.reason.message).toContain("`finally` steps were not sent");
  expect(byId.waiting.reason.message).not.toContain("finally");
});
