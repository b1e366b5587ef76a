import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig } from "tsdown";
import { builtInModules } from "./scripts/built-in-modules.mjs";
import { licenceNotices } from "./scripts/licence-notices.mjs";

const shared = {
  fixedExtension: false,
  logLevel: "warn",
  checks: { pluginTimings: false },
  deps: { onlyBundle: false },
  plugins: [licenceNotices("THIRD-PARTY-NOTICES.txt")],
};

/**
 * Node takes about a millisecond for each file that it imports, so what a command needs shares a few chunks. Each holds the
 * named modules and all that they import, unless an earlier chunk has it. No module may use `await` at its top level, or the
 * bundler adds a file for each dynamic import.
 */
const CHUNKS = {
  base: [
    "adapters/transports/serve-module",
    "adapters/transports/module-input",
    "files/import-module",
    "process/engine-tuning",
  ],
  // What the command line shares with a document's process.
  shared: [
    "adapters/secrets/secrets",
    "adapters/transports/line-splitter",
    "base/near-miss",
    "base/units",
    "files/find",
    "process/descendants",
    "process/orphan-killer",
    "process/uncaught",
  ],
  program: ["cli/program", "cli/ending", "report/terminal"],
  // What a run needs until its implementation's process has started. The rest loads while that process does.
  session: ["cli/commands/run"],
  run: ["formats/read-suite", "model/format", "run/start-implementation", "run/run-session", "report/pretty/reporter"],
  native: ["formats/native/format"],
  schemas: ["model/schemas/common"],
  // A document's process needs the engine, and its parent does not.
  "document-shared": ["documents/testing/verdict", "documents/used-files", "formats/document/messages"],
  "document-command": ["cli/document-run", "cli/document-flags"],
  documents: ["documents/execute", "documents/testing/install"],
};

const groups = Object.entries(CHUNKS).map(([name, modules], index) => {
  // A module that has moved fails the build, where a pattern would stop matching in silence.
  const paths = new Set(modules.map((module) => realpathSync(`src/${module}.ts`)));
  return { name, priority: -index + Object.keys(CHUNKS).length, test: (id) => paths.has(resolve(id)) };
});

// Alone, so that `--version` loads nothing else.
groups.push({ name: "version", priority: 100, test: (id) => resolve(id) === realpathSync("package.json") });

export default defineConfig([
  // Dev dependencies that the source imports are bundled, since loading them file by file would dominate a short run.
  {
    ...shared,
    entry: "src/entries/*.ts",
    platform: "node",
    target: "node20.19",
    dts: true,
    plugins: [...shared.plugins, builtInModules()],
    outputOptions: { codeSplitting: { groups }, comments: { jsdoc: false } },
  },
  // What report/html/shell.ts inlines into every HTML page.
  {
    ...shared,
    entry: "src/report/html/page/main.tsx",
    outDir: "dist/page",
    platform: "browser",
    target: "es2022",
    minify: true,
    dts: false,
    copy: "src/report/html/page/styles/*.css",
  },
]);
