import { expect, test } from "vitest";
import { exec } from "../support/cli.ts";

test("the reference of flags and config keys is current", async () => {
  expect(await exec([process.execPath, "scripts/reference.mjs", "--check"])).toMatchObject({ code: 0, stderr: "" });
});
