import fs from "node:fs";
import { join } from "node:path";
import { mergeReports, run, verify } from "concordat";
import { expect, test } from "vitest";
import { echo } from "../suites/load.ts";
import { concordat, folder } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

const CASES = JSON.stringify([passing("a", { assertion: "good" })]);

test("--digest pins a suite's code too, and refuses the digest of its cases alone", async () => {
  const judge = (verdict, digest) => {
    const suite = `export default { assertions: { good: () => ${verdict} }, cases: ${CASES} };`;
    return run(folder({ "suite.mjs": suite }), { impl: echo, digest });
  };
  const { digest, pin } = (await judge(false)).report.suite;
  expect((await judge(false, pin)).exitCode).toBe(1);
  await expect(judge(true, pin)).rejects.toThrow("has the pin");
  await expect(judge(false, digest)).rejects.toThrow(`use --digest ${pin}`);
  const { suite } = (await run(folder({ "a.json": [passing("a")] }), { impl: echo })).report;
  expect(suite.pin).toBe(suite.digest);
});

const reading = (read: string, name = "verdict.txt") => `import fs, { readFileSync } from "node:fs";
  import { readFile } from "node:fs/promises";
  import { text } from "node:stream/consumers";
  import { promisify } from "node:util";
  const file = new URL("${name}", import.meta.url);
  const verdict = String(await ${read}).trim() === "yes";
  export default { assertions: { good: () => verdict }, cases: ${CASES} };`;
const pinOf = async (path: string) => (await run(path, { impl: echo })).report.suite.pin;

test.each([
  ["suite.mjs", "readFileSync(file)"],
  ["suite.mjs", "readFile(file)"],
  ["suite.mjs", "promisify(fs.readFile)(file.pathname)"],
  ["suite.mjs", "text(fs.createReadStream(file))"],
  ["suite.mjs", "readFileSync(fs.openSync(file))"],
  ["suite.mjs", "fs.promises.open(file).then((open) => text(open.createReadStream()))"],
  ["suite.ts", "readFileSync(file)"],
])("the pin covers the data that %s reads with %s as it loads", async (name, read) => {
  const { readFileSync } = fs;
  const suiteWith = (verdict) => folder({ [name]: reading(read), "verdict.txt": verdict });
  const first = suiteWith("no\n");
  const digest = await pinOf(first);
  expect([await pinOf(first), await pinOf(suiteWith("no\r\n"))]).toEqual([digest, digest]);
  await expect(run(suiteWith("yes\n"), { impl: echo, digest })).rejects.toThrow("has the pin");
  expect(fs.readFileSync).toBe(readFileSync);
});

test.each([".env", "../verdict.txt"])("%s is not the suite's, and leaves its pin alone", async (name) => {
  const suiteWith = (verdict) =>
    join(folder({ "s/suite.mjs": reading("readFile(file)", name), [join("s", name)]: verdict }), "s");
  expect(await pinOf(suiteWith("no"))).toBe(await pinOf(suiteWith("yes")));
});

test("a file that a module only writes leaves its pin alone", async () => {
  const suiteWith = (log) =>
    folder({ "suite.mjs": reading('fs.closeSync(fs.openSync(file, "a"))'), "verdict.txt": log });
  expect(await pinOf(suiteWith("a"))).toBe(await pinOf(suiteWith("b")));
});

test("a report verifies until that data changes, and one that states no data verifies and merges", async () => {
  const suiteWith = (verdict) => folder({ "suite.mjs": reading("readFile(file)"), "verdict.txt": verdict });
  const path = suiteWith("yes");
  const { report } = await run(path, { impl: echo });
  expect([(await verify(report, path)).ok, (await verify(report, suiteWith("yes "))).ok]).toEqual([true, false]);
  const { pin: _, data: __, ...stated } = report.suite;
  const older = { ...report, suite: stated, runs: [{ ...report.runs[0], name: "older" }] };
  expect((await verify(older, path)).mismatches).toEqual([]);
  expect(mergeReports([older, report]).runs).toHaveLength(2);
  const other = (await run(suiteWith("yes "), { impl: echo })).report;
  expect(() => mergeReports([other, report])).toThrow("has other code");
});

test("no output replaces that data", async () => {
  const cwd = folder({ "suite.mjs": reading("readFile(file)"), "verdict.txt": "yes", "a.mjs": "" });
  const { code, stderr } = await concordat(["run", "--impl", "a.mjs", "--reporter", "tap=verdict.txt"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("would replace verdict.txt")]);
});
