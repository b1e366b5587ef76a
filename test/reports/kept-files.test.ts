import { join } from "node:path";
import { run } from "concordat";
import { expect, test } from "vitest";
import { echo } from "../suites/load.ts";
import { concordat, folder, read } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

test.each(["helper.py", "unused.mjs", "package.json", ".env"])("no output replaces %s", async (name) => {
  const cwd = folder({ "suite/a.json": [passing("a")], [name]: "{}" });
  await expect(run(join(cwd, "suite"), { impl: echo, record: join(cwd, name) })).rejects.toThrow(
    "source code or settings",
  );
  expect(read(cwd, name)).toBe("{}");
});

test("`report` takes a folder, and writes over no report in it", async () => {
  const cwd = folder({ "suite/a.json": [passing("a")] });
  await run(join(cwd, "suite"), { impl: echo, reporter: `json=${join(cwd, "reports/a.json")}` });
  const stored = read(cwd, "reports/a.json");
  expect((await concordat(["report", "reports"], { cwd })).code).toBe(0);
  const { stderr } = await concordat(["report", "reports", "--reporter", "json=reports/a.json"], { cwd });
  expect([stderr, read(cwd, "reports/a.json")]).toEqual([expect.stringContaining("which this command reads"), stored]);
});

test("`report` on a folder without reports leaves no older verdict", async () => {
  const cwd = folder({ "suite/a.json": [passing("a")], "shards/README.md": "" });
  await run(join(cwd, "suite"), { impl: echo, reporter: `tap=${join(cwd, "all.tap")}` });
  expect((await concordat(["report", "shards", "--reporter", "tap=all.tap"], { cwd })).code).toBe(2);
  expect(read(cwd, "all.tap")).toContain("Bail out! shards: holds no report");
});
