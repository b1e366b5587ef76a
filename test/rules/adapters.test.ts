import { describe, expect, test } from "vitest";
import { concordat, folder, read, runReport } from "../support/cli.ts";
import { expression, hooks, judge, outcomes, project, roundTrip } from "./support.ts";

const ONE = expression("a/one", { value: 1 });

describe("hook adapters", () => {
  test("may be a named export, whose hooks keep their `this`", async () => {
    const cwd = folder({
      ...ONE,
      "adapters.ts": `class Folder {
        name = "named"; specVersion = "1.0"; private one: number = 1;
        shape() { return { accepted: true }; }
        foldExport() { return { ok: true, value: this.one }; }
      }
      export const mine = new Folder();`,
    });
    const ran = await runReport([".", "--impl", "./adapters.ts#mine"], { cwd });
    expect(ran.statuses).toEqual({ "a/one": "pass" });
    expect(ran.run.claim).toEqual({ implementation: "named", spec_version: "1.0" });
    const unnamed = await concordat(["run", "--impl", "./adapters.ts"], { cwd });
    expect(unnamed.code).toBe(2);
    expect(unnamed.stderr).toContain("Add #mine");
  });

  test("get a hint for a member that nearly has a missing hook's name", async () => {
    const ran = await judge([project("a/two", {})], "export default { name: 'a', shape() {}, foldProjet() {} };");
    expect(outcomes(ran)["a/two"]).toMatch(
      /^skip: no project entry; it has "foldProjet", so did you mean "foldProject"/,
    );
  });

  test("claim the profiles that they list, and no other spec version", async () => {
    const fixtures = [ONE, project("a/full", { host: "shapes" }), { "spec/VERSION": "2.0\n" }];
    const ran = await judge(fixtures, hooks('profiles: ["data-host"]'));
    expect(outcomes(ran)).toEqual({ "a/one": "pass", "a/full": "skip: profile not claimed: full" });
    expect(ran.run.problems).toMatchObject([{ kind: "invalid-claim", message: expect.stringContaining("2.0") }]);
  });

  test("are held to the skips that the suite pins", async () => {
    const pinning = (...ids) => [ONE, project("a/two", {}), { "suite.json": { skips: { test: ids } } }];
    const declining = hooks('foldProject: () => "unavailable"');
    expect((await judge(pinning("a/two"), declining)).code).toBe(0);
    const eroded = await judge(pinning(), declining);
    const grown = await judge(pinning("a/two"), hooks());
    for (const { code, run } of [eroded, grown]) {
      expect(code).toBe(1);
      expect(run.problems).toMatchObject([{ kind: "pinned-skips", message: expect.stringContaining("a/two") }]);
    }
  });
});

describe("hosts", () => {
  test("shapes offers real classes and functions", async () => {
    const adapter = hooks(`foldProject(files, host) {
      const s = Object.fromEntries(host.values.get("@tsad/shapes"));
      const Site = s.Composite((size) => ({ bucket: new s.Bucket({ size }) }), "Site");
      const marked = (value, name) => value[Symbol.for("tsad.conformance." + name)];
      return folds({
        pair: s.makePair(1, 2), site: Site(s.SIZES.large),
        stack: s.Stack({ left: 1, right: 2 }), archive: s.Archive({ name: "n" }),
        calls: [s.join\`a\${1}b\`, s.ref("r"), s.count([1, 2]), s.upper("u"), s.describe("d"), s.registry.get("one")],
        facts: [s.makePair() instanceof s.Pair, marked(new s.Bucket(), "declarable"), marked(s.makePair(), "declarable"),
          marked(Site(), "composite"), Site.compositeName, s.Composite(() => ({})).compositeName],
        lists: [host.name, host.ownedSpecifierPrefixes, ...[host.intrinsics, host.helpers, host.rules].map((list) => list.map((item) => item.name ?? item.id))],
      });
    }`);
    const exports = {
      pair: { left: 1, right: 2, entityType: "Pair", lexicon: "shapes" },
      site: { bucket: { entityType: "Bucket", lexicon: "shapes", props: { size: 3 }, attributes: {} } },
      stack: { pair: { left: 1, right: 2, entityType: "Pair", lexicon: "shapes" } },
      archive: {
        bucket: { entityType: "Bucket", lexicon: "shapes", props: { name: "n", versioned: true }, attributes: {} },
      },
      calls: ["a1b", { Ref: "r" }, 2, "U", { described: "d" }, "1"],
      facts: [true, true, true, true, "Site", "anonymous"],
      lists: ["shapes", ["@tsad/shapes"], ["join", "ref", "count"], ["upper"], ["SHAPES001", "SHAPES002"]],
    };
    const ran = await judge([project("a/b", { host: "shapes", exports: { "a.ts": exports } })], adapter);
    expect(outcomes(ran)).toEqual({ "a/b": "pass" });
  });

  test("a suite's own are built in the adapter's process, from an object or a function", async () => {
    const suite = `class Here { pid: number = process.pid; }
      export default { hosts: {
        maps: { values: new Map([["m", new Map([["Here", Here]])]]) },
        made: async () => ({ values: { m: { Here } } }),
      } };`;
    const adapter = hooks(`foldProject: (files, host) =>
      folds({ x: [host.name, host.ownedSpecifierPrefixes, new (host.values.get("m").get("Here"))().pid === process.pid] })`);
    const fixtures = ["maps", "made"].map((host) =>
      project(`a/${host}`, { host, exports: { "a.ts": { x: [host, ["m"], true] } } }),
    );
    expect((await judge([...fixtures, { "suite.ts": suite }], adapter)).run.summary.pass).toBe(2);
  });
});

describe("shims", () => {
  const shim = (answer: string, version = '{ name: "shim", specVersion: "1.0" }') => `
    import { appendFileSync, readFileSync } from "node:fs";
    const request = JSON.parse(readFileSync(0, "utf8"));
    appendFileSync("requests.jsonl", JSON.stringify({ ...request, stage: process.env.TSAD_PROBE }) + "\\n");
    const answers = { version: () => (${version}), shape: () => ({ accepted: true }), ${answer} };
    console.log(JSON.stringify(answers[request.op](request)));`;
  const IMPL = ["--impl", `"${process.execPath}" shim.mjs`];

  test("get the requests of the protocol, with values tagged in both directions", async () => {
    const cwd = folder({
      ...expression("a/expression", { value: ["$undefined", "-Infinity", { $tsad: "host", name: "h" }] }, "source"),
      ...project("b/project", { host: "shapes", mode: "isolated", findings: {} }, { "a.ts": "a" }),
      ...roundTrip("c/roundtrip", '{"x": ["$undefined", "NaN", 1e999]}'),
      "shim.mjs": shim(`
        foldExport: () => ({ ok: true, error: null, value: [{ $tsad: "undefined" }, { $tsad: "number", text: "-Infinity" }, { $tsad: "host", name: "h" }] }),
        generate: ({ namespace }) => ({ source: JSON.stringify(namespace) }),
        foldProject: ({ files }) => ({ verdicts: Object.fromEntries(Object.entries(files).map(([file, text]) =>
          [file, { kind: "fold", exports: text === "a" ? {} : JSON.parse(text) }])) })`),
    });
    const ran = await runReport([".", ...IMPL, "--jobs", "1"], { cwd });
    expect(outcomes(ran)).toEqual({
      "a/expression": "pass",
      "b/project": "skip: rules unavailable",
      "c/roundtrip": "pass",
    });
    const requests = read(cwd, "requests.jsonl").trim().split("\n").map(JSON.parse);
    const host = {
      intrinsics: expect.arrayContaining([{ name: "join", isTag: true }]),
      ownedSpecifierPrefixes: ["@tsad/shapes"],
    };
    const namespace = { x: [{ $tsad: "undefined" }, "NaN", { $tsad: "number", text: "Infinity" }] };
    expect(requests).toHaveLength(7);
    expect(requests).toEqual(
      expect.arrayContaining([
        { op: "version" },
        { op: "shape", files: { "input.ts": "source" }, entry: "input.ts", export: "x" },
        { op: "foldProject", files: { "a.ts": "a" }, host },
        { op: "foldProject", files: { "a.ts": "a" }, host, stage: "tsad-probe-TSAD_PROBE" },
        { op: "generate", namespace, host: {} },
      ]),
    );
  });

  test("that crash or report an error have not rejected anything", async () => {
    const rejecting = (id, source) => expression(id, { fold: "run" }, source);
    const cwd = folder({
      ...rejecting("a/rejects", "({ ok: false })"),
      ...rejecting("a/exits", "process.exitCode = 1, { ok: false }"),
      ...rejecting("a/error", '({ ok: false, error: "panic" })'),
      ...rejecting("a/garbage", "undefined"),
      ...rejecting("a/declines", '"unavailable"'),
      ...roundTrip("a/no-source", {}),
      ...project("a/full", { tentative: {} }),
      "shim.mjs": shim(
        'foldExport: ({ files }) => eval(files["input.ts"]), generate: () => ({ unavailable: "no" })',
        '{ name: "shim", profiles: ["data-host"] }',
      ),
    });
    expect(outcomes(await runReport([".", ...IMPL], { cwd }))).toEqual({
      "a/rejects": "pass",
      "a/exits": "error: crash",
      "a/error": "error: threw",
      "a/garbage": "error: protocol",
      "a/declines": "skip: foldExport unavailable",
      "a/no-source": "skip: generator unavailable for this value",
      "a/full": "skip: profile not claimed: full",
    });
  });

  test("that cannot tell their version do not start", async () => {
    const cwd = folder({ ...ONE, "shim.mjs": shim("", '{ error: "unknown op" }') });
    const { code, stderr } = await concordat(["run", ...IMPL], { cwd });
    expect(code).toBe(2);
    expect(stderr).toContain("unknown op");
  });
});

test("exports in a Map are a malformed answer, and not an empty one", async () => {
  const { byId } = await judge([project("a/one", {})], hooks('foldProject: () => folds(new Map([["x", 1]]))'));
  expect(byId["a/one"]).toMatchObject({ status: "error", reason: { message: expect.stringContaining("Map") } });
});

test.each([
  ["tset", [{ kind: "pinned-skips", message: expect.stringContaining('"tset"') }]],
  ["someone-else", []],
])("skips pinned for %s warn only if the name is nearly this one's", async (name, warnings) => {
  const { run } = await judge([ONE, { "suite.json": { skips: { [name]: [] } } }], hooks());
  expect(run.warnings).toEqual(warnings);
});
