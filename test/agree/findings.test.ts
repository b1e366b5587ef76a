import { agree } from "concordat";
import { expect, test } from "vitest";
import { folder, read } from "../support/cli.ts";

const answering = (name, answer) => ({ name, metadata: {}, execute: (_, input) => answer(input) });
const giving = (name, result) => answering(name, () => ({ ok: true, result }));
const suiteOf = (...cases) =>
  folder({ "cases.json": cases.map((one, n) => ({ id: `c${n}`, operation: "a", ...one })) });

test.each([
  ["two alternatives", { v: { $oneOf: [1, 2] } }, { v: 1 }, { v: 2 }, 0],
  ["two orders", { $unordered: [1, 2] }, [1, 2], [2, 1], 0],
  ["two close numbers", { $approx: { value: 1, abs: 0.1 } }, 1, 1.05, 0],
  ["an alternative and a wrong answer", { $oneOf: [1, 2] }, 1, 3, 1],
  ["two alternatives, and a key that the case leaves open", { v: { $oneOf: [1, 2] } }, { v: 1, w: 1 }, { v: 2 }, 1],
  ["one alternative, with an open key inside it", { $oneOf: [{ v: 1 }, null] }, { v: 1, w: 1 }, { v: 1 }, 1],
])("%s", async (_, result, mine, theirs, exitCode) => {
  const impl = [giving("a", mine), giving("b", theirs)];
  expect(await agree(suiteOf({ expect: { ok: true, result } }), { impl })).toMatchObject({ exitCode });
});

test("a selection says how much of the suite it was", async () => {
  const suite = suiteOf({ expect: { ok: true } }, { expect: { ok: true } });
  const { selection } = await agree(suite, { impl: [giving("a", 1), giving("b", 1)], filter: "c0" });
  expect(selection).toEqual({ flags: "--filter c0", cases: 1, of: 2 });
});

test("a run's known failures are not stale while they fail, and excuse only what they name", async () => {
  const suite = suiteOf({ expect: { ok: false } }, { expect: { ok: true, result: 1 } });
  const impl = [giving("a", 1), giving("b", 2)];
  const withEntry = (more) => `${folder({ "known.json": [{ id: "c*", reason: "later", ...more }] })}/known.json`;
  const alike = await agree(suite, { impl: [giving("a", 1), giving("b", 1)], known: withEntry({ status: "fail" }) });
  expect(alike).toMatchObject({ exitCode: 0, problems: [] });
  expect((await agree(suite, { impl, known: withEntry({ status: "fail" }) })).exitCode).toBe(0);
  expect((await agree(suite, { impl, known: withEntry({ status: "error" }) })).exitCode).toBe(1);
});

test("exploring tells the causes that the suite already shows from a new one", async () => {
  const version = (name, pattern) => answering(name, ({ text }) => ({ ok: pattern.test(text) }));
  const impl = [
    version("strict", /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)$/),
    version("lax", /^\s*v?\d+\.\d+\.\d+\s*$/),
  ];
  const cases = Object.entries({ "1.2.3": true, "10.20.30": true, "01.2.3": false, "v1.2.3": false });
  const suite = suiteOf(...cases.map(([text, ok]) => ({ input: { text }, expect: { ok } })));
  const explored = (await agree(suite, { impl, explore: 1500 })).disagreements.filter(
    ({ source }) => source === "explore",
  );
  expect(explored.length).toBeGreaterThan(5);
  expect(explored.filter(({ like }) => !like).map(({ input }) => input.text)).toEqual([expect.stringMatching(/\s/)]);
});

/** The result, and what the terminal would show. */
async function agreeShowing(suite, options) {
  const file = `${folder()}/out.txt`;
  return { ...(await agree(suite, { ...options, reporter: `pretty=${file}` })), text: read(file) };
}

test.each([
  ["drops every sign", ({ text }) => text.replace(/[^\w\s]/gu, "")],
  ["mishandles capitals", ({ text }) => text.replace(/[B-Z]/g, "?")],
  ["throws on a sign", ({ text }) => (/[^\w\s]/u.test(text) ? JSON.parse("") : text)],
])("exploring shows a bug that %s as one finding, with a count", async (_, buggy) => {
  const sound = answering("sound", ({ text }) => ({ ok: true, result: text }));
  const impl = [sound, answering("buggy", (input) => ({ ok: true, result: buggy(input) }))];
  const suite = suiteOf(...["one two", "a 12"].map((text, n) => ({ input: { text, n: n + 7 }, expect: { ok: true } })));
  const { disagreements, sources, text } = await agreeShowing(suite, { impl, explore: 400 });
  const [first, ...others] = disagreements;
  expect(others.length).toBeGreaterThan(0);
  expect(others.map(({ like }) => like)).toEqual(others.map(() => first.id));
  expect(text.match(/^DISAGREE/gm)).toHaveLength(1);
  expect(text).toContain(`the cause of ${sources.explore.disagreed - first.count} more input`);
});

test("a new disagreement comes before many that are accepted, and they do not fill the screen", async () => {
  const suite = suiteOf(...Array(40).fill({ expect: { ok: true } }));
  const entries = Array.from({ length: 39 }, (_, n) => ({ id: `c${n}`, reason: "later" }));
  const known = `${folder({ "known.json": entries })}/known.json`;
  const { disagreements, text } = await agreeShowing(suite, { impl: [giving("a", 1), giving("b", 2)], known });
  expect(disagreements[0].id).toBe("c39");
  expect(text).toMatch(/DISAGREE c39[\s\S]*KNOWN c4: later\n… and 34 more/);
});

test("an empty shard is no failure, whatever else was asked for", async () => {
  const suite = suiteOf({ input: { text: "a" }, expect: { ok: true } });
  const options = { impl: [giving("a", 1), giving("b", 1)], explore: 5 };
  const shards = await Promise.all(["1/2", "2/2"].map((shard) => agreeShowing(suite, { ...options, shard })));
  expect(shards.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(shards.filter(({ text }) => text.includes("no cases in this shard"))).toMatchObject([{ compared: 0 }]);
});

test("an implementation that was compared on nothing fails the comparison", async () => {
  const impl = [giving("a", 1), giving("b", 1), answering("silent", () => ({ unavailable: "no" }))];
  expect(await agree(suiteOf({ expect: { ok: true } }), { impl })).toMatchObject({
    exitCode: 1,
    problems: [{ kind: "nothing-compared", message: expect.stringMatching(/^silent was compared on nothing/) }],
  });
});

test("huge answers are cut, and the place where they differ is still shown", async () => {
  const impl = ["left", "right"].map((name) => giving(name, `${"x".repeat(1_500_000)}${name}!`));
  const { disagreements, text } = await agreeShowing(suiteOf({ expect: { ok: true } }), { impl });
  expect(disagreements).toMatchObject([{ cut: true }]);
  expect(disagreements[0].groups[0].answer.result).toMatch(/x… \[cut from 1,500,005 characters\]$/);
  expect(text).toMatch(/xleft![\s\S]*xright!/);
});
