import { HtmlRenderer, Parser } from "commonmark";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { agreeJson, ids } from "../agree/support.ts";
import { exec, folder, readJson, runReport } from "../support/cli.ts";

test("commonmark and markdown-it leave marked alone on ten examples", async () => {
  const impls = ["commonmark", "markdown-it", "marked"].flatMap((name) => [
    "--impl",
    `${name}=examples/commonmark/${name}.mjs`,
  ]);
  const { compared, disagreements } = await agreeJson(".", impls, ["agree", "node_modules/commonmark-spec"]);
  expect(compared).toBe(652);
  expect(ids(disagreements)).toEqual(["25", "28", "30", "32", "33", "503", "602", "608", "611", "612"]);
  expect(disagreements.map(({ alone }) => alone)).toEqual(Array(10).fill("marked"));
});

test("commonmark and markdown-it really differ on what is found, when called directly", async () => {
  const impls = ["commonmark", "markdown-it"].flatMap((name) => ["--impl", `examples/commonmark/${name}.mjs`]);
  const { sources, disagreements } = await agreeJson(
    ".",
    [...impls, "--explore", "2000"],
    ["agree", "node_modules/commonmark-spec"],
  );
  expect(sources.suite).toMatchObject({ compared: 652, disagreed: 0 });
  expect(disagreements.length).toBeGreaterThan(3);
  for (const { text, groups } of disagreements) {
    const direct = [new HtmlRenderer().render(new Parser().parse(text)), new MarkdownIt("commonmark").render(text)];
    expect(groups.map(({ answer }) => answer.result.html)).toEqual(direct);
    expect(direct[0]).not.toBe(direct[1]);
    expect(text.length).toBeLessThanOrEqual(40);
  }
});

test("the example builds a site of three Markdown libraries, one in two versions", async () => {
  const out = folder();
  const { code, stderr } = await exec([process.execPath, "examples/site/build.mjs", out]);
  expect(code, stderr).toBe(0);
  const { implementations } = readJson(out, "results.json");
  expect(implementations.map(({ name, history }) => [name, history.map(({ conformance }) => conformance)])).toEqual([
    ["commonmark", ["conforms"]],
    ["markdown-it", ["conforms"]],
    ["marked", ["does-not-conform", "does-not-conform"]],
  ]);
});

const config = ["--config", "examples/commonmark/concordat.config.yaml"];

test("two libraries pass it, and marked's ten known differences stay in the counts", async () => {
  const { code, report } = await runReport(["commonmark-spec", ...config]);
  expect(report.runs.map(({ name, summary }) => [name, summary.pass, summary.fail, summary.known])).toEqual([
    ["commonmark", 652, 0, 0],
    ["markdown-it", 652, 0, 0],
    ["marked", 642, 10, 10],
  ]);
  expect(report.suite.version).toBe("0.31.2");
  expect(code).toBe(0);
});

test("`exact` compares without normalising", async () => {
  const { report } = await runReport(["node_modules/commonmark-spec/spec.txt", ...config, "--set", "exact=true"]);
  expect(report.runs.map(({ summary }) => summary.pass)).toEqual([652, 649, 514]);
});
