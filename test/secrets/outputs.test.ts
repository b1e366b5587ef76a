import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { agree } from "concordat";
import { runWriterConformance } from "concordat/writers";
import { expect, onTestFinished, test } from "vitest";
import { concordat, concordatProcess, folder, ROOT, read, readJson, runReport, write } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";
import { echo, serve } from "../transports/fixtures/server.ts";

const TOKEN = "HUSHtoken77";
const STORED = ["json", "html", "junit", "tap"].flatMap((name) => ["--reporter", `${name}=out/${name}`]);

/** `/login` gives a token in its body, `/cookie` in a cookie, and any other path echoes the request's headers. */
async function site(seen: object[] = []): Promise<string> {
  const server = createServer(({ url, headers }, response) => {
    seen.push(headers);
    if (url === "/login") response.end(JSON.stringify({ token: TOKEN }));
    else if (url.startsWith("/loop")) response.writeHead(302, { location: "/loop?token=HUSHloop" }).end();
    else if (url === "/cookie")
      response.setHeader("set-cookie", ["sid=HUSHcookie; Path=/", "n=HUSH"]).end("HUSHcookie");
    else if (url === "/greeting") response.setHeader("set-cookie", "sid=HUSHcookie").end("hello");
    else if (url === "/zip") response.setHeader("content-encoding", "gzip").end(gzipSync(JSON.stringify(headers)));
    else response.end(JSON.stringify({ got: headers.authorization, tenant: headers["x-tenant"] }));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const get = (path: string, response: object = { status: 200 }, headers?: object) => ({
  request: { path, headers },
  response,
});
const loggedIn = (id: string, response: object) => ({
  id,
  steps: [
    { name: "login", ...get("/login") },
    get("/me", response, { Authorization: [["Bearer ", { $from: "login.result.json.token" }]] }),
  ],
});

async function everythingFrom(cwd: string, args: string[], env = {}) {
  const { stdout, stderr } = await concordat(["run", ...args, "--record", "out/calls", ...STORED], { cwd, env });
  const stored = readdirSync(`${cwd}/out`).map((name) => read(cwd, "out", name));
  expect(stored).toHaveLength(5);
  return [stdout, stderr, ...stored].join("\n");
}

const verifies = async (cwd: string, args: string[], env = {}) =>
  (await concordat(["verify", "out/json", ...args], { cwd, env })).code === 0;

test("an adapter that echoes what it is given is judged on that, and no output holds it", async () => {
  const address = await serve(({ input }, response, { headers, url }) =>
    input.id === "page"
      ? response.writeHead(500).end(JSON.stringify([url, headers]))
      : echo({ url, headers }, response),
  );
  const judged = passing("judged", { expect: { result: { url: { $regex: "H.SH-one" } } } });
  const cwd = folder({ "cases.json": [passing("page"), failing("answer"), judged] });
  const impl = `${address.replace("//", "//me:HUSH-two@")}?token=HUSH-one`;
  const all = await everythingFrom(cwd, ["cases.json", "--impl", impl, "--header", "X-Own: HUSH-three", "--trace"]);
  expect(all).toContain("1 pass, 1 fail, 1 error");
  expect(all).not.toMatch(new RegExp(`HUSH|${btoa("me:HUSH-two")}`));
});

test("a token or a cookie that a server gives is in no output, not even an earlier case's; it replays and verifies", async () => {
  const cases = [
    { id: "earlier", ...get("/login", { status: 500 }) },
    loggedIn("passes", { json: { got: { $regex: "n77$" } } }),
    loggedIn("fails", { json: { got: "nothing" } }),
    { id: "cookie", ...get("/cookie", { headers: { "set-cookie": ["a=b", "c=d"] } }) },
  ];
  const cwd = folder({ "s/suite.json": { protocol: "http", cases } });
  const all = await everythingFrom(cwd, ["s", "--impl", await site()]);
  expect(all).toContain("1 pass, 3 fail");
  expect(all).not.toContain("HUSH");
  const { statuses } = await runReport(["s", "--impl", "replay:out/calls"], { cwd });
  expect(statuses).toEqual({ earlier: "fail", passes: "pass", fails: "fail", cookie: "fail" });
  expect(await verifies(cwd, ["s"])).toBe(true);
});

test.each(["1m", "none"])(
  "a trace holds a reply and its log back until the next request has made its token secret (--timeout %s)",
  async (timeout) => {
    const cwd = folder({
      "s/suite.json": { protocol: "http", cases: [loggedIn("a", { status: 200 })] },
      "server.mjs": `import { createServer } from "node:http";
      createServer((_, response) => {
        console.error("gave ${TOKEN}");
        response.end('{"token":"${TOKEN}"}');
      }).listen(process.env.PORT, "127.0.0.1");`,
    });
    const { stderr } = await concordat(["run", "s", "--impl", "server.mjs", "--trace", "--timeout", timeout], { cwd });
    expect(stderr).toContain("│ gave [redacted]");
    expect(stderr.match(/^[→←] a /gm)).toEqual(["→ a ", "← a ", "→ a ", "← a "]);
    expect(stderr).not.toContain("HUSH");
  },
);

test("what a module puts into a case is in no case record or list, and the report verifies until it is edited", async () => {
  const cwd = folder({
    "s/suite.mjs": `const headers = { Authorization: "Bearer " + process.env.PLAIN, "X-Tenant": process.env.TENANT };
      export default { protocol: "http", cases: [
        { id: "me", note: "as " + process.env.TENANT, request: { path: "/", headers }, response: { status: 200, json: { tenant: process.env.TENANT } } },
        { id: "zip", request: { path: "/zip", headers }, response: { base64: "AAAA" } }] };`,
    "concordat.config.json": { secrets: ["TENANT"] },
  });
  const env = { PLAIN: "HUSH-by-place", TENANT: "HUSH-declared" };
  const all = await everythingFrom(cwd, ["s", "--impl", await site()], env);
  expect(all + (await concordat(["list", "s", "--json"], { cwd, env })).stdout).not.toMatch(/HUSH|H4sI/);
  expect([await verifies(cwd, []), await verifies(cwd, ["s"], env)]).toEqual([true, true]);
  expect((await runReport(["s", "--impl", "replay:out/calls"], { cwd, env })).statuses.me).toBe("pass");
  const report = readJson(cwd, "out/json");
  report.cases[0].expect.result.status = 404;
  write(cwd, { "out/json": report });
  expect(await verifies(cwd, ["s"], env)).toBe(false);
});

test("a secret in a note or a reason to skip is hidden, and one in an id or a tag is refused by its name", async () => {
  const suite = (fields: string) =>
    `const token = process.env.API_TOKEN; export default { cases: [{ ...${JSON.stringify(failing("a"))}, ${fields} }, ${JSON.stringify(failing("b"))}] };`;
  const cwd = folder({
    "id/suite.mjs": suite("id: 'as/' + token"),
    "tag/suite.mjs": suite("tags: [token]"),
    "note/suite.mjs": suite("note: token, skip: token"),
  });
  const env = { API_TOKEN: TOKEN };
  for (const name of ["id", "tag"]) {
    const { code, stdout, stderr } = await concordat(["list", name], { cwd, env });
    expect([code, stderr]).toEqual([2, expect.stringContaining("has the secret API_TOKEN")]);
    expect(stdout + stderr).not.toContain("HUSH");
  }
  const impl = await serve(({ input }, response) => echo(input, response));
  expect(await everythingFrom(cwd, ["note", "--impl", impl], env)).not.toContain("HUSH");
  expect(await verifies(cwd, ["note"], env)).toBe(true);
});

test("a changed case is judged on its recording, unless hiding had changed its verdict or it sends another token", async () => {
  const suite = (regex: string, status: number, token: string) => ({
    "s/suite.json": {
      protocol: "http",
      cases: [
        loggedIn("kept", { json: { got: { $regex: regex } } }),
        loggedIn("judged", { status }),
        { id: "public", ...get("/", { json: { got: "Bearer fixture" } }, { Authorization: `Bearer ${token}` }) },
        { id: "other", ...get("/") },
      ],
    },
  });
  const cwd = folder(suite("n77$", 200, "fixture"));
  const replay = async () =>
    (await runReport(["s", "--impl", "replay:calls"], { cwd })).run.results.map(
      ({ status, reason }) => reason?.kind ?? status,
    );
  const impl = ["--impl", await site(), "--record", "calls"];
  await concordat(["run", "s", ...impl], { cwd });
  await concordat(["run", "s", ...impl, "--filter", "other"], { cwd });
  expect(await replay()).toEqual(["pass", "pass", "pass", "pass"]);
  write(cwd, suite("redacted", 404, "another"));
  expect(await replay()).toEqual(["not-run", "fail", "not-run", "pass"]);
});

test("a config's header and claim go to the implementations that it names, each with its own", async () => {
  const seen = [];
  const address = await site(seen);
  const cwd = folder({
    "s/suite.json": { protocol: "http", cases: [{ id: "a", ...get("/") }] },
    "concordat.config.json": {
      header: "Authorization: Bearer shared",
      claim: { implementation: "mine" },
      implementations: { one: address, two: { command: address, header: "X-Tenant: second" } },
    },
  });
  const { report } = await runReport(["s", "--impl", "one", "--impl", "two", "--impl", address], { cwd });
  expect(report.runs.map(({ claim }) => claim.implementation)).toEqual(["mine", "mine", undefined]);
  expect(seen.map((headers) => [headers.authorization, headers["x-tenant"]])).toEqual([
    ["Bearer shared", undefined],
    ["Bearer shared", "second"],
    [undefined, undefined],
  ]);
});

test("an adapter that will not start shows no secret of its command", async () => {
  const cwd = folder({ "cases.json": [passing("a")], "a.sh": 'echo "cannot log in with $2" >&2' });
  const { stderr } = await concordat(["run", "cases.json", "--impl", "sh a.sh --token HUSH-HUSH"], { cwd });
  expect(stderr).toContain("cannot log in with [redacted]");
});

test.each([["render"], ["test"], ["test", "--reporter", "json"]])(
  "%s %s hides what the config declares",
  async (...args) => {
    const block = '```sh exec\necho "for $TENANT" >&2; exit 1\n```\n';
    const cwd = folder({
      "d.md": args[0] === "render" ? block : `<Test name="t">\n${block}</Test>\n`,
      "concordat.config.json": { secrets: "TENANT" },
    });
    const { stdout, stderr } = await concordat([...args, "d.md"], { cwd, env: { TENANT: "HUSH-declared" } });
    expect(stdout + stderr).toContain("for [redacted]");
    expect(stdout + stderr).not.toContain("HUSH");
  },
);

test("a cookie in a response does not keep the baseline of its body from being written", async () => {
  const cases = [{ id: "a", ...get("/greeting", { text: { $file: "a.txt" } }) }];
  const cwd = folder({ "s/suite.json": { protocol: "http", cases }, "s/a.txt": "old" });
  await concordat(["run", "s", "--impl", await site(), "--update-expected"], { cwd });
  expect(read(cwd, "s/a.txt")).toBe("hello");
});

test("a recording replays without the secret parameter that its requests held", async () => {
  const request = { path: "/", query: { as: { $param: "api_token" } } };
  const cases = [{ id: "a", request, response: { status: 200 } }];
  const cwd = folder({ "s/suite.json": { protocol: "http", params: { api_token: "none" }, cases } });
  const all = await everythingFrom(cwd, ["s", "--impl", await site(), "--set", `api_token=${TOKEN}`]);
  expect(all).not.toContain("HUSH");
  expect((await runReport(["s", "--impl", "replay:out/calls"], { cwd })).statuses).toEqual({ a: "pass" });
  expect(await verifies(cwd, ["s"])).toBe(true);
});

test("a refusal that quotes a case shows no secret", async () => {
  const cwd = folder({
    "s/suite.mjs": `export default { protocol: "http", cases: [
      { id: "a", request: { headers: { Authorization: { token: process.env.API_TOKEN } } }, response: { status: 200 } }] };`,
  });
  const args = ["run", "s", "--impl", "cat"];
  const { stderr } = await concordat(args, { cwd, env: { API_TOKEN: TOKEN } });
  expect(stderr).toContain('{"token":"[redacted]"}');
  expect(stderr).not.toContain("HUSH");
});

test.each([
  [`--heder=Authorization: Bearer ${TOKEN}`],
  ["--impl", `node a.mjs --token "${TOKEN}`],
  [`https://me:${TOKEN}@localhost/`],
])("a refusal of the command line shows no secret in it: %s", async (...args) => {
  const { code, stderr } = await concordat(["run", ...args], { cwd: folder({}) });
  expect([code, stderr]).toEqual([2, expect.stringContaining("[redacted]")]);
  expect(stderr).not.toContain("HUSH");
});

test("a loop of redirects shows no query", async () => {
  const cases = [{ id: "a", request: { path: "/loop", follow: 1 }, response: { status: 200 } }];
  const all = await everythingFrom(folder({ "s/suite.json": { protocol: "http", cases } }), [
    "s",
    "--impl",
    await site(),
  ]);
  expect(all).toContain("/loop?… → /loop?…");
  expect(all).not.toContain("HUSH");
});

test("the login of an address without its scheme is not in the refusal", async () => {
  const cwd = folder({ "cases.json": [passing("a")] });
  const { code, stderr } = await concordat(["run", "cases.json", "--impl", "me:HUSHword@localhost:1"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("me:[redacted]@localhost")]);
  expect(stderr).not.toContain("HUSH");
});

test("what a suite's code logs is shown without its secrets", async () => {
  const cwd = folder({
    "suite.mjs": `console.log("loading with", process.env.API_TOKEN);
      const script = async (t) => {
        const { json } = await t.request({ path: "/login" });
        console.log(json);
        await new Promise((next) => setTimeout(next, 5));
        const headers = { Authorization: "Bearer " + json.token };
        const me = await t.request({ path: "/me", headers });
        console.error(me.json);
        process.stdout.write(json.token + "\\n");
        await new Promise((written) => process.stderr.write(Buffer.from(json.token), written));
        t.expect(me.status, 200);
      };
      export default { protocol: "http", cases: [{ id: "a", script }] };`,
  });
  const env = { API_TOKEN: "HUSHvariable" };
  const { code, stderr } = await concordatProcess(["run", "--impl", await site()], { cwd, env });
  expect([code, stderr]).toEqual([
    0,
    "loading with [redacted]\n{ token: '[redacted]' }\n{ got: 'Bearer [redacted]' }\n[redacted]\n[redacted]",
  ]);
});

test("an error that a suite's code leaves uncaught is shown without its secrets, and so is a log outside a run", async () => {
  const cwd = folder({
    "suite.mjs": `console.log(process.env.API_TOKEN);
      await new Promise(() => setTimeout(() => { throw new Error("bad " + process.env.API_TOKEN) }));`,
  });
  const env = { API_TOKEN: "HUSHvariable" };
  const { code, stderr } = await concordatProcess(["audit", "--draft-requirements", "r.yaml"], { cwd, env });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^\[redacted\]\n.*uncaught error.*bad \[redacted\]/)]);
});

test("a header that a step would send on is hidden, in whatever case its name is written", async () => {
  const address = await serve((_, response) => response.writeHead(500, { "x-grant": TOKEN }).end());
  const steps = [
    { name: "login", request: { method: "POST", path: "/", json: {} }, response: { status: 200 } },
    get("/", { status: 200 }, { Authorization: { $from: "login.result.headers.X-Grant" } }),
  ];
  const cwd = folder({ "suite.json": { protocol: "http", cases: [{ id: "a", steps }] } });
  const all = await everythingFrom(cwd, ["--impl", address]);
  expect(all).toContain("x-grant");
  expect(all).not.toContain("HUSH");
});

const shown = (cwd, ran) =>
  [ran.stdout, ran.stderr, ...readdirSync(`${cwd}/out`).map((name) => read(cwd, "out", name))].join("\n");

test("a token is hidden where the step that gave it fails, so that it is never sent", async () => {
  const failed = loggedIn("a", { status: 200 });
  failed.steps[0].response = { text: { $file: "out/login.txt" } };
  const cwd = folder({ "suite.json": { protocol: "http", cases: [failed] }, "out/login.txt": "older" });
  const ran = await concordat(
    ["run", "--impl", await site(), ...STORED, "--record", "out/calls", "--trace", "--update-expected"],
    { cwd },
  );
  expect(ran.code).toBe(1);
  expect(shown(cwd, ran)).toContain('"token":"[redacted]"');
  expect(shown(cwd, ran)).not.toContain("HUSH");
});

test("a token is hidden in a case that only logs in, and by `agree`, since another case sends that field", async () => {
  const { steps } = loggedIn("a", { status: 200 });
  const cases = [
    { id: "anonymous", ...get("/me", { status: 401 }) },
    { id: "sends", steps: steps.slice(1) },
  ];
  const cwd = folder({ "suite.json": { protocol: "http", before: steps.slice(0, 1), cases } });
  const ran = await concordat(["run", "--impl", await site(), "--filter", "anonymous", ...STORED], { cwd });
  expect([ran.code, shown(cwd, ran).includes("HUSH")]).toEqual([1, false]);
  write(cwd, {
    "suite.json": {
      protocol: "http",
      cases: [{ id: "a", steps: [{ ...steps[0], response: { status: 201 } }, steps[1]] }],
    },
  });
  const impl = [await site(), { name: "other", execute: () => ({ ok: true, result: { status: 500, headers: {} } }) }];
  const compared = JSON.stringify(await agree(cwd, { impl }));
  expect([compared.includes("[redacted]"), compared.includes("HUSH")]).toEqual([true, false]);
});

test("a declared name covers a key in an adapter's answer", async () => {
  const cwd = folder({
    "concordat.config.json": { secrets: ["session_key"] },
    "suite/a.json": [{ id: "a", operation: "login", expect: { result: { sessionKey: "other" } } }],
    "a.mjs": 'export const execute = () => ({ ok: true, result: { sessionKey: "HUSHsession" } });',
  });
  const ran = await concordat(["run", "suite", "--impl", "a.mjs", ...STORED, "--record", "out/calls"], { cwd });
  expect([ran.code, shown(cwd, ran).includes("HUSH")]).toEqual([1, false]);
  expect((await concordat(["run", "suite", "--impl", "replay:out/calls"], { cwd })).stdout).toContain("1 fail");
});

test.each(["{API_TOKEN=HUSH123456}", "{API_TOKEN:HUSH123456}", "{DB_PASSWORD: !HUSH123456 }", "{PW: *HUSH123456 }"])(
  "the refusal of a config with the env %s does not show the value",
  async (env) => {
    const cwd = folder({ "concordat.config.yaml": `implementations:\n  a:\n    command: x\n    env: ${env}\n` });
    const { code, stderr } = await concordat(["run"], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/concordat.config.yaml:4: .*\[redacted\]/)]);
    expect(stderr).not.toContain("HUSH");
  },
);

test("no piece of a secret is quoted from a line that is not JSON", async () => {
  const cwd = folder({
    "suite.yaml": "protocol: json-lines\ncases: [{id: a, send: 1, receive: 1}]",
    "peer.mjs": 'console.log(process.env.DB_PASSWORD + " was refused by the database"); process.stdin.resume();',
  });
  const { stdout } = await concordat(["run", "--impl", "peer.mjs"], { cwd, env: { DB_PASSWORD: "HUSHpw12345" } });
  expect(stdout).toContain("[redacted] was refused");
  expect(stdout).not.toContain("HUSH");
});

test("a variable that a suite's module loads from a .env file is as secret as an inherited one", async () => {
  const cwd = folder({
    ".env": "API_TOKEN=HUSHloaded",
    "suite.mjs": `process.loadEnvFile();
      console.log(process.env.API_TOKEN);
      export default { cases: [{ id: "a", operation: "a", input: { key: process.env.API_TOKEN }, expect: { ok: false } }] };`,
    "a.mjs": "export const execute = (_, input) => ({ ok: true, result: input });",
  });
  const ran = await concordatProcess(["run", "--impl", "a.mjs", ...STORED, "--reporter", "pretty"], { cwd });
  expect([ran.code, ran.stderr]).toEqual([1, "[redacted]\n"]);
  expect(shown(cwd, ran)).not.toContain("HUSH");
});

test("a short value under a declared key is hidden in a mismatch too", async () => {
  const cwd = folder({
    "cases.json": [{ id: "a", operation: "a", expect: { result: { cards: [{ pin: 1 }] } } }],
    "a.mjs": "export const execute = () => ({ ok: true, result: { cards: [{ pin: 7319 }] } });",
    "concordat.config.json": { secrets: ["pin"] },
  });
  const { byId } = await runReport(["cases.json", "--impl", "a.mjs"], { cwd });
  expect(byId.a.mismatches).toMatchObject([{ path: "result.cards[0].pin", actual: "[redacted]" }]);
  expect(JSON.stringify(byId.a)).not.toContain("7319");
});

test("a variable of the suite's own `env` and the items of a list parameter are hidden, and the recording replays", async () => {
  const cwd = folder({
    "suite.mjs": `export default { env: { API_TOKEN: ["HUSH", "joined"].join("") }, params: { api_keys: [] },
      cases: [{ id: "a", operation: "a", input: { $param: "api_keys" }, expect: { ok: true } }] };`,
    "a.mjs": "export const execute = (_, input) => ({ ok: true, result: { input, env: process.env.API_TOKEN } });",
  });
  const all = await everythingFrom(cwd, ["--impl", "a.mjs", "--set", 'api_keys=["HUSHfirst","HUSHsecond"]']);
  expect(all).not.toContain("HUSH");
  expect((await concordat(["run", "--impl", "replay:out/calls"], { cwd })).code).toBe(0);
});

test("a config module shows no variable that it loads, in what it logs or throws", async () => {
  const logs = 'process.loadEnvFile(); console.log(process.env.TENANT); export default { secrets: ["TENANT"] };';
  const throws = "process.loadEnvFile(); throw new Error(process.env.API_TOKEN);";
  const cwd = folder({ ".env": "TENANT=HUSHtenant\nAPI_TOKEN=HUSHloaded", "logs.mjs": logs, "throws.mjs": throws });
  for (const config of ["logs.mjs", "throws.mjs"]) {
    const { stderr } = await concordatProcess(["run", "--config", config], { cwd });
    expect([stderr.includes("[redacted]"), stderr.includes("HUSH")]).toEqual([true, false]);
  }
});

test("a variable of a contract's host is hidden, by the command and by the library", async () => {
  const cwd = folder({
    "contract.mjs": `import { defineContract } from ${JSON.stringify(join(ROOT, "dist/writers.js"))};
      const command = [process.execPath, "-e", "console.error(process.env.DB_PASSWORD); process.exit(1)"];
      export default defineContract({ name: "a", host: { command, output: "text", env: { DB_PASSWORD: "HUSH" + "host" } },
        setup() {}, actions: { add: { argv: () => ({ args: [] }) } }, steps: [{ id: "a", action: "add" }], isRead: () => false });`,
    "writer.mjs": `export default (host) => ({ write: async ({ action }) => (await host.run([action])).stdout, facts: () => 1, holds: () => [] });`,
  });
  const [contract, writer] = await Promise.all(["contract", "writer"].map((name) => import(join(cwd, `${name}.mjs`))));
  const { problems } = await runWriterConformance(contract.default, writer.default);
  const { stdout } = await concordat(["run", "contract.mjs", "--impl", "writer.mjs"], { cwd });
  for (const text of [problems.join(), stdout])
    expect([text.includes("[redacted]"), text.includes("HUSH")]).toEqual([true, false]);
});

test.each([
  { headers: { Authorization: [["Bearer ", { $param: "key" }]] } },
  { method: "POST", text: ["grant_type=a&client_secret=", { $param: "key" }] },
])("a parameter that is sent in a secret's place is hidden wherever it is named: %j", async (request) => {
  const cases = [{ id: "a", request: { path: "/", ...request }, response: { status: 404 } }];
  const cwd = folder({ "suite.json": { protocol: "http", params: { key: "unset" }, cases } });
  const all = await everythingFrom(cwd, ["--impl", await site(), "--set", "key=HUSHgiven", "--reporter", "pretty"]);
  expect([all.includes("key=[redacted]"), all.includes("HUSH")]).toEqual([true, false]);
  expect((await concordat(["run", "--impl", "replay:out/calls"], { cwd })).stdout).toContain("1 fail, 0 error");
});

test("a trace holds back what a server logs during the very first request", async () => {
  const cwd = folder({
    "suite.json": { protocol: "http", cases: [{ id: "a", ...get("/") }] },
    "server.mjs": `import { createServer } from "node:http";
      createServer((_, response) => process.stderr.write("gave ${TOKEN}\\n", () =>
        setTimeout(() => response.end('{"access_token":"${TOKEN}"}'), 20))).listen(process.env.PORT, "127.0.0.1");`,
  });
  expect((await concordat(["run", "--impl", "server.mjs", "--trace"], { cwd })).stderr).toContain("│ gave [redacted]");
});
