import { expect, test } from "vitest";
import { exec } from "../support/cli.ts";

test("the committed schemas are what the source generates", async () => {
  expect(await exec([process.execPath, "scripts/schemas.mjs", "--check"])).toMatchObject({ code: 0, stderr: "" });
});
