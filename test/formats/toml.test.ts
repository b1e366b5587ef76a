import { join } from "node:path";
import { loadSuite } from "concordat";
import { describe, expect, test } from "vitest";
import { readToml } from "../../src/formats/toml/read-toml.ts";
import { compareTagged } from "../../src/formats/toml/tagged.ts";
import { concordat, exec, folder, ROOT, runReport } from "../support/cli.ts";

const tag = (type, value) => ({ type, value });
const differences = (type, a, b) => compareTagged({ x: tag(type, a) }, { x: tag(type, b) });
const ONE = { a: tag("integer", "1") };

describe("comparison", () => {
  test.each([
    ["bool", "True", "true"],
    ["float", "1e3", "1000.0"],
    ["float", "-0", "0.0"],
    ["float", "-NaN", "nan"],
    ["float", "+Infinity", "inf"],
    ["float", "0x1.8p1", "3"],
    ["datetime", "1979-05-27 07:32:00z", "1979-05-27T00:32:00-07:00"],
    ["datetime", "0001-01-01T00:00:00+00:00", "0001-01-01T00:00:00Z"],
    ["datetime-local", "1979-05-27t07:32:00.5", "1979-05-27T07:32:00.500"],
    ["time-local", "07:32:10.000", "07:32:10"],
    ["time-local", "07:32:00.1234567891", "07:32:00.123456789"],
  ])("%s %s equals %s", (type, a, b) => expect(differences(type, a, b)).toEqual([]));

  test.each([
    ["integer", "+1", "1"],
    ["integer", "9223372036854775806", "9223372036854775807"],
    ["string", "A", "a"],
    ["float", "", "0"],
    ["float", "0x10", "16"],
    ["float", "1e999", "inf"],
    ["float", "-inf", "inf"],
    ["float", "0.30000000000000004", "0.3"],
    ["datetime", "1979-05-27T07:32:00", "1979-05-27T07:32:00Z"],
    ["datetime", "1979-05-27T07:32:00.000000001Z", "1979-05-27T07:32:00Z"],
    ["date-local", "2023-02-29", "2023-03-01"],
    ["time-local", "07:32", "07:32:00"],
    ["time-local", "24:00:00", "00:00:00"],
  ])("%s %j differs from %s", (type, a, b) => expect(differences(type, a, b)).toMatchObject([{ path: "x.value" }]));

  test("types, keys and lengths must match, and a table may have the keys of a scalar", () => {
    expect(compareTagged({ a: tag("float", "1") }, ONE)).toMatchObject([{ path: "a.type" }]);
    expect(compareTagged({ ...ONE, b: [] }, ONE)).toMatchObject([{ path: "b" }]);
    expect(compareTagged({ a: [ONE, ONE] }, { a: [ONE] })).toMatchObject([{ path: "a" }]);
    const table = (value) => ({ type: tag("string", "float"), value: tag("float", value) });
    expect(compareTagged(table("1.0"), table("1"))).toEqual([]);
  });

  test("an encoder's output keeps integers apart from floats, and times to the nanosecond", () => {
    const toml = `i = 1\nf = 1.0\nt = [07:32:00.123456789] # 07:32:00 "\n2001-02-03 = 2001-02-03\ns = """07:32:00\\""""\nd = 1979-05-27 07:32-07:00`;
    expect(readToml(toml)).toEqual({
      i: tag("integer", "1"),
      f: tag("float", "1"),
      t: [tag("time-local", "07:32:00.123456789")],
      "2001-02-03": tag("date-local", "2001-02-03"),
      s: tag("string", '07:32:00"'),
      d: tag("datetime", "1979-05-27 07:32:00-07:00"),
    });
    expect(() => readToml("07:32:00 = 1")).toThrow();
  });
});

const NOT_UTF8 = Buffer.from([0x61, 0x3d, 0x22, 0xff, 0x00, 0x0d, 0x22]);
const VERSIONED = {
  "tests/files-toml-1.0.0": "\ufeffinvalid/bytes.toml\r\nvalid/one.json\r\n\r\nvalid/one.toml",
  "tests/files-toml-1.1.0": "valid/new.toml\n",
  "tests/invalid/bytes.toml": NOT_UTF8,
  "tests/valid/one.toml": "a = 1\n",
  "tests/valid/one.json": ONE,
  "tests/valid/new.toml": "t = 07:32\n",
  "tests/valid/new.json": { t: tag("time-local", "07:32:00") },
};

test("a version's list chooses the cases, and bytes stay bytes", async () => {
  const root = folder(VERSIONED);
  const { cases } = await loadSuite(root);
  expect(cases.map(({ id }) => id)).toEqual(["invalid/bytes", "valid/one"]);
  expect(cases[0].input).toEqual({ base64: NOT_UTF8.toString("base64"), version: "1.0.0" });
  const later = await loadSuite(join(root, "tests"), { set: { version: "1.1", encoder: "both" } });
  expect(later.cases.map(({ id }) => id)).toEqual(["valid/new", "encoder/new"]);
  await expect(loadSuite(root, { set: { version: "2.0.0" } })).rejects.toThrow("Known: 1.0.0, 1.1.0");
});

test("a listed file that is missing, or an expectation that is not tagged, breaks the suite", async () => {
  const cwd = folder({
    ...VERSIONED,
    "tests/files-toml-1.0.0": "valid/one.toml\nvalid/gone.toml",
    "tests/valid/one.json": { a: 1 },
  });
  const { code, stderr } = await concordat(["list"], { cwd });
  expect(stderr).toContain("files-toml-1.0.0:2: valid/gone.toml does not exist");
  expect(stderr).toContain("one.json:2: a: 1 is not tagged");
  expect(code).toBe(2);
});

test("for a plain decoder only exit 1 is a rejection, and stderr decides nothing", async () => {
  const behaviours = {
    noisy: `echo warning >&2; echo '${JSON.stringify(ONE)}'`,
    rejects: "exit 1",
    exits2: "exit 2",
    killed: "kill -9 $$",
    garbage: "echo error >&2; echo no",
  };
  const files = Object.entries(behaviours).flatMap(([name, script]) => [
    [`valid/${name}.toml`, script],
    [`valid/${name}.json`, ONE],
    [`invalid/${name}.toml`, script],
  ]);
  // The shell runs each document, which makes it a decoder that does as each case says.
  const { statuses } = await runReport([folder(Object.fromEntries(files)), "--impl", "sh"]);
  const of = (kind) => Object.keys(behaviours).map((name) => statuses[`${kind}/${name}`]);
  expect(of("valid")).toEqual(["pass", "fail", "error", "error", "error"]);
  expect(of("invalid")).toEqual(["fail", "pass", "error", "error", "fail"]);
});

test("a plain encoder is judged by value", async () => {
  const outputs = { spaced: '"a"   = 0x1', float: "a = 1.0", broken: "a = " };
  const files = Object.entries(outputs).flatMap(([name, toml]) => [
    [`valid/${name}.toml`, ""],
    [`valid/${name}.json`, { ...ONE, print: tag("string", toml) }],
  ]);
  const cwd = folder({
    ...Object.fromEntries(files),
    "encoder.cjs": `const { value } = JSON.parse(require("fs").readFileSync(0)).print;
      console.log(value + "\\nprint = " + JSON.stringify(value));`,
  });
  const { statuses, byId } = await runReport(
    [".", "--format", "toml", "--set", "encoder=true", "--impl", "node encoder.cjs"],
    { cwd },
  );
  expect(statuses).toEqual({ "encoder/spaced": "pass", "encoder/float": "fail", "encoder/broken": "fail" });
  expect(byId["encoder/broken"].mismatches[0].message).toContain("is not TOML");
});

test("the smol-toml example decodes and encodes", async () => {
  const { run } = await runReport([
    folder(VERSIONED),
    "--set",
    "encoder=both",
    "--impl",
    "examples/toml/smol-toml.mjs",
  ]);
  expect(run.summary).toMatchObject({ total: 3, pass: 3 });
});

const hasTomllib = (await exec(["python3", "-c", "import tomllib"], { cwd: ROOT })).code === 0;

test
  .runIf(hasTomllib)
  .each(["python3 examples/toml/tomllib_decoder.py", "stdio:python3 examples/toml/tomllib_stdio.py"])(
  "%s decodes and rejects",
  async (impl) => {
    const { statuses } = await runReport([folder(VERSIONED), "--impl", impl]);
    expect(statuses).toEqual({ "invalid/bytes": "pass", "valid/one": "pass" });
  },
);
