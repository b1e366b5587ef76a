import { readdirSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, read, readJson } from "../support/cli.ts";
import { passing } from "../support/suites.ts";
import { CLAIM, MIXED, project } from "./support.ts";

function faultsUnder(name: string) {
  const validate = new Ajv({ strict: true, formats: { "date-time": true } }).compile(
    readJson(ROOT, `schemas/${name}.schema.json`),
  );
  return (value: unknown) => (validate(value) ? [] : validate.errors);
}

test("they accept the examples' suite files and case files", () => {
  const [suiteFaults, caseFaults] = [faultsUnder("suite"), faultsUnder("cases")];
  const examples = readdirSync(join(ROOT, "examples"), { recursive: true }).map((name) => name.replaceAll("\\", "/"));
  const suiteFiles = examples.filter((name) => /\/suite\.(yaml|json)$/.test(name));
  const caseFiles = examples.filter((name) => name.startsWith("slug/cases/"));
  expect(Math.min(suiteFiles.length, caseFiles.length)).toBeGreaterThan(0);
  for (const file of suiteFiles) expect(suiteFaults(parse(read(ROOT, "examples", file))), file).toEqual([]);
  for (const file of caseFiles) expect(caseFaults(parse(read(ROOT, "examples", file))), file).toEqual([]);
});

test("they accept a real report and the config and known failures that made it", async () => {
  const config = { implementations: { js: "echo.mjs" }, known: "known.json", timeout: 30, reporter: ["json=r.json"] };
  const known = [{ id: "link/*", reason: "later", flaky: true }];
  const { cwd, cli } = project(MIXED, CLAIM, { "concordat.config.json": config, "known.json": known });
  expect((await cli(["run", "suite"])).code).toBe(1);
  expect(faultsUnder("config")(config)).toEqual([]);
  expect(faultsUnder("known")(known)).toEqual([]);
  expect(faultsUnder("report")(readJson(cwd, "r.json"))).toEqual([]);
});

test.each([
  ["cases", [{ id: "a", expect: {} }]],
  ["cases", [passing("a", { requirs: "links" })]],
  ["suite", { emptyClaim: "some" }],
  ["suite", { cases: [{ operation: "echo" }] }],
  ["config", { jobs: "many" }],
  ["known", [{ id: "a" }]],
  ["report", { concordat: 1 }],
])("the %s schema refuses %j", (name, value) => {
  expect(faultsUnder(name)(value)).not.toEqual([]);
});
