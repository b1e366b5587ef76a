import { expect, test } from "vitest";
import { concordat, folder } from "../support/cli.ts";
import { echoModule, passing } from "../support/suites.ts";
import { eventually, PHONE, pageOf, textsOf, tooWide, useBrowser } from "./support.ts";

const open = useBrowser();
const MARKUP = "</script><img src=x>";

test("the page of agree marks each difference, as text, and a link keeps its search", async () => {
  const files = {
    "suite/cases.json": Array.from({ length: 30 }, (_, n) => passing(`case ${n}.`)),
    "a.mjs": echoModule(),
    "b.mjs": `export const metadata = { implementation: "b" };
      export const execute = (_, { id }) => ({ ok: true, result: { id: id + "${MARKUP}\\0" } });`,
  };
  const file = await pageOf(files, ["agree", "suite", "--impl", "a.mjs", "--impl", "b.mjs"]);
  const page = await open(file);
  expect(await page.locator(".verdict.fail").innerText()).toContain("30 disagreements");
  await page.getByRole("button", { name: "Show 10 more" }).click();
  await textsOf(page.locator("ins")).toEqual(Array(30).fill(`${MARKUP}\\u0000`));
  await page.keyboard.type('/"case 27."');
  await eventually(() => page.getByRole("article").count()).toBe(1);

  const phone = await open(file, new URL(page.url()).hash, PHONE);
  await textsOf(phone.locator(".difference pre")).toEqual(["case 27.", `case 27.${MARKUP}\\u0000`]);
  expect(await tooWide(phone)).toEqual([]);
});

test("the page of audit names the cases of a finding, as text", async () => {
  const files = { "suite/cases.json": [passing("first"), { ...passing("first"), id: MARKUP }] };
  const page = await open(await pageOf(files, ["audit", "suite"]), "", PHONE);
  const finding = page.getByRole("article").filter({ hasText: "duplicate" });
  expect(await finding.locator(".names code").allTextContents()).toContain(MARKUP);
  expect(await page.locator("img").count()).toBe(0);
  expect(await tooWide(page)).toEqual([]);
});

test("the page of audit gives each case's place, finds one far down a list, and shows no backticks", async () => {
  const cases = Array.from({ length: 40 }, (_, n) => JSON.stringify(passing(`case-${n}`)));
  const files = { "suite/cases.jsonl": cases.join("\n"), "suite/suite.json": { name: "s", mutants: { minimum: 1 } } };
  const page = await open(await pageOf(files, ["audit", "suite"]));
  await textsOf(page.locator("h3 code")).toContain("mutants.minimum");
  expect(await page.locator("main").innerText()).not.toContain("`");
  await page.getByRole("searchbox").fill("case-39");
  await textsOf(page.getByRole("region", { name: "Stubs" }).locator("li")).toEqual(["case-39 suite/cases.jsonl:40"]);
});

test("a part of a comparison is not green", async () => {
  const files = { "suite/cases.json": [passing("a"), passing("b")], "a.mjs": echoModule(), "b.mjs": echoModule() };
  const page = await open(
    await pageOf(files, ["agree", "suite", "--impl", "a.mjs", "--impl", "b.mjs", "--filter", "a"]),
  );
  await textsOf(page.locator(".verdict.error .pill")).toEqual(["partial"]);
});

test("the page of agree names the operation, is red only for a wrong answer, and its table adds up", async () => {
  const files = {
    "suite/cases.json": [passing("a")],
    "wrong.mjs": "export const execute = () => ({ ok: true, result: { id: 'wrong' } });",
    "right.mjs": echoModule(),
  };
  const args = ["agree", "suite", "--impl", "wrong.mjs", "--impl", "right.mjs", "--explore", "5", "--seed", "1"];
  const page = await open(await pageOf(files, args), "", PHONE);
  const onSuite = page.getByRole("region", { name: "On the suite" });
  expect(await onSuite.innerText()).toMatch(/Operation\s+echo/);
  await textsOf(page.locator("del.fail, ins.fail")).toEqual(["wrong"]);
  const [, compared, , , disagreements] = await page.locator("tfoot td").allTextContents();
  expect(await page.locator(".verdict").innerText()).toMatch(
    new RegExp(`${disagreements} disagreements? in ${compared} `),
  );
  expect(await tooWide(page)).toEqual([]);
});

test.each([[["A"]], [["A", "B"]]])(
  "the advice for the uncovered rules %j can be copied into their list",
  async (names) => {
    const files = {
      "suite/suite.json": {
        spec: { files: "spec.md" },
        cases: [{ ...passing("a"), expect: { result: 1 }, rules: ["F-Z"] }],
      },
      "suite/spec.md": [...names, "Z"].map((name) => `## F-${name}\n`).join("\n"),
    };
    const page = await open(await pageOf(files, ["audit", "suite"]));
    const copied = await page.locator("article :is(code, pre)", { hasText: "REASON" }).evaluate((element) => {
      getSelection().selectAllChildren(element);
      return getSelection().toString();
    });
    const cwd = folder({ ...files, "suite/UNCOVERED.md": `1 of ${names.length + 1} rules have fixtures.\n${copied}` });
    expect((await concordat(["audit", "suite"], { cwd })).code).toBe(0);
  },
);

test("a new disagreement stands above the known ones, and one that is probably alike opens to each answer", async () => {
  const answering = (result) => `export const execute = (_, { text }) => ({ ok: true, result: ${result} });`;
  const cases = ["1 b", "2 c", "a b"].map((text, n) => ({
    id: `c${n}`,
    operation: "a",
    input: { text },
    expect: { ok: true },
  }));
  const files = {
    "suite/cases.json": cases,
    "known.json": [{ id: "c0", reason: "later" }],
    "a.mjs": answering("text"),
    "b.mjs": answering('text.replace(/[^a-z ]/gu, "")'),
  };
  const args = ["agree", "suite", "--impl", "a.mjs", "--impl", "b.mjs", "--known", "known.json", "--explore", "200"];
  const page = await open(await pageOf(files, args), "", PHONE);
  const subjects = await page.locator("h3 b").allTextContents();
  expect([subjects[0], subjects.at(-1)]).toEqual(["c1: ", "c0: "]);
  const alike = page.locator(".alike details").first();
  await alike.locator("summary").click();
  await eventually(() => alike.innerText()).toMatch(/a\.mjs[\s\S]*b\.mjs/);
  expect(await alike.locator("del, ins").count()).toBeGreaterThan(0);
  expect(await tooWide(page)).toEqual([]);
});
