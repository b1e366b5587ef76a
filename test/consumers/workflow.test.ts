import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CLI, exec, folder, ROOT, read } from "../support/cli.ts";
import { echoModule, passing } from "../support/suites.ts";

const [, WORKFLOW] = /^```yaml file=\.github\/workflows\/\S+\r?\n(.*?)^```/ms.exec(read(ROOT, "docs/guides/ci.md"));
const { jobs } = parse(WORKFLOW);

test("actionlint accepts the workflow of docs/guides/ci.md", async () => {
  expect(await exec(["actionlint", "-"], { input: WORKFLOW })).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(
    (await exec(["actionlint", "-"], { input: WORKFLOW.replace("merge.outputs.artifact", "merge.outputs.odd") })).code,
  ).toBe(1);
});

test.each([
  ["passes", echoModule({}), 0, "2/2 passed"],
  ["will not load", "throw new Error('broken build');", 2, "no result"],
])("its commands leave a page and a true badge when the adapter %s", async (_, adapter, exitCode, message) => {
  const cwd = folder({
    "suite/cases.json": [passing("a"), passing("b")],
    "adapter.mjs": adapter,
    "bin/npx": `#!/bin/sh\nshift; exec '${process.execPath}' '${CLI}' "$@"\n`,
  });
  chmodSync(join(cwd, "bin/npx"), 0o755);
  const env = {
    PATH: join(cwd, "bin") + delimiter + process.env.PATH,
    GITHUB_STEP_SUMMARY: undefined,
    GITHUB_OUTPUT: "outputs",
  };
  const commandsOf = ({ steps }) => steps.flatMap(({ run }) => (run && run !== "npm ci" ? run : []));
  const { shard: shards } = jobs.shard.strategy.matrix;
  const fill = (command, shard) =>
    command.replace(/\$\{\{ matrix.shard \}\}/g, shard).replace(/\$\{\{ strategy.job-total \}\}/, shards.length);
  const shell = (command) => exec(["bash", "-ec", command], { cwd, env });
  await Promise.all(shards.flatMap((shard) => commandsOf(jobs.shard).map((command) => shell(fill(command, shard)))));
  const codes = [];
  for (const command of commandsOf(jobs.merge)) codes.push((await shell(command)).code);
  expect(codes).toEqual([exitCode, 0]);
  expect(read(cwd, "site/badge.svg")).toContain(message);
  expect(existsSync(join(cwd, "site/index.html"))).toBe(true);
});
