import { readdirSync } from "node:fs";
import { join } from "node:path";
import { byText } from "../model/text.ts";
import { isFile, isFolder } from "./paths.ts";

/** Files that the globs match, relative to `cwd` and sorted. Case is ignored, and a file's own name needs no escaping. */
export async function findFiles(globs: readonly string[], cwd: string): Promise<string[]> {
  const found = new Set<string>();
  const excluded = globs.filter((pattern) => pattern.startsWith("!"));
  const patterns = globs.filter((pattern) => !pattern.startsWith("!") && !isFile(join(cwd, pattern)));
  for (const pattern of globs) if (isFile(join(cwd, pattern))) found.add(pattern.replace(/^\.\//, ""));
  if (patterns.length > 0) {
    const { globSync } = await import("tinyglobby");
    for (const file of globSync([...patterns, ...excluded], { cwd, caseSensitiveMatch: false })) found.add(file);
  }
  return [...found].sort(byText);
}

/** The names in a folder, sorted, without hidden ones. Empty when there is no such folder. */
export function namesIn(folder: string): string[] {
  return isFolder(folder)
    ? readdirSync(folder)
        .filter((name) => !name.startsWith("."))
        .sort(byText)
    : [];
}
