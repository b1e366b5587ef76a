import { describe, expect, test } from "vitest";
import { concordat, folder, read, runReport } from "../support/cli.ts";

describe("init", () => {
  test.each([
    ["js", "adapter.mjs"],
    ["ts", "adapter.ts"],
    ["python", "python3 adapter.py"],
    ["sh", "sh adapter.sh"],
  ])("a suite and a %s adapter run at once", async (language, impl) => {
    const options = { cwd: folder() };
    await concordat(["init"], options);
    expect((await concordat(["init", "--adapter", language], options)).stdout).toContain(impl);
    expect((await runReport(["--impl", impl], options)).run.summary).toMatchObject({ total: 3, pass: 3 });
    expect((await concordat(["probe", "--impl", impl, "--timeout", "1m"], options)).code).toBe(0);
  });

  test("overwrites nothing", async () => {
    const cwd = folder({ "spec.md": "mine" });
    expect(await concordat(["init"], { cwd })).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("spec.md"),
    });
    expect(read(cwd, "spec.md")).toBe("mine");
  });
});
