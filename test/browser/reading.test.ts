import { createServer } from "node:http";
import { join } from "node:path";
import { run } from "concordat";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { failing, passing } from "../support/suites.ts";
import { answerOf, eventually, listed, PHONE, shownCase, shownId, textsOf, tooWide, useBrowser } from "./support.ts";

const open = useBrowser();
const SAME_START = "W".repeat(60);
const cwd = folder(
  {
    "http/suite.json": { protocol: "http" },
    "http/cases.json": [
      {
        id: "store",
        steps: [
          { request: { path: "/items", json: { name: "posted" } }, response: { status: 200 } },
          { request: { path: "/items/1", query: { page: 2 } }, response: { status: 200, json: { kind: "wanted" } } },
        ],
      },
      { id: "other", request: { path: "/other" }, response: { status: 404 } },
    ],
    "script/suite.mjs": `export default { params: { word: "plain" }, cases: [{ id: "s", async script(t) {
      const answer = await t.call("echo", { said: t.params.word });
      t.expect(answer, { result: { said: "unheard" } });
    } }] };`,
    "large/cases.json": [
      failing("quoted", { input: { said: '"a", b: c', n: 1 }, expect: { ok: true, result: { said: 'say "' } } }),
      ...["left", "right"].map((end) => passing(`${SAME_START} ${end} ${SAME_START}`)),
      ...Array.from({ length: 5000 }, (_, n) => passing(`plain ${n}`)),
      passing("last", { input: "é <b>", expect: { ok: false } }),
    ],
  },
  afterAll,
);
const [http, large] = [join(cwd, "http.html"), join(cwd, "large.html")];

beforeAll(async () => {
  const server = createServer(({ method }, response) => {
    response.writeHead(method === "POST" ? 200 : 404, { "content-type": "application/json" });
    response.end(method === "POST" ? '{"receipt":"earlier"}' : '{"error":"vanished"}');
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const impl = `shop=http://127.0.0.1:${server.address().port}`;
  await run(join(cwd, "http"), { impl, header: "X-Api-Key: k3y-0f-the-shop", reporter: `html=${http}` });
  server.close();
  const echo = { name: "echo", metadata: {}, execute: (_, result) => ({ ok: true, result }) };
  await run(join(cwd, "script"), { impl: echo, set: { word: "mine" }, reporter: `html=${join(cwd, "script.html")}` });
  await run(join(cwd, "large"), { impl: echo, reporter: `html=${large}` });
});

test("a failed HTTP step shows its method, its path and each body once", async () => {
  const page = await open(http, "#view=cases&case=store", PHONE);
  await textsOf(page.locator(".transcript .start")).toEqual(["POST /items", "200", "GET /items/1?page=2", "404"]);
  const text = await shownCase(page).textContent();
  expect(["posted", "earlier", "vanished"].map((word) => text.split(word).length - 1)).toEqual([1, 1, 1]);
  expect(text).not.toContain(btoa('{"error":"vanished"}'));
  await textsOf(page.locator("small.subject")).toEqual(["POST /items · GET /items/1?page=2", "GET /other"]);
  expect(await tooWide(page)).toEqual([]);
});

test("a rerun command names the header that the run had, and not its value", async () => {
  const page = await open(http, "#view=cases&case=store");
  const text = await answerOf(page, "shop").locator(".command").innerText();
  expect(text).toMatch(/--header "X-Api-Key: \$\{HEADER_X_API_KEY:\?\}" --filter store.*first set HEADER_X_API_KEY/s);
  expect(await page.content()).not.toContain("k3y-0f");
});

test("a search reads expectations and transcripts", async () => {
  const page = await open(http, "#view=cases");
  for (const word of ["wanted", "earlier", "posted"]) {
    await page.getByRole("searchbox").fill("");
    await textsOf(listed(page)).toEqual(["store", "other"]);
    await page.getByRole("searchbox").fill(word);
    await textsOf(listed(page)).toEqual(["store"]);
  }
});

test("a script is shown with the line at which it stopped, under the parameters that were set", async () => {
  const page = await open(join(cwd, "script.html"), "#view=cases&q=t.params.word&case=s", PHONE);
  await textsOf(page.locator("[role=status]")).toEqual(["1 of 1 case"]);
  expect(await page.locator(".masthead").innerText()).toContain("with word=mine");
  expect(await shownCase(page).textContent()).toMatch(/t\.expect\(answer.*It stopped at \S*suite\.mjs:3/s);
});

test("a string that holds quotes is enclosed in marks, which are not part of its text", async () => {
  const page = await open(large, "#view=cases");
  await textsOf(page.locator("small.subject").first()).toEqual(['said: «"a", b: c», n: 1']);
  const enclosed = (it) => [
    getComputedStyle(it, "::before").content,
    it.textContent,
    getComputedStyle(it, "::after").content,
  ];
  for (const [label, text] of [
    ["input", '"a", b: c'],
    ["expected", 'say "'],
  ]) {
    const string = shownCase(page).getByRole("figure", { name: label }).locator(".string");
    expect(await string.evaluate(enclosed)).toEqual(['"«"', text, '"»"']);
  }
});

test("each part of an id that is cut has room for a letter and an ellipsis", async () => {
  const page = await open(large, "#view=cases&q=WWW", PHONE);
  await textsOf(page.getByRole("status")).toEqual(["2 of 5,004 cases"]);
  const showsEllipsis = (parts) =>
    parts.map((part) => {
      const { font, textOverflow } = getComputedStyle(part);
      const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font });
      const needed = pen.measureText(`${part.textContent[0]}…`).width;
      return part.scrollWidth > part.clientWidth && textOverflow === "ellipsis" && part.clientWidth >= needed;
    });
  expect(await page.locator(".id-part").evaluateAll(showsEllipsis)).toEqual([true, true, true, true]);
});

test("a case beyond the plain blocks of a large page is unpacked, as an example and by itself", async () => {
  const page = await open(large, "#view=causes");
  await textsOf(page.locator(".example .facts a")).toEqual(["quoted", "last"]);
  await page.goto(page.url().replace("causes", "cases&case=last"));
  await page.reload();
  await textsOf(shownId(page)).toEqual(["last"]);
  await eventually(() => answerOf(page, "echo").textContent()).toContain("é <b>");
});
