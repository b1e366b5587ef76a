import { expect, test } from "vitest";
import { runReport } from "../support/cli.ts";
import { copyOfExample, notPassing } from "./support.ts";

test("a real language server is held to its lifecycle", async () => {
  const ran = await runReport(["--jobs", "2"], { cwd: copyOfExample("json-rpc") });
  expect([ran.code, notPassing(ran)]).toEqual([0, { "parse-error": "fail", "request-after-shutdown": "fail" }]);
});
