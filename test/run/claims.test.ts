import { expect, test } from "vitest";
import { concordat, folder, runReport } from "../support/cli.ts";
import { ECHO, echoModule, failing, passing } from "../support/suites.ts";

const SUITE = {
  version: "1.0",
  profiles: { core: {}, full: { implies: ["core"], needs: { capabilities: ["links"] } }, extra: {} },
  capabilities: ["links", "dates", "unused"],
  operations: { echo: [], decline: ["dates"] },
};

const CASES = [
  passing("core", { profile: "core" }),
  passing("full", { profile: "full", requires: ["links"] }),
  failing("extra", { profile: "extra" }),
  passing("either", { profile: ["extra", "core"] }),
  passing("dates", { profile: "core", operation: "decline" }),
];

const project = (claim?: object, suite: object = {}) => ({
  cwd: folder({ "suite/suite.json": { ...SUITE, ...suite }, "suite/cases.json": CASES, "echo.mjs": echoModule(claim) }),
});
const verdicts = (run) => Object.fromEntries(run.verdicts.map(({ name, verdict }) => [name, verdict]));

test("profiles are cumulative, and a capability gates its operations", async () => {
  const { code, statuses, byId, run } = await runReport(
    ECHO,
    project({ profiles: ["full"], capabilities: ["links", "unused"] }),
  );
  expect(statuses).toEqual({ core: "pass", full: "pass", extra: "skip", either: "pass", dates: "skip" });
  expect([byId.extra.reason.kind, byId.dates.reason.kind]).toEqual(["profile", "capability"]);
  expect(verdicts(run)).toEqual({ full: "upheld", core: "upheld", links: "upheld", unused: "untested" });
  expect(code).toBe(0);
});

test.each([undefined, { profiles: [], capabilities: [] }])("the claim %j exempts from nothing", async (claim) => {
  const { code, run, byId } = await runReport(ECHO, project(claim));
  expect(byId.dates.reason.kind).toBe("unavailable");
  expect(verdicts(run)).toMatchObject({ extra: "broken", core: "incomplete", dates: "incomplete", links: "upheld" });
  expect(code).toBe(1);
});

test("under emptyClaim none it claims nothing, and a run of skips alone fails", async () => {
  const { code, run } = await runReport(ECHO, project({}, { emptyClaim: "none" }));
  expect(run.summary).toMatchObject({ total: 5, skip: 5 });
  expect(code).toBe(1);
});

test("an invalid claim names its broken rule, and its cases still run", async () => {
  const { code, run } = await runReport(ECHO, project({ profiles: ["full"], capabilities: ["unused"] }));
  expect(run.summary).toMatchObject({ pass: 2, fail: 0 });
  expect(run.problems).toEqual([
    { kind: "invalid-claim", message: expect.stringContaining('"full" needs the capability "links"') },
  ]);
  expect(code).toBe(1);
});

test.each([{}, { profiles: undefined }])("a claim of only unknown profiles is never green", async (suite) => {
  const { code, stdout } = await concordat(["run", ...ECHO], project({ profiles: ["cor"] }, suite));
  expect(stdout).toContain('did you mean "core"');
  expect(code).toBe(1);
});

test("a selection leaves a verdict incomplete", async () => {
  const { run } = await runReport(
    [...ECHO, "--filter", "core"],
    project({ profiles: ["core"], capabilities: ["unused"] }),
  );
  expect(verdicts(run).core).toBe("incomplete");
});

test("--no-skip fails each skip, and leaves the verdicts of the claim alone", async () => {
  const { code, run } = await runReport(
    [...ECHO, "--no-skip"],
    project({ profiles: ["core"], capabilities: ["unused"] }),
  );
  expect(run.summary).toMatchObject({ pass: 2, fail: 3, skip: 0 });
  expect(verdicts(run).core).toBe("upheld");
  expect(code).toBe(1);
});

test("another patch of the spec, and a meta.claim that differs from the metadata, are warnings", async () => {
  const cwd = folder({
    "suite/suite.yaml": "version: 1.10",
    "suite/cases.json": [passing("a")],
    "echo.mjs": `export const metadata = { implementation: "a", spec_version: "1.10.2" };
      export const execute = (operation, input) => ({ ok: true, result: operation === "meta.claim" ? { implementation: "b" } : input });`,
  });
  const { code, run } = await runReport(ECHO, { cwd });
  expect(run.warnings.map(({ kind }) => kind)).toEqual(["claim-differs", "spec-version"]);
  expect(run.claim.implementation).toBe("a");
  expect(code).toBe(0);
});

test("list shows the cases, and with --impl the plan", async () => {
  const options = project({ profiles: ["core"], capabilities: ["unused"] });
  expect((await concordat(["list", "suite", "--profile", "full"], options)).stdout.match(/^\w+/gm)).toEqual([
    "core",
    "full",
    "either",
    "dates",
  ]);
  expect((await concordat(["list", ...ECHO], options)).stdout).toContain(
    "core\trun\nfull\tskip (profile not claimed: full)\n",
  );
});
