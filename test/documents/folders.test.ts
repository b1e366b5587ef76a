import { expect, test } from "vitest";
import { concordat, folder } from "../support/cli.ts";
import { command, FAILS, js, sh, testOf, verdictsOf } from "./support.ts";

test("a folder's documents are those with a test, components aside, and ids begin with the file", async () => {
  const cwd = folder({
    "a.md": `${testOf("same")}<Used />`,
    "deep/b.md": testOf("same") + testOf("other", FAILS),
    "prose.md": `Write \`<Test>\`.\n${sh("exit 1")}`,
    "Used.md": testOf("used"),
    "components/Unused.md": testOf("unused", FAILS),
    "node_modules/c/README.md": testOf("installed", FAILS),
  });
  const filters = ["--filter", "same", "--filter", "a.md/u*"];
  const { code, stdout } = await concordat(["test", ".", ...filters, "--reporter", "json"], { cwd });
  expect([code, verdictsOf(stdout)]).toEqual([
    0,
    ["a.md/same", "a.md/used", "deep/b.md/same"].map((id) => [id, "pass"]),
  ]);
});

test.each([
  [{ "docs/a.md": "prose" }, 2, "no document in this folder has a test"],
  [{ "docs/a.md": '<test name="a">\n</test>' }, 1, "did you mean <Test>"],
  [{ "docs/a.md": testOf("a"), "docs/b.md": `<Tset name="b">\n${sh("false")}</Tset>` }, 1, "Tset"],
])("a folder of %j exits %i", async (files, exit, message) => {
  const { code, stderr } = await concordat(["test", "docs"], { cwd: folder(files) });
  expect([code, stderr]).toEqual([exit, expect.stringContaining(message)]);
});

test("--filter runs what stands outside tests, says that the run is partial, and must match", async () => {
  const text = js("return 'outside'") + testOf("quick") + testOf("slow", FAILS);
  const { code, stdout, stderr } = await command("test", text, ["--filter", "qu*"]);
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringMatching(/^outside/),
    expect.stringMatching(/partial.*1 of 2/),
  ]);
  const unmatched = await command("test", text, ["--filter", "quick", "--filter", "slwo"]);
  expect([unmatched.code, unmatched.stderr]).toEqual([2, expect.stringContaining("Did you mean slow?")]);
  expect((await command("test", text, ["--filter", "nothing like it"])).stderr).toContain("--reporter tap shows them");
});
