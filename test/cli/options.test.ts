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

test.each([
  ["rnu", "unknown command 'rnu'\n(Did you mean run?)"],
  ["--impl x run", "unknown option '--impl'"],
  ["run --fliter=x", "unknown option '--fliter=x'\n(Did you mean --filter?)"],
  ["run --constructor", "unknown option '--constructor'"],
  ["run -shard 1/2", "unknown option '-shard'\n(Did you mean --shard?)"],
  ["run --filter", "option '--filter <pattern>' argument missing"],
  ["run --record --no-skip", "option '--record <file>' argument missing"],
  ["run --no-skip=false", "option '--no-skip' takes no value"],
  ["run a b", "too many arguments for 'run'. Expected 1 argument but got 2."],
  ["diff a", "missing required argument 'new'"],
])("the command line `%s` is refused", async (line, message) => {
  const stderr = `error: ${message}\nAdd --help for the usage.\n`;
  expect(await concordat(line.split(" "))).toEqual({ code: 2, stdout: "", stderr });
});

test("a value may begin with a dash, and an operand may after `--`", async () => {
  const cwd = folder({ "-a.json": [{ id: "-x", operation: "echo", expect: { ok: true } }] });
  expect((await concordat(["list", "--filter", "-x", "--", "-a.json"], { cwd })).stdout).toBe("-x\t-a.json:2\n");
});
