import { expect } from "vitest";
import { concordat, folder, readJson, write } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";

export const CLAIM = { implementation: "echo", version: "1.2.3", profiles: ["core"], capabilities: ["links"] };

/** With `CLAIM`: 3 pass, 1 fail, 1 error, 3 skip. */
export const MIXED = [
  passing("a", { profile: "core" }),
  passing("b", { profile: "core" }),
  passing("link/ok", { requires: "links" }),
  failing("link/bad", { requires: "links" }),
  passing("boom", { operation: "throw" }),
  passing("rename", { requires: "rename" }),
  passing("extra", { profile: "extra" }),
  passing("later", { operation: "decline" }),
];

/** A folder with a suite and `echo.mjs`, and ways to use the command line in it. */
export function project(cases: object[] = MIXED, claim: object | undefined = CLAIM, files = {}) {
  const cwd = folder({
    "suite/suite.yaml": 'name: demo\nversion: "2.0"\n',
    "suite/cases.json": cases,
    "echo.mjs": echoModule(claim),
    ...files,
  });
  // These tests may themselves run on GitHub.
  const outsideGitHub = { GITHUB_STEP_SUMMARY: undefined, GITHUB_WORKSPACE: undefined };
  const cli = (args: string[], env = {}) => concordat(args, { cwd, env: { ...outsideGitHub, ...env } });
  const run = (...args: string[]) =>
    cli(["run", "suite", ...(args.includes("--impl") ? [] : ["--impl", "echo.mjs"]), ...args]);
  return {
    cwd,
    cli,
    run,
    /** Runs the suite, and keeps the report in `file`. */
    async store(file: string, ...args: string[]) {
      const ran = await run(...args, "--reporter", `json=${file}`);
      expect(ran.stderr).toBe("");
      return readJson(cwd, file);
    },
    /** Writes a changed copy of a report. */
    edit(from: string, to: string, change: (report) => unknown) {
      const report = readJson(cwd, from);
      change(report);
      write(cwd, { [to]: report });
    },
  };
}

export const withoutTimings = (report) => ({
  ...JSON.parse(JSON.stringify(report)),
  runs: JSON.parse(JSON.stringify(report.runs, (key, value) => (key === "ms" ? undefined : value))),
});
