import { expect, test } from "vitest";
import { commandNames, concordat, concordatProcess, folder, write } from "../support/cli.ts";

const REFERENCE = ["--impl", "reference.mjs"];

/** For each command: its arguments, its exit code, and a part of what it prints. */
const COMMANDS = {
  run: [[], 0, "3 pass"],
  list: [["--json"], 0, '"operation"'],
  audit: [REFERENCE, 0, "Stubs"],
  agree: [[...REFERENCE, "--impl", "wrong.mjs"], 1, "wrong"],
  test: [["doc.markdown"], 0, "✓"],
  render: [["doc.markdown"], 0, "A title"],
  report: [["out/r.json", "--reporter", "tap"], 0, "ok 3"],
  diff: [["out/r.json", "out/r.json", "--json"], 0, '"regressions": 0'],
  verify: [["out/r.json", "."], 0, "Verified"],
  site: [["out/r.json", "--out", "public"], 0, "1 implementation"],
  init: [["another"], 0, "Next:"],
  probe: [["--impl", "missing.mjs"], 2, "missing.mjs"],
};

test("there is a smoke test for each command", async () => {
  expect(await commandNames()).toEqual(Object.keys(COMMANDS));
});

test.concurrent.for(Object.entries(COMMANDS))(
  "%s works as a process",
  async ([name, [args, exit, text]], { expect, onTestFinished }) => {
    const cwd = folder({}, onTestFinished);
    await concordat(["init"], { cwd });
    if (args.includes("out/r.json")) await concordat(["run", "--reporter", "json=out/r.json"], { cwd });
    write(cwd, {
      "wrong.mjs": "export const execute = () => ({ ok: true });",
      "doc.markdown": '# A title\n\n<Test name="t">\n<Assert expr={true} />\n</Test>\n',
    });
    const { code, stdout, stderr } = await concordatProcess([name, ...args], { cwd });
    expect([code, stdout + stderr]).toEqual([exit, expect.stringContaining(text)]);
  },
);
