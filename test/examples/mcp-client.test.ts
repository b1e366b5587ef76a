import { expect, test } from "vitest";
import { runReport } from "../support/cli.ts";
import { breakFile, copyOfExample, notPassing, runAndReplay } from "./support.ts";

test("the MCP SDK's client fails only its known case, and its recording replays", async () => {
  const live = await runAndReplay(copyOfExample("mcp-client"), ["client.mjs"]);
  expect([live.code, live.run.summary.pass, notPassing(live)]).toEqual([0, 8, { "session/expired": "fail" }]);
});

test("a client that forgets its session fails", async () => {
  const cwd = copyOfExample("mcp-client");
  const forgetful = '{ fetch: (url, init) => (init.headers.delete("mcp-session-id"), fetch(url, init)) }';
  breakFile(cwd, "client.mjs", "new URL(process.argv[2])", `new URL(process.argv[2]), ${forgetful}`);
  const broken = await runReport(["--filter", "lifecycle/handshake"], { cwd });
  expect(broken.code).toBe(1);
  expect(broken.byId["lifecycle/handshake"].mismatches).toMatchObject([{ path: "result.headers.mcp-session-id" }]);
});
