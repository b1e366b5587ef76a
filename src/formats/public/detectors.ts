import { join } from "node:path";
import { isFile } from "../../base/paths.ts";
import { namesIn } from "../../files/find.ts";
import type { Format } from "../../model/format.ts";
import type { FormatDetector } from "../detector.ts";
import { findTests, LAYOUTS, type Layout } from "./layouts.ts";
import { hasLostTreeTests, holdsYamlSources } from "./moved-tests.ts";

const JSON5_FOLDERS = ["arrays", "comments", "misc", "new-lines", "numbers", "objects", "strings", "todo"];

function byLayout(name: keyof typeof LAYOUTS): FormatDetector {
  const layout: Layout = LAYOUTS[name];
  return {
    name,
    recognises(path) {
      const { folder, files } = findTests(path, layout);
      return files.some((file) => layout.name.test(file) && layout.holdsTests(join(folder, file)));
    },
    casesFolder: (path) => findTests(path, layout).folder,
  };
}

function holdsJson5Tests(path: string): boolean {
  return JSON5_FOLDERS.some((folder) => namesIn(join(path, folder)).some((name) => name.endsWith(".json5")));
}

function holdsYamlTests(path: string, depth = 2): boolean {
  if (isFile(join(path, "in.yaml"))) return ["===", "test.event"].some((name) => isFile(join(path, name)));
  const names = depth > 0 ? namesIn(path).filter((name) => !/\.|^node_modules$/.test(name)) : [];
  return names.some((name) => holdsYamlTests(join(path, name), depth - 1));
}

const htmlTree = byLayout("html-tree");

export const PUBLIC_DETECTORS: readonly (FormatDetector & { load(): Promise<{ default: Format }> })[] = [
  { ...byLayout("url"), load: () => import("./url.ts") },
  { ...byLayout("uri-template"), load: () => import("./uri-template.ts") },
  { ...byLayout("mustache"), load: () => import("./mustache.ts") },
  {
    ...htmlTree,
    recognises: (path) => htmlTree.recognises?.(path) || hasLostTreeTests(path),
    load: () => import("./html-tree.ts"),
  },
  { ...byLayout("grapheme"), load: () => import("./grapheme.ts") },
  { ...byLayout("msgpack"), load: () => import("./msgpack.ts") },
  { ...byLayout("jq"), setsUpImplementation: true, load: () => import("./jq.ts") },
  { name: "json5", recognises: holdsJson5Tests, load: () => import("./json5.ts") },
  {
    name: "yaml",
    recognises: (path) => holdsYamlTests(path) || holdsYamlSources(path),
    load: () => import("./yaml.ts"),
  },
];
