// Compares the two evaluators on TypeScript that was not written for them.
// Usage, in a built checkout: node examples/fold/cross-check.mjs [FOLDER...]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { globSync } from "tinyglobby";
import ts from "typescript";

const EXAMPLE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = join(EXAMPLE, "../..");
const DEFAULT_FOLDERS = ["src", "node_modules/zod/src"].map((folder) => join(ROOT, folder));

/** Real files nearly all run from their first lines on, so each `const` in them is tried as a module too. */
function declarationsIn(source) {
  const found = [];
  const visit = (node) => {
    if (ts.isVariableDeclarationList(node) && node.getText().startsWith("const"))
      found.push(`export ${node.getText()};`);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("source.ts", source, ts.ScriptTarget.Latest, true));
  return found;
}

/** The modules of each folder that holds TypeScript. */
function collectProjects(folders) {
  const projects = new Map();
  for (const path of folders.flatMap((cwd) => globSync("**/*.ts", { cwd, absolute: true }).sort())) {
    const modules = projects.get(dirname(path)) ?? new Map();
    const source = readFileSync(path, "utf8");
    modules.set(basename(path), source);
    for (const [index, text] of declarationsIn(source).entries()) modules.set(`${basename(path)}.${index}.ts`, text);
    projects.set(dirname(path), modules);
  }
  return projects;
}

function compareOn(projects) {
  const corpus = mkdtempSync(join(tmpdir(), "fold-corpus-"));
  try {
    for (const [index, [origin, modules]] of [...projects].entries()) {
      const folder = join(corpus, `${index}-${basename(origin)}`);
      mkdirSync(folder);
      for (const [name, source] of modules) writeFileSync(join(folder, name), source);
    }
    const command = [
      ...[
        join(ROOT, "dist/cli.js"),
        "agree",
        EXAMPLE,
        "--corpus",
        "*/*.ts",
        "--timeout",
        "60s",
        "--shrink-budget",
        "300",
      ],
      ...["--impl", `reference=${join(EXAMPLE, "reference/adapter.ts")}`],
      ...["--impl", `python=python3 ${JSON.stringify(join(EXAMPLE, "python/shim.py"))}`],
    ];
    return spawnSync(process.execPath, command, { cwd: corpus, stdio: "inherit" }).status ?? 1;
  } finally {
    rmSync(corpus, { recursive: true, force: true });
  }
}

const projects = collectProjects(process.argv.length > 2 ? process.argv.slice(2) : DEFAULT_FOLDERS);
const reference = await createJiti(import.meta.url).import("./reference/adapter.ts", { default: true });
const verdicts = [...projects.values()].flatMap((modules) => Object.values(reference.foldProject(modules).verdicts));
const folded = verdicts.filter(({ kind }) => kind === "fold").length;
console.log(`${verdicts.length} modules in ${projects.size} folders, of which ${folded} fold.\n`);
if (folded === 0) console.error("No value would be compared. Name folders that hold more TypeScript.");
process.exitCode = folded === 0 ? 1 : compareOn(projects);
