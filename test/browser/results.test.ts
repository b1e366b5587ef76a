import { afterAll, beforeAll, expect, test } from "vitest";
import { ECHO, echoModule, failing, passing } from "../support/suites.ts";
import { answerOf, link, listed, pageOf, shownCase, textsOf, useBrowser } from "./support.ts";

const open = useBrowser();

/** Each letter of an id says how one implementation ends: pass, fail, error or skip. */
const SPREADS = ["ppp", "ppf", "pep", "pff", "pps", "pfs", "fss", "fff", "fes", "sss"];
const scripted = (column: number) => `
export const metadata = { implementation: "scripted" };
export function execute(_operation, { id }) {
  if (id[${column}] === "e") throw new Error("boom");
  return id[${column}] === "s" ? { unavailable: "not built" } : { ok: true, result: { id: id[${column}] === "p" ? id : "wrong" } };
}`;
let spreadFile: string;
beforeAll(async () => {
  spreadFile = await pageOf(
    {
      "suite/cases.json": SPREADS.map((id) => passing(id)),
      "a.mjs": scripted(0),
      "b.mjs": scripted(1),
      "c.mjs": scripted(2),
    },
    ["run", "suite", ...["a", "b", "c"].flatMap((name) => ["--impl", `${name}=${name}.mjs`])],
    (cleanup) => cleanups.push(cleanup),
  );
});
const cleanups = [];
afterAll(() => {
  for (const cleanup of cleanups) cleanup();
});

test("each filter keeps the cases that its name says", async () => {
  const page = await open(spreadFile);
  const wanted = {
    "Results differ": ["ppf", "pep", "pff", "pps", "pfs", "fss", "fes"],
    "Only one fails": ["ppf", "pep", "pfs"],
    "Nobody passes": ["fss", "fff", "fes", "sss"],
    "Any failure": ["ppf", "pep", "pff", "pfs", "fss", "fff", "fes"],
    All: SPREADS,
  };
  for (const [name, ids] of Object.entries(wanted)) {
    await link(page, `${name} ${ids.length}`).click();
    await textsOf(listed(page)).toEqual(ids);
  }
  await page.getByRole("combobox", { name: "Status" }).selectOption("skip");
  await textsOf(listed(page)).toEqual(["pps", "pfs", "fss", "fes", "sss"]);
  await page.getByRole("combobox", { name: "Implementation" }).selectOption("b");
  await textsOf(listed(page)).toEqual(["fss", "sss"]);
  await page.getByRole("searchbox").fill("(.*");
  await link(page, "Clear the filters").click();
  await textsOf(listed(page)).toEqual(SPREADS);
});

test("where only one fails, the reader can say which", async () => {
  const page = await open(spreadFile, "#view=cases&show=one-fails");
  for (const [name, ids] of Object.entries({ b: ["pep", "pfs"], c: ["ppf"], a: [], "": ["ppf", "pep", "pfs"] })) {
    await page.getByRole("combobox", { name: "Implementation" }).selectOption(name);
    await textsOf(listed(page)).toEqual(ids);
  }
});

test("a failure, an error and a skip each have their own word and reason", async () => {
  const page = await open(spreadFile, "#view=cases&case=fes");
  await textsOf(page.getByRole("option", { selected: true }).locator(".word")).toEqual(["fail", "error", "skip"]);
  await textsOf(answerOf(page, "a").locator(".pill, del, ins")).toEqual(["fail", "fes", "wrong"]);
  expect(await answerOf(page, "b").innerText()).toMatch(/error\s+threw: .*boom/);
  expect(await answerOf(page, "c").innerText()).toMatch(/skip\s+unavailable: not built/);
});

test("the matrix gives each claim its verdict, and a profile counts those it implies", async () => {
  const files = {
    "suite/suite.json": {
      name: "claims",
      profiles: { core: {}, full: { implies: ["core"] }, extra: {} },
      capabilities: ["links", "batch", "unused"],
    },
    "suite/cases.json": [
      failing("a", { profile: "core" }),
      passing("b", { profile: "full", requires: ["links"] }),
      passing("c", { profile: "extra" }),
      passing("d", { profile: "full", requires: ["batch"], operation: "decline" }),
    ],
    "echo.mjs": echoModule({ implementation: "echo", profiles: ["full"], capabilities: ["links", "batch", "unused"] }),
  };
  const page = await open(await pageOf(files, ["run", ...ECHO]));
  const wanted = {
    core: ["1 fail", "broken"],
    full: ["1 pass", "1 fail", "1 skip", "broken"],
    extra: ["1 skip", "not claimed"],
    links: ["1 pass", "upheld"],
    batch: ["1 skip", "incomplete"],
    unused: ["untested"],
  };
  for (const [name, cell] of Object.entries(wanted))
    await textsOf(
      page
        .getByRole("row")
        .filter({ has: link(page, name) })
        .locator(".count, .pill"),
    ).toEqual(cell);
  await link(page, "full").click();
  await textsOf(listed(page)).toEqual(["a", "b", "d"]);
});

test("a known failure is still a failure, and a partial run says that it is one", async () => {
  const files = {
    "suite/cases.json": [passing("in/1"), failing("in/2"), passing("out")],
    "known.json": [{ id: "in/2", reason: "not yet" }],
    "echo.mjs": echoModule(),
  };
  const page = await open(await pageOf(files, ["run", ...ECHO, "--known", "known.json", "--filter", "in/*"]));
  await textsOf(page.locator(".run").locator(".pill, .rate b, a")).toEqual([
    "50%",
    "known failures",
    "1 pass",
    "1 fail",
  ]);
  await page.locator(".run a.fail").click();
  expect(await answerOf(page, "echo").innerText()).toMatch(/fail\s+Known failure: not yet/);
  expect(await page.locator(".caveat").innerText()).toContain("Only 2 of 3 cases were selected. --filter 'in/*'");
});

test("shows each step of a case that has several", async () => {
  const steps = [
    { name: "first", operation: "echo", input: { n: 1 }, expect: { ok: true } },
    { operation: "reject", input: { n: { $from: "first.result.n" } }, expect: { ok: true } },
  ];
  const files = { "suite/cases.json": [{ id: "steps", steps }], "echo.mjs": echoModule() };
  const page = await open(await pageOf(files, ["run", ...ECHO]), "#view=cases");
  await textsOf(shownCase(page).getByRole("heading", { name: /^Step/ })).toEqual([
    "Step 1: first echo line 5",
    "Step 2 reject line 15",
  ]);
  expect(await answerOf(page, "echo").innerText()).toMatch(/At ok: in step 2.*"rejected"/s);
});

test("a suite without rules is grouped by its ids, and bytes that are text can be read and searched", async () => {
  const cases = [
    passing("valid/array/empty", { input: { base64: btoa("a = []\n") } }),
    passing("valid/table/empty"),
    passing("invalid/bytes/high", { input: { base64: "/w==" } }),
  ];
  const page = await open(await pageOf({ "suite/cases.json": cases, "echo.mjs": echoModule() }, ["run", ...ECHO]));
  await textsOf(page.getByRole("table", { name: "Groups" }).locator("th a")).toEqual([
    "invalid/bytes",
    "valid/array",
    "valid/table",
  ]);
  const input = shownCase(page).getByRole("figure", { name: "input" }).locator("pre");
  await page.getByRole("searchbox").fill('"a = []"');
  await textsOf(input).toEqual(["a = []\n"]);
  await page.getByRole("searchbox").fill("high");
  await textsOf(input).toEqual(['{"base64": "/w=="}']);
});

test("a difference deep in a long text is in sight", async () => {
  const long = (word: string) => `${"line\n".repeat(30_000)}${word}\n${"line\n".repeat(30_000)}`;
  const cases = [passing("long", { input: long("left"), expect: { ok: true, result: long("right") } })];
  const file = await pageOf({ "suite/cases.json": cases, "echo.mjs": echoModule() }, ["run", ...ECHO]);
  const page = await open(file, "#view=cases");
  await textsOf(page.locator("del, ins")).toEqual(["right\n", "left\n"]);
  const isInSight = (mark: Element) =>
    mark.getBoundingClientRect().bottom <= (mark.closest("pre") as Element).getBoundingClientRect().bottom;
  expect(await page.locator("ins").evaluate(isInSight)).toBe(true);
});

test("a link to a case that the report lacks says so", async () => {
  const page = await open(spreadFile, "#view=cases&case=gone%");
  await textsOf(shownCase(page).locator(".empty")).toEqual(["This report has no case “gone%”."]);
});

test("without scripts, the page still gives the counts", async () => {
  const page = await open(spreadFile, "", { javaScriptEnabled: false });
  expect(await page.locator("body").innerText()).toContain("b: 3 pass, 3 fail, 2 error, 2 skip");
});
