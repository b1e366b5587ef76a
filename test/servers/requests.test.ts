import { expect, test } from "vitest";
import { asking, runCases, serve, serveRaw } from "./support.ts";

test("a request goes out exactly as written", async () => {
  const { address, received } = await serveRaw();
  const common = `Host: ${new URL(address).host}\r\nx-team: a\r\n`;
  const sent: [object, string][] = [
    [{}, `GET /api?v=1 HTTP/1.1\r\n${common}\r\n`],
    [{ method: "purge", path: "/../%2e//a" }, `purge /api/../%2e//a?v=1 HTTP/1.1\r\n${common}\r\n`],
    [
      { path: ["é ", 7, "?a=%"], query: { b: ["x y", 2], c: "&" } },
      `GET /api/%C3%A9%207?a=%&v=1&b=x%20y&b=2&c=%26 HTTP/1.1\r\n${common}\r\n`,
    ],
    [
      { method: "OPTIONS", path: "*", headers: { HOST: "h", "X-Team": null, Via: ["a", ["b", 1]] } },
      "OPTIONS * HTTP/1.1\r\nHOST: h\r\nVia: a\r\nVia: b1\r\n\r\n",
    ],
    [
      { json: null },
      `POST /api?v=1 HTTP/1.1\r\nContent-Type: application/json\r\n${common}Content-Length: 4\r\n\r\nnull`,
    ],
    [
      { method: "PUT", json: {}, headers: { "content-type": "a/b" } },
      `PUT /api?v=1 HTTP/1.1\r\n${common}content-type: a/b\r\nContent-Length: 2\r\n\r\n{}`,
    ],
    [{ method: "GET", base64: "AP8=" }, `GET /api?v=1 HTTP/1.1\r\n${common}Content-Length: 2\r\n\r\n\0\xff`],
    [{ method: "POST" }, `POST /api?v=1 HTTP/1.1\r\n${common}Content-Length: 0\r\n\r\n`],
    [
      { text: "é", headers: { "Transfer-Encoding": "chunked" } },
      `POST /api?v=1 HTTP/1.1\r\n${common}Transfer-Encoding: chunked\r\n\r\n2\r\n\xc3\xa9\r\n0\r\n\r\n`,
    ],
  ];
  const cases = sent.map(([request], n) => asking(`c${n}`, request, { status: 204 }));
  const { exitCode } = await runCases(cases, { impl: `${address}/api?v=1`, header: "X-Team: a" });
  expect([exitCode, received]).toEqual([0, sent.map(([, bytes]) => bytes)]);
});

test("what cannot be sent or matched is refused by name, before any request", async () => {
  const { address, received } = await serveRaw();
  const wrong: [object, object, string][] = [
    [{ path: "ftp://127.0.0.1/a" }, {}, "would leave the target's origin"],
    [{ follow: true }, {}, "request.follow must be a whole number"],
    [{ path: ["/", address.slice(6)] }, {}, "would leave the target's origin"],
    [{ path: "/a\r\nX: y" }, {}, "request.path holds a line break"],
    [{ headers: { a: "b\r\nc: d" } }, {}, "request.headers.a holds a line break"],
    [{ headers: { "a\nb": "c" } }, {}, "is not a valid header name"],
    [{ method: "GET /" }, {}, "request.method must be one word"],
    [{ json: 1, text: "1" }, {}, "request.text is a second body"],
    [{ base64: "a b!" }, {}, "request.base64 is not base64"],
    [{ take: -1 }, {}, "request.take must be a whole number"],
    [{ query: { a: {} } }, {}, "request.query.a must be text"],
    [{ fromRoot: "yes" }, {}, "request.fromRoot must be true or false"],
    [{}, { status: "2xx" }, "response.status must be a number"],
    [{}, { status: [200, 204] }, "response.status must be a number"],
    [{}, { status: { $is: { not: "500" } } }, "response.status must be a number"],
    [{}, { status: { $is: { not: { $regex: "^5" } } } }, "response.status must be a number"],
    [{}, { headers: { "Set-Cookie": { $is: { not: { $regex: "sid" } } } } }, "set-cookie is a list"],
    [{ header: {} }, {}, 'did you mean "headers"?'],
    [{}, { body: { $absent: true } }, 'unknown field "body"'],
  ];
  const cases = wrong.map(([request, response], n) => asking(`c${n}`, request, response));
  const { problems } = await runCases(cases, { impl: address }).catch((error) => error);
  expect(problems.map(({ message }) => message)).toEqual(wrong.map(([, , text]) => expect.stringContaining(text)));
  expect(received).toEqual([]);
});

test("an answer leads a later step anywhere in the origin, and nowhere else", async () => {
  const other = await serveRaw();
  const address = await serve(({ url }, response) => {
    const location = new URL(url, address).searchParams.get("to");
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end(JSON.stringify([url, "a\r\nb: c"]));
  });
  const location = { $from: "first.result.headers.location" };
  const following = (id: string, to: string, request: object = { path: location, query: { d: 1 } }) => ({
    id,
    steps: [
      { name: "first", request: { query: { to } }, response: { status: 302 } },
      { request, response: { json: ["/api/up?s=1&d=1", { $type: "string" }] } },
    ],
  });
  const cases = [
    following("absolute", `${address}/api/up?s=1`),
    following("from the root", "/api/up?s=1"),
    following("elsewhere", other.address),
    following("elsewhere, with no scheme", other.address.slice(5)),
    following("line break", "/", { headers: { a: { $from: "first.result.json[1]" } } }),
  ];
  const { outcomes } = await runCases(cases, { impl: `${address}/api` });
  expect(Object.values(outcomes)).toEqual(["pass", "pass", "protocol", "protocol", "protocol"]);
  expect(other.received).toEqual([]);
});
