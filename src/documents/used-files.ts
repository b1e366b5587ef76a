import { join, resolve } from "node:path";
import { isFile } from "../base/paths.ts";
import { importsOf } from "../files/imports.ts";
import { readBytes } from "../files/read.ts";
import { DEFAULT_COMPONENT_DIRS } from "./limits.ts";

const ENDINGS = [".md", ".ts", ".mjs", "/index.md", "/index.ts", "/index.mjs"];

export function candidatesFor(name: string, componentDirs: readonly string[]): string[] {
  return componentDirs.flatMap((folder) => ENDINGS.map((ending) => join(folder, name.replaceAll(".", "/") + ending)));
}

/** The files that a document may use, as far as its text tells: components and imported modules. The paths are absolute. */
export function filesUsedBy(docPath: string, componentDirs = DEFAULT_COMPONENT_DIRS): string[] {
  const files = new Set([resolve(docPath)].filter(isFile));
  const seen = new Set<string>();
  for (const file of files) {
    const used = importsOf(file);
    for (const [name] of String(readBytes(file)).matchAll(/(?<=<)[A-Z][\w.]*/g)) {
      if (!seen.has(name)) used.push(candidatesFor(name, componentDirs).find(isFile) ?? file);
      seen.add(name);
    }
    for (const path of used.filter(isFile)) files.add(resolve(path));
  }
  return [...files].slice(1);
}
