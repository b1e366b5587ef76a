import fc from "fast-check";
import { expect, test } from "vitest";
import { toAnswer } from "../../src/adapters/transports/server/answer.ts";
import { ResponseReader } from "../../src/adapters/transports/server/response-reader.ts";
import { asking, runCases, serve } from "./support.ts";

const ABSENT = { $absent: true };

test("any status is an answer, with its body in every form that it has", async () => {
  const impl = await serve(({ url }, response) => {
    if (url === "/bytes") return response.writeHead(500).end(Buffer.from([0, 255]));
    if (url === "/events") {
      response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
      return response.write('data: {"n":1}\n\nevent: e\ndata: 2\n\ndata: 3\n\n');
    }
    response.writeEarlyHints({ link: "</a>; rel=preload" });
    response.writeHead(404, { "X-A": ["1", "2"], "Set-Cookie": "a=1", "Content-Length": 7 }).end('{"n":1}');
  });
  const headers = { "X-A": "1, 2", "set-cookie": ["a=1"], "content-length": 7 };
  const events = [{ event: "message", json: { n: 1 } }, { event: "e" }];
  const { outcomes } = await runCases(
    [
      asking(
        "json",
        {},
        { status: 404, headers, json: { n: 1 }, text: '{"n":1}', base64: "eyJuIjoxfQ==", events: ABSENT },
      ),
      asking("head", { method: "HEAD" }, { headers, text: "", json: ABSENT }),
      asking("bytes", undefined, { status: 500, base64: "AP8=", text: ABSENT }),
      asking("take", { path: "/events", take: 2 }, { events, text: { $regex: "2\n\n$" } }),
      asking("take none", { path: "/events", take: 0 }, { status: 200, events: [] }),
      asking("present", {}, { headers: { "X-A": ABSENT } }),
    ],
    { impl },
  );
  expect(outcomes).toEqual({
    json: "pass",
    head: "pass",
    bytes: "pass",
    take: "pass",
    "take none": "pass",
    present: "fail",
  });
});

test("a response reads the same however its bytes are cut", () => {
  const stream =
    "\ufeffdata: é\r\ndata\r\nid: 7\r\n\r\n: note\n\nevent: none\n\nretry: 5\rdata:  a\r\rdata: unfinished\n";
  const bytes = Buffer.from(stream).toString("latin1");
  const chunked = [bytes.slice(0, 10), bytes.slice(10)].map((part) => `${part.length.toString(16)};x\r\n${part}\r\n`);
  const framings = [
    `Content-Length: ${bytes.length}\r\n\r\n${bytes}`,
    `Transfer-Encoding: chunked\r\n\r\n${chunked.join("")}0\r\nTrailer: 1\r\n\r\n`,
    `\r\n${bytes}`,
  ];
  const head = "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200\nA: b\r\n c \r\nContent-Type:text/event-stream\r\n";
  const sizes = fc.infiniteStream(fc.integer({ min: 1, max: 30 }));
  const property = fc.property(fc.constantFrom(...framings), sizes, (framing, size) => {
    const reader = new ResponseReader({ method: "GET", target: "/", headers: [] }, 1000);
    let response: ReturnType<typeof reader.push>;
    for (let rest = Buffer.from(head + framing, "latin1"); rest.length > 0; ) {
      const length = size.next().value;
      expect(response).toBeUndefined();
      response = reader.push(rest.subarray(0, length));
      rest = rest.subarray(length);
    }
    expect(toAnswer(response ?? reader.push(), 1000).envelope.result).toMatchObject({
      status: 200,
      headers: { a: "b c" },
      text: stream,
      events: [
        { event: "message", data: "é\n", id: "7" },
        { event: "message", data: " a", retry: 5 },
      ],
    });
  });
  fc.assert(property, { seed: 1 });
});
