import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { concordat, folder } from "../support/cli.ts";
import { launchChromium } from "./chromium.mjs";

export const PHONE = { viewport: { width: 360, height: 740 } };

/** Gives a function that opens a file in a fresh tab. Any request, script error or policy violation fails the test. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());
  return async (file: string, hash = "", options: BrowserContextOptions = {}) => {
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const mishaps: string[] = [];
    page.on("request", (request) => request.url().split("#")[0] === url || mishaps.push(request.url()));
    page.on("pageerror", (error) => mishaps.push(String(error)));
    page.on("console", (message) => mishaps.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(mishaps).toEqual([]);
    });
    await page.goto(url + hash);
    return page;
  };
}

/** Runs a command among `files`, and gives the page that it wrote. */
export async function pageOf(files: Record<string, unknown>, args: string[], whenFinished?) {
  const cwd = folder(files, whenFinished);
  const { code, stderr } = await concordat([...args, "--reporter", "html=page.html"], { cwd });
  expect(code, stderr).toBeLessThan(2);
  return join(cwd, "page.html");
}

export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });
export const textsOf = (locator: Locator) => eventually(() => locator.allTextContents());

export const listed = (page: Page) => page.getByRole("listbox").locator(".id");
export const shownCase = (page: Page) => page.getByRole("region", { name: "Case", exact: true });
export const shownId = (page: Page) => shownCase(page).getByRole("heading", { level: 2 });
export const answerOf = (page: Page, name: string) => page.getByRole("region", { name: `Answer of ${name}` });
export const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name, exact: true });

/** The texts of a history plot that are shown, and those of them that touch another or leave the picture. */
export const plotLabels = (page: Page) =>
  page.evaluate(() => {
    const frame = document.querySelector(".plot").getBoundingClientRect();
    const labels = [...document.querySelectorAll(".plot text")]
      .map((label) => ({ text: label.textContent, box: label.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    const touch = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const isSpoiled = ({ box }) => box.right > frame.right || labels.some((other) => touch(box, other.box));
    return { shown: labels.map(({ text }) => text), spoiled: labels.filter(isSpoiled).map(({ text }) => text) };
  });

/** The page itself, and the parts of it that scroll downward only, where they are wider than their room. */
export const tooWide = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, .detail, .listing, .stacks")]
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map((element) => element.className || element.tagName),
  );
