import { expect, test } from "vitest";
import { concordat, folder } from "../support/cli.ts";

const answering = (result: string) => `export const execute = () => ({ ok: true, result: "${result}" });`;

test("a config in another folder runs the module beside it, and `-` stays standard output", async () => {
  const cwd = folder({
    "adapter.mjs": answering("right"),
    "sub/adapter.mjs": answering("wrong"),
    "sub/cases.json": [{ id: "a", operation: "x", expect: { result: "right" } }],
    "sub/config.yaml": "suite: cases.json\nimpl: mine=./adapter.mjs\nreporter: tap=-",
  });
  const { code, stdout } = await concordat(["run", "--config", "sub/config.yaml"], { cwd });
  expect(stdout).toContain("\nnot ok 1 - a\n");
  expect(code).toBe(1);
});

test.each(["list", "agree"])("%s refuses --manifest-out, which it would not write", async (command) => {
  const { code, stderr } = await concordat([command, "--manifest-out", "out.json"], { cwd: folder({}) });
  expect(stderr).toContain("unknown option '--manifest-out'");
  expect(code).toBe(2);
});
