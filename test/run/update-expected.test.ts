import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { failing } from "../support/suites.ts";
import { echo, messages, project } from "./support.ts";

const says = (id, text, file = `${id}.txt`, more = {}) => ({
  id,
  operation: "echo",
  input: { text },
  expect: { ok: true, result: { text: { $file: file } } },
  ...more,
});
const stale = (...names) => Object.fromEntries(names.map((name) => [`suite/${name}.txt`, "old"]));

test("the run that rewrites a baseline lists it and is red, even below the required level, and the next is green", async () => {
  const { judge, at } = project([says("a", "new\r\n", "a.txt", { level: "may" }), says("b", "old")], stale("a", "b"));
  const { exitCode, problems } = await judge({ updateExpected: true });
  expect(exitCode).toBe(1);
  expect(messages(problems)).toMatch(/^\S*a\.txt was rewritten for "a"[^\n]*$/);
  expect(readFileSync(at("suite/a.txt"), "utf8")).toBe("new\r\n");
  expect(await judge({ require: "may" })).toMatchObject({ exitCode: 0 });
});

test("a file stays where no answer is sure to be right for it", async () => {
  const cases = [
    ...[says("one", "1", "rivals.txt"), says("two", "2", "rivals.txt")],
    ...[says("passes", "old", "shared.txt"), says("fails", "new", "shared.txt")],
    says("known", "new"),
    says("errs", "new", "errs.txt", { operation: "throw" }),
    says("leaks", { $file: "token.txt" }),
    failing("inline"),
  ];
  const baselines = stale("rivals", "shared", "known", "errs", "leaks");
  const { judge, at } = project(cases, {
    ...baselines,
    "suite/token.txt": "s3cret-s3cret-s3cret",
    "known.yaml": "- { id: known, reason: wrong }\n",
  });
  const texts = () => [...Object.keys(baselines), "suite/cases.json"].map((name) => readFileSync(at(name), "utf8"));
  const before = texts();
  const header = "Authorization: Bearer s3cret-s3cret-s3cret";
  const { problems, warnings } = await judge({ updateExpected: true, known: at("known.yaml"), header });
  expect(texts()).toEqual(before);
  expect(messages(problems)).toMatch(/leaks.*secret.*\n.*rivals.*"one", "two".*\n.*shared.*"passes", "fails"/);
  expect(messages(warnings)).toContain('no baseline file for "inline"');
});

test("a baseline takes the answer of its own step, whichever steps were left out", async () => {
  const step = (text, file) => says(undefined, text, file);
  const steps = [{ ...failing(undefined), name: "first" }, step("never", "unreached.txt")];
  const cases = [{ id: "a", steps, finally: [step("new", "last.txt")] }];
  const { judge, at } = project(cases, stale("unreached", "last"));
  await judge({ updateExpected: true });
  expect(["unreached", "last"].map((name) => readFileSync(at(`suite/${name}.txt`), "utf8"))).toEqual(["old", "new"]);
});

test("an interrupted run rewrites nothing", async () => {
  const { judge, at } = project([says("a", "new")], stale("a"));
  const interrupt = new AbortController();
  const reporter = { result: () => interrupt.abort() };
  expect((await judge({ updateExpected: true, reporter, signal: interrupt.signal })).exitCode).toBe(130);
  expect(readFileSync(at("suite/a.txt"), "utf8")).toBe("old");
});

test("it takes one implementation, and no --update-known", async () => {
  const { judge, at } = project([says("a", "new")], stale("a"));
  await expect(judge({ updateExpected: true, impl: [echo(), echo()] })).rejects.toThrow(/one implementation/);
  await expect(judge({ updateExpected: true, updateKnown: true, known: at("k.yaml") })).rejects.toThrow(/Use only one/);
});
