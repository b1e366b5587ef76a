import { expect, test } from "vitest";
import { runReport } from "../support/cli.ts";
import { breakFile, copyOfExample, notPassing, runAndReplay } from "./support.ts";

test("graphql-ws conforms, and its recording replays", async () => {
  const live = await runAndReplay(copyOfExample("graphql-ws"), ["server.mjs"]);
  expect([live.code, live.run.summary.pass, notPassing(live)]).toEqual([0, 17, {}]);
});

test("a server that closes with the wrong code fails the cases that name one", async () => {
  const cwd = copyOfExample("graphql-ws");
  const alwaysNormal = 'server.on("connection", (socket) => (socket.close = socket.close.bind(socket, 1000, "")));';
  breakFile(cwd, "server.mjs", "useServer(", `${alwaysNormal}\nuseServer(`);
  const broken = await runReport(["--exclude", "connect/never"], { cwd });
  const failing = ["connect/twice", "connect/operation-first", "id/active", "invalid/not-json", "invalid/unknown-type"];
  expect([broken.code, notPassing(broken)]).toEqual([1, Object.fromEntries(failing.map((id) => [id, "fail"]))]);
});
