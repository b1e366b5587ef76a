import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { exec, folder, ROOT, read, readJson, write } from "../support/cli.ts";
import { corpus, expectedVerdicts, notPassing } from "../support/corpora.ts";
import { blocksOf, followBlocks } from "../support/manual.ts";

/** Debian's, which has pytest and pip. */
const PYTHON = "/usr/bin/python3";
const TOOLS = "sh bash git tar gzip curl mktemp readlink cat sleep".split(" ");
const BOM_FAILURES = { "valid/utf8-bom-01": "fail", "valid/utf8-bom-02": "fail" };

const home = folder({}, afterAll);
const [release, tools, venv] = ["release", "tools", "venv"].map((name) => join(home, name));
const built = (ending: string) =>
  join(
    release,
    readdirSync(release).find((name) => name.endsWith(ending)),
  );

/** No `node` is on these paths. Nothing here needs extra certificates, which slow each start of Node. */
const bare = {
  PATH: tools,
  NODE_PATH: undefined,
  NODE_EXTRA_CA_CERTS: undefined,
  XDG_CACHE_HOME: join(home, "cache"),
  GITHUB_STEP_SUMMARY: undefined,
};
const withArchive = { ...bare, PATH: join(home, "linked bin") + delimiter + tools };
const withWheel = { ...bare, PATH: join(venv, "bin") + delimiter + tools };

async function succeed(command: string[], options = {}) {
  const { code, stdout, stderr } = await exec(command, { cwd: home, ...options });
  expect(code, `${command.join(" ")}\n${stdout.slice(-6000)}\n${stderr}`).toBe(0);
  return stdout;
}

const shell = (script: string, cwd: string, env, input?: string) => exec(["bash", "-ec", script], { cwd, env, input });

beforeAll(async () => {
  await succeed([process.execPath, join(ROOT, "scripts/standalone.mjs"), release, "--quick"]);
  await succeed([
    "sh",
    "-ec",
    `mkdir tools; for tool in ${TOOLS.join(" ")}; do ln -s "$(command -v $tool)" tools; done`,
  ]);
  symlinkSync(PYTHON, join(tools, "python3"));
  await succeed(["tar", "-xzf", built(".tar.gz")]);
  mkdirSync(join(home, "linked bin"));
  symlinkSync("../concordat/bin/concordat", join(home, "linked bin/concordat"));
  await succeed([PYTHON, "-m", "venv", "--without-pip", "--system-site-packages", venv]);
  await succeed([join(venv, "bin/python"), "-m", "pip", "install", "--no-index", built(".whl")]);
  await succeed([
    "sh",
    "-ec",
    `printf '#!/bin/sh\\nexec python -m pytest "$@"' > venv/bin/pytest; chmod +x venv/bin/pytest`,
  ]);
  expect((await shell("command -v node", home, withWheel)).code).toBe(1);
});

async function verdictsOf(script: string, cwd: string, env) {
  const { stdout, stderr } = await shell(`${script} --reporter json`, cwd, env);
  expect(stdout, stderr).not.toBe("");
  return Object.fromEntries(JSON.parse(stdout).runs[0].results.map(({ id, status }) => [id, status]));
}

function examples() {
  const cwd = folder();
  for (const example of ["toml", "uri-template"]) cpSync(join(ROOT, "examples", example), cwd, { recursive: true });
  cpSync(join(ROOT, "node_modules/url-template"), join(cwd, "node_modules/url-template"), { recursive: true });
  return cwd;
}

const tomlRuns = new Map();

function tomlVerdicts(env) {
  const command = `concordat run '${corpus("toml-test")}' --impl 'stdio:python3 tomllib_stdio.py'`;
  if (!tomlRuns.has(env)) tomlRuns.set(env, verdictsOf(command, examples(), env));
  return tomlRuns.get(env);
}

describe.each([
  ["the archive", withArchive, join(home, "concordat")],
  ["the wheel", withWheel, join(venv, "lib")],
])("%s, with no node on the PATH", (_, env, installed) => {
  test("gives the expected verdicts on public suites, through a command and through a module", async () => {
    const [cwd, toml] = [examples(), await tomlVerdicts(env)];
    expect([Object.keys(toml).length, notPassing(toml)]).toEqual([709, BOM_FAILURES]);
    const templates = await verdictsOf(`concordat run '${corpus("uritemplate")}' --impl url-template.mjs`, cwd, env);
    expect(notPassing(templates)).toEqual(expectedVerdicts("uritemplate.url-template.json"));
  });

  test("carries Node's licence and its own dependencies", () => {
    const names = readdirSync(installed, { recursive: true });
    expect(
      read(
        installed,
        names.find((name) => name.endsWith("runtime/LICENSE-NODE")),
      ),
    ).toMatch(/^Node.js is licensed/);
    expect(names.filter((name) => /node_modules\/(jiti|ajv|fast-uri)\/package.json$/.test(name))).toHaveLength(3);
  });
});

test("a suite that imports concordat runs where no package is installed", async () => {
  const cases = '[{ id: "a", operation: "op", expect: { ok: true } }]';
  const suite = `import { defineSuite } from "concordat"; export default defineSuite({ cases: ${cases} });`;
  const cwd = folder({
    "js/suite.mjs": suite,
    "ts/suite.ts": suite,
    "a.ts": "export const execute = (): object => ({ ok: true });",
  });
  for (const name of ["js", "ts"])
    expect(await verdictsOf(`concordat run ${name} --impl a.ts`, cwd, withArchive)).toEqual({ a: "pass" });
});

describe("the Python package", () => {
  const cwd = join(ROOT, "python");

  test("passes its own tests", () =>
    succeed(["pytest", "-q", "tests"], { cwd, env: { ...withWheel, PYTHONSAFEPATH: "1" } }));

  test("gives the verdicts of `concordat run` on the TOML suite", async () => {
    const project = examples();
    await shell("pytest --junitxml=out.xml", project, { ...withWheel, TOML_TEST: corpus("toml-test") });
    const items = read(project, "out.xml").matchAll(/<testcase [^>]*name="test_toml\[(.*?)\]"[^>]*?(?:\/>|><(\w+))/g);
    const verdicts = Object.fromEntries([...items].map(([, id, outcome = "pass"]) => [id, outcome.replace("ure", "")]));
    expect(verdicts).toEqual(await tomlVerdicts(withWheel));
  });
});

const follow = (page: string, cwd: string, afterEach?: () => void) =>
  followBlocks(blocksOf(page), { cwd, env: withWheel, afterEach });

test("the commands of docs/guides/python.md work", async () => {
  expect(await follow("docs/guides/python.md", folder())).toContain("1 passed, 2 deselected");
});

test("the implementer's tutorial works, with a local copy of the repository that it pins", async () => {
  const [cwd, origin] = [folder(), folder()];
  cpSync(corpus("toml-test"), origin, { recursive: true });
  const record =
    "git init -q; git add .; git -c user.name=t -c user.email=t@t.invalid commit -qm t; git rev-parse HEAD";
  const commit = (await succeed(["sh", "-ec", record], { cwd: origin })).trim();
  const printed = await follow("docs/tutorials/implementing.md", cwd, () => {
    if (!existsSync(join(cwd, "toml-suite"))) return;
    const settings = parse(read(cwd, "toml-suite/suite.yaml"));
    write(cwd, { "toml-suite/suite.yaml": { ...settings, upstream: { git: origin, commit } } });
  });
  for (const text of ["707 pass, 2 fail", "1 failed, 708 deselected", "707 passed, 2 xfailed"])
    expect(printed).toContain(text);
  const adapter = read(cwd, "adapter.py");
  write(cwd, { "adapter.py": adapter.replace("    try:", "    breakpoint()\n    try:") });
  const stopped = await shell("pytest -k valid/utf8-bom-01", cwd, withWheel, "p document[:3]\nquit\n");
  expect(stopped.stdout).toMatch(/adapter.py\(25\)execute.*b'\\xef\\xbb\\xbf'/s);
  write(cwd, { "adapter.py": adapter.replace("decode()", 'decode("utf-8-sig")') });
  expect((await shell("pytest -q -k utf8-bom", cwd, withWheel)).stdout).toMatch(
    /stale known failure.*2 failed, 707 deselected/s,
  );
});

describe("the recipes of docs/guides/ci.md", () => {
  const textOf = (name: string) => blocksOf("docs/guides/ci.md").find(({ file }) => file?.endsWith(name)).value;
  const scriptOfJob = (name: string) => parse(textOf(name)).spec.template.spec.containers[0].args[0];
  const SCRIPTS = {
    GitHub: () =>
      parse(textOf("standalone.yml"))
        .jobs.conformance.steps.flatMap(({ run }) => run ?? [])
        .join('\nPATH="$(cat "$GITHUB_PATH"):$PATH"\n'),
    GitLab: () => parse(textOf(".gitlab-ci.yml")).conformance.script.join("\n"),
    Kubernetes: () =>
      Array.from({ length: parse(textOf("shards.yaml")).spec.completions })
        .map((_, index) => `JOB_COMPLETION_INDEX=${index}\n${scriptOfJob("shards.yaml")}`)
        .concat(scriptOfJob("merge.yaml"))
        .join("\n"),
  };

  const project = folder({ "reports/.keep": "" }, afterAll);
  /** Unpacks to a link to the unpacked archive, so that each recipe need unpack Node only once. */
  const shortcut = join(home, "shortcut.tar.gz");

  beforeAll(async () => {
    const script = "concordat init suite; concordat init --adapter python";
    await succeed(["bash", "-ec", script], { cwd: project, env: withArchive });
    mkdirSync(join(home, "shortcut"));
    symlinkSync(join(home, "concordat"), join(home, "shortcut/concordat"));
    await succeed(["tar", "-czf", shortcut, "-C", "shortcut", "concordat"]);
  });

  test.each(Object.keys(SCRIPTS))("%s fails for a wrong implementation, and passes for a right one", async (name) => {
    const cwd = folder();
    cpSync(project, cwd, { recursive: true });
    const job = (archive: string) => {
      const temporary = folder();
      return shell(SCRIPTS[name](), cwd, {
        ...(name === "Kubernetes" ? withArchive : bare),
        CONCORDAT_URL: pathToFileURL(archive).href,
        RUNNER_TEMP: temporary,
        TMPDIR: temporary,
        GITHUB_PATH: join(temporary, "path"),
      });
    };
    expect(await job(built(".tar.gz"))).toMatchObject({ code: 0, stdout: expect.stringContaining("3 pass, 0 fail") });
    write(cwd, { "adapter.py": read(cwd, "adapter.py").replace("// 2", "// 3") });
    expect(await job(shortcut)).toMatchObject({ code: 1, stdout: expect.stringContaining("2 pass, 1 fail") });
  });

  test("actionlint accepts that workflow, and the one for releases", async () => {
    await succeed(["actionlint", "-"], { input: textOf("standalone.yml") });
    await succeed(["actionlint", ".github/workflows/release.yml"], { cwd: ROOT });
  });
});

test("the two files are named for the version", () => {
  const { version } = readJson(ROOT, "package.json");
  expect(readdirSync(release).filter((name) => name.startsWith(`concordat-${version}-`))).toHaveLength(2);
});
