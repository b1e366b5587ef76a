import { expect, test } from "vitest";
import { serve } from "../servers/support.ts";
import { runReport, write } from "../support/cli.ts";
import { breakFile, copyOfExample, notPassing, runAndReplay } from "./support.ts";

const DEVIATIONS = { "push/chunk-out-of-order": "fail", "tags/pages": "fail", referrers: "fail" };

test("docker-registry fails only its known cases, and its recording replays", async () => {
  const live = await runAndReplay(copyOfExample("oci"), ["registry.yml"]);
  const others = { ...DEVIATIONS, "delete/tag": "skip" };
  expect([live.code, live.run.summary.pass, notPassing(live)]).toEqual([0, 14, others]);
});

/** It only pretends to delete, and reformats manifests. It does page its tags, so that the script has links to follow. */
const ALTERED = `
import { spawn } from "node:child_process";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";

const env = { ...process.env, REGISTRY_HTTP_NET: "unix", REGISTRY_HTTP_ADDR: "registry.sock" };
spawn("docker-registry", ["serve", "registry.yml"], { env, stdio: "inherit" });

createServer((request, response) => {
  const { method, url, headers } = request;
  const { pathname, searchParams } = new URL(url, "http://localhost");
  if (method === "DELETE") return response.writeHead(202).end();
  const relay = async (answer) => {
    let body = await buffer(answer);
    const { "content-length": _, ...head } = answer.headers;
    if (method === "GET" && url.includes("/manifests/")) body = JSON.stringify(JSON.parse(body));
    if (searchParams.has("n")) {
      const rest = JSON.parse(body).tags.filter((tag) => tag > (searchParams.get("last") ?? ""));
      const tags = rest.slice(0, 1);
      if (rest.length > 1) head.link = "<" + pathname + "?n=2&last=" + tags[0] + '>; rel="next"';
      body = JSON.stringify({ tags });
    }
    response.writeHead(answer.statusCode, head).end(body);
  };
  const sent = forward({ socketPath: "registry.sock", method, path: url, headers }, relay);
  request.pipe(sent.on("error", () => response.writeHead(503).end()));
}).listen(process.env.PORT, "127.0.0.1");
`;

test("a registry that keeps what it deleted, and reformats manifests, fails those cases", async () => {
  const cwd = copyOfExample("oci");
  write(cwd, { "altered.mjs": ALTERED });
  breakFile(cwd, "concordat.config.yaml", "docker-registry serve registry.yml", "node altered.mjs");
  const broken = await runReport(["--exclude", "delete/tag"], { cwd });
  const { "tags/pages": _, ...others } = DEVIATIONS;
  const failing = { ...others, "push/manifest": "fail", "delete/blob": "fail", "delete/manifest": "fail" };
  expect([broken.code, notPassing(broken)]).toEqual([1, failing]);
});

test("a Location that names another host is not followed unless --origin names it", async () => {
  const requests = [];
  const origin = await serve(({ method }, response) => {
    requests.push(method);
    response.writeHead(500).end();
  });
  const options = { cwd: copyOfExample("oci"), env: { REGISTRY_HTTP_HOST: origin } };
  const selection = ["--filter", "push/whole-blob", "--filter", "push/mount"];

  const refused = await runReport(selection, options);
  for (const { reason } of refused.run.results) expect(reason.message).toContain(`--origin ${origin}`);
  expect([refused.run.summary.error, requests]).toEqual([2, []]);
  await runReport([...selection, "--origin", origin], options);
  expect(requests).toEqual(["PUT", "PUT"]);
});
