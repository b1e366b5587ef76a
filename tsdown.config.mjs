import { defineConfig } from "tsdown";
import { licenceNotices } from "./scripts/licence-notices.mjs";

const shared = {
  fixedExtension: false,
  logLevel: "warn",
  checks: { pluginTimings: false },
  deps: { onlyBundle: false },
  plugins: [licenceNotices("THIRD-PARTY-NOTICES.txt")],
};

const sources = (pattern) => new RegExp(`src/(${pattern})(?<!\\.d)\\.ts$`.replaceAll("/", "[\\\\/]"));

// Node takes about a millisecond for each file that it imports, so what nearly every run needs shares a few chunks.
// A group also takes whatever its members import, unless an earlier group has it.
const groups = [
  {
    name: "base",
    test: sources(
      "model/(adapter|errors|json|limits|text)|files/(import-module|paths|read)|adapters/(optimiser|serve-module)",
    ),
  },
  { name: "process", test: sources("cli/head-start") },
  { name: "model", test: sources("model/[\\w-]+|files/(data-file|find|output)|report/terminal") },
  { name: "runner", test: sources("run/run|report/(tap|json|pretty/reporter)|formats/(native|tasknotes)/format") },
  { name: "program", test: sources("cli/(program|interruptible|basic-options)") },
].map((group, index, all) => ({ ...group, priority: all.length - index }));

export default defineConfig([
  // Dev dependencies that the source imports are bundled, since loading them file by file would dominate a short run.
  {
    ...shared,
    entry: "src/entries/*.ts",
    platform: "node",
    target: "node20.19",
    dts: true,
    outputOptions: { codeSplitting: { groups } },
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
