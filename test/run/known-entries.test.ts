import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { concordat, read, readJson, write } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";
import { echo, messages, project } from "./support.ts";

const step = (name: string | undefined, ok: boolean) => ({ name, operation: "echo", expect: { ok } });
const ENDINGS = [
  failing("fails"),
  passing("errs", { operation: "throw" }),
  passing("declines", { operation: "decline" }),
  { id: "second", steps: [step("open", true), step("close", false)] },
  { id: "first", steps: [step(undefined, false), step(undefined, true)] },
];

describe("an entry excuses only what it names", () => {
  test.each([
    [{}, ["fails", "errs", "second", "first"]],
    [{ status: "fail" }, ["fails", "second", "first"]],
    [{ status: "error" }, ["errs"]],
    [{ status: "skip" }, ["declines"]],
    [{ step: 1 }, ["first"]],
    [{ step: 2 }, ["second"]],
    [{ step: "close" }, ["second"]],
    [{ step: "open" }, []],
    [{ answer: { result: { id: { $regex: "^f" } } } }, ["fails"]],
  ])("%j", async (fields, excused) => {
    const { at, judge } = project(ENDINGS, { "known.json": [{ id: "*", reason: "why", ...fields }] });
    const { results, exitCode } = await judge({ known: at("known.json") });
    expect(results.filter(({ known }) => known).map(({ id }) => id)).toEqual(excused);
    expect(exitCode).toBe(excused.length === 4 ? 0 : 1);
  });

  test("and says why it does not, also where a wider pattern would", async () => {
    const known = "- { id: '*', reason: all }\n- { id: errs, reason: wrong, status: fail }\n";
    const { at, judge } = project(ENDINGS, { "known.yaml": known });
    const { exitCode, warnings } = await judge({ known: at("known.yaml") });
    expect(messages(warnings)).toMatch(/known.yaml:2: .*"errs": it names fail, and the case is error/);
    expect(exitCode).toBe(1);
  });

  test("a skip that --no-skip fails is no wrong answer", async () => {
    const { at, judge } = project(ENDINGS, { "known.json": [{ id: "*", reason: "why", status: "fail" }] });
    expect((await judge({ known: at("known.json"), noSkip: true })).byId.declines.known).toBeUndefined();
  });
});

test.each([
  ["status: failed", /status/],
  ["step: 0x", undefined],
  ["status: error, answer: { ok: true }", /needs the status fail/],
  ["answer: 2", /pattern for the envelope/],
  ["answer: { result: { $regx: a } }", undefined],
  ["answer: { result: { $is: { not: { $regx: b } } } }", /\$regex/],
])("an entry with %s excuses nothing", async (fields, refusal) => {
  const { at, judge } = project([failing("a")], { "known.yaml": `- { id: a, reason: x, ${fields} }` });
  const judged = judge({ known: at("known.yaml") });
  await (refusal ? expect(judged).rejects.toThrow(refusal) : expect(judged).resolves.toMatchObject({ exitCode: 1 }));
});

describe("several lists", () => {
  const CASES = [failing("a"), failing("b"), passing("c")];

  test("all apply, and a later one may make a case flaky", async () => {
    const { at, judge } = project(CASES, {
      "common.yaml": "- { id: a, reason: x }\n- { id: c, reason: x }\n",
      "mine.yaml": "- { id: b, reason: y }\n- { id: c, reason: y, flaky: true }\n",
    });
    expect((await judge({ known: [at("common.yaml"), at("mine.yaml")] })).exitCode).toBe(0);
    expect(messages((await judge({ known: [at("mine.yaml"), at("common.yaml")] })).problems)).toContain("now passes");
  });

  test("an update writes only the last, and the others still go stale", async () => {
    const common = "- { id: a, reason: x }\n- { id: c, reason: x }\n";
    const { cwd, at, judge } = project(CASES, { "common.yaml": common });
    const { exitCode } = await judge({ known: [at("common.yaml"), at("mine.json")], updateKnown: true });
    expect(readJson(cwd, "mine.json").map(({ id }) => id)).toEqual(["b"]);
    expect([read(cwd, "common.yaml"), exitCode]).toEqual([common, 1]);
  });

  test("the flag's lie over the config's, which are only for the config's suite", async () => {
    const own = "- { id: b, reason: ticket 7 }\n";
    const { cwd } = project([...CASES, failing("d")], {
      "echo.mjs": echoModule(),
      "other/cases.json": [passing("z")],
      "common.yaml": "- { id: a, reason: x }\n",
      "own.yaml": own,
      "concordat.config.json": {
        suite: "suite",
        known: "common.yaml",
        implementations: { echo: { command: "echo.mjs", known: "own.yaml" } },
      },
    });
    const [same, other] = await Promise.all([
      concordat(["run", "./suite/", "--known", "flag.json", "--update-known"], { cwd }),
      concordat(["run", "other", "--update-known"], { cwd }),
    ]);
    expect([same.code, other.code]).toEqual([0, 2]);
    expect(readJson(cwd, "flag.json").map(({ id }) => id)).toEqual(["d"]);
    expect(read(cwd, "own.yaml")).toBe(own);
  });
});

describe("an update", () => {
  test.each(["known.yaml", "known.json", "known.jsonl"])("of %s names each status and step", async (file) => {
    const cases = ENDINGS.map((one) => ({ ...one, profile: "core" }));
    const { cwd, at, judge } = project(cases);
    const options = { known: at(file), impl: echo({ profiles: ["core"] }) };
    await judge({ ...options, updateKnown: true });
    expect((await judge(options)).exitCode).toBe(0);
    expect(
      read(cwd, file)
        .match(/(?<=(status|step)"?: ?"?)\w+/g)
        .join(" "),
    ).toBe("fail error skip fail close fail 1");
  });

  test("follows a failure that changed, keeps the fields of a pattern that it splits, and shows what it drops", async () => {
    const { cwd, at, judge } = project([passing("errs", { operation: "throw" }), failing("w/1"), passing("w/2")], {
      "known.yaml": `- { id: errs, reason: mine, status: fail }
- { id: w/*, reason: wide, answer: { ok: true } }
- { id: renamed, reason: ticket 123 }\n`,
    });
    const { warnings } = await judge({ known: at("known.yaml"), updateKnown: true });
    expect(read(cwd, "known.yaml")).toBe(
      '- id: errs\n  reason: mine\n  status: error\n- id: w/1\n  reason: wide\n  answer: {"ok":true}\n',
    );
    expect(messages(warnings)).toMatch(/"renamed".*ticket 123/);
  });

  test("never widens a pinned answer", async () => {
    const known = "- { id: a, reason: x, answer: { result: 2 } }\n";
    const { cwd, at, judge } = project([failing("a")], { "known.yaml": known });
    expect((await judge({ known: at("known.yaml"), updateKnown: true })).exitCode).toBe(1);
    expect(read(cwd, "known.yaml")).toBe(known);
  });

  test("keeps what the updates beside it wrote", async () => {
    const ids = ["a", "b", "c", "d"];
    const { cwd, at, judge } = project([...ids.map((id) => failing(id)), passing("mended")], {
      "known.json": [{ id: "mended", reason: "x" }],
    });
    await Promise.all(
      [...ids, "mended"].map((filter) => judge({ filter, known: at("known.json"), updateKnown: true })),
    );
    expect(
      readJson(cwd, "known.json")
        .map(({ id }) => id)
        .sort(),
    ).toEqual(ids);
    expect(readdirSync(cwd).sort()).toEqual(["known.json", "suite"]);
  });

  test("that fails costs no report", async () => {
    const { cwd, at, judge } = project([failing("a")]);
    const spoil = { result: () => write(cwd, { "known.yaml": "- id: [" }) };
    const reporter = [spoil, `json=${at("report.json")}`];
    await expect(judge({ known: at("known.yaml"), updateKnown: true, reporter })).rejects.toThrow(/known.yaml/);
    expect(readJson(cwd, "report.json").runs[0].summary.fail).toBe(1);
  });
});
