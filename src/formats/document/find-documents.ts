import { basename, join, resolve } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { displayPath, isFolder } from "../../base/paths.ts";
import { writtenTests } from "../../documents/testing/written-tests.ts";
import { distinctFiles, findFiles, liesWithin } from "../../files/find.ts";

const DOCUMENTS = ["**/*.{md,markdown}", "!**/node_modules/**"];
/** A name that a tag can stand for. */
const COMPONENT_FILE = /^(?:[A-Z]\w*|index)\.md$/;

async function documentsBelow(folder: string, componentDirs: readonly string[]): Promise<string[]> {
  const apart = componentDirs.filter((dir) => isFolder(dir) && !liesWithin(folder, [dir]));
  const names = distinctFiles(await findFiles(DOCUMENTS, folder), folder);
  const withTests = new Map<string, Set<string>>();
  for (const path of names.map((name) => resolve(join(folder, name)))) {
    if (COMPONENT_FILE.test(basename(path)) && liesWithin(path, apart)) continue;
    const { tests, mayHideTests, components } = await writtenTests(path, componentDirs);
    if (tests.length > 0 || mayHideTests) withTests.set(path, components);
  }
  const usedBy = (paths: string[]): Set<string> => new Set(paths.flatMap((path) => [...(withTests.get(path) ?? [])]));
  const all = [...withTests.keys()];
  const used = usedBy(all);
  // Documents that only use each other still run, and their cycle is then an error.
  const reached = usedBy(all.filter((path) => !used.has(path)));
  const found = all.filter((path) => !reached.has(path));
  if (found.length === 0)
    throw new UsageError(
      `${displayPath(folder)}: no document in this folder has a test. Add a <Test>, or check the path.`,
    );
  return found.map(displayPath);
}

/** Each path, with a folder replaced by the documents below it that have a test and are no components. */
export async function findDocuments(paths: readonly string[], componentDirs: readonly string[]): Promise<string[]> {
  const found: string[][] = [];
  for (const path of paths)
    found.push(isFolder(path) ? await documentsBelow(path, componentDirs) : [displayPath(path)]);
  return [...new Set(found.flat())];
}
