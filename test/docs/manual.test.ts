import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, test } from "vitest";
import { CLI, concordat, exec, folder, ROOT, read, write } from "../support/cli.ts";

const PAGES = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const parse = (page: string) => nodesOf(fromMarkdown(read(ROOT, page)));

/** A project that has Concordat and the examples' packages installed. */
function scratchProject(): string {
  const cwd = folder({
    "package.json": { type: "module" },
    "bin/concordat": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
  });
  chmodSync(join(cwd, "bin/concordat"), 0o755);
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  for (const name of readdirSync(join(ROOT, "node_modules")).filter((entry) => !/^\.(?!bin$)/.test(entry))) {
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  }
  symlinkSync(ROOT, join(cwd, "node_modules/concordat"));
  return cwd;
}

/** Makes a line that ends `# exits N` succeed on exactly that code. */
const demandingExitCodes = (script: string) =>
  script.replace(/^((?:.*\\\n)*.*?) +# exits (\d+)$/gm, 'code=0; $1 || code=$$?; [ "$$code" = $2 ]');

describe.each(["README.md", ...PAGES])("%s", (page) => {
  const blocks = parse(page).filter(({ type }) => type === "code");
  // The README's npm commands are the ones that CI itself runs.
  const isRunnable = ({ lang, value }) => lang === "sh" && !/^npm /m.test(value);

  if (blocks.some(isRunnable)) {
    test("its commands work", { timeout: 600_000 }, async ({ annotate }) => {
      const cwd = scratchProject();
      const env = {
        PATH: [join(cwd, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
        GITHUB_STEP_SUMMARY: undefined,
      };
      for (const block of blocks) {
        const { file, needs } = Object.fromEntries((block.meta ?? "").split(" ").map((word) => word.split("=")));
        if (file) write(cwd, { [file]: `${block.value}\n` });
        if (file || !isRunnable(block)) continue;
        if (needs && (await exec(["sh", "-c", `command -v ${needs}`])).code !== 0) {
          await annotate(`a block was not run, since ${needs} is not installed`, "warning");
          continue;
        }
        const { code, stdout, stderr } = await exec(["bash", "-ec", demandingExitCodes(block.value)], { cwd, env });
        expect(code, `${page}:${block.position.start.line}\n${stdout.slice(-3000)}\n${stderr}`).toBe(0);
      }
    });
  }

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
        (fragment && !parse(target).some((node) => node.type === "heading" && anchor(node) === fragment))
      );
    };
    const links = nodesOf(fromMarkdown(read(ROOT, page))).filter(({ url }) => url && !/^https?:/.test(url));
    expect(links.filter(isBroken).map(({ url }) => url)).toEqual([]);
  });
});

test("the README lists every page", () => {
  expect(PAGES.filter((page) => !read(ROOT, "README.md").includes(`(${page})`))).toEqual([]);
});

test("the command reference names every flag", async () => {
  const commands = [
    ...(await concordat(["--help"])).stdout.split("Commands:")[1].matchAll(/^ {2}(?!help|concordat)(\w+)/gm),
  ];
  const helps = await Promise.all(commands.map(([, name]) => concordat([name, "--help"])));
  const flags = new Set(
    helps.flatMap(({ stdout }) => [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag)),
  );
  expect(flags.size).toBeGreaterThan(20);
  expect([...flags].filter((flag) => !read(ROOT, "docs/commands.md").includes(flag))).toEqual([]);
});
