// The first release wrote these reports, and three formats now read more from the same files. Never rewrite one.
import { join } from "node:path";
import { mergeReports, readReport, verify } from "concordat";
import { expect, test } from "vitest";

const FOLDER = join(import.meta.dirname, "fixtures/first-release");

test.each([
  ["markdown.json", "markdown", "the suite now has more cases"],
  ["schema.json", "schema", "the suite now has more cases"],
  ["schema-optional.json", "schema", "was edited"],
  ["rules.json", "rules/fixtures", "was edited"],
])("%s opens and merges, and verify says how its suite has changed", async (file, path, change) => {
  const report = await readReport(join(FOLDER, file));
  expect((await verify(mergeReports([report]))).mismatches).toEqual([]);
  const { mismatches } = await verify(report, join(FOLDER, path));
  expect(mismatches.map(({ message }) => message).join("\n")).toContain(change);
});
