import { join } from "node:path";
import { agree, loadConfig, run } from "concordat";
import { expect, test } from "vitest";
import { inFolder, ROOT } from "../support/cli.ts";

test("the file servers fail only their known cases, and differ on a suffix range", () =>
  inFolder(join(ROOT, "examples/http"), async () => {
    const { suite, ...config } = await loadConfig("concordat.config.yaml");
    const { exitCode, report } = await run(suite, config);
    expect([exitCode, report.runs.map(({ summary }) => summary.pass)]).toEqual([0, [12, 10]]);
    const { disagreements } = await agree(suite, { ...config, filter: ["get", "range/middle", "range/suffix"] });
    expect(disagreements.map(({ id }) => id)).toEqual(["range/suffix"]);
  }));
