import { run } from "concordat";
import { expect, test } from "vitest";
import { until } from "../support/cli.ts";
import { logged, outcomesOf, split, suiteOf } from "./peers.ts";

const GET = "GET / HTTP/1.1\r\nConnection: close\r\n\r\n";
const HALF = "PUT / HTTP/1.1\r\nContent-Length: 5\r\n\r\nab";
const ANSWERED = { receive: { method: "GET" }, reply: { status: 204 } };
const doing = (input: object[], ...steps: object[]) => ({ input, steps });
const client = () => logged("client.mjs", ["{url}"]);
const printed = (text: string) => ({ exit: 0, output: { text: { $regex: text } } });

test("a request arrives as it was sent, and a reply as it was written", async () => {
  const post =
    'POST /a%20b?n=1&m=2&m=3 HTTP/1.1\r\nX-A: 1\r\nx-a: 2\r\nContent-Length: 7\r\nConnection: close\r\n\r\n{"n":1}';
  const message = {
    method: "POST",
    path: "/a%20b",
    query: { n: 1, m: [2, 3] },
    headers: { "X-A": "1, 2" },
    json: { n: 1 },
  };
  const events = [
    { id: 1, data: "a\nb" },
    { event: "e", json: { $from: "it.result.json" } },
  ];
  const [cases, expected] = split({
    events: [
      "pass",
      doing(
        [{ raw: post }],
        { name: "it", receive: message },
        { reply: { status: 201, headers: { "X-B": [1, 2] }, events } },
        printed(
          '^HTTP/1.1 201 [^]*text/event-stream\r\nX-B: 1\r\nX-B: 2\r\n[^]*\r\n\r\nid: 1\ndata: a\ndata: b\n\nevent: e\ndata: \\{"n":1\\}\n\n$',
        ),
      ),
    ],
    chosen: [
      "pass",
      doing(
        [{ fire: GET.replace("/", "/other") }, { raw: GET }, { exit: 0 }],
        { where: { path: "/" }, receive: {}, reply: { json: [1] } },
        printed("^HTTP/1.1 200 [^]*application/json[^]*\\[1\\]$"),
        { receive: { path: "/other" } },
      ),
    ],
    head: [
      "pass",
      doing(
        [{ raw: GET.replace("GET", "HEAD") }],
        { receive: {}, reply: { text: "abc" } },
        printed("Content-Length: 3\r\n[^]*\r\n$"),
      ),
    ],
    declines: ["unavailable", doing([{ raw: GET }], { receive: { method: "PUT" }, skipIf: { method: "GET" } })],
    unanswered: ["fail", doing([{ raw: GET }], { receive: {}, within: "1m" }, { exit: 0, within: "1ms" })],
    wrongOutput: ["fail", doing([{ print: "2" }], { exit: 0, output: { json: 1 } })],
    givesUp: ["pass", doing([{ raw: GET }, { exit: 1 }], ANSWERED, { silence: "1m" }, { exit: 1 })],
    triesAgain: ["fail", doing([{ raw: GET }, { raw: GET }], ANSWERED, { silence: "1m" })],
    doesNotTryAgain: ["fail", doing([{ raw: GET }], ANSWERED, ANSWERED)],
  });
  const { outcomes, byId } = await outcomesOf(suiteOf("http-client", cases), client().options);
  expect([outcomes, byId.wrongOutput.step]).toEqual([expected, 1]);
  expect(byId.unanswered.mismatches[0].message).toContain("a request that a step received has no reply");
});

test("each fault is its own case's error, and leaves no process and no port", async () => {
  const NEVER = { where: { path: "/never" }, receive: {} };
  const [cases, expected] = split({
    neverConnects: ["crash", doing([], ANSWERED)],
    deadIsNotSilent: ["crash", doing([{ exit: 0 }], { silence: "1m" })],
    crashIsNotSilence: ["crash", doing([{ raw: GET }, { exit: 9 }], ANSWERED, { silence: "1m" })],
    killed: ["crash", doing([{ signal: "SIGKILL" }], { exit: { $type: "integer" } })],
    hangs: ["timeout", { timeout: "100ms", ...doing([{ hang: true }], ANSWERED) }],
    malformed: ["protocol", doing([{ raw: "GET /a b HTTP/1.1\r\n\r\n" }], ANSWERED)],
    unknownMethod: ["limit", doing([{ raw: GET.replace("GET", "FROB") }], ANSWERED)],
    halfABody: [
      "protocol",
      { timeout: "300ms", ...doing([{ raw: `GET / HTTP/1.1\r\n\r\n${HALF}` }], ANSWERED, ANSWERED) },
    ],
    halfAHeadIsNotSilence: [
      "protocol",
      {
        timeout: "300ms",
        ...doing([{ fire: "GET / HTTP/1.1\r\n" }, { raw: GET }, { hang: true }], ANSWERED, { silence: "1ms" }),
      },
    ],
    floods: ["limit", doing([{ flood: "GET / HTTP/1.1\r\n\r\n" }], NEVER)],
    endlessBody: ["limit", doing([{ upload: "x" }], NEVER)],
    manyConnections: ["limit", doing([{ connections: 300 }], NEVER)],
    endlessOutput: ["limit", doing([{ babble: "x" }], { exit: 0 })],
    sound: ["pass", doing([{ raw: GET }], ANSWERED)],
  });
  const { options, starts, left } = client();
  const { outcomes, problems } = await outcomesOf(suiteOf("http-client", cases), { ...options, maxAnswer: "64KiB" });
  expect([outcomes, problems, await left()]).toEqual([expected, [], []]);
  expect(new Set(starts().map(([, , host]) => host))).toEqual(new Set(["127.0.0.1"]));
});

test("an interrupt leaves no process and no port", async () => {
  const { options, starts, left } = client();
  const interrupt = new AbortController();
  const suite = suiteOf("http-client", { a: doing([{ hang: true }], { silence: "1m" }) });
  const running = run(suite, { ...options, signal: interrupt.signal }).catch(() => {});
  await until(() => starts().length > 0);
  interrupt.abort();
  await running;
  expect(await left()).toEqual([]);
});

test("steps that cannot be meant are refused by name", async () => {
  const suite = suiteOf("http-client", {
    a: [{ receive: { url: "/" } }],
    b: [{ receive: {}, reply: { status: 99 } }],
    c: [{ receive: {}, reply: { body: "a" } }],
    d: [{ output: { text: "a" } }],
    e: [{ reply: {} }],
    g: [{ receive: {}, reply: { status: 204, text: "a" } }],
    f: [{ send: 1, exit: 0 }],
  });
  const { message } = await run(suite, client().options).catch((error) => error);
  for (const part of [
    'field "url"',
    "reply.status",
    "reply.body",
    'beside "exit"',
    "checks nothing",
    'field "send"',
    "a 204 has no body",
  ])
    expect(message).toContain(part);
});

test.each([{ method: "post" }, { path: "b" }, { path: "/b?page=2" }])(
  "a silence where %j, which no request can match, is refused",
  async (where) => {
    const suite = suiteOf("http-client", { a: [ANSWERED, { silence: "1ms", where }] });
    await expect(run(suite, client().options)).rejects.toThrow(`where.${Object.keys(where)}`);
  },
);
