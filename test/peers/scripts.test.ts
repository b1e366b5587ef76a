import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { logged, outcomesOf } from "./peers.ts";

const GET = (path: string) => `GET ${path} HTTP/1.1\r\nConnection: close\r\n\r\n`;

test.each([
  [
    "crlf-lines",
    ["line-server.mjs", ["{port}"]],
    "",
    `t.expect(await t.receive(), "hello 1");
    await t.send("SAY a");
    t.expect(await t.receive({ $regex: "^a" }), "a");
    await t.send("BYE");
    t.expect(await t.closed(), true);`,
  ],
  [
    "websocket",
    ["websocket-server.mjs", []],
    'request: { path: "/close" },',
    `await t.send({ json: 1 });
    t.expect(await t.closed(), 4400);`,
  ],
  [
    "http-client",
    ["client.mjs", ["{url}"]],
    `input: ${JSON.stringify([{ fire: GET("/a") }, { raw: GET("/b") }, { exit: 0 }])},`,
    `const [b, a] = [await t.receive({ path: "/b" }), await t.receive()];
    t.expect(a, { path: "/a" });
    await t.reply(b, { text: "for b" });
    t.expect(await t.exit(), 0);
    t.expect(await t.output(), { text: { $regex: "for b$" } });`,
  ],
])("a script converses in %s, and its recording replays", async (protocol, [name, args], opening, body) => {
  const suite = folder({
    "suite.mjs": `export default { protocol: "${protocol}", cases: [{ id: "a", ${opening} async script(t) { ${body} } }] };`,
  });
  const record = join(folder(), "answers.jsonl");
  const live = await outcomesOf(suite, { ...logged(name, args).options, record });
  expect(live.byId.a).toMatchObject({ status: "pass" });
  expect((await outcomesOf(suite, { impl: `replay:${record}` })).outcomes).toEqual({ a: "pass" });
});

test("a second reply to one request is the script's mistake, at its line", async () => {
  const input = JSON.stringify([{ raw: GET("/a") }, { exit: 0 }]);
  const suite = folder({
    "suite.mjs": `export default { protocol: "http-client", cases: [{ id: "a", input: ${input}, async script(t) {
      const request = await t.receive();
      await t.reply(request, {});
      await t.reply(request, {});
    } }] };`,
  });
  const { byId } = await outcomesOf(suite, logged("client.mjs", ["{url}"]).options);
  expect(byId.a.reason.message).toMatch(/script is wrong at .*suite.mjs:4: .*already has its reply/);
});
