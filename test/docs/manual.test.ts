import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandNames, concordat, ROOT, read } from "../support/cli.ts";
import { blocksOf, expectBlocksToWork, MANUAL, nodesOf, PAGES, parsePage } from "../support/manual.ts";

describe.each(PAGES)("%s", (page) => {
  // test/consumers runs the blocks that need another program.
  const blocks = blocksOf(page).filter(({ needs }) => !needs);
  if (blocks.some(({ isRunnable }) => isRunnable))
    test("its commands work", { timeout: 600_000 }, () => expectBlocksToWork(blocks));

  test("its links lead somewhere", () => {
    const anchor = (heading) =>
      nodesOf(heading)
        .map(({ value = "" }) => value)
        .join("")
        .toLowerCase()
        .replace(/[^\w\- ]/g, "")
        .replaceAll(" ", "-");
    const isBroken = ({ url }) => {
      const [path, fragment] = url.split("#");
      const target = path ? join(dirname(page), path) : page;
      return (
        !existsSync(join(ROOT, target)) ||
        (fragment && !parsePage(target).some((node) => node.type === "heading" && anchor(node) === fragment))
      );
    };
    const links = parsePage(page).filter(({ url }) => url && !/^https?:/.test(url));
    expect(links.filter(isBroken).map(({ url }) => url)).toEqual([]);
  });
});

test("the README lists every page", () => {
  expect(MANUAL.filter((page) => !read(ROOT, "README.md").includes(`(${page})`))).toEqual([]);
});

test("the command reference names every flag", async () => {
  const helps = await Promise.all((await commandNames()).map((name) => concordat([name, "--help"])));
  const flags = new Set(
    helps.flatMap(({ stdout }) => [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag)),
  );
  expect(flags.size).toBeGreaterThan(20);
  expect([...flags].filter((flag) => !read(ROOT, "docs/reference/commands.md").includes(flag))).toEqual([]);
});
