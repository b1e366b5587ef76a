import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { concordat, exec, folder, ROOT, write } from "../support/cli.ts";

describe("the command example", () => {
  const under = (manifest, ...args) =>
    concordat([
      "run",
      "--config",
      "examples/tab/concordat.config.yaml",
      "--impl",
      manifest,
      "--reporter",
      "tap",
      ...args,
    ]);

  test("a reader skips the rest, visibly", async () => {
    const { code, stdout } = await under("reader");
    expect(stdout).toContain("ok 1 - add/2.1-append # SKIP capability not claimed: add\n");
    expect(stdout).toContain("# 6/10 passed");
    expect(stdout).toContain("# 4 skipped for capabilities not claimed: add x2, total x2");
    expect(code).toBe(0);
  });

  test("a later tier's capability needs no earlier one's", async () => {
    const { code, stdout } = await under("total-without-add", "--tier", "2,3");
    expect(stdout.match(/^ok .*/gm)).toEqual([
      "ok 1 - add/2.1-append # SKIP capability not claimed: add",
      "ok 2 - add/2.2-fraction # SKIP capability not claimed: add",
      "ok 3 - total/3.1-empty",
      "ok 4 - total/3.1-sum",
    ]);
    expect(code).toBe(0);
  });

  test.each([
    ["reader", 1, 6],
    ["total-without-add", 1, 8],
    ["no-capabilities", 0, 10],
  ])("under --no-skip, the manifest %s exits %i", async (manifest, exit, passed) => {
    const { code, stdout } = await under(manifest, "--no-skip");
    expect([code, stdout]).toEqual([exit, expect.stringContaining(`# ${passed}/10 passed`)]);
  });

  test("--check fails on a missing, a stale and an orphaned case, and generating mends them", async () => {
    const cwd = folder();
    cpSync(join(ROOT, "examples/tab"), cwd, { recursive: true });
    const generate = (...args) => exec([process.execPath, "generate.mjs", ...args], { cwd });
    expect((await generate("--check")).code).toBe(0);
    write(cwd, { "fixtures/total/3.1-new/input.tab": "" });
    rmSync(join(cwd, "fixtures/render/1.4-amounts/expected.txt"));
    rmSync(join(cwd, "fixtures/total/3.1-sum"), { recursive: true });
    const { code, stderr } = await generate("--check");
    expect(stderr.match(/\S+ is \w+/g)?.sort()).toEqual([
      "cases/render__1.4-amounts.case.json is stale",
      "cases/total__3.1-new.case.json is missing",
      "cases/total__3.1-sum.case.json is orphaned",
    ]);
    expect(code).toBe(1);
    await generate();
    expect((await generate("--check")).code).toBe(0);
  });
});
