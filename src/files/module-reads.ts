import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isFile } from "../base/paths.ts";

// Which files a user's module reads with `fs` while it loads. Its text cannot tell that, so the calls are watched.

type Reader = (...args: unknown[]) => unknown;

const READERS = ["readFile", "readFileSync", "open", "openSync"];

/** A module runs only once, so what it read is kept for each later load of its suite. */
const readByModule = new Map<string, Set<string>>();
const loading = new Set<Set<string>>();
let stopWatching = (): void => {};

/** `flags` are those of an `open`. */
function noteRead(given: unknown, flags: unknown): void {
  const path = given instanceof URL && given.protocol === "file:" ? fileURLToPath(given) : given;
  const isWrite = typeof flags === "number" ? flags !== 0 : typeof flags === "string" && flags !== "r";
  if (typeof path === "string" && !isWrite) for (const files of loading) files.add(resolve(path));
}

/** Gives the function that puts `fs` back as it was. A stream calls `open`. */
function watchReaders(): () => void {
  const fs = process.getBuiltinModule("node:fs");
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const originals = [fs, fs.promises].flatMap((owner) =>
    READERS.filter((name) => name in owner).map((name) => ({
      owner,
      name,
      reader: Reflect.get(owner, name) as Reader,
    })),
  );
  for (const { owner, name, reader } of originals) {
    const apply = (_: Reader, self: unknown, args: unknown[]): unknown => {
      noteRead(args[0], name.startsWith("open") && args[1]);
      return Reflect.apply(reader, self, args);
    };
    Reflect.set(owner, name, new Proxy(reader, { apply }));
  }
  syncBuiltinESMExports();
  return () => {
    for (const { owner, name, reader } of originals) Reflect.set(owner, name, reader);
    syncBuiltinESMExports();
  };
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
