import { expect, test } from "vitest";
import { concordat, folder, read, runReport } from "../support/cli.ts";
import { ECHO, echoModule, failing, passing } from "../support/suites.ts";

const CASES = [passing("good"), failing("bad/1", { requires: ["x"] }), passing("bad/2", { operation: "throw" })];
const KNOWN = [...ECHO, "--known", "known.yaml"];
const project = (known?: string, cases: object[] = CASES) => ({
  cwd: folder({
    "suite/a.json": cases,
    "echo.mjs": echoModule(),
    ...(known === undefined ? {} : { "known.yaml": known }),
  }),
});
const BAD = "- { id: bad/*, reason: later }\n";

test("a known failure changes the exit code and nothing else", async () => {
  const options = project(BAD);
  const { code, run, byId } = await runReport(KNOWN, options);
  expect(run.summary).toEqual({ total: 3, pass: 1, fail: 1, error: 1, skip: 0, known: 2 });
  expect(byId["bad/1"]).toMatchObject({ status: "fail", known: "later" });
  expect(run.verdicts).toEqual([{ kind: "capability", name: "x", verdict: "broken" }]);
  expect(code).toBe(0);
  expect((await concordat(["run", ...KNOWN, "--reporter", "tap"], options)).stdout).toContain(
    "not ok 2 - bad/1 # TODO later\n",
  );
});

test.each([
  ["- { id: good, reason: was }", [], 'known.yaml:2: stale known failure: "good" now passes'],
  ["- { id: gone, reason: was }", ["--filter", "good"], '"gone" matches no case'],
])("%s is stale", async (entry, flags, message) => {
  const { code, run } = await runReport([...KNOWN, ...flags], project(BAD + entry));
  expect(run.problems).toEqual([{ kind: "stale-known", message: expect.stringContaining(message) }]);
  expect(code).toBe(1);
});

test("neither a filter nor a flaky pass makes an entry stale", async () => {
  expect(
    (await runReport([...KNOWN, "--filter", "good"], project(`${BAD}- { id: good, reason: timing, flaky: true }`)))
      .code,
  ).toBe(0);
});

test("an entry without a reason is refused with its line", async () => {
  const { code, stderr } = await concordat(["run", ...KNOWN], project(`${BAD}- id: good`));
  expect([code, stderr]).toEqual([2, expect.stringMatching(/known.yaml:2: .*reason.* is missing/)]);
});

test("--update-known keeps reasons and comments", async () => {
  const before =
    "# Header\n- id: good\n  reason: mended\n\n# Parsing\n- id: 1.10 # odd\n  reason: mine\n- { id: w/*, reason: wide }\n- { id: gone, reason: x }\n";
  const options = project(before, [passing("good"), failing("1.10"), passing("w/1"), failing("w/2"), failing("007")]);
  await runReport([...KNOWN, "--update-known"], options);
  expect(read(options.cwd, "known.yaml")).toBe(
    '# Header\n\n# Parsing\n- id: 1.10 # odd\n  reason: mine\n- id: w/2\n  reason: wide\n- id: "007"\n  reason: "TODO: say why this fails"\n  status: fail\n',
  );
  expect((await runReport(KNOWN, options)).code).toBe(0);
});

test("--update-known starts a list, and empties one", async () => {
  const fresh = project();
  await runReport([...KNOWN, "--update-known"], fresh);
  expect((await runReport(KNOWN, fresh)).run.summary.known).toBe(2);
  const mended = project(`# Header\n${BAD}`, [passing("bad/1")]);
  await runReport([...KNOWN, "--update-known"], mended);
  expect(read(mended.cwd, "known.yaml")).toMatch(/^# Header\s+\[\]\s*$/);
});
