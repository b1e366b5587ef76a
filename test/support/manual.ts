import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect } from "vitest";
import { CLI, exec, folder, ROOT, read, write } from "./cli.ts";

export const MANUAL = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name.replaceAll("\\", "/")}`);
export const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...MANUAL];

export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
export const parsePage = (page: string) => nodesOf(fromMarkdown(read(ROOT, page)));

/** A block marked `file=NAME` is saved under that name. One marked `needs=PROGRAM` needs more than Node, git and Python. */
export function blocksOf(page: string) {
  return parsePage(page)
    .filter(({ type }) => type === "code")
    .map(({ lang, meta, value, position }) => {
      const { file, needs } = Object.fromEntries((meta ?? "").split(" ").map((word) => word.split("=")));
      // The npm commands are the ones that CI itself runs.
      const isRunnable = !file && lang === "sh" && !/^npm /m.test(value);
      return { file, needs, isRunnable, value, place: `${page}:${position.start.line}` };
    });
}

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
export const demandingExitCodes = (script: string) =>
  script.replace(/^((?:.*\\\n)*.*?) +# exits (\d+)$/gm, 'code=0; $1 || code=$$?; [ "$$code" = $2 ]');

export async function expectBlocksToWork(blocks) {
  const cwd = scratchProject();
  const env = {
    PATH: [join(cwd, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    GITHUB_STEP_SUMMARY: undefined,
  };
  for (const { file, isRunnable, value, place } of blocks) {
    if (file) write(cwd, { [file]: `${value}\n` });
    if (!isRunnable) continue;
    const { code, stdout, stderr } = await exec(["bash", "-ec", demandingExitCodes(value)], { cwd, env });
    expect(code, `${place}\n${stdout.slice(-3000)}\n${stderr}`).toBe(0);
  }
}
