import { expect, test } from "vitest";
import { loadConfig, loadSuite, run, UsageError } from "../../dist/index.js";
import { concordat } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";
import { echo, project } from "./support.ts";

const CASES = [
  passing("quick/a", { tags: ["fast"], rules: ["R-1"], profile: "core" }),
  failing("slow/b", { tags: ["slow"], rules: ["R-2"], profile: "full" }),
];
const PROFILES = { "suite/suite.json": { profiles: ["core", "full", "unused"] } };

test.each([
  [{ filter: ["quick/*", "slwo/b"] }, /--filter slwo\/b.*Did you mean slow\/b/],
  [{ exclude: ["slow/b", "quick"] }, /--exclude quick.*Did you mean '\*quick\*'/],
  [{ tag: ["fast", "slwo"] }, /--tag slwo.*Did you mean slow/],
  [{ rule: ["R-1", "R-3"] }, /--rule R-3/],
  [{ profile: ["core", "unused"] }, /--profile unused/],
  [{ filter: "quick/a", tag: "slow" }, /no cases matched --filter quick\/a --tag slow/],
  [{ noskip: true }, /did you mean "noSkip"/],
  [{ noSkip: "false" }, /noSkip/],
  [{ known: true }, /known/],
  [{ reporter: 1 }, /reporter/],
  [{ impl: Promise.resolve(echo()) }, /impl/],
  [{ header: "nonsense" }, /Name: value/],
  [{ digest: `sha256:${"0".repeat(64)}` }, /--digest asks for sha256:0+, and the suite/],
  [{ suite: "another", known: "known.yaml", updateKnown: true }, /are for the suite another/],
])("%j is refused", async (options, message) => {
  const error = await project(CASES, PROFILES)
    .judge(options)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});

test("--exclude is recorded, and the digest is that of the whole suite", async () => {
  const { judge } = project(CASES);
  const { digest } = (await judge()).report.suite;
  const { exitCode, report } = await judge({ exclude: "slow/*", digest });
  expect([exitCode, report.selection.excludes]).toEqual([0, ["slow/*"]]);
});

test("each value must match in a suite that finds its cases by running", async () => {
  const { at } = project([], { "doc.md": '<Test name="one"><Assert expr={true} /></Test>\n' });
  await expect(run(at("doc.md"), { impl: echo(), filter: ["*one", "*two"] })).rejects.toThrow(/two/);
});

test("the only shard is the whole run, which must test something", async () => {
  expect((await project([passing("a", { operation: "decline" })]).judge({ shard: "1/1" })).exitCode).toBe(1);
});

test("format options that a loaded suite did not get are refused", async () => {
  const suite = await loadSuite(project(CASES).at("suite"));
  await expect(run(suite, { impl: echo(), set: { dialect: "7" } })).rejects.toThrow(/loadSuite/);
});

test("a loaded config can be run whole, from any folder", async () => {
  const { at } = project(CASES, {
    "known.json": [{ id: "slow/b", reason: "later" }],
    "config.json": { $schema: "x", suite: "suite", known: "known.json" },
  });
  const config = await loadConfig(at("config.json"));
  expect((await run(config.suite, { ...config, impl: echo() })).exitCode).toBe(0);
});

test.for([
  [["--timeout", "soon", "--timeout", "5s"], {}, "soon"],
  [["--shard", "1/2", "--shard", "2/2"], {}, "only once"],
  [[], { "concordat.config.yaml": "jobs: 9999" }, "--jobs"],
  [[], { "concordat.config.toml": "" }, "concordat.config.toml"],
])("list %j with %j is refused", async ([flags, files, message]) => {
  const { code, stderr } = await concordat(["list", "suite", ...flags], project(CASES, files));
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a module's namespace is an implementation", async () => {
  const { judge } = project([passing("one")]);
  expect((await judge({ impl: Object.assign(Object.create(null), echo()) })).exitCode).toBe(0);
});
