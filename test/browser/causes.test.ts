import { expect, test } from "vitest";
import { useMixedRun } from "./mixed-run.ts";
import { answerOf, eventually, link, listed, PHONE, shownId, textsOf, tooWide, useBrowser } from "./support.ts";

const open = useBrowser();
const run = useMixedRun();
const focused = (page) => eventually(() => page.evaluate(() => document.activeElement.getAttribute("aria-label")));

test("a run with many failures opens on the terminal's causes, all on a phone's first screen", async () => {
  const page = await open(run.file, "", PHONE);
  const headings = [...run.terminal.matchAll(/^\S (\d+) (?:fail|error).*? {2}(.+)$/gm)];
  expect(headings.map(([, count]) => count)).toEqual(["9", "4", "1", "3"]);
  await textsOf(page.locator(".ranking li > b")).toEqual(headings.map(([, count]) => count));
  await textsOf(page.locator(".cause h3")).toEqual(headings.map(([, , title]) => title));
  const { y, height } = await page.locator(".ranking").boundingBox();
  expect(y + height).toBeLessThan(PHONE.viewport.height);
  expect(await tooWide(page)).toEqual([]);
});

test("causes, problems and skips are explained, and lead to their rows and back", async () => {
  const page = await open(run.file, "#view=causes");
  expect(await page.locator(".problem").innerText()).toMatch(/claim is invalid.*Fix it.*7\.3/s);
  const example = page.locator(".cause").nth(2);
  await textsOf(example.locator("ins .spaces, ins .escape, .code-points")).toEqual([
    " ",
    "\\r",
    " ",
    "\u0430 is U+0430",
  ]);

  const rows = link(page, "See all 4 cases");
  await rows.press("Enter");
  await textsOf(listed(page)).toEqual(["thrown 0", "thrown 1", "thrown 2", "thrown 3"]);
  await page.goBack();
  await eventually(() => rows.evaluate((it) => it === document.activeElement)).toBe(true);

  await link(page, /capability links, so the run skips 2 cases/).click();
  await textsOf(page.locator(".row i")).toEqual(["needs capability links", "needs capability links"]);
});

test("a missed SHOULD is neither a pass nor a missed MUST, and a search reads answers", async () => {
  const page = await open(run.file, "#view=cases&level=SHOULD");
  await textsOf(page.locator(".row .word")).toEqual(["SHOULD", "SHOULD", "SHOULD"]);
  await textsOf(answerOf(page, "echo").locator(".pill")).toEqual(["fail (SHOULD)"]);
  expect(await page.locator(".masthead").innerText()).toContain("MUST required");
  await page.locator(".chip.removable").click();
  await page.getByRole("searchbox").fill("E-1 rejected");
  await textsOf(page.getByRole("status")).toEqual(["9 of 92 cases"]);
});

test("a section counts its subsections, and every rule has a row with its text and place", async () => {
  const page = await open(run.file, "#view=matrix");
  const rules = page.getByRole("table", { name: "Rules" });
  await textsOf(rules.locator("tbody").locator("th > a, .count, .pill")).toEqual([
    ...["§11", "1 pass", "1 fail"],
    ...["§11.4.1", "1 fail"],
    ...["§12", "no case"],
  ]);
  expect(await rules.getByRole("row").last().innerText()).toMatch(/There are none\.\s+spec\.md:9/);
  await link(page, "§11").click();
  await textsOf(listed(page)).toEqual(["parent", "child"]);
});

test("a long table starts with its failures, can be sorted, and hands the focus to the rows that it adds", async () => {
  const page = await open(run.file, "#view=matrix");
  const tags = page.getByRole("table", { name: "Tags" });
  const first = tags.locator("tbody th a").first();
  await textsOf(first).toEqual(["zz-large"]);
  await tags.getByRole("button", { name: "order" }).click();
  await textsOf(first).toEqual(["tag-0"]);
  await page.getByRole("button", { name: "Show 11 more" }).press("Enter");
  await textsOf(page.locator("tr:focus th a")).toEqual(["tag-60"]);
});

test("on a phone, arrows stay in the list, and the address always names the case shown", async () => {
  const page = await open(run.file, "#view=cases", PHONE);
  await focused(page).toBe("Cases");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await textsOf(page.getByRole("option", { selected: true }).locator(".id")).toEqual(["refused 0"]);
  await focused(page).toBe("Cases");
  for (const leave of [() => page.keyboard.press("Escape"), () => link(page, "← Back to the list").press("Enter")]) {
    await page.keyboard.press("Enter");
    await focused(page).toBe("Case");
    await leave();
    await focused(page).toBe("Cases");
  }
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.keyboard.press("Escape");
  await page.reload();
  await textsOf(shownId(page)).toEqual(["refused 0"]);
});

test("long ids keep in sight the part that tells them from their neighbours", async () => {
  const page = await open(run.file, "#view=cases&q=description", PHONE);
  const parts = page.locator(".folders .id-part:not(.alike)");
  await textsOf(parts).toEqual(["left/", "right/"]);
  const isWhole = (it) => it.getBoundingClientRect().right < innerWidth && it.scrollWidth <= it.clientWidth + 1;
  expect(await parts.first().evaluate(isWhole)).toBe(true);
});
