// The fixtures are files as users stored them, one for each format version. Add to them, and never rewrite one.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shardOf } from "../../src/run/select.ts";
import { concordat, folder, read, readJson, runReport } from "../support/cli.ts";

function stored() {
  const cwd = folder();
  cpSync(join(import.meta.dirname, "fixtures"), cwd, { recursive: true });
  return { cwd };
}

test("a report of version 1 opens whole, and still verifies against its suite", async () => {
  const options = stored();
  const { stdout } = await concordat(["report", "report-1.json", "--reporter", "json"], options);
  expect(JSON.parse(stdout)).toEqual(readJson(options.cwd, "report-1.json"));
  expect((await concordat(["verify", "report-1.json", "suite"], options)).code).toBe(0);
});

test("a recording and a known-failure list of version 1 give the run that they gave", async () => {
  const { code, statuses } = await runReport(
    ["suite", "--impl", "replay:recording-1.jsonl", "--known", "known-1.yaml"],
    stored(),
  );
  expect([code, statuses]).toEqual([0, { passes: "pass", fails: "fail", errs: "error", skipped: "skip" }]);
});

test("a journal of version 1 replays, and gains nothing", async () => {
  const options = stored();
  const before = read(options.cwd, "journal-1.jsonl");
  const { code, stdout } = await concordat(
    ["test", "document.md", "--journal", "journal-1.jsonl", "--resume"],
    options,
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining("ran")]);
  expect(read(options.cwd, "journal-1.jsonl")).toBe(before);
});

test("ids keep their shards", () => {
  expect(["a", "valid/array/empty", "é/1", "652"].map((id) => shardOf(id, 97))).toEqual([39, 83, 80, 34]);
});
