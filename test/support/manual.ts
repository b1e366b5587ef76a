import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { globSync } from "tinyglobby";
import { expect } from "vitest";
import { CLI, exec, folder, ROOT, read, write } from "./cli.ts";
import { correctedOutput, isShownRightly } from "./shown-output.ts";

export const MANUAL = globSync("docs/**/*.md", { cwd: ROOT }).sort();
export const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...MANUAL];

export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
export const parsePage = (page: string) => nodesOf(fromMarkdown(read(ROOT, page)));

/** The code blocks of a page. CONTRIBUTING.md explains their marks. `outputs` are the blocks that show what one prints. */
export function blocksOf(page: string) {
  const blocks = [];
  for (const { lang, meta, value, position } of parsePage(page).filter(({ type }) => type === "code")) {
    const marks = (meta ?? "").split(" ");
    const { file, needs } = Object.fromEntries(marks.map((word) => word.split("=")));
    const isCommand = !file && lang === "sh";
    // The npm commands are the ones that CI itself runs.
    const isRunnable = isCommand && !/^npm /m.test(value);
    const place = `${page}:${position.start.line}`;
    const block = { page, position, place, lang, marks, value, file, needs, isCommand, isRunnable, outputs: [] };
    if (marks.includes("output")) blocks.findLast((earlier) => earlier.isCommand)?.outputs.push(block);
    blocks.push(block);
  }
  return blocks;
}

/** What all scratch projects share: the `concordat` command, and the packages that the examples need. */
export function installation(whenFinished?): string {
  const root = folder({ "bin/concordat": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` }, whenFinished);
  chmodSync(join(root, "bin/concordat"), 0o755);
  mkdirSync(join(root, "node_modules"));
  for (const name of readdirSync(join(ROOT, "node_modules")).filter((entry) => !/^\.(?!bin$)/.test(entry))) {
    symlinkSync(join(ROOT, "node_modules", name), join(root, "node_modules", name));
  }
  symlinkSync(ROOT, join(root, "node_modules/concordat"));
  return root;
}

/** Makes a line that ends `# exits N` succeed on exactly that code. */
const demandingExitCodes = (script: string) =>
  script.replace(/^((?:.*\\\n)*.*?) +# exits (\d+)$/gm, 'code=0; $1 || code=$$?; [ "$$code" = $2 ]');

/** Replaces the text between a block's fences. */
function rewrite({ page, position: { start, end } }, text: string): void {
  const lines = read(ROOT, page).split("\n");
  const indented = text.split("\n").map((line) => line && " ".repeat(start.column - 1) + line);
  lines.splice(start.line, end.line - start.line - 1, ...indented);
  write(ROOT, { [page]: lines.join("\n") });
}

/** Saves and runs the blocks in order, checks the output that they show, and gives all that they printed. */
export async function followBlocks(blocks, { cwd, env, afterEach = () => {} }): Promise<string> {
  const wrong = [];
  let everything = "";
  for (const { file, isRunnable, value, place, outputs } of blocks) {
    if (file) write(cwd, { [file]: `${value}\n` });
    if (isRunnable) {
      const script = `exec 2>&1\n${demandingExitCodes(value)}`;
      const { code, stdout } = await exec(["bash", "-ec", script], { cwd, env: { ...env, NO_COLOR: "1" } });
      expect(code, `${place}\n${stdout.slice(-4000)}`).toBe(0);
      const printed = stdout.replaceAll(cwd, "/home/you/project");
      for (const block of outputs.filter((output) => !isShownRightly(output.value, printed)))
        wrong.push({ block, right: correctedOutput(block.value, printed) });
      everything += printed;
    }
    afterEach();
  }
  if (process.env.UPDATE_MANUAL) {
    // From the end, so that the earlier blocks keep their line numbers.
    for (const { block, right } of wrong.reverse()) rewrite(block, right);
  } else if (wrong.length > 0) {
    const listed = (textOf) => wrong.map((one) => `${one.block.place}\n${textOf(one)}\n`).join("\n");
    const [shown, real] = [listed(({ block }) => block.value), listed(({ right }) => right)];
    const advice = "The page (-) differs from the real output (+). UPDATE_MANUAL=1 rewrites it.";
    expect(real, advice).toBe(shown);
    expect.unreachable(`${advice}\n${shown}`);
  }
  return everything;
}

/** Follows the blocks in a new project. Tests that run side by side pass their own `whenFinished`. */
export async function expectBlocksToWork(blocks, installed = installation(), whenFinished = undefined) {
  const cwd = folder({ "package.json": { type: "module" } }, whenFinished);
  symlinkSync(join(installed, "node_modules"), join(cwd, "node_modules"));
  if (blocks.some(({ value }) => value.includes("examples")))
    cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  const PATH = [join(installed, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter);
  await followBlocks(blocks, { cwd, env: { PATH, GITHUB_STEP_SUMMARY: undefined } });
}
