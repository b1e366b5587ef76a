import { expect, test } from "vitest";
import { runReport } from "../support/cli.ts";
import { breakFile, copyOfExample, notPassing, runAndReplay } from "./support.ts";

test("the reference server fails only its known cases, and its recording replays", async () => {
  const live = await runAndReplay(copyOfExample("mcp-server"), ["server.mjs"]);
  const deviations = { "origin/foreign": "fail", "session/ended": "fail", "listen/resume": "fail" };
  expect([live.code, live.run.summary.pass, notPassing(live)]).toEqual([0, 14, deviations]);
});

const ALTERED = `
import { ServerResponse } from "node:http";

const altered = (chunk) => String(Buffer.from(chunk)).replace('"progress":2', '"progress":1').replace("-32601", "-32600");
for (const name of ["write", "end"]) {
  const send = ServerResponse.prototype[name];
  ServerResponse.prototype[name] = function (chunk, ...rest) {
    return send.call(this, chunk?.length ? altered(chunk) : chunk, ...rest);
  };
}
`;

test("a server whose progress stands still, and that gives a wrong code, fails those cases", async () => {
  const cwd = copyOfExample("mcp-server");
  breakFile(cwd, "server.mjs", "await import(", `${ALTERED}\nawait import(`);
  const broken = await runReport(["--filter", "stream/*", "--filter", "unknown-method"], { cwd });
  expect([broken.code, notPassing(broken)]).toEqual([1, { "stream/progress": "fail", "unknown-method": "fail" }]);
});
