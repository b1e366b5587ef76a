import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { HOSTILE_NAMES, programme } from "../site/support.ts";
import { passing } from "../support/suites.ts";
import { launchChromium } from "./chromium.mjs";
import { RELEASES, useReleases } from "./releases.ts";
import { PHONE, plotLabels, tooWide } from "./support.ts";

const MARKUP = "</code><img src=x><script>console.log(1)</script>";
const cleanups = [];
let browser: Browser;
let out: string;
let pages: string[];
const releasePage = useReleases();

beforeAll(async () => {
  const { cwd, submit, build } = programme(
    {
      "suite/suite.json": { name: MARKUP, cases: "cases.json", spec: { requirements: "requirements.json" } },
      "suite/requirements.json": [
        { id: "shared", level: "must", quote: `It MUST ${MARKUP}`, url: "javascript:console.log(1)" },
        { id: "rare", level: "must", quote: "It MUST be rare." },
      ],
      "suite/cases.json": [passing(MARKUP, { rules: "shared" }), passing("hard", { rules: "rare", level: "must" })],
      "known.json": [{ id: MARKUP, reason: MARKUP }],
    },
    (cleanup) => cleanups.push(cleanup),
  );
  const reports = [
    await submit({ implementation: "best", version: MARKUP }, { wrong: [MARKUP], known: "known.json" }),
    await submit({ implementation: "best", version: "2", [MARKUP]: MARKUP }),
    await submit({ implementation: "worst" }, { wrong: [MARKUP, "hard"], known: "known.json" }),
  ];
  for (const name of HOSTILE_NAMES)
    reports.push(await submit({ implementation: name, version: name }, { wrong: ["hard"] }));
  const { implementations } = await build(reports);
  out = join(cwd, "out");
  pages = ["index.html", "requirements.html", ...implementations.map(({ page }) => page)];
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  for (const cleanup of cleanups) cleanup();
});

/** A tab in which a request for anything but a page under `base`, a script error or a policy violation fails the test. */
async function tab(base: string, options = {}) {
  const page = await browser.newPage(options);
  const mishaps = [];
  page.on(
    "request",
    (request) => pages.some((path) => request.url().split("#")[0] === base + path) || mishaps.push(request.url()),
  );
  page.on("pageerror", (error) => mishaps.push(String(error)));
  page.on("console", (message) => mishaps.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(mishaps).toEqual([]);
  });
  return page;
}

const fromDisk = () => `${pathToFileURL(out).href}/`;

test("every page fits a phone, is dark in the dark, and keeps strangers' text as text", async () => {
  const page = await tab(fromDisk(), { ...PHONE, colorScheme: "dark" });
  for (const path of pages) {
    await page.goto(fromDisk() + path);
    const seen = await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const isDark = (colour) => colour.match(/\d+/g).every((channel) => channel < 64);
      const { backgroundColor, color } = getComputedStyle(document.body);
      return {
        heading: document.querySelector("h1").textContent.trim(),
        injected: document.querySelectorAll("script, [onload], img:not([src^=data]), a[href^=javascript]").length,
        dark: [isDark(backgroundColor), isDark(color)],
      };
    });
    expect({ ...seen, wide: await tooWide(page) }, path).toEqual({
      heading: MARKUP,
      injected: 0,
      dark: [true, false],
      wide: [],
    });
  }
});

test("names that look alike are told apart", async () => {
  const page = await tab(fromDisk());
  await page.goto(`${fromDisk()}index.html`);
  const names = await page.locator("tbody th a").allInnerTexts();
  expect(names).toEqual(expect.arrayContaining(["best", "lib", "lib␣", "l\\u200bib", "\\u202ebil", HOSTILE_NAMES[3]]));
});

test.each(Object.keys(RELEASES))("the history of %s releases can be read at any width", async (name) => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(pathToFileURL(releasePage(`implementations/${name}.html`)).href);
  for (const width of [320, 360, 703, 704, 1280]) {
    await page.setViewportSize({ width, height: 700 });
    const { shown, spoiled } = await plotLabels(page);
    expect(spoiled, `at ${width}`).toEqual([]);
    for (const version of [RELEASES[name][0], RELEASES[name].at(-1)])
      expect(shown.join()).toContain(version.slice(0, 14));
  }
  const changes = page.getByRole("region", { name: "Since the release before" }).locator(".pill, code");
  expect((await changes.allTextContents()).slice(0, 4)).toEqual([
    "1 newly failing",
    "a",
    "1 run for the first time and failing",
    "b",
  ]);
});

test("under a sub-path, the keyboard alone leads through each page", async () => {
  const server = createServer(({ url }, response) => {
    const path = pages.find((one) => url === `/spec/results/${one}`);
    response.writeHead(path ? 200 : 404, { "content-type": "text/html" }).end(path && readFileSync(join(out, path)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const base = `http://127.0.0.1:${server.address().port}/spec/results/`;
  const page = await tab(base, PHONE);
  const press = async (text: string) => {
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.textContent.trim())) !== text; tabs++) {
      expect(tabs, `Tab never reaches "${text}"`).toBeLessThan(60);
      await page.keyboard.press("Tab");
    }
    expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe("solid");
    await page.keyboard.press("Enter");
  };
  const follow = async (text: string, path: string) => {
    await press(text);
    await page.waitForURL(base + path);
  };
  const region = (name: string) => page.getByRole("region", { name });

  await page.goto(`${base}index.html`);
  await follow("Requirements", "requirements.html");
  const atRisk = region("MUSTs with fewer than two passes");
  expect(await atRisk.getByRole("heading", { level: 3 }).allInnerTexts()).toEqual(["rare MUST"]);
  await press("1 case");
  expect(await atRisk.getByText("hard").isVisible()).toBe(true);

  await follow("Implementations", "index.html");
  await follow("best", "implementations/best.html");
  expect(await region("Since the release before").innerText()).toContain(MARKUP);
  const heights = await region("History")
    .locator("circle")
    .evaluateAll((dots) => dots.map((dot) => dot.getBoundingClientRect().top));
  expect(heights[1]).toBeLessThan(heights[0]);
  expect(
    await region("Badge")
      .getByRole("img")
      .evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(100);

  await follow("Implementations", "index.html");
  await follow("worst", "implementations/worst.html");
  await follow("rare MUST", "requirements.html#rare");
});
