import { expect, test } from "vitest";
import { httpAnswerOf, httpRequestOf, peerAnswerOf } from "../../src/report/html/http-message.ts";

const ok = (result, more = {}) => ({ ok: true, result, ...more });
const JSON_BODY = { text: '{"n": 1}', json: { n: 1 } };

test.each([
  ["request", {}, { start: "GET /" }],
  ["request", { path: "/a?x=1", query: { y: [2, 3] }, text: "" }, { start: "POST /a?x=1&y=2&y=3", body: undefined }],
  [
    "request",
    { path: "/a", query: { id: { $from: "b" } }, take: 1 },
    { start: "GET /a", others: { query: { id: { $from: "b" } }, take: 1 } },
  ],
  ["open", { stream: 1, request: { method: "PUT", path: "/s" } }, { start: "PUT /s" }],
])("a request is shown with its method, and loses nothing: %s %j", (operation, input, shown) => {
  expect(httpRequestOf(operation, input)).toMatchObject(shown);
});

test("what a client is started with is no request", () => {
  expect(httpRequestOf("open", { path: "/a" })).toBeUndefined();
});

test("a client's request, an event, a peer's message and a program's output show their JSON once", () => {
  const headers = { "set-cookie": ["a=1", "b=2"] };
  expect(httpAnswerOf(ok({ method: "POST", path: "/a", query: {}, headers, base64: "e30=", ...JSON_BODY }))).toEqual({
    start: "POST /a",
    headers: ["set-cookie: a=1", "set-cookie: b=2"],
    body: { form: "json", value: { n: 1 } },
    others: {},
  });
  const events = [{ data: "1", json: 1 }, { data: "plain" }];
  expect(httpAnswerOf(ok({ status: 200, headers: {}, base64: "", events })).body.value).toEqual([
    { json: 1 },
    { data: "plain" },
  ]);
  expect(peerAnswerOf(ok(JSON_BODY))).toEqual({ json: { n: 1 } });
  expect(peerAnswerOf(ok(0, { output: JSON_BODY }))).toEqual({ exit: 0, output: { json: { n: 1 } } });
  expect(peerAnswerOf(ok({ text: "other", json: 1 }))).toEqual({ text: "other", json: 1 });
});
