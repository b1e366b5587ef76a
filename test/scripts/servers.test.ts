import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { agree } from "concordat";
import { expect, test } from "vitest";
import { serve } from "../servers/support.ts";
import { folder, read } from "../support/cli.ts";
import { outcomesOf, scriptSuite } from "./support.ts";

const EVENTS = { "content-type": "text/event-stream" };

test("a script's requests and patterns are read as a step's are", async () => {
  const impl = await serve(({ headers }, response) =>
    response.writeHead(200, { ETag: "1", "X-Seen": `${headers["x-a"]} ${headers["x-b"]}` }).end(),
  );
  const suite = scriptSuite(
    {
      defaults:
        't.expect(await t.request({ headers: { "x-B": "own" } }), { headers: { "X-Seen": "mine own", ETag: 1 } });',
      capitals: "t.expect((await t.request({})).headers, { ETag: { $absent: true } });",
      "unknown field": "t.expect(await t.request({}), { body: { $absent: true } });",
      "bad request": "t.expect(await t.request({ header: {} }), {});",
      "not a peer": "await t.send(1);",
    },
    { protocol: "http", params: { a: "mine" }, request: { headers: { "X-A": { $param: "a" }, "X-B": "common" } } },
  );
  const { outcomes, byId } = await outcomesOf(suite, { impl });
  expect(Object.values(outcomes)).toEqual(["pass", "fail", "threw", "threw", "threw"]);
  expect(byId["bad request"].reason.message).toMatch(/suite\.mjs:5: t\.request: .*did you mean "headers"/);
});

test("a stream stays open while other requests are made, and is closed with its case", async () => {
  const closings = [];
  let open: ServerResponse;
  const impl = await serve(({ url }, response) => {
    if (url === "/whole") return response.end('{"n":1}');
    if (url === "/short") return response.writeHead(200, EVENTS).end("data: 1\n\n");
    if (url === "/tell") return open.write("event: told\ndata: 2\n\n", () => response.end());
    if (url === "/cut") return response.end(() => open.destroy());
    if (url === "/closed") return Promise.all(closings).then(() => response.end());
    closings.push(once(response, "close"));
    open = response.writeHead(200, EVENTS);
    open.write("data: 1\n\n");
  });
  const opens = (path = "/") => `const s = await t.open({ path: "${path}" }); t.expect(s, { status: 200 });`;
  const suite = scriptSuite(
    {
      acts: `${opens()} const told = s.receive({ event: "told" }); await t.request({ path: "/tell" });
        t.expect([await told, await s.receive()], [{ json: 2 }, { json: 1 }]); await s.silence("10ms");`,
      "is closed": 't.expect(await t.request({ path: "/closed" }), { status: 200 });',
      whole: `${opens("/whole")} t.expect(await s.receive(), { json: { n: 1 } }); await s.silence("1m"); await s.close();`,
      ends: `${opens("/short")} await s.receive({ json: 2 });`,
      "is not silent": `${opens()} await s.silence("1m", { json: 1 });`,
      "is late": `${opens()} await t.within("20ms", async () => t.expect(await s.receive({ json: 2 }), {}));`,
      breaks: `${opens()} await t.request({ path: "/cut" }); await s.silence("1m", { json: 2 });`,
    },
    { protocol: "http" },
  );
  const { outcomes, byId } = await outcomesOf(suite, { impl });
  expect(Object.values(outcomes)).toEqual(["pass", "pass", "pass", "fail", "fail", "fail", "crash"]);
  expect(byId.ends.mismatches[0].message).toMatch(/suite\.mjs:5: the response ended.*1 message queued/);
});

test("a pattern for a field that a stream never has is the suite's error", async () => {
  const impl = await serve((_, response) => response.writeHead(200, EVENTS).end('data: {"id":1,"method":"a"}\n\n'));
  const opens = "const s = await t.open({});";
  const suite = scriptSuite(
    {
      content: `${opens} await s.silence("1m", { method: "a" });`,
      id: `${opens} await s.silence("1m", { id: 1 });`,
      message: `${opens} t.expect(await s.receive(), { error: { $absent: true } });`,
      body: `${opens} t.expect(s, { json: { $absent: true } });`,
      right: `${opens} t.expect(s, { headers: { "Content-Type": "text/event-stream" } });
        t.expect(await s.receive({ $oneOf: [{ json: { id: 1 } }] }), { event: "message", id: { $absent: true } });`,
    },
    { protocol: "http" },
  );
  const { outcomes, byId } = await outcomesOf(suite, { impl });
  expect(Object.values(outcomes)).toEqual(["threw", "threw", "threw", "threw", "pass"]);
  expect(byId.content.reason.message).toMatch(/suite\.mjs:2: .*unknown field "method".*write \{json/);
  expect(byId.body.reason.message).toContain("has no body yet");
});

test("agree compares the events that a script receives", async () => {
  const sending = (events) =>
    serve(({ url }, response) => response.writeHead(200, EVENTS).end(`${events[url.slice(1)]}\n\n`));
  const impl = [
    await sending({ text: "data: a", name: "event: a\ndata: 1", spacing: "data: [1]" }),
    await sending({ text: "data: b", name: "event: b\ndata: 1", spacing: "data: [ 1 ]" }),
  ];
  const receives = (id) => [id, `t.expect(await (await t.open({ path: "/${id}" })).receive(), {});`];
  const suite = scriptSuite(Object.fromEntries(["text", "name", "spacing"].map(receives)), { protocol: "http" });
  expect((await agree(suite, { impl })).disagreements.map(({ id }) => id)).toEqual(["text", "name"]);
});

test.skipIf(process.platform === "win32")("a script talks to a peer", async () => {
  const suite = scriptSuite(
    {
      talks: `const second = t.receive({ id: 2 }); await t.send({ id: 1 }); await t.sendText('{"id":2}');
        t.expect([await second, await t.receive()], [{ id: 2 }, { id: 1 }]);
        await t.silence("10ms"); await t.close(); t.expect(await t.exit(), 0);`,
      "waits in vain": 'await t.within("20ms", async () => t.expect(await t.receive(), {}));',
    },
    { protocol: "json-lines" },
  );
  expect((await outcomesOf(suite, { impl: "cat" })).outcomes).toEqual({ talks: "pass", "waits in vain": "fail" });
});

test("a server that dies in mid-stream is that case's crash, and not the next one's", async () => {
  const server = `import { createServer } from "node:http";
    createServer(({ url }, response) => {
      if (url === "/die") response.on("close", () => response.req.socket.on("close", () => process.exit(3))).end();
      else response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    }).listen(process.env.PORT, "127.0.0.1");`;
  const opens = "const s = await t.open({}); t.expect(s, { status: 200 });";
  const suite = scriptSuite(
    { dies: `${opens} await t.request({ path: "/die" }); await s.receive();`, after: opens },
    { protocol: "http" },
  );
  const { outcomes } = await outcomesOf(suite, { impl: join(folder({ "server.mjs": server }), "server.mjs") });
  expect(outcomes).toEqual({ dies: "crash", after: "pass" });
});

test("a secret parameter is in no output, and a replay does without it", async () => {
  const impl = await serve(({ headers }, response) => response.end(`${headers.authorization} ${headers["x-a"]}`));
  const asks = (headers) =>
    `t.expect(await t.request({ headers: ${headers} }), { text: { $regex: "s3cr3t|czNjcjN0" } });`;
  const suite = scriptSuite(
    {
      plain: asks('{ "X-A": t.params.token }'),
      encoded: asks('{ Authorization: "Basic " + btoa(t.params.token + ":") }'),
    },
    { protocol: "http", params: { token: "" } },
  );
  const record = join(folder(), "recording.jsonl");
  const live = await outcomesOf(suite, { impl, record, set: { token: "s3cr3t-0123456789" } });
  expect(JSON.stringify(live.report) + read(record)).not.toMatch(/0123456789|LTAxMjM0/);
  expect([live.exitCode, (await outcomesOf(suite, { impl: `replay:${record}` })).exitCode]).toEqual([0, 0]);
});
