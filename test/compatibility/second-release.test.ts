// Suites of every kind, with the reports, recordings and site that the second release made of them. Never rewrite one.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { concordat, folder, readJson, runReport } from "../support/cli.ts";

function stored() {
  const cwd = folder();
  cpSync(join(import.meta.dirname, "fixtures/second-release"), cwd, { recursive: true });
  return { cwd };
}

const SAMPLES = [
  { suite: "server", report: "server.json", flags: [] },
  { suite: "peer", report: "peer.json", flags: ["--known", "peer.known.yaml"] },
  { suite: "framed", report: "framed.json", flags: [] },
  { suite: "calls", report: "reports/echo-1.1.0.json", flags: [] },
];

test.each(SAMPLES)("the report of $suite opens whole, and verifies", async ({ suite, report }) => {
  const options = stored();
  const { stdout } = await concordat(["report", report, "--reporter", "json"], options);
  expect(JSON.parse(stdout)).toMatchObject(readJson(options.cwd, report));
  expect(await concordat(["verify", report, suite, "--complete"], options)).toMatchObject({ code: 0 });
});

test.each(SAMPLES)("the recording of $suite gives the run that it gave", async ({ suite, report, flags }) => {
  const options = stored();
  const before = readJson(options.cwd, report);
  const now = await runReport([suite, "--impl", `replay:${suite}.jsonl`, ...flags], options);
  const outline = ({ suite: { digest, code }, cases, runs: [{ results }] }) => ({
    digest,
    code,
    hashes: cases.map(({ hash }) => hash),
    statuses: results.map(({ id, status }) => [id, status]),
  });
  expect(outline(now.report)).toEqual(outline(before));
  expect(now.code).toBe(0);
});

test("a site of its reports keeps every figure that programs could read", async () => {
  const options = stored();
  expect(await concordat(["site", "reports", "--suite", "calls", "--out", "public"], options)).toMatchObject({
    code: 0,
  });
  expect(readJson(options.cwd, "public/results.json")).toMatchObject(readJson(options.cwd, "site-results.json"));
});
