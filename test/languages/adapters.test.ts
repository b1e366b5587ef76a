import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { CLI, concordat, exec, folder, read, runReport, write } from "../support/cli.ts";
import { blocksOf } from "../support/manual.ts";

const PAGE = blocksOf("docs/guides/other-languages.md");
const MINUTES = 60_000;

/** Cargo takes its crates from Debian's packages, and needs no network. */
const OFFLINE_CRATES = `[source.crates-io]
replace-with = "debian"
[source.debian]
directory = "/usr/share/cargo/registry"
[profile.dev]
debug = false
`;

/** The starters panic on an input without a number. A rejection would pass that case. */
const MORE_CASES = `
- { id: large, operation: halve, input: { n: 36893488147419103234 }, expect: { ok: true, result: { half: 18446744073709551617 } } }
- { id: panics, operation: halve, input: { n: [] }, expect: { ok: false } }
- { id: unknown, operation: other, expect: { ok: true } }
`;

/** The wrong implementation takes even numbers for odd, and prints what would break the protocol. */
const LANGUAGES = {
  go: {
    program: "go",
    source: "adapter.go",
    breakIt: ["if given.N.Bit(0) == 1 {", 'fmt.Print("{\\"id\\"")\nif given.N.Bit(0) == 0 {'],
    passed: /--- PASS: TestConformance\/even\/ten/,
    failed: /--- FAIL: TestConformance\/even\/ten.*--- SKIP: TestConformance\/odd\/three/s,
    known: (script) => `${script} -args -- --known known.json`,
  },
  java: {
    program: "javac",
    source: "Adapter.java",
    breakIt: ["if (n.testBit(0))", 'System.out.print("{\\"id\\""); if (!n.testBit(0))'],
    passed: /even\/ten (✔|\[OK\]).* 4 tests successful/s,
    failed: /even\/ten (✘|\[X\]).* 1 tests aborted.* 3 tests failed/s,
    known: (script) => script.replace(/^java /m, "java '-Dconcordat.flags=--known known.json' "),
  },
  rust: {
    program: "cargo",
    source: "rust/src/main.rs",
    breakIt: ["if n % 2 != 0 {", 'print!("{{\\"id\\""); io::stdout().flush().unwrap(); if n % 2 == 0 {'],
  },
};

test.each(Object.keys(LANGUAGES))(
  "the %s adapter and its recipe tell a right implementation from a wrong one",
  { timeout: 10 * MINUTES },
  async (language) => {
    const { program, source, breakIt, passed, failed, known } = LANGUAGES[language];
    const cwd = folder({
      "bin/concordat": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
      ".cargo/config.toml": OFFLINE_CRATES,
      "more/cases.yaml": MORE_CASES,
      "known.json": [{ id: "odd/three", reason: "not yet" }],
      ...Object.fromEntries(PAGE.filter(({ file }) => file).map(({ file, value }) => [file, value])),
    });
    chmodSync(join(cwd, "bin/concordat"), 0o755);
    const env = { PATH: join(cwd, "bin") + delimiter + process.env.PATH, CGO_ENABLED: "0", GOFLAGS: "-buildvcs=false" };
    const shell = async (script: string, wanted: number) => {
      const { code, stdout, stderr } = await exec(["bash", "-ec", script], { cwd, env });
      expect(code, `${script}\n${stdout}\n${stderr}`).toBe(wanted);
      return stripVTControlCharacters(stdout);
    };
    const [adapter, recipe] = PAGE.filter(({ needs }) => needs === program).map(({ value }) => value);
    const [init, build, run] = adapter.split("\n");
    const [, impl] = /--impl '?([^']*)/.exec(run);
    await concordat(["init", "halving"], { cwd });

    expect(await shell(init, 0)).toMatch(new RegExp(`${build}\n.*\n.*--impl '?${impl}`));
    expect(await shell(`${build}\n${run}`, 0)).toContain("3 pass, 0 fail");
    const { statuses, byId } = await runReport(["more", "--impl", impl], { cwd });
    expect(statuses).toEqual({ large: "pass", panics: "error", unknown: "skip" });
    expect(byId.panics.reason.kind).toBe("threw");
    if (recipe) expect(await shell(recipe, 0)).toMatch(passed);

    write(cwd, { [source]: read(cwd, source).replace(...breakIt) });
    await shell(build, 0);
    const wrong = await runReport(["halving", "--impl", impl], { cwd });
    expect([wrong.code, wrong.run.summary.fail, wrong.run.warnings]).toEqual([1, 3, []]);
    if (recipe) expect(await shell(known(recipe.replace(/^go mod.*\n/, "")), 1)).toMatch(failed);
  },
);
