import { basename, dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Jiti } from "jiti";
import { FileError, isUsageError, messageOf } from "../base/errors.ts";
import { builtFile, displayPath, isFile } from "../base/paths.ts";
import type { Source } from "../base/problem.ts";
import { hearInterruptsWhileBusy } from "../process/watchdog.ts";
import { withImports } from "./imports.ts";
import { notingReads } from "./module-reads.ts";
import { findInstalled } from "./packages.ts";
import { fileError, readText } from "./read.ts";
import { isLoggingReads, noteRead } from "./read-log.ts";

export type Exports = Record<string, unknown>;

let typeScriptLoader: Promise<Jiti> | undefined;

/** "concordat" is the copy that is running, so a user's file shares our classes and needs no installed package. */
async function importWithJiti(path: string): Promise<Exports> {
  const alias = {
    concordat: builtFile("index.js"),
    "concordat/writers": builtFile("writers.js"),
    "concordat/documents": builtFile("documents.js"),
    "concordat/schemas": builtFile("../schemas"),
    "concordat/package.json": builtFile("../package.json"),
  };
  // Our own entries load natively, so that the file is not slowed by their size.
  typeScriptLoader ??= import("jiti").then(({ createJiti }) =>
    createJiti(import.meta.url, { interopDefault: false, nativeModules: ["concordat"], alias }),
  );
  return (await typeScriptLoader).import(resolve(path));
}

/** As in a project without a package.json, or in the checkout of an upstream. */
function lacksOurPackage(path: string): boolean {
  const importsUs = (file: string): boolean => isFile(file) && /["']concordat(\/\w+)?["']/.test(readText(file));
  return findInstalled("concordat", dirname(path)) === undefined && [...withImports([path])].some(importsUs);
}

export async function importModule(path: string): Promise<Exports> {
  hearInterruptsWhileBusy();
  if (!/\.[cm]?js$/.test(path)) return importWithJiti(path);
  return import(pathToFileURL(resolve(path)).href).catch((error) => {
    if (error?.code === "ERR_MODULE_NOT_FOUND" && lacksOurPackage(resolve(path))) return importWithJiti(path);
    throw error;
  });
}

/** Node gives no position for a syntax error in an imported module. */
async function findSyntaxError(path: string): Promise<Source | undefined> {
  const { parse } = await import("acorn");
  for (const file of withImports([path])) {
    try {
      if (/\.m?js$/.test(file) && isFile(file)) parse(readText(file), { ecmaVersion: "latest", sourceType: "module" });
    } catch (error) {
      return { file: displayPath(file), line: (error as { loc?: { line: number } }).loc?.line };
    }
  }
  return undefined;
}

/** The line of `path` that a stack trace or a parser's message points at. */
function lineInTrace(trace: string, path: string): number | undefined {
  const name = basename(path);
  const after = trace.split(`${name}:`)[1] ?? trace.split(`${encodeURI(name)}:`)[1];
  return Number.parseInt(after ?? "", 10) || undefined;
}

/** Loads a user's trusted script into this process. Throws `FileError`. */
export async function importUserModule(path: string): Promise<Exports> {
  if (!isFile(path)) throw fileError(path, "cannot be read: there is no such file");
  noteRead(path, "modules");
  try {
    return await (isLoggingReads() ? notingReads(resolve(path), () => importModule(path)) : importModule(path));
  } catch (error) {
    if (isUsageError(error)) throw error;
    const line = lineInTrace(String((error as Error | undefined)?.stack), path);
    const found = error instanceof SyntaxError && line === undefined ? await findSyntaxError(path) : undefined;
    const message = `cannot be loaded: ${messageOf(error).split("\n", 1)[0]?.trim()}`;
    throw new FileError([{ source: found ?? { file: displayPath(path), line }, message }]);
  }
}
