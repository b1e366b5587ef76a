import { readdirSync } from "node:fs";
import { join } from "node:path";
import { loadSuite } from "concordat";
import { describe, expect, test } from "vitest";
import { concordat, folder, read, readJson, runReport, STACK_TRACE, write } from "../support/cli.ts";

const CASES = "conformance/runner/cases";
// Each subcommand is a line of shell, which starts far sooner than Node does.
const CLI = `case $1 in
  manifest) . ./manifest.sh ;;
  say) printf %b "$2"; echo "last words" >&2; exit "\${3:-0}" ;;
  cat) cat "$2" ;;
  run) eval "$2" ;;
esac`;
const IMPL = ["--impl", "sh cli.sh"];

function suite(cases: Record<string, object>, files: object = {}) {
  const caseFiles = Object.entries(cases).map(([id, fields]) => [
    `${CASES}/${id}.case.json`,
    { id, tier: "1", ...fields },
  ]);
  return folder({ "cli.sh": CLI, "manifest.sh": "exit 2", ...Object.fromEntries(caseFiles), ...files });
}

const says = (text, expectation, code = 0) => ({ command: "say", args: [text, String(code)], expect: expectation });
const exits = (more = {}) => ({ ...says("", { kind: "exit-only" }), ...more });
const manifest = (value) => ({ "manifest.sh": `echo '${JSON.stringify(value)}'` });
const judge = (cwd, ...args) => runReport([".", ...IMPL, ...args], { cwd });

/** Each case's id begins with the status that it must get. */
async function expectStatusesAsNamed(cwd) {
  const ran = await judge(cwd);
  expect(ran.statuses).toEqual(
    Object.fromEntries(readdirSync(join(cwd, CASES)).map((name) => [name.split(".")[0], name.split("-")[0]])),
  );
  return ran.byId;
}

describe("comparison", () => {
  test("JSON kinds", async () => {
    const subset = { kind: "json-subset", file: "base.json" };
    const exact = { kind: "json-exact", file: "base.json" };
    const cwd = suite(
      {
        "pass-extra": says('{"a":[{"n":1.0,"more":2}],"z":null,"more":1}', subset),
        "fail-true-for-1": says('{"a":[{"n":true}],"z":null}', subset),
        "fail-absent-for-null": says('{"a":[{"n":1}]}', subset),
        "fail-longer": says('{"a":[{"n":1},{"n":1}],"z":null}', subset),
        "fail-log-line": says('log\\n{"a":[{"n":1}],"z":null}', subset),
        "pass-exact": says('{"z":null,"a":[{"n":1}]}', exact),
        "fail-exact-extra": says('{"z":null,"a":[{"n":1,"more":2}]}', exact),
        "pass-pointer": says("null", { ...exact, baseline_pointer: "/z" }),
        "pass-escaped-pointer": says('{"$regex":"."}', { ...exact, file: "odd.json", baseline_pointer: "/a~1b~0/0" }),
        "fail-no-directives": says('"x"', { ...subset, file: "odd.json", baseline_pointer: "/a~1b~0/0" }),
        "pass-ignore": says('{"z":null}', { ...subset, ignore: ["a"] }),
        "fail-never-masked": says('"ts=1"', { ...exact, file: "odd.json", baseline_pointer: "/text" }),
      },
      { "base.json": { a: [{ n: 1 }], z: null }, "odd.json": { "a/b~": [{ $regex: "." }], text: "ts=2" } },
    );
    const byId = await expectStatusesAsNamed(cwd);
    expect(byId["fail-true-for-1"].mismatches).toEqual([{ path: "a[0].n", expected: 1, actual: true }]);
    expect(byId["fail-log-line"].mismatches[0].message).toBe("stdout is not one JSON document");
  });

  test("text kinds and the built-in masks", async () => {
    const volatile = (digit, parent = "p") =>
      `last_modified: "${digit}"\\n"timestamp": "${digit}" ts=${digit} "content_hash": "${digit.repeat(64)}" "parent_hash": "${parent}"`;
    const text = { kind: "text", file: "base.txt" };
    const field = { kind: "json-field-text", field: "content", file: "wrapped.md", baseline_field: "content" };
    const cwd = suite(
      {
        "pass-masked": says(`${volatile("2")}\\n\\n`, text),
        "fail-parent-hash": says(volatile("2", "q"), text),
        "fail-unmasked": says(volatile("2"), { ...text, masks: [] }),
        "fail-trailing-space": says(`${volatile("1")}\\n `, text),
        "pass-field": says('{"content":"é ts=2"}', field),
        "error-invalid-byte": says("\\0377", { ...text, file: "replaced.txt" }),
        "fail-no-field": says('{"other":"é ts=2"}', field),
      },
      {
        "base.txt": `\ufeff${volatile("1").replace("\\n", "\r\n")}\r\n`,
        "replaced.txt": "\ufffd",
        "wrapped.md": { content: "é ts=1\n" },
      },
    );
    const byId = await expectStatusesAsNamed(cwd);
    expect(byId["fail-parent-hash"].mismatches).toMatchObject([{ message: "line 2 differs" }]);
  });

  test("an unexpected exit 0 or 1 fails, and any other is an error", async () => {
    const wanting = (exit_code) => ({ kind: "exit-only", exit_code });
    const byId = await expectStatusesAsNamed(
      suite({
        "pass-1": says("", wanting(1), 1),
        "pass-2": says("", wanting(2), 2),
        "fail-0": says("", wanting(1), 0),
        "fail-1": says("", wanting(0), 1),
        "error-2": says("", wanting(1), 2),
        "error-signal": { command: "run", args: ["kill -9 $$"], expect: wanting(1) },
      }),
    );
    expect(byId["error-2"].reason).toMatchObject({ kind: "crash", stderr: "last words" });
    expect(byId["fail-1"].mismatches).toEqual([{ path: "exit_code", expected: 0, actual: 1, message: "last words" }]);
  });

  test("the named projection keeps distinct, sorted pairs", async () => {
    const project = { kind: "json-exact", file: "base.json", project: "issue-code-severity-set" };
    const pairs = [
      { code: null, severity: "info" },
      { code: "B", severity: null },
      { code: "a", severity: "error" },
    ];
    const issues = [
      { code: "a", severity: "error", at: 1 },
      { code: "B" },
      { code: "a", severity: "error" },
      { severity: "info" },
    ];
    const cwd = suite(
      {
        "pass-set": says(JSON.stringify({ issues, more: 1 }), project),
        "fail-fewer": says(JSON.stringify({ issues: issues.slice(0, 3) }), project),
        "fail-not-a-list": says('{"issues":"none"}', { ...project, file: "none.json" }),
        "pass-later-keys": says('{"deal_flags":[{"code":"F","band":"low","at":1}]}', {
          ...project,
          kind: "json-subset",
          file: "flags.json",
        }),
      },
      {
        "base.json": { overall_status: null, issues: pairs },
        "none.json": { overall_status: null, issues: [] },
        "flags.json": { deal_flags: [{ code: "F", band: "low" }] },
      },
    );
    await expectStatusesAsNamed(cwd);
  });

  test("a suite file adds masks, projections and kinds", async () => {
    const cwd = suite(
      {
        "pass-mask": says("pid 2", { kind: "text", file: "base.txt" }),
        "pass-projection": says('{"n":10}', { kind: "json-exact", file: "ten.json", project: "n" }),
        "fail-projection-throws": says("null", { kind: "json-exact", file: "ten.json", project: "n" }),
        "pass-kind": says("11", { kind: "near", file: "ten.json", within: 1 }),
        "fail-kind": says("12", { kind: "near", file: "ten.json", within: 1 }),
        "pass-text-kind": says("pid 3 and more", { kind: "starts", file: "base.txt" }),
      },
      {
        "base.txt": "pid 1",
        "ten.json": "10",
        "suite.mjs": `export default {
          masks: { pid: { pattern: /pid \\d+/, replace: "pid N" } },
          projections: { n: (response) => response.n },
          comparisons: {
            near: (actual, baseline, { within }) => Math.abs(actual - baseline) <= within,
            starts: (actual, baseline) => actual.startsWith(baseline),
          },
        };`,
      },
    );
    await expectStatusesAsNamed(cwd);
  });
});

describe("input files", () => {
  const script = (line, more) => ({
    command: "run",
    args: [line, "in é.txt"],
    fixture_dir: "fix",
    expect: { kind: "exit-only" },
    ...more,
  });

  test("a command gets copies of its inputs and nothing else, and cannot damage the suite", async () => {
    const cwd = suite(
      {
        "pass-overwrites": script('test "$(cat "$3")" = input && echo damaged > "$3"'),
        "pass-sees-no-baseline": script('test "$(ls "$(dirname "$3")")" = "in é.txt"'),
        "pass-named-neighbour": script('test -f "$(dirname "$3")/near.bin"', { inputs: ["near.bin"] }),
        "pass-literal": script('test "$3" = "in é.txt" && test -f manifest.sh', { path_args: false }),
        "pass-literal-path": script("", {
          path_args: false,
          args: ['test -f "$3" && echo damaged > "$3"', "./fix/in é.txt"],
        }),
        "pass-folder": script("", { args: ['test -f "$3/near.bin" && echo damaged > "$3/in é.txt"', "fix/"] }),
        "pass-root": script("", { args: ['test -f "$3/cli.sh" && rm -r "$3/fix"', "."] }),
        "pass-option": script("", { args: ['test -f "${3#*=}" && echo damaged > "${3#*=}"', "--in=fix/in é.txt"] }),
        "pass-bytes": script("", { args: ['test $(wc -c < "$3") -eq 2', "near.bin"] }),
      },
      { "fix/in é.txt": "input", "fix/expected.txt": "secret", "fix/near.bin": Buffer.from([0xff, 0xfe]) },
    );
    await expectStatusesAsNamed(cwd);
    expect(read(cwd, "fix/in é.txt")).toBe("input");
  });

  test("the copies are removed, also after a timeout", async () => {
    const TMPDIR = folder();
    const cwd = suite({ hangs: script("sleep 60") }, { "fix/in é.txt": "" });
    const { byId } = await runReport([".", ...IMPL, "--timeout", "300ms"], { cwd, env: { TMPDIR } });
    expect([byId.hangs.reason.kind, readdirSync(TMPDIR)]).toEqual(["timeout", []]);
  });

  test("the digest follows inputs and baselines, and not the suite's place", async () => {
    const make = (files) =>
      suite(
        { one: { command: "cat", args: ["in.txt"], expect: { kind: "text", file: "out.txt" } } },
        { "in.txt": "a", "out.txt": "a", ...files },
      );
    const digests = await Promise.all(
      [{}, {}, { "in.txt": "b" }, { "out.txt": "b" }].map(
        async (files) => (await judge(make(files))).report.suite.digest,
      ),
    );
    expect(digests.map((digest) => digest === digests[0])).toEqual([true, true, false, false]);
  });

  test("commands run in the suite's root, wherever it and the implementation were named from", async () => {
    const root = suite({ one: { command: "run", args: ["test -d conformance"], expect: { kind: "exit-only" } } });
    const cwd = folder({ "mine.sh": CLI });
    for (const path of ["conformance", CASES, `${CASES}/one.case.json`])
      expect((await runReport([join(root, path), "--impl", "sh mine.sh"], { cwd })).statuses).toEqual({ one: "pass" });
  });
});

describe("the manifest", () => {
  const gated = { one: exits({ requires_capabilities: ["b", "a"] }) };

  test.each(["exit 1", "echo no JSON", "kill -9 $$", "sleep 60"])(
    "`%s` leaves the command unidentified, and all runs",
    async (line) => {
      const { run } = await judge(
        suite(gated, { "manifest.sh": line }),
        "--timeout",
        line.startsWith("sleep") ? "2s" : "60s",
      );
      expect(run).toMatchObject({ summary: { pass: 1 }, problems: [] });
      expect(run.claim).toEqual({});
    },
  );

  const ofProfile = { one: exits(), two: exits({ tier: undefined, target: "module" }) };

  test.each([
    [gated, `echo starting; echo '{"id": "x"}'`, "one JSON object and nothing else"],
    [gated, `echo '{"capabilities": ["a"]}'; exit 1`, "exited with code 1"],
    [gated, `echo '{"capabilities": "a"}'`, "must be a list of names"],
    [ofProfile, `echo '{"profile": ["module"]}'`, 'did you mean "profiles"'],
    [ofProfile, "echo 'profiles: [module]'", "one JSON object and nothing else"],
    [ofProfile, "kill -9 $$", "SIGKILL"],
  ])("one that is garbled stops the run (%#)", async (cases, line, message) => {
    const { code, stderr } = await concordat(["run", ...IMPL], { cwd: suite(cases, { "manifest.sh": line }) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test.each([[[]], [null]])("capabilities of %j claim everything", async (capabilities) => {
    const { code, statuses } = await judge(suite(gated, manifest({ id: "x", capabilities })));
    expect([code, statuses]).toEqual([0, { one: "pass" }]);
  });

  test("--tier selects, and --manifest-out writes the format's own result file", async () => {
    const claim = { id: "org.x", version: "1.0", capabilities: ["c"] };
    const cases = {
      ...gated,
      three: exits({ tier: "3" }),
      two: exits({ tier: "2" }),
      wrong: says("", { kind: "exit-only" }, 1),
    };
    const cwd = suite(cases, manifest(claim));
    const { stdout } = await concordat(
      ["run", ...IMPL, "--tier", "1,3", "--manifest-out", "out.json", "--reporter", "tap"],
      { cwd },
    );
    expect(stdout).toContain("# implementation: org.x@1.0\nok 1 - one # SKIP capability not claimed: a, b\n");
    expect(readJson(cwd, "out.json")).toEqual({
      implementation: "org.x@1.0",
      manifest: claim,
      partial: expect.stringContaining("3 of 4 cases"),
      tiers: ["1", "3"],
      summary: { total: 3, passed: 1, failed: 1, skipped: 1, skipped_by_capability: { a: 1, b: 1 } },
      results: [
        { id: "one", tier: "1", ok: true, skipped: true, problems: [], missing_capabilities: ["a", "b"] },
        { id: "three", tier: "3", ok: true, skipped: false, problems: [] },
        { id: "wrong", tier: "1", ok: false, skipped: false, problems: ["exit_code: expected 0, got 1 (last words)"] },
      ],
    });
  });

  test("--manifest-out refuses several implementations", async () => {
    const { code, stderr } = await concordat(["run", ...IMPL, ...IMPL, "--manifest-out", "out.json"], {
      cwd: suite(gated),
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining("describes one implementation")]);
  });

  test("cases of the later form need their profile to be claimed", async () => {
    const targets = ["module", "portfolio", "reader", "verifier"];
    const cwd = suite(
      Object.fromEntries(targets.map((target) => [target, exits({ tier: undefined, target, format_version: "2.0" })])),
    );
    expect(Object.values((await judge(cwd)).statuses)).toEqual(["skip", "skip", "pass", "pass"]);
    expect(Object.keys((await judge(cwd, "--tier", "verifier")).statuses)).toEqual(["reader", "verifier"]);
    write(cwd, manifest({ id: "x", profiles: ["module", "stochastic"] }));
    const { code, statuses } = await judge(cwd, "--manifest-out", "out.json");
    expect([code, Object.values(statuses)]).toEqual([0, ["pass", "skip", "pass", "pass"]]);
    const { summary, results, by_target } = readJson(cwd, "out.json");
    expect(summary).toMatchObject({ passed: 3, skipped: 0, unverifiable: 1 });
    expect(results[1]).toMatchObject({
      ok: null,
      unverifiable: true,
      missing_profiles: ["portfolio"],
      format_version: "2.0",
    });
    expect(by_target.module.passed).toBe(1);
  });
});

const TEXT = { kind: "text", file: "base.json" };

/** Runs a suite of one case for each row, and expects each row's message at its file. */
async function expectRefused(rows: [object, string][]) {
  const cwd = suite(Object.fromEntries(rows.map(([fields], index) => [`case${index}`, fields])), {
    "base.json": {},
    "conformance/runner/vocabulary.json": { profiles: ["module"] },
  });
  const { code, stderr } = await concordat(["run", ...IMPL], { cwd });
  for (const [index, [, message]] of rows.entries())
    expect(stderr.split("\n").find((line) => line.includes(`case${index}.case.json:`))).toContain(message);
  expect(stderr).not.toMatch(STACK_TRACE);
  expect(code).toBe(2);
}

test("a broken suite shows all its faults, and nothing runs", () =>
  expectRefused([
    [says("", { ...TEXT, file: "gone.txt" }), "gone.txt does not exist"],
    [says("", { kind: "text" }), "needs a baseline"],
    [says("", { ...TEXT, baseline_field: "nope" }), 'has no field "nope"'],
    [says("", { ...TEXT, kind: "json-exact", baseline_pointer: "/nope" }), "has nothing at /nope"],
    [exits({ require_capabilities: [] }), 'did you mean "requires_capabilities"'],
    [exits({ "x-owner": "me", stdout: "a" }), 'unknown field "stdout"'],
    [says("bsae.json", { kind: "exit-only", exit_code: 1 }), 'did you mean "base.json"'],
    [exits({ tier: undefined, target: "raeder" }), 'did you mean "reader"'],
    [exits({ fixture_dir: "nowhere" }), "there is no folder nowhere"],
    [exits({ tier: undefined, target: "modul" }), 'did you mean "module"'],
  ]));

test("a refusal is not expected of a command that could not find its file", async () => {
  const refuses = { ...says("--file=bad.txt", { kind: "exit-only", exit_code: 1 }), fixture_dir: "fixtures" };
  await expect(loadSuite(suite({ refuses }, { "fixtures/bad.txt": "" }))).rejects.toThrow('"--file", "bad.txt" as two');
  const labelled = { ...refuses, args: ["bad.txt", "--label=bad.txt"] };
  expect((await loadSuite(suite({ labelled }, { "fixtures/bad.txt": "" }))).cases).toHaveLength(1);
});

test("a comparison that cannot be made stops a run that selects its case", () =>
  expectRefused([
    [says("", { kind: "json-subst" }), 'did you mean "json-subset"'],
    [says("", { ...TEXT, kind: "json-exact", project: "nope" }), 'unknown projection "nope"'],
    [says("", { ...TEXT, masks: ["nope"] }), 'unknown mask "nope"'],
    [says("", { ...TEXT, kind: "json-field-text" }), 'needs "field"'],
    [says("", { ...TEXT, exit_cod: 1 }), 'did you mean "exit_code"'],
    [says("", { kind: "exit-only", file: "base.json" }), 'for the kind exit-only, unknown field "file"'],
    [says("", { ...TEXT, project: "issue-code-severity-set" }), 'for the kind text, unknown field "project"'],
  ]));

test("a comparison that cannot be made stops no other run", async () => {
  const cwd = suite({ one: exits(), later: exits({ tier: "2", expect: { kind: "verdict-codes", fields: [] } }) });
  const { code, statuses } = await judge(cwd, "--tier", "1");
  expect([code, statuses]).toEqual([0, { one: "pass" }]);
});

test.each([
  `${CASES}/two.json`,
  `${CASES}/two.case.jsn`,
  `${CASES}/deeper/two.case.json`,
  "conformance/runner/two.case.json",
])("a case in %s is refused, since it would not run", async (stray) => {
  const root = suite({ one: exits() }, { [stray]: { id: "two", ...exits() }, [`${CASES}/notes.json`]: { command: 1 } });
  await expect(loadSuite(root)).rejects.toMatchObject({
    problems: [{ source: { file: expect.stringContaining(stray) } }],
  });
});

describe("a command that never starts", () => {
  const refusal = (text = "") => says(text, { kind: "exit-only", exit_code: 1 }, 1);

  test.each([
    ["node no-such-command.js", { one: refusal(), "among-copies": refusal("cli.sh") }, "seems not to find"],
    ["false", { one: refusal(), valid: exits() }, "prove nothing"],
  ])("%s passes no case that expects a refusal", async (impl, cases, message) => {
    const { code, stderr } = await concordat(["run", ".", "--impl", impl, "--filter", "one"], { cwd: suite(cases) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test("is not one that only refuses a case in the words that it has for `manifest`", async () => {
    const cwd = suite({ one: refusal(), valid: exits() }, { "manifest.sh": "echo last words >&2; exit 1" });
    expect((await judge(cwd)).statuses).toEqual({ one: "pass", valid: "pass" });
  });
});

test("an empty case file breaks the suite", async () => {
  const cwd = suite({ sound: exits() }, { [`${CASES}/blank.case.json`]: "\n" });
  const { code, stderr } = await concordat(["run", ".", ...IMPL], { cwd });
  expect(stderr).toContain("blank.case.json: is empty");
  expect(code).toBe(2);
});

test("agree compares what the case compares, and feeds it other files", async () => {
  const cwd = suite(
    { one: { command: "show", args: ["in.txt"], expect: { kind: "text", file: "in.txt" } } },
    {
      "in.txt": "a\n",
      "other.md": "b\n",
      "first.sh": 'test "$1" = show && cat "$2" && echo ts=1',
      "second.sh": 'test "$1" = show && tr b c < "$2" && echo ts=2',
    },
  );
  const both = ["--impl", "sh first.sh", "--impl", "sh second.sh"];
  const { stdout } = await concordat(["agree", ".", ...both, "--corpus", "*.md", "--operation", "show", "--json"], {
    cwd,
  });
  expect(JSON.parse(stdout)).toMatchObject({ compared: 2, disagreements: [{ source: "corpus" }] });
});
