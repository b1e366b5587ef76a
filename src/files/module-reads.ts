import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isFile } from "../base/paths.ts";

// Which files a user's module reads with `fs` while it loads. Its text cannot tell that, so the calls are watched.

type Reader = (...args: unknown[]) => unknown;

/** A module runs only once, so what it read is kept for each later load of its suite. */
const readByModule = new Map<string, Set<string>>();
const loading = new Set<Set<string>>();
let stopWatching = (): void => {};

function noteRead(reader: Reader, self: unknown, args: unknown[]): unknown {
  const [given] = args;
  const path = given instanceof URL && given.protocol === "file:" ? fileURLToPath(given) : given;
  if (typeof path === "string") for (const files of loading) files.add(resolve(path));
  return Reflect.apply(reader, self, args);
}

/** Gives the function that puts `fs` back as it was. */
function watchReaders(): () => void {
  const fs = process.getBuiltinModule("node:fs");
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const { readFile, readFileSync, createReadStream, promises } = fs;
  const readFileLater = promises.readFile;
  const install = (wrap: <Own extends object>(reader: Own) => Own): void => {
    Object.assign(fs, {
      readFile: wrap(readFile),
      readFileSync: wrap(readFileSync),
      createReadStream: wrap(createReadStream),
    });
    promises.readFile = wrap(readFileLater);
    syncBuiltinESMExports();
  };
  install((reader) => new Proxy(reader, { apply: noteRead } as ProxyHandler<typeof reader>));
  return () => install((reader) => reader);
}

/** Runs `load`, which imports the module, and notes what is read meanwhile. */
export async function notingReads<T>(module: string, load: () => Promise<T>): Promise<T> {
  if (readByModule.has(module)) return load();
  const files = new Set<string>();
  readByModule.set(module, files);
  if (loading.add(files).size === 1) stopWatching = watchReaders();
  try {
    return await load();
  } finally {
    loading.delete(files);
    if (loading.size === 0) stopWatching();
  }
}

/** The real paths of the files that were read while this module loaded, by it or by Node. */
export function filesReadBy(module: string): string[] {
  return [...(readByModule.get(module) ?? [])].filter(isFile).map((file) => realpathSync(file));
}
