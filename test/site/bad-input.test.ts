import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { concordat, read, readJson } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { HOSTILE_NAMES, programme } from "./support.ts";

const SUITE = { "suite/cases.json": [passing("a"), passing("b")] };
const X = { implementation: "x" };

test("every report that cannot be shown is refused by name, and nothing is written", async () => {
  const { cwd, submit, build, change } = programme({ ...SUITE, "other/cases.json": [passing("c")] });
  const good = await submit(X);
  const text = read(cwd, good);
  change({
    "answer.json": text.replace('"answer":{"ok":true', '"answer":{"ok":false'),
    "case.json": text.replace('"input":{"id":"a"}', '"input":{"id":"z"}'),
    "count.json": text.replace('"pass":2', '"pass":3'),
    "interrupted.json": text.replace('"complete":true', '"complete":false'),
    "cut.json": text.slice(0, -20),
    "shape.json": text.replace('"status":"pass"', '"status":"fine"'),
    // The first list has the bytes of a good report's, but it is not the report's own.
    "decoy.json": text
      .replace('\n"cases":', '"decoy":{\n"cases":')
      .replace(',\n"runs":', ',\n"runs":0},"cases":[],"runs":'),
  });
  const bad = {
    "answer.json": "does not verify",
    "case.json": "does not verify",
    "count.json": "does not verify",
    "decoy.json": "does not verify",
    "interrupted.json": "is not of a whole run",
    "cut.json": "invalid JSON",
    "shape.json": "is not a valid report",
    "absent.json": "no such file",
    [await submit(X, { filter: "a" })]: "is not of a whole run",
    [await submit(X, { shard: "1/2" })]: "is not of a whole run",
    [await submit(X, { suite: "other" })]: "is of another suite",
  };
  const error = await build([good, ...Object.keys(bad)]).catch((thrown) => thrown);
  expect(error.name).toBe("UsageError");
  expect(error.message.split("\n").slice(1)).toEqual(
    Object.entries(bad).map(([file, why]) => expect.stringMatching(`^${file}.*${why}`)),
  );
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

test("a report gives the same in any layout, and a forged result is refused each time that it comes", async () => {
  const { cwd, submit, build, change } = programme(SUITE);
  const file = await submit(X, { wrong: ["b"] });
  const text = read(cwd, file);
  const forged = text.replace('"answer":{"ok":true', '"answer":{"ok":false');
  change({ crlf: text.replaceAll("\n", "\r\n"), indented: JSON.parse(text), copy: text, forged, again: forged });
  const [{ history }] = (await build([file, "copy", "crlf", "indented"])).implementations;
  expect(history).toEqual(Array(4).fill({ ...history[0], summary: expect.objectContaining({ pass: 1, fail: 1 }) }));
  await expect(build([file, "forged", "again", "copy"])).rejects.toThrow(/\nforged does not.*\nagain does not.*$/);
});

test("a folder stands for every file below it, whatever its name, but Markdown and hidden ones", async () => {
  const { cwd, submit, build, change } = programme({ ...SUITE, "none/README.md": "Add yours." });
  const text = read(cwd, await submit(X));
  change({ "reports/x/2.JSON": text, "reports/3.json.txt": text, "reports/README.md": "", "reports/.gitkeep": "" });
  expect((await build(["reports"])).implementations[0].history).toHaveLength(3);
  change({ "reports/x/results.xml": "<testsuites/>" });
  await expect(build(["reports"])).rejects.toThrow("reports/x/results.xml: is not a Concordat report");
  await expect(build(["none"])).rejects.toThrow("none: holds no report");
  const { code, stdout } = await concordat(["verify", "reports", "suite"], { cwd });
  expect([code, stdout]).toEqual([2, expect.stringContaining("3 of 4 reports verified")]);
});

test("no code that a report names is run", async () => {
  const trap = 'import { writeFileSync } from "node:fs"; writeFileSync("ran", "");';
  const { cwd, submit, build, change } = programme({ ...SUITE, "trap.mjs": trap });
  const report = readJson(cwd, await submit(X));
  const invocation = { suite: "trap.mjs", format: "./trap.mjs", config: "trap.mjs" };
  change({ "named.json": { ...report, invocation, runs: [{ ...report.runs[0], target: "trap.mjs" }] } });
  expect((await build(["named.json"])).implementations).toHaveLength(1);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("each name has files of its own inside the folder, whatever other names there are", async () => {
  const { cwd, submit, build, files } = programme(SUITE);
  const reports = [];
  for (const implementation of HOSTILE_NAMES) reports.push(await submit({ implementation }));
  const { implementations } = await build(reports);
  expect(implementations.map(({ name }) => name).sort()).toEqual(HOSTILE_NAMES.toSorted());
  const pages = implementations.map(({ page }) => page);
  expect(pages.filter((page) => !/^implementations\/(?!nul\.)[a-z\d-]{1,99}\.html$/.test(page))).toEqual([]);
  expect(new Set(pages).size).toBe(HOSTILE_NAMES.length);
  expect(files()).toEqual(expect.arrayContaining(pages.map((page) => join(page))));
  expect(readdirSync(cwd).sort()).toEqual(["out", "reports", "suite"]);
  const [alone] = (await build([reports[HOSTILE_NAMES.indexOf("LIB")]])).implementations;
  expect(alone.page).toBe(implementations.find(({ name }) => name === "LIB").page);
});

test("a run without a claim is shown by its name, but joins nobody's history", async () => {
  const { cwd, submit, build, text } = programme(SUITE);
  const nameless = await submit({});
  const { name } = readJson(cwd, nameless).runs[0];
  expect((await build([nameless])).implementations[0].name).toBe(name);
  expect(text("index.html")).toContain("unidentified");
  await expect(build([await submit({ implementation: name }), nameless])).rejects.toThrow(
    `${nameless}: its claim has no \`implementation\``,
  );
});

test("a build replaces and removes only what an earlier one wrote", async () => {
  const mine = { "out/CNAME": "mine", "out/badges/mine.svg": "mine" };
  const { cwd, submit, build, change, files } = programme({ ...SUITE, ...mine, "out/index.html": "mine" });
  const [x, y] = [await submit(X), await submit({ implementation: "y" })];
  await expect(build([x])).rejects.toThrow("out/index.html was not written by `site`");
  expect(files()).toHaveLength(4);

  rmSync(join(cwd, "out/index.html"));
  await build([x, y]);
  change({ "out/badges/y.json": "mine" });
  await expect(build([x, y])).rejects.toThrow("out/badges/y.json");
  await build([x]);
  expect(files().filter((file) => /\by\./.test(file))).toEqual([join("badges/y.json")]);
  for (const file of [...Object.keys(mine), "out/badges/y.json"]) expect(read(cwd, file)).toBe("mine");
});

test("neither a link nor an edited list of files leads out of the folder", async () => {
  const { cwd, submit, build, change } = programme({ ...SUITE, "elsewhere/kept": "" });
  const reports = [await submit(X)];
  mkdirSync(join(cwd, "out"));
  symlinkSync(join(cwd, "elsewhere"), join(cwd, "out/badges"), "junction");
  await expect(build(reports)).rejects.toThrow("out/badges/x.svg is reached through a symbolic link");
  const emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
  change({ "listed/.concordat-site": `${emptyHash}  ../elsewhere/kept\n` });
  await expect(build(reports, { out: "listed" })).rejects.toThrow("listed/.concordat-site");
  expect(readdirSync(join(cwd, "elsewhere"))).toEqual(["kept"]);
});

test.each([
  [{ out: "suite/cases.json" }, "is a file"],
  [{ out: undefined }, "out"],
  [{ revision: "9" }, "unknown revision"],
  [{ require: "shall" }, "require"],
  [{ output: "site" }, "unknown option"],
])("the option %j is refused", async (options, message) => {
  const { submit, build } = programme(SUITE);
  await expect(build([await submit(X)], options)).rejects.toThrow(message);
});
