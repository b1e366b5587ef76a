import { join } from "node:path";
import { loadSuite, run } from "concordat";
import { expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { logged, outcomesOf, split, suiteOf } from "./peers.ts";

const at = (path: string, step: object = { receive: {} }) => ({
  request: { path },
  steps: [{ send: { text: "a" } }, step],
});
const afterA = (path: string, step: object) => ({
  request: { path },
  steps: [{ send: { text: "a" }, receive: { text: "A" } }, step],
});
const offering = (names: string) => ({ request: { headers: { "Sec-WebSocket-Protocol": names } } });
const chose = (name: unknown) => ({ response: { headers: { "Sec-WebSocket-Protocol": name } } });

test("messages, the upgrade and the close are judged", async () => {
  const [cases, expected] = split({
    json: ["pass", { send: { json: { n: 1 } }, receive: { json: { n: 1 }, text: '{"n":1}' } }],
    raw: ["pass", { sendText: "{", receive: { $exact: { text: "{" } } }],
    binary: ["pass", { send: { base64: "/wA=" }, receive: { $exact: { base64: "/wA=" } } }],
    textIsNotBinary: ["fail", { send: { text: "a" }, receive: { base64: "YQ==" } }],
    request: [
      "pass",
      {
        request: { path: "/a/../b", query: { n: 1 }, headers: { "X-Case": "c" } },
        send: { text: "who" },
        receive: { json: { url: "/base/a/../b?n=1", headers: { "x-case": "c", "x-flag": "f" } } },
      },
    ],
    subprotocol: ["pass", { ...offering("x, chat"), ...chose("chat") }],
    noSubprotocol: ["pass", { ...offering("x"), ...chose({ $absent: true }) }],
    late: ["fail", { receive: {}, within: "1ms" }],
    inTime: ["pass", { send: { text: "a" }, receive: { text: "a" }, within: "1m" }],
    staysOpen: ["fail", { closed: 1000, within: "1ms" }],
    declines: ["unavailable", { send: { text: "no" }, receive: { text: "yes" }, skipIf: { text: "no" } }],
    declinesByCode: ["unavailable", { close: true, closed: 4400, skipIf: 1000 }],
    closedByUs: ["pass", { close: true, closed: 1000 }],
  });
  const { options } = logged("websocket-server.mjs", [], { address: "ws://127.0.0.1:{port}/base" });
  const { outcomes } = await outcomesOf(suiteOf("websocket", cases), { ...options, header: "X-Flag: f" });
  expect(outcomes).toEqual(expected);
});

test("known failures and scripts count the written steps from 1, and the opening as 0", async () => {
  const files = folder({
    "suite.mjs": `export default { protocol: "websocket", cases: [
      { id: "refused", request: { path: "/refuse" }, closed: 1000 },
      { id: "named", steps: [{ name: "first", close: true, closed: 1 }, { closed: 1000 }] },
      { id: "apart", separate: true, steps: [{ close: true, closed: 1 }, { closed: 1000 }] },
      { id: "script", async script(t) { await t.close(); t.expect(await t.closed(), 1); } },
    ] };`,
    "known.json": Object.entries({ refused: 0, named: "first", "apart/1": 1, script: 1 }).map(([id, step]) => ({
      id,
      step,
      reason: "so it is",
    })),
  });
  const { options } = logged("websocket-server.mjs", []);
  const { exitCode, summary } = await outcomesOf(files, { ...options, known: join(files, "known.json") });
  expect([exitCode, summary]).toMatchObject([0, { pass: 1, fail: 4, known: 4 }]);
});

test("a login in the config's address is sent, and is hidden where the server echoes it", async () => {
  const { options } = logged("websocket-server.mjs", [], { address: "ws://me:Tq83hxLw@127.0.0.1:{port}" });
  const suite = suiteOf("websocket", { a: { send: { text: "who" }, receive: { text: "nobody" } } });
  const { answer } = (await outcomesOf(suite, options)).byId.a;
  expect(answer.result.text).toContain('"authorization":"Basic [redacted]"');
});

test("each fault is its own case's result, and leaves no process", async () => {
  const [cases, expected] = split({
    refused: ["fail", at("/refuse")],
    refusalExpected: ["pass", { request: { path: "/refuse" }, response: { status: 403 } }],
    refusalMissing: ["fail", { response: { status: 403 } }],
    notHttp: ["protocol", at("/garbage")],
    wrongKey: ["protocol", at("/wrong-key")],
    notOffered: ["protocol", { ...offering("rude"), closed: 1000 }],
    dropped: ["crash", at("/drop")],
    badFrame: ["protocol", at("/bad-frame")],
    badFrameIsNoClose: ["protocol", at("/bad-frame", { closed: { $type: "integer" } })],
    notUtf8: ["protocol", at("/not-utf8")],
    halfAFrameIsNotSilent: ["fail", afterA("/slow-frame", { silence: "1ms" })],
    onlyAFragment: ["protocol", afterA("/fragment", { receive: {}, within: "1ms" })],
    huge: ["limit", at("/huge")],
    floods: ["limit", at("/flood", { where: { text: "y" }, receive: {} })],
    closes: ["pass", at("/close", { closed: 4400 })],
    closesAndLingers: ["pass", at("/lingers", { closed: 4400 })],
    closesOtherwise: ["fail", at("/close", { closed: 1000 })],
    closesInsteadOfAnswering: ["crash", at("/close")],
    closedIsNotSilent: ["crash", at("/close", { silence: "1m" })],
    vanishes: ["pass", at("/vanish", { closed: 1006 })],
    crashIsNoClose: ["crash", at("/crash", { closed: 1006 })],
    sound: ["pass", at("/")],
  });
  const { options, starts, left } = logged("websocket-server.mjs", []);
  const { outcomes, problems, byId } = await outcomesOf(suiteOf("websocket", cases), {
    ...options,
    maxAnswer: "64KiB",
  });
  expect([outcomes, problems, starts().length, await left()]).toEqual([expected, [], 2, []]);
  expect(byId.refused.mismatches).toMatchObject([{ expected: 101, actual: 403 }]);
  expect([byId.refused.step, byId.closesOtherwise.step]).toEqual([0, 2]);
  expect(byId.refused.mismatches[0].message).toBe("in the opening");
  expect(byId.notOffered.reason.message).toContain('"other", which was not offered');
  expect(byId.closesInsteadOfAnswering.reason.message).toContain('with code 4400, "no"');
});

test("steps that cannot be meant are refused by name", async () => {
  const suite = suiteOf("websocket", {
    a: [{ send: "hello", receive: {} }],
    b: [{ where: { type: "ping" }, silence: "1s" }],
    c: [{ closed: true }],
    d: { request: { method: "POST" }, closed: 1000 },
    e: { request: { path: "/" }, send: { text: "a" } },
  });
  const { message } = await run(suite, { impl: "cat" }).catch((error) => error);
  for (const part of [
    "send must be an object",
    'where: unknown field "type"',
    "a close code",
    "request.method",
    "checks nothing",
  ])
    expect(message).toContain(part);
});

test("a `where` for text, which no frame can match, is refused", async () => {
  const suite = suiteOf("websocket", { a: [{ silence: "1ms", where: { $regex: "error" } }] });
  await expect(loadSuite(suite)).rejects.toThrow("where is matched against an object");
});
