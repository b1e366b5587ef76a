import { expect, test } from "vitest";
import { agreeJson, CASES, project, upper } from "../agree/support.ts";

test("JSON is varied and shrunk as JSON, and parameters keep their kinds", async () => {
  const sum = (items: string) =>
    upper(`if (!Array.isArray(input.items) || !["number", "bigint"].includes(typeof input.limit)) throw new Error("not an input of sum");
           const numbers = ${items}.filter((item) => typeof item === "number");
           return { ok: true, result: numbers.reduce((a, b) => a + b, 0) };`);
  const sumCase = (id: string, items: number[]) => ({
    id,
    operation: "sum",
    input: { items, limit: 9 },
    expect: { ok: { $type: "boolean" } },
  });
  const cwd = project({
    "suite/cases.json": [sumCase("few", [1, 2]), sumCase("more", [5, 7, 9])],
    "a.mjs": sum("input.items"),
    "b.mjs": sum("input.items.filter((item) => !(item > 50))"),
  });
  const { notCompared, disagreements } = await agreeJson(cwd, ["--explore", "1000"]);
  expect(notCompared).toBe(0);
  expect(disagreements.map(({ input }) => input)).toEqual([{ items: [51], limit: 0 }]);
});

test.each([
  ["crashes", "crash", "process.exit(1);"],
  ["hangs", "timeout", "await new Promise(() => setInterval(() => {}, 1000));"],
])("an adapter that %s on every new input ends the exploration, in failure", async (_, cause, fault) => {
  const known = JSON.stringify(CASES.map(({ input }) => input.text));
  const cwd = project({ "b.mjs": upper(`if (!${known}.includes(input.text)) { ${fault} }`) });
  const result = await agreeJson(cwd, ["--explore", "100000", "--timeout", cause === "timeout" ? "500ms" : "1m"]);
  const { compared, disagreed, causes } = result.sources.explore;
  expect([result.code, disagreed, causes]).toEqual([1, compared, { "not-run": 100_000 - compared }]);
  expect(result.errors).toMatchObject([{ implementation: "b", kind: cause }]);
  expect(result.problems.map(({ kind }) => kind)).toContain("gave-up");
});
