import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { programme } from "../site/support.ts";
import { passing } from "../support/suites.ts";

export const RELEASES = {
  few: ["1.0.0-alpha.20260101", "1.0.0-beta.20260201", "1.0.0-rc.20260301", "1.0.0-rc.20260401"],
  many: Array.from({ length: 24 }, (_, n) => `10.${n}.0`),
};

/** A site of implementations with several releases, made once for a test file. Gives the path of one of its pages. */
export function useReleases() {
  const { cwd, submit, build } = programme({ "suite/cases.json": [passing("a"), passing("b")] }, afterAll);
  beforeAll(async () => {
    const reports = [];
    for (const [implementation, versions] of Object.entries(RELEASES))
      for (const version of versions) {
        const options = version === versions.at(-1) ? { wrong: ["a", "b"] } : { declines: ["b"] };
        reports.push(await submit({ implementation, version }, options));
      }
    await build(reports);
  });
  return (page: string) => join(cwd, "out", page);
}
