import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { loadSuite, run } from "concordat";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { fullHashOf } from "../../src/formats/upstream/cache.ts";
import { concordat, folder, isAlive, read, until, write } from "../support/cli.ts";

const accepts = { metadata: {}, execute: () => ({ ok: true }) };
const passing = (id: string) => [{ id, operation: "op", expect: { ok: true } }];

const origin = join(folder({}, afterAll), "the-tests");
const git = (...words: string[]) =>
  execFileSync("git", ["-C", origin, "-c", "user.name=t", "-c", "user.email=t@t.invalid", ...words], {
    encoding: "utf8",
  }).trim();

function commitFiles(files): string {
  write(origin, files);
  for (const words of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "tests"],
  ])
    git(...words);
  return git("rev-parse", "HEAD");
}

const pinned = commitFiles({
  "tests/a.json": passing("old"),
  "own/suite.yaml": "name: theirs\ncases: b.json",
  "own/b.json": passing("b"),
});
commitFiles({ "tests/a.json": passing("new") });

let cache: string;
beforeEach(() => {
  vi.stubEnv("XDG_CACHE_HOME", (cache = folder()));
  cache = join(cache, "concordat");
});

const suiteOf = (upstream = {}, settings: object = { cases: "tests/*.json" }, files = {}) =>
  folder({
    "suite.json": { upstream: { git: `file://${origin}`, commit: pinned, ...upstream }, ...settings },
    ...files,
  });
const idsOf = async (path: string) => (await loadSuite(path)).cases.map(({ id }) => id);

test("the pinned commit runs and is named in reports, also once the repository and git are gone", async () => {
  const suite = suiteOf({ git: "../copy" });
  const copy = join(folder(), "copy");
  cpSync(origin, copy, { recursive: true });
  cpSync(suite, join(copy, "../suite"), { recursive: true });
  expect(await idsOf(join(copy, "../suite"))).toEqual(["old"]);
  rmSync(copy, { recursive: true });
  vi.stubEnv("PATH", folder());
  const reporter = ["junit", "claim", "markdown"].map((name) => `${name}=${join(suite, name)}`);
  const { report, exitCode } = await run(join(copy, "../suite"), { impl: accepts, reporter });
  expect([exitCode, report.suite.name, report.suite.upstream]).toEqual([0, "copy", { git: "../copy", commit: pinned }]);
  for (const name of ["junit", "claim", "markdown"]) expect(read(suite, name)).toContain(pinned);
});

test("the user's own settings and repository change neither the fetch nor the files", async () => {
  const home = folder({ config: "[core]\nautocrlf = true\n[protocol]\nversion = 0\n" });
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, "config"));
  vi.stubEnv("GIT_INDEX_FILE", join(home, "index"));
  const { files } = await loadSuite(suiteOf());
  expect(read(files.find((file) => file.endsWith("a.json")))).toBe(JSON.stringify(passing("old"), null, 2));
  expect(readdirSync(home)).toEqual(["config"]);
});

test("an upstream with a suite file of its own is run as that says", async () => {
  expect(await loadSuite(suiteOf({}, { path: "own" }))).toMatchObject({ name: "theirs", upstream: { commit: pinned } });
  await expect(loadSuite(suiteOf({}, { path: "own", name: "mine" }))).rejects.toThrow(/`name` cannot be set here/);
  await expect(loadSuite(suiteOf({}, { path: "nowhere" }))).rejects.toThrow(/has no "nowhere"/);
  await expect(loadSuite(suiteOf({}, undefined, { "mine.json": passing("mine") }))).rejects.toThrow(/mine.json: holds/);
});

test.each([
  [
    "a commit that is not there",
    { commit: "1a".repeat(20) },
    undefined,
    /suite.json:\d+: .* has no commit 1a1a.*pushed/,
  ],
  ["the hash of a tree", { commit: git("rev-parse", "HEAD^{tree}") }, undefined, /has no commit/],
  ["a short hash", { commit: pinned.slice(0, 7) }, undefined, /upstream.commit: expected a full hash.*rev-parse/],
  ["a missing repository", { git: `${origin}-gone` }, undefined, /Cannot fetch .*-gone: git says .*Check the address/],
  ["a path outside the checkout", {}, { path: "../.." }, /leads out of the upstream checkout/],
  ["a glob outside the checkout", {}, { cases: "../*.json" }, /leads out of the upstream checkout/],
  ["cases that are not upstream's", {}, { cases: passing("a") }, /cannot be used with a list of cases/],
])("%s is refused, and leaves nothing in the cache", async (_, upstream, settings, message) => {
  await expect(loadSuite(suiteOf(upstream, settings))).rejects.toThrow(message);
  expect(existsSync(cache) ? readdirSync(cache) : []).toEqual([]);
});

test("a missing git is named", async () => {
  vi.stubEnv("PATH", folder());
  await expect(loadSuite(suiteOf())).rejects.toThrow(/no `git` on the PATH. Install git/);
});

test("an address that starts with a dash is an address", async () => {
  const suite = suiteOf({ git: "--all" });
  cpSync(origin, join(suite, "--all"), { recursive: true });
  expect(await idsOf(suite)).toEqual(["old"]);
});

test("a login is in no message, no report and no file of the cache", async () => {
  const server = createServer((_, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  vi.stubEnv("no_proxy", "*");
  const host = `127.0.0.1:${server.address().port}`;
  for (const login of ["me:s3cr3t-word", "s3cr3t-word"]) {
    const { message } = await loadSuite(suiteOf({ git: `http://${login}@${host}/a` })).catch((error) => error);
    expect(message).toContain(`Cannot fetch http://${host}/a: git says`);
    expect(message).not.toContain("s3cr3t");
  }
  const address = `http://me:s3cr3t-word@${host}/a`;
  const config = join(folder({ config: `[url "file://${origin}"]\ninsteadOf = ${address}\n` }), "config");
  vi.stubEnv("GIT_CONFIG_GLOBAL", config);
  const { report } = await run(suiteOf({ git: address }), { impl: accepts });
  expect(report.suite.upstream.git).toBe(`http://${host}/a`);
  expect(JSON.stringify([report, readdirSync(cache, { recursive: true })])).not.toContain("s3cr3t");
});

test("--update-expected may not edit the checkout", async () => {
  await expect(run(suiteOf(), { impl: accepts, updateExpected: true })).rejects.toThrow(/would edit a pinned/);
});

test("a report verifies against its commit, and not as one of another", async () => {
  const [suite, cwd] = [suiteOf(), folder()];
  const { report } = await run(suite, { impl: accepts, reporter: `json=${join(cwd, "true.json")}` });
  write(cwd, { "false.json": read(cwd, "true.json").replace(report.suite.upstream.commit, "1a".repeat(20)) });
  expect((await concordat(["verify", "true.json", "--suite", suite], { cwd })).code).toBe(0);
  expect(await concordat(["verify", "false.json", "--suite", suite], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("names the upstream commit 1a1a"),
  });
});

test("init looks up a short hash in the repository, and writes nothing if it is not there", async () => {
  const cwd = folder({ config: `[url "file://${origin}"]\ninsteadOf = https://github.com/mustache/spec\n` });
  const env = { GIT_CONFIG_GLOBAL: join(cwd, "config"), GIT_ALLOW_PROTOCOL: "file" };
  const { code, stderr } = await concordat(["init", "s", "--format", "mustache"], { cwd, env });
  expect([code, stderr, existsSync(join(cwd, "s"))]).toEqual([2, expect.stringContaining("has no commit"), false]);
  expect(await fullHashOf({ git: origin, commit: pinned.slice(0, 7) })).toBe(pinned);
});

test("runs that fetch at once share one whole checkout", async () => {
  expect(await Promise.all([idsOf(suiteOf()), idsOf(suiteOf())])).toEqual([["old"], ["old"]]);
  expect(readdirSync(cache)).toEqual([expect.stringContaining(pinned)]);
});

test("an interrupted fetch leaves no process and no part of a checkout", async () => {
  const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const bin = folder({
    git: `#!/bin/sh\n'${realGit}' "$@"\ncase "$*" in *read-tree*) echo $$ > "$0.new"; mv "$0.new" "$0.pid"; exec sleep 600 ;; esac`,
  });
  chmodSync(join(bin, "git"), 0o755);
  vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
  const stop = new AbortController();
  const loading = run(suiteOf(), { impl: accepts, signal: stop.signal });
  await until(() => existsSync(join(bin, "git.pid")));
  stop.abort();
  await expect(loading).rejects.toThrow(/was interrupted/);
  expect([readdirSync(cache), isAlive(Number(read(bin, "git.pid")))]).toEqual([[], false]);
});

test("a checkout that was edited is refused, and one that was only copied is not", async () => {
  const suite = suiteOf();
  const file = (await loadSuite(suite)).files.find((one) => one.endsWith("a.json"));
  const [tests, original, { atime, mtime }] = [dirname(file), read(file), statSync(file)];
  write(tests, { "a.json": original.replace("old", "odd"), "extra.json": passing("extra") });
  utimesSync(file, atime, mtime);
  await expect(loadSuite(suite)).rejects.toThrow(/tests\/a.json was changed, tests\/extra.json was added.*delete /);
  rmSync(tests, { recursive: true });
  await expect(loadSuite(suite)).rejects.toThrow(/tests\/a.json was removed/);
  write(tests, { "a.json": original });
  expect(await idsOf(suite)).toEqual(["old"]);
});
