import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { asking, listen, runCases, serve, serveRaw } from "./support.ts";

/** Redirects as the query says, and otherwise tells what it was sent. */
const serveRedirects = () =>
  serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const location = pathname === "/loop" ? "/loop" : searchParams.get("to");
    if (location) return response.writeHead(Number(searchParams.get("status") ?? 302), { location }).end();
    const { method, headers } = request;
    response.end(JSON.stringify({ method, pathname, headers, body: await text(request) }));
  });
const ABSENT = { $absent: true };
const to = (location: string, more: object = {}, status = 302) => ({
  path: "/from/here",
  query: { to: location, status },
  follow: 2,
  ...more,
});

test("`follow` changes the method and the body as a browser does, and ends a loop", async () => {
  const kept = (method) => ({ json: { method, body: "1", headers: { "content-type": "application/json" } } });
  const dropped = { json: { method: "GET", body: "", headers: { "content-type": ABSENT } } };
  const cases = [
    asking("301", to("/a", { json: 1 }, 301), dropped),
    asking("302", to("/a", { method: "PUT", json: 1 }), kept("PUT")),
    asking("303", to("/a", { method: "PUT", json: 1 }, 303), dropped),
    asking("307", to("/a", { json: 1 }, 307), kept("POST")),
    asking("twice", to("next?to=last"), { json: { pathname: "/from/last" }, redirects: [{ status: 302 }, {}] }),
    asking("none", to("/a", { follow: 0 }), { status: 302 }),
    asking("loop", { path: "/loop", follow: 5 }),
    asking("scheme", to("ftp://127.0.0.1/a")),
  ];
  const { outcomes, byId } = await runCases(cases, { impl: await serveRedirects() });
  expect(cases.map(({ id }) => outcomes[id])).toEqual([...Array(6).fill("pass"), "limit", "protocol"]);
  expect(byId.loop.reason.message).toMatch(/more than the 5 redirects.*\/loop → \/loop/);
});

test("another origin is reached only when it is named, and gets no credential", async () => {
  const [target, named, unnamed] = [await serveRedirects(), await serveRedirects(), await serveRaw()];
  const broken = await listen(createServer((socket) => socket.once("data", () => socket.destroy())));
  const headers = { Cookie: "a=b", "X-Api-Key": "own", Accept: "a/b" };
  const bare = { authorization: ABSENT, "x-team": ABSENT, host: new URL(named).host };
  const cases = [
    asking("home", to("/a", { headers }), {
      json: { headers: { cookie: "a=b", "x-team": "a", authorization: { $regex: "^Basic" } } },
    }),
    asking("named", to(named, { headers }), {
      json: { headers: { ...bare, cookie: ABSENT, "x-api-key": ABSENT, accept: "a/b" } },
    }),
    asking("written", { path: `${named}/a` }, { json: { headers: bare } }),
    asking("unnamed", to(unnamed.address)),
    asking("broken", to(broken)),
    asking("after", {}),
  ];
  const options = { impl: target.replace("//", "//user:hunter22@"), header: "X-Team: a" };
  const { outcomes, byId, problems } = await runCases(cases, { ...options, origins: [named, broken] });
  expect(Object.values(outcomes)).toEqual(["pass", "pass", "pass", "protocol", "crash", "pass"]);
  expect(byId.unnamed.reason.message).toContain(`--origin ${unnamed.address}`);
  expect([unnamed.received, problems]).toEqual([[], []]);
  await expect(runCases(cases, options)).rejects.toThrow(`--origin ${named}`);
  await expect(runCases(cases, { ...options, origins: `${named}/a` })).rejects.toThrow("no path");
});

test("a step finds an earlier header in any case, and reads a relative Location from where it came", async () => {
  const following = (id: string, location: string, pathname: string) => ({
    id,
    steps: [
      { name: "made", request: to(location, { follow: undefined }), response: {} },
      { request: { path: { $from: "made.result.headers.Location" } }, response: { json: { pathname } } },
    ],
  });
  const cases = [
    following("beside", "42", "/api/from/42"),
    following("above", "../x", "/api/x"),
    following("root", "/y", "/y"),
  ];
  const { outcomes } = await runCases(cases, { impl: `${await serveRedirects()}/api` });
  expect(Object.values(outcomes)).toEqual(["pass", "pass", "pass"]);
});
