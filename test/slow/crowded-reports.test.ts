import { run } from "concordat";
import { describe, expect, test } from "vitest";
import { CLAIM, ECHO_OBJECT, project } from "../reports/support.ts";
import { folder, read } from "../support/cli.ts";
import { failing } from "../support/suites.ts";

describe("where room is short, new failures come first", () => {
  const crowded = (count, input) => ({
    "suite/cases.json": [...Array.from({ length: count }, (_, n) => failing(`old${n}`, { input })), failing("fresh")],
    "known.json": [{ id: "old*", reason: "<not built> ".repeat(80) }],
  });

  test("in GitHub's summary, beside what the step wrote before", async () => {
    const { cwd, cli } = project([], CLAIM, { ...crowded(1500, 1), "summary.md": "x".repeat(500_000) });
    await cli(["run", "suite", "--impl", "echo.mjs", "--known", "known.json", "--reporter", "github"], {
      GITHUB_STEP_SUMMARY: "summary.md",
    });
    expect(Buffer.byteLength(read(cwd, "summary.md"))).toBeLessThanOrEqual(1024 * 1024);
    expect(read(cwd, "summary.md").slice(500_000)).toMatch(/\| fresh \|.*\n\| old0 \|[\s\S]* more; the stored report/);
  });

  test("in a JUnit file, which keeps every case under GitLab's limit", async () => {
    const cwd = folder(crowded(3000, "&".repeat(1000)));
    await run(`${cwd}/suite`, { impl: ECHO_OBJECT, known: `${cwd}/known.json`, reporter: `junit=${cwd}/junit.xml` });
    const junit = read(cwd, "junit.xml");
    expect(Buffer.byteLength(junit)).toBeGreaterThan(28e6);
    expect(Buffer.byteLength(junit)).toBeLessThan(30e6);
    expect(junit.match(/<skipped message="known failure/g)).toHaveLength(3000);
    expect(junit.slice(-2000)).toMatch(/<failure .*--filter fresh/);
  });
});
