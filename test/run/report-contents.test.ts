import { afterEach, expect, test, vi } from "vitest";
import { loadSuite, readReport, run } from "../../dist/index.js";
import { version } from "../../package.json";
import { passing } from "../support/suites.ts";
import { project } from "./support.ts";

afterEach(() => void vi.unstubAllEnvs());

test("a report says when and by which version it was made", async () => {
  const { judge } = project([passing("one")]);
  vi.stubEnv("SOURCE_DATE_EPOCH", "");
  const before = Date.now();
  const { report } = await judge();
  expect(Date.parse(report.created)).toBeGreaterThanOrEqual(before);
  expect(report.runnerVersion).toBe(version);
  vi.stubEnv("SOURCE_DATE_EPOCH", "0");
  expect((await judge()).report.created).toBe("1970-01-01T00:00:00.000Z");
  vi.stubEnv("SOURCE_DATE_EPOCH", "2026-01-01");
  await expect(judge()).rejects.toThrow(/SOURCE_DATE_EPOCH is "2026-01-01"/);
});

test("a stored report has the spec's rules, cited or not, with their place and a bounded text", async () => {
  const { judge, at } = project([passing("one", { rules: "§1" })], {
    "suite/suite.yaml": "spec: { files: spec.md }\n",
    "suite/spec.md": `# 1. Short\n\nSay hello.\n\n# 2. Long\n\n${"word ".repeat(5000)}\n`,
  });
  await judge({ reporter: `json=${at("r.json")}` });
  const [short, long] = (await readReport(at("r.json"))).rules;
  expect(short).toMatchObject({ id: "§1", source: { line: 1 }, text: expect.stringContaining("Say hello.") });
  expect([long.id, long.source.line, long.text.length]).toEqual(["§2", 5, 1000]);
});

test("under a protocol, what did not pass has a transcript that is bounded and holds no credential", async () => {
  const step = (input, ok = true) => ({ operation: "echo", input, expect: { ok } });
  const secret = "s3cret-s3cret-s3cret";
  const { at } = project([
    passing("passes"),
    { id: "throws", steps: [step({ asks: "secret" }), { ...step({}), operation: "throw" }] },
    { id: "long", steps: [...Array.from({ length: 60 }, () => step({})), step({}, false)] },
    { id: "huge", steps: [step({ text: "x".repeat(100_000) }), step({ last: true }, false)] },
  ]);
  const adapter = {
    claim: async () => ({}),
    call: async (operation, result) =>
      operation === "throw"
        ? { kind: "error", reason: { kind: "crash", message: "it died" } }
        : { kind: "answer", envelope: { ok: true, result: result.asks ? { secret } : result } },
    close: async () => ({ problems: [], warnings: [] }),
  };
  const suite = { ...(await loadSuite(at("suite"))), protocol: "http" };
  const { report } = await run(suite, { impl: adapter, header: `Authorization: Bearer ${secret}` });
  const [passes, throws, long, huge] = report.runs[0].results;
  expect(passes.transcript).toBeUndefined();
  expect(throws.transcript).toEqual([
    {
      number: 1,
      operation: "echo",
      input: { asks: "secret" },
      answer: { ok: true, result: { secret: "[redacted]" } },
    },
    { number: 2, operation: "throw", input: {}, unanswered: "it died" },
  ]);
  expect([long.transcript.length, long.transcript.at(-1).number]).toEqual([50, 61]);
  expect(JSON.stringify(huge.transcript).length).toBeLessThan(34_000);
  expect(huge).toMatchObject({ transcript: [{ number: 1 }, { input: { last: true } }] });
  expect(huge.cut).toBeUndefined();
});
