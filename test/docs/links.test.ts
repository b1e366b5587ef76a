import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT, read, readJson } from "../support/cli.ts";
import { MANUAL, nodesOf, PAGES, parsePage } from "../support/manual.ts";

/** npm adds the first three to every package. */
const SHIPPED = ["README.md", "LICENSE", "package.json", ...readJson(ROOT, "package.json").files];
const isShipped = (path: string) => SHIPPED.some((entry) => `${path}/`.startsWith(`${entry}/`));

const anchorOf = (heading) =>
  nodesOf(heading)
    .map(({ value = "" }) => value)
    .join("")
    .toLowerCase()
    .replace(/[^\w\- ]/g, "")
    .replaceAll(" ", "-");

/** Why a link from the repository's root leads nowhere, if it does. */
function faultOf(link: string): string | undefined {
  const [path, fragment] = link.split("#");
  if (!existsSync(join(ROOT, path))) return "no such file";
  if (!isShipped(path)) return "the installed package does not hold it";
  if (fragment && !parsePage(path).some((node) => node.type === "heading" && anchorOf(node) === fragment))
    return "no such heading";
}

const broken = (links: string[]) => links.filter(faultOf).map((link) => `${link}: ${faultOf(link)}`);
const filesOf = (patterns) => globSync(patterns, { cwd: ROOT, ignore: ["**/node_modules/**"] });

test.each([...PAGES, ...filesOf("examples/**/README.md")])("%s links only to what exists", (page) => {
  const urls = parsePage(page).flatMap(({ url }) => (url && !/^https?:/.test(url) ? url : []));
  const fromRoot = (url) => (url.startsWith("#") ? page + url : posix.join(posix.dirname(page), url));
  expect(broken(urls.map(fromRoot))).toEqual([]);
});

test("messages, scaffolds, comments and examples name only pages that exist", () => {
  const files = filesOf([
    "src/**",
    "schemas/*",
    "{bench,examples,python,scripts}/**/*.{ts,mjs,js,py,sh,md,toml,yaml,yml}",
  ]);
  const named = (file) => read(ROOT, file).match(/\bdocs\/[\w/-]+\.md(?:#[\w-]+)?/g) ?? [];
  expect(files.flatMap(named)).not.toEqual([]);
  expect(files.flatMap((file) => broken(named(file)).map((fault) => `${file}: ${fault}`))).toEqual([]);
});

test("the README lists every page", () => {
  expect(MANUAL.filter((page) => !read(ROOT, "README.md").includes(`(${page})`))).toEqual([]);
});
