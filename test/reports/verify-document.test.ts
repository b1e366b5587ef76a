import { expect, test } from "vitest";
import { concordat, folder, write } from "../support/cli.ts";

const testOf = (attributes: string, expected = 1) =>
  `<Test${attributes}>\n<Call operation="one" input={{}} as="a" />\n<AssertEquals actual={a.result} expected={${expected}} />\n</Test>\n\n`;
const [FIRST, SECOND, UNNAMED] = [' name="first"', ' name="second"', ""].map((name) => testOf(name));
const ASKING = '<Call operation="one" input={{}} as="outside" />\n\n';

async function verify(before: string, after: string) {
  const cwd = folder({ "spec.md": before, "a.mjs": "export const execute = () => ({ ok: true, result: 1 });" });
  expect((await concordat(["run", "spec.md", "--impl", "a.mjs", "--reporter", "json=r.json"], { cwd })).code).toBe(0);
  write(cwd, { "spec.md": after });
  return concordat(["verify", "r.json", "spec.md"], { cwd });
}

test.each([
  ["edited", FIRST + testOf(' name="second"', 2), /"second" .* was edited/],
  ["added", FIRST + SECOND + testOf(' name="third"'), /"third" .* missing from the report/],
  ["removed", FIRST, /"second" is in the report, and not in the suite/],
])("a test that was %s is caught without an implementation", async (_, after, message) => {
  const { code, stdout } = await verify(FIRST + SECOND, after);
  expect(stdout).toMatch(message);
  expect(code).toBe(1);
});

test("new prose and other line ends are accepted, and a test without a name is said to be unchecked", async () => {
  const { code, stdout } = await verify(FIRST + UNNAMED, `# Title\n\n${FIRST}${UNNAMED}`.replaceAll("\n", "\r\n"));
  expect(stdout).toMatch(/not checked +the text of 1 test without a name/);
  expect(code).toBe(0);
});

test("a document that needs answers outside its tests is compared as far as it goes", async () => {
  const text = FIRST + ASKING + testOf(' name={"computed"}');
  const { code, stdout } = await verify(text, text);
  expect(stdout).toMatch(/not checked +that the report has every test/);
  expect(code).toBe(0);
});
