import { join } from "node:path";
import { agree, audit, probe, run } from "concordat";
import { expect, test } from "vitest";
import { concordat, folder, read, runReport } from "../support/cli.ts";
import { asking, runCases, serve, suiteOf } from "./support.ts";

test("an echoed credential reaches no report or recording, and the recording replays with no server", async () => {
  const secret = "s3cr3t-0123456789abcdef";
  let requests = 0;
  const impl = await serve(({ url, headers }, response) => {
    requests++;
    if (url === "/reset") return response.socket.destroy();
    response.writeHead(200, { "x-echo": headers.authorization }).end(`${url} ${headers.authorization}`);
  });
  const cases = [
    ...["a", "ab", "abc"].map((id) => asking(id, undefined, { status: 201 })),
    asking("ok"),
    asking("reset"),
  ];
  const record = join(folder(), "recording.jsonl");
  const live = await runCases(cases, { impl, record, header: `Authorization: Bearer ${secret}` });
  for (const text of [JSON.stringify(live.report), read(record)]) {
    const decoded = text.match(/[\w+/]{16,}/g).map((word) => Buffer.from(word, "base64").toString("latin1"));
    expect([text, ...decoded].join()).not.toContain(secret.slice(3, -3));
  }
  const replayed = await runCases(cases, { impl: `replay:${record}` });
  expect(live.outcomes).toEqual({ a: "fail", ab: "fail", abc: "fail", ok: "pass", reset: "crash" });
  expect([replayed.outcomes, requests]).toEqual([live.outcomes, cases.length]);
});

test("agree sees past dates, ports, framing and the layout of JSON", async () => {
  const servers = [0, 1].map((n) =>
    serve(({ url, headers }, response) => {
      response.setHeader("date", n).setHeader("location", `http://${headers.host}/a`);
      if (n) response.flushHeaders();
      response.end(JSON.stringify({ a: url === "/differs" ? n : 1, id: n }, null, n));
    }),
  );
  const suite = suiteOf([asking("same"), asking("differs")]);
  const { disagreements } = await agree(suite, { impl: await Promise.all(servers), ignore: "result.json.id" });
  expect(disagreements.map(({ id }) => id)).toEqual(["differs"]);
});

test("init --protocol http passes, and is sound", async () => {
  const cwd = folder();
  await concordat(["init", "--protocol", "http"], { cwd });
  const impl = join(cwd, "server.mjs");
  for (const command of [run, probe, audit]) expect(await command(cwd, { impl })).toMatchObject({ exitCode: 0 });
});

test("a server that crashes straight after its last response fails the run", async () => {
  const cwd = folder({
    "suite.json": { protocol: "http", cases: [{ id: "a", request: {}, response: { status: 204 } }] },
    "server.mjs": `import { createServer } from "node:http";
      createServer((_, response) => {
        response.writeHead(204).end();
        setImmediate(() => response.writeHead(204));
      }).listen(process.env.PORT, "127.0.0.1");`,
  });
  const { code, run } = await runReport(["--impl", "server.mjs"], { cwd });
  expect([code, run.summary.pass, run.problems]).toMatchObject([1, 1, [{ kind: "unstable-adapter" }]]);
});
