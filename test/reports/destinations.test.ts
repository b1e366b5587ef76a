import { linkSync, lstatSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { run } from "concordat";
import { describe, expect, test } from "vitest";
import { checkDestinations } from "../../src/files/destinations.ts";
import { writeFileAtomically } from "../../src/files/output.ts";
import { CLI, concordat, exec, folder, read, readJson, write } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { elementsIn, project, reporting } from "./support.ts";

describe("an output is neither an input nor another output", () => {
  function linked() {
    const cwd = folder({ "suite/cases.json": "[]" });
    const links = { "link.json": "suite/cases.json", alias: "suite", "dead.json": "suite/new.json", loop: "loop" };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, name));
    linkSync(join(cwd, "suite/cases.json"), join(cwd, "hard.json"));
    const check = (...files) =>
      checkDestinations(
        files.map((file) => ({ file: file.startsWith("/") ? file : `${cwd}/${file}`, option: `--out ${file}` })),
        [join(cwd, "suite/cases.json")],
      );
    return { cwd, check };
  }

  test.each(["suite/cases.json", "suite/../suite/cases.json", "link.json", "hard.json", "alias/cases.json"])(
    "%s is the input",
    (file) => {
      expect(() => linked().check(file)).toThrow(/would replace .*cases.json, which this command reads/);
    },
  );

  test.each([
    ["suite/new.json", "alias/new.json"],
    ["suite/new.json", "dead.json"],
    ["suite/deep/new.json", "alias/deep/new.json"],
  ])("%s is %s, though neither is there yet", (...files) => {
    expect(() => linked().check(...files)).toThrow("would write to one file");
  });

  test("a folder is refused, and a device may be named twice", () => {
    expect(() => linked().check("alias")).toThrow("it is a folder");
    expect(() => linked().check("/dev/null", "/dev/null", "suite/new.json")).not.toThrow();
  });

  test("a link to nothing stays a link, and one that never ends is refused", () => {
    const { cwd } = linked();
    writeFileAtomically(join(cwd, "dead.json"), "new");
    expect([lstatSync(join(cwd, "dead.json")).isSymbolicLink(), read(cwd, "suite/new.json")]).toEqual([true, "new"]);
    expect(() => writeFileAtomically(join(cwd, "loop"), "new")).toThrow("Cannot write");
  });

  test("`report` does not replace a report that it reads", async () => {
    const { cwd, cli, store } = project([passing("a")]);
    const stored = await store("r.json");
    const ran = await cli(["report", "r.json", "--reporter", "badge=./r.json"]);
    expect([ran.code, readJson(cwd, "r.json")]).toEqual([2, stored]);
  });
});

test("a standard stream or an inherited descriptor is written in place, and its log is kept", async () => {
  const { cwd } = project([passing("a")]);
  const specs = "--reporter tap=/dev/stdout --reporter junit=/dev/stderr --reporter badge=/dev/fd/3";
  const each = (word) => `echo ${word}; echo ${word} >&2; echo ${word} >&3`;
  const script = `{ ${each("before")}; "$0" "$1" run suite --impl echo.mjs ${specs}; ${each("after")}; } >>1.log 2>>2.log 3>>3.log`;
  await exec(["sh", "-c", script, process.execPath, CLI], { cwd });
  expect(read(cwd, "1.log")).toMatch(/^before\nTAP version 14\n[^✗]*ok 1 - a\n(#.*\n)+after\n$/);
  expect(read(cwd, "2.log")).toMatch(/^before\n<\?xml[\s\S]*<\/testsuites>\nafter\n$/);
  expect(read(cwd, "3.log")).toMatch(/^before\n\{.*\}\nafter\n$/);
});

test("a reporter that fails, early or late, costs no other its file", async () => {
  const cwd = folder({ "suite/cases.json": [passing("a")] });
  const impl = { metadata: {}, execute: (_, input) => ({ ok: true, result: input }) };
  const broken = {
    result() {
      throw new Error("my own reporter");
    },
  };
  const reporter = [broken, "tap=/dev/full", `json=${cwd}/r.json`];
  await expect(run(`${cwd}/suite`, { impl, reporter })).rejects.toThrow("my own reporter");
  expect(readJson(cwd, "r.json").runs[0].summary.pass).toBe(1);
  expect(readdirSync(cwd).sort()).toEqual(["r.json", "suite"]);
});

test("when the adapter will not load, no file keeps its older verdict", async () => {
  const { cwd, run, store } = project([passing("a")]);
  const specs = reporting("junit=r.xml", "ctrf=c.json", "badge=b.json", "tap=r.tap");
  const others = reporting("html=r.html", "markdown=r.md", "claim=c.md");
  await store("r.json", ...specs, ...others);
  write(cwd, { "echo.mjs": "throw new Error('broken build');" });
  const ran = await run(...specs, ...others, ...reporting("json=r.json"));
  expect([ran.code, ran.stdout]).toEqual([2, ""]);
  expect(elementsIn(read(cwd, "r.xml")).find(({ name }) => name === "error").text).toContain("broken build");
  expect(readJson(cwd, "c.json").results.summary).toMatchObject({ passed: 0, failed: 1 });
  expect(readJson(cwd, "b.json")).toMatchObject({ message: "no result", color: "red" });
  expect(read(cwd, "r.tap")).toContain("Bail out!");
  for (const file of ["r.html", "r.md", "c.md"]) expect(read(cwd, file)).toMatch(/No result.*broken build/s);
  expect((await concordat(["verify", "r.json"], { cwd })).stderr).toMatch(/holds no result.*broken build/s);
});

test("a whole run that can make no claim withdraws the earlier one, and a partial run leaves it", async () => {
  const { cwd, run } = project([passing("a"), passing("b")], {});
  const claim = reporting("claim=c.md");
  await run(...claim);
  expect([(await run(...claim, "--filter", "a")).code, read(cwd, "c.md")]).toEqual([
    2,
    expect.stringContaining("2 pass"),
  ]);
  write(cwd, { "echo.mjs": "export const execute = () => ({ ok: false, error: 'no' });" });
  await run(...claim, "--known", "known.yaml", "--update-known");
  expect(read(cwd, "c.md")).toMatch(/^# No result/);
});

test("a known list that cannot be read leaves no older verdict", async () => {
  const { cwd, run, store } = project([passing("a")]);
  await store("r.json");
  await run(...reporting("json=r.json"), "--known", "gone.yaml");
  expect(readJson(cwd, "r.json").noResult).toContain("gone.yaml");
});

test.each([
  ["run", "suite", "--impl", "./gone.mjs"],
  ["run", "gone", "--impl", "replay:calls.jsonl"],
  ["audit", "suite", "--impl", "./gone.mjs"],
])("with no result, no recording and no file of the user's is replaced: %s %s", async (...args) => {
  const { cwd, run } = project([passing("a")]);
  await run("--record", "calls.jsonl");
  write(cwd, { "mine.html": "mine" });
  const before = [read(cwd, "calls.jsonl"), "mine"];
  expect((await concordat([...args, ...reporting("json=calls.jsonl", "html=mine.html")], { cwd })).code).toBe(2);
  expect([read(cwd, "calls.jsonl"), read(cwd, "mine.html")]).toEqual(before);
});

test.each([
  ["audit", "--impl", "./echo.mjs"],
  ["agree", "--impl", "a=./echo.mjs", "--impl", "b=./echo.mjs"],
])("%s leaves no older result when the suite will not load", async (command, ...impl) => {
  const { cwd } = project([passing("a")]);
  const args = [command, "suite", ...impl, ...reporting("json=r.json", "pretty=r.txt")];
  await concordat(args, { cwd });
  write(cwd, { "suite/broken.yaml": "[" });
  await concordat(args, { cwd });
  expect([readJson(cwd, "r.json").noResult, read(cwd, "r.txt")]).toEqual([
    expect.stringContaining("broken.yaml"),
    expect.stringContaining("broken.yaml"),
  ]);
});

test("a manifest and the results of audit and agree may lie among the cases", async () => {
  const { cwd, run } = project([passing("a")]);
  const impl = ["--impl", "a=./echo.mjs"];
  await run("--manifest-out", "suite/manifest.json");
  await concordat(["audit", "suite", ...reporting("json=suite/audit.json")], { cwd });
  await concordat(["agree", "suite", ...impl, "--impl", "./echo.mjs", ...reporting("json=suite/agree.json")], { cwd });
  expect(readdirSync(`${cwd}/suite`)).toEqual(expect.arrayContaining(["agree.json", "audit.json", "manifest.json"]));
  expect((await run()).code).toBe(0);
});

test("when the suite will not load, only files that Concordat wrote are replaced", async () => {
  const { cwd, run, store } = project([passing("a")]);
  await store("r.json", ...reporting("junit=r.xml"));
  write(cwd, { "suite/broken.yaml": "[", "notes.md": "mine" });
  expect((await run(...reporting("json=r.json", "junit=r.xml", "markdown=notes.md"))).code).toBe(2);
  expect([readJson(cwd, "r.json").noResult, read(cwd, "r.xml"), read(cwd, "notes.md")]).toEqual([
    expect.stringContaining("broken.yaml"),
    expect.stringContaining("broken.yaml"),
    "mine",
  ]);
});
