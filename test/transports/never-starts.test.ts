import { run } from "concordat";
import { expect, test } from "vitest";
import { folder, inFolder, read } from "../support/cli.ts";

const GOOD = { id: "good", operation: "parse", input: "a", expect: { ok: true } };
const BAD = { id: "bad", operation: "parse", input: "?", expect: { ok: false } };
const IN_A_FILE = "({ files: { 'in.txt': text } })";

function project(cases, call = "({ stdin: text })") {
  const cwd = folder({
    "suite/suite.mjs": `export default { cases: ${JSON.stringify(cases)},
      command: { call: (_, text) => ${call}, answer: ({ status }) => ({ ok: status === 0, error: "rejected" }) } };`,
    "silent.sh": "exit 1",
    "terse.sh": 'grep -q a || { echo "terse.sh: invalid" >&2; exit 1; }',
    "broken.sh": 'echo "no library, in process $$" >&2; exit 1',
    "hangs.sh": "grep -q a || sleep 600",
    "logs.sh": 'read -r text; echo "$text" >> sent; test "$text" = a',
    "load.sh": 'test -f "$1/$2" || { echo "could not load $2" >&2; exit 1; }',
    "build/Main": "",
  });
  return { cwd, judge: (impl, options = {}) => inFolder(cwd, () => run("suite", { impl, ...options })) };
}

test.each([
  ["a misspelled script, where every case is negative", [BAD], undefined, "sh slient.sh", /not to find "slient.sh"/],
  [
    "a misspelled script, where every case has steps",
    [{ id: "bad", steps: [{ ...BAD, id: undefined }] }],
    undefined,
    "sh x",
    /not to find "x"/,
  ],
  ["a program that cannot load", [GOOD, BAD], undefined, "sh broken.sh", /prove nothing.*no library/s],
  ["a folder that `files` leaves behind", [{ ...GOOD, id: "bad" }], IN_A_FILE, "sh load.sh build Main", /absolute/],
  [
    "a move of only the negative cases",
    [GOOD, BAD],
    `text === "a" ? {} : ${IN_A_FILE}`,
    "sh load.sh build Main",
    /absolute/,
  ],
])("%s stops the run", async (_, cases, call, impl, message) => {
  await expect(project(cases, call).judge(impl, { filter: "bad" })).rejects.toThrow(message);
});

test.each([
  [[BAD], "sh silent.sh"],
  [[BAD], "sh terse.sh"],
  [[GOOD, BAD], "sh terse.sh"],
])("a program whose rejections are all alike has started (%#)", async (cases, impl) => {
  expect((await project(cases).judge(impl)).exitCode).toBe(0);
});

test("a sample that hangs is left for its case to show", async () => {
  const { report } = await project([BAD]).judge("sh hangs.sh", { timeout: "100ms" });
  expect(report.runs[0].results).toMatchObject([{ status: "error", reason: { kind: "timeout" } }]);
});

test("nothing is sent twice where no rejection is expected", async () => {
  const { cwd, judge } = project([GOOD]);
  await judge("sh logs.sh");
  expect(read(cwd, "sent")).toBe("a\n");
});
