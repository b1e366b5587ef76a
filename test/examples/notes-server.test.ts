import { join } from "node:path";
import { expect, test } from "vitest";
import { concordat, folder, ROOT, read } from "../support/cli.ts";

const EXAMPLE = join(ROOT, "examples/notes-server");

function testWith(sound: string, broken: string, ...args: string[]) {
  const server = read(EXAMPLE, "server.mjs");
  expect(server).toContain(sound);
  const cwd = folder({ "notes.md": read(EXAMPLE, "notes.md"), "server.mjs": server.replace(sound, broken) });
  return concordat(["test", "notes.md", ...args], { cwd });
}

test("the document passes against its server", async () => {
  const { code, stdout } = await concordat(["test", ".", "--reporter", "tap"], { cwd: EXAMPLE });
  expect([code, stdout.match(/^ok \d+ - notes\.md\//gm)?.length]).toEqual([0, 4]);
});

test("a server that keeps a deleted note fails that test, and its log shows the answer", async () => {
  const { code, stderr } = await testWith("notes.delete(name)", "notes.has(name)");
  expect(code).toBe(1);
  expect(stderr).toMatch(/1 of 4 tests failed:\n +a deleted note is gone .*\[ 204, 200 \].*GET \/draft 200/s);
});

test("a server that crashes is named once with its error, and every test is reported", async () => {
  const { code, stdout } = await testWith("return [413]", "return tooLong()", "--reporter", "json");
  const [{ results, problems }] = JSON.parse(stdout).runs;
  expect([code, results.map(({ status }) => status)]).toEqual([1, ["pass", "error", "error", "error"]]);
  expect(results.slice(2).map(({ reason }) => reason.kind)).toEqual(["not-run", "not-run"]);
  expect(problems).toMatchObject([{ message: expect.stringMatching(/daemon ended early.*tooLong is not defined/s) }]);
});

test("a server that cannot start says why", async () => {
  const { code, stderr } = await testWith('"node:http"', '"./missing.mjs"');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/daemon ended early.*missing\.mjs.*4 tests did not run/s)]);
});
