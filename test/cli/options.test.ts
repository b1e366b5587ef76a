import { expect, test } from "vitest";
import { CONFIG_KEYS, OPTIONS } from "../../src/model/options.ts";
import { commandNames, concordat, folder } from "../support/cli.ts";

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

test("each command's help has an example, and each flag of the table is some command's", async () => {
  let helps = "";
  for (const command of await commandNames()) {
    const { code, stdout } = await concordat([command, "--help"]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(`Examples?:\n +concordat ${command}`)]);
    helps += stdout;
  }
  expect(Object.values(OPTIONS).filter(({ flag }) => flag && !helps.includes(`  ${flag}`))).toEqual([]);
});

test("a config's key is its flag in camel case, and a config takes no other option", async () => {
  for (const key of CONFIG_KEYS.filter((one) => OPTIONS[one].flag))
    expect(OPTIONS[key].flag.split(" ")[0]).toBe(
      `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`.replace("--origins", "--origin"),
    );
  const ran = await concordat(["run"], { cwd: folder({ "concordat.config.yaml": "updateKnown: true" }) });
  expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining('unknown field "updateKnown"') });
});

test.each([
  [["run", "--record", "a", "--record", "b"], "only once"],
  [["run", "--jobs", "1.5"], "whole number"],
  [["site", "r.json", "--out", "o", "--require", "shall"], "must, should, may"],
  [["site", "r.json"], "--out"],
  [["audit", "--draft-requirements", "r.yaml", "--strict"], "cannot be used with --strict"],
  [["verify", "r.json", "--timeout", "soon"], "is not a duration"],
  [["run", "--max-answer", "huge", "--max-answer", "1MiB"], "is not a size"],
])("%j is refused", async (args, message) => {
  const ran = await concordat(args, { cwd: folder({ "r.json": "{}" }) });
  expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
