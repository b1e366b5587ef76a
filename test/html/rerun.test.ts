import { expect, test } from "vitest";
import { rerunCommand } from "../../src/report/describe.ts";
import { concordat, exec, folder } from "../support/cli.ts";
import { failing } from "../support/suites.ts";
import { echo, serve } from "../transports/fixtures/server.ts";

test("a shell gives a rerun command its headers from variables, and runs nothing without them", async () => {
  const headers = ["x-api-key", "odd'$(name)`"];
  const command = rerunCommand({ invocation: { suite: "s", headers } }, { name: "a", claim: {} }, "id");
  const shell = (env) => exec(["sh", "-c", command.replace("concordat run", "printf '%s|'")], { env });
  expect((await shell({ HEADER_X_API_KEY: "a $b", HEADER_ODD___NAME__: "c" })).stdout).toBe(
    "s|--header|X-Api-Key: a $b|--header|odd'$(name)`: c|--filter|id|",
  );
  expect(await shell({})).toMatchObject({ stdout: "", stderr: expect.stringContaining("HEADER_X_API_KEY") });
});

test("a rerun command asks for the headers of the command line, and not for those that the config gives", async () => {
  const impl = await serve(({ input }, response) => echo(input, response));
  const cwd = folder({
    "suite/cases.json": [failing("a")],
    "concordat.config.json": { suite: "suite", impl, header: "X-Own: 1" },
  });
  const rerunOf = async (...flags) => /rerun .*/.exec((await concordat(["run", ...flags], { cwd })).stdout)[0];
  expect(await rerunOf()).not.toContain("--header");
  expect(await rerunOf("--header", "X-Given: 2")).toContain('--header "X-Given: $');
});
