import { pathToFileURL } from "node:url";
import { type Browser, launch, type Page } from "puppeteer-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { echoModule, passing } from "../support/suites.ts";
import { findOnPath } from "./chromium.mjs";
import { useMixedRun } from "./mixed-run.ts";
import { useReleases } from "./releases.ts";
import { eventually, PHONE, pageOf, plotLabels, tooWide } from "./support.ts";

// Playwright drives only its own build of Firefox, so these walk through each view with Puppeteer.

const run = useMixedRun();
const releasePage = useReleases();
let browser: Browser;
beforeAll(async () => {
  const executablePath = process.env.CONCORDAT_FIREFOX || findOnPath(["firefox-esr", "firefox"]);
  if (!executablePath) throw new Error("No Firefox was found: put it on the PATH, or set CONCORDAT_FIREFOX.");
  browser = await launch({ browser: "firefox", executablePath, timeout: 0 });
});
afterAll(() => browser?.close());

async function open(file: string, hash = "", viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage();
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.setViewport(viewport);
  await page.goto(pathToFileURL(file).href + hash, { timeout: 0 });
  return page;
}

const texts = (page: Page, selector: string) =>
  eventually(() => page.$$eval(selector, (all) => all.map((it) => it.textContent)));
const focused = (page: Page) => eventually(() => page.evaluate(() => document.activeElement.ariaLabel));

test("goes from the causes to their rows and back, and through the matrix and a search", async () => {
  const page = await open(run.file);
  await texts(page, ".ranking li > b").toEqual(["9", "4", "1", "3"]);
  await texts(page, ".code-points").toEqual(["\u0430 is U+0430"]);
  await page.focus(".ranking li:nth-child(2) a");
  await page.keyboard.press("Enter");
  await texts(page, ".row .id").toEqual(["thrown 0", "thrown 1", "thrown 2", "thrown 3"]);
  await page.evaluate(() => history.back());
  await texts(page, ".ranking li:focus-within > b").toEqual(["4"]);

  await page.click("nav a[href='#view=matrix']");
  await texts(page, "[aria-label=Rules] tbody th > a").toEqual(["§11", "§11.4.1", "§12"]);
  await page.keyboard.type("/boom");
  await texts(page, "[role=status]").toEqual(["4 of 92 cases"]);
});

test("every view fits a phone, where the keyboard moves between the list and a case", async () => {
  const page = await open(run.file, "", PHONE.viewport);
  for (const view of ["causes", "matrix", "cases"]) {
    await page.click(`nav a[href='#view=${view}']`);
    await texts(page, "nav [aria-current]").toEqual([expect.stringMatching(new RegExp(view, "i"))]);
    expect(await tooWide(page)).toEqual([]);
  }
  await page.keyboard.press("End");
  await texts(page, ".row[aria-selected=true] .id").toEqual(["plain 69"]);
  await page.keyboard.press("Enter");
  await focused(page).toBe("Case");
  expect(await tooWide(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await focused(page).toBe("Cases");
});

test("each page of a site fits a phone, where the labels of a history stay apart", async () => {
  const page = await open(releasePage("index.html"), "", PHONE.viewport);
  await texts(page, "tbody th small").toEqual(["1.0.0-rc.20260401", "10.23.0"]);
  for (const path of ["index.html", "requirements.html", "implementations/few.html", "implementations/many.html"]) {
    await page.goto(pathToFileURL(releasePage(path)).href, { timeout: 0 });
    expect(await tooWide(page), path).toEqual([]);
    if (path.includes("/"))
      expect(await plotLabels(page)).toMatchObject({ shown: expect.arrayContaining(["100%"]), spoiled: [] });
  }
});

test("the cases of a large page are unpacked, searched and shown", async () => {
  const cases = Array.from({ length: 5001 }, (_, n) => passing(`c${n}`, { input: `é${n}`, expect: { ok: true } }));
  const file = await pageOf({ "suite/cases.json": cases, "a.mjs": echoModule() }, ["run", "suite", "--impl", "a.mjs"]);
  const page = await open(file, "#view=cases&q=é5000");
  await texts(page, "small.subject, .detail figure .string").toEqual(["é5000", "é5000"]);
});

test("a page of findings keeps markup as text, and fits a phone", async () => {
  const markup = "</script><img src=x>";
  const files = {
    "suite/cases.json": [passing("a")],
    "a.mjs": echoModule(),
    "b.mjs": `export const execute = () => ({ ok: true, result: { id: "a${markup}" } });`,
  };
  const file = await pageOf(files, ["agree", "suite", "--impl", "a.mjs", "--impl", "b.mjs"]);
  const page = await open(file, "", PHONE.viewport);
  await texts(page, "ins").toEqual([markup]);
  expect(await tooWide(page)).toEqual([]);
});
