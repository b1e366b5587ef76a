import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { auditJson } from "../audit/sound-suite.ts";
import { concordat, ROOT } from "../support/cli.ts";

/** Each example suite, with its reference implementation. */
const REFERENCES = {
  "examples/fold": "examples/fold/reference/adapter.ts",
  "examples/numerals": "examples/numerals/adapter.mjs",
  "examples/roman": "examples/roman/adapter.mjs",
  "examples/slug": "examples/slug/adapter.ts",
  "examples/tab": `"${process.execPath}" examples/tab/tab.mjs`,
  "commonmark-spec": "examples/commonmark/commonmark.mjs",
};

describe.each(Object.entries(REFERENCES))("%s", (suite, reference) => {
  test("passes a strict audit", async () => {
    const { findings, code } = await auditJson(ROOT, suite, "--impl", reference, "--strict");
    expect(findings).toEqual([]);
    expect(code).toBe(0);
  });

  test("has a reference that skips nothing", async () => {
    const { code, stdout, stderr } = await concordat(["run", suite, "--impl", reference, "--no-skip"]);
    expect(code, stdout + stderr).toBe(0);
  });
});

test("examples/guide, which tests itself and has no reference, passes a strict audit", async () => {
  expect(await auditJson(join(ROOT, "examples/guide"), "guide.md", "--strict")).toMatchObject({
    findings: [],
    code: 0,
  });
});

/** Their implementations are other people's, and are named in their configs. */
const PROTOCOL_SUITES = ["examples/http", "examples/json-rpc"];

test.each(PROTOCOL_SUITES)("%s passes a strict audit", async (suite) => {
  expect(await auditJson(join(ROOT, suite), "--strict")).toMatchObject({ findings: [], code: 0 });
});

/** An audit learns nothing from a contract's writer, and test/examples runs those. */
const CONTRACTS = ["git", "sqlite", "workspace"].map((name) => `examples/${name}/contract.ts`);

test.each(CONTRACTS)("%s passes a strict audit", async (contract) => {
  expect(await auditJson(ROOT, contract, "--strict")).toMatchObject({ findings: [], code: 0 });
});

/** Each has a test file of its own, which audits it. */
const WORKED_EXAMPLES = ["graphql-ws", "mcp-client", "mcp-server", "oci"].map((name) => `examples/${name}`);

test("no example suite is left out of these tests", () => {
  const suites = readdirSync(join(ROOT, "examples"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => readdirSync(join(ROOT, "examples", name)).map((file) => `examples/${name}/${file}`))
    .filter((path) => /\/(suite|contract)\.\w+$/.test(path))
    .map((path) => path.replace(/\/suite\.\w+$/, ""));
  expect([...Object.keys(REFERENCES), ...PROTOCOL_SUITES, ...CONTRACTS, ...WORKED_EXAMPLES]).toEqual(
    expect.arrayContaining(suites),
  );
});
