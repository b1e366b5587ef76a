import { resolve } from "node:path";
import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { isFile, isScript } from "../base/paths.ts";
import { checkDestinations } from "../files/destinations.ts";
import { fileOutput } from "../files/output.ts";
import type { Config } from "../model/config.ts";
import type { Implementation } from "../model/implementation.ts";
import type { Options } from "../model/options.ts";
import type { KnownEntry } from "./known-list.ts";

/** The command line's lists lie over all that the config names. */
export interface KnownFlags extends Options<"known" | "updateKnown"> {
  knownFlags?: readonly string[];
}

/** Every list that a config names, whichever implementations run. */
export function knownListsIn({ known, implementations = {} }: Pick<Config, "known" | "implementations">): string[] {
  const own = Object.values(implementations).flatMap((given) => (typeof given === "string" ? [] : listOf(given.known)));
  return [...listOf(known), ...own];
}

/** The lists that apply to an implementation, each lying over those before it. */
export function knownFilesOf(implementation: Implementation, { known, knownFlags }: KnownFlags): string[] {
  const files = [known, implementation.known, knownFlags].flatMap((given) => listOf(given));
  return files.filter((file, index) => files.findLastIndex((other) => resolve(other) === resolve(file)) === index);
}

function checkUpdatable(files: readonly (string | undefined)[]): void {
  if (!files.every((file) => file !== undefined))
    throw new UsageError(
      "--update-known needs the file to update: add --known FILE. A config's lists are only for the config's suite.",
    );
  if (new Set(files).size < files.length)
    throw new UsageError("--update-known cannot update one file for several implementations. Run each by itself.");
  checkDestinations(files.map((file) => ({ file, option: `--update-known of ${file}` })));
  for (const file of files) {
    if (isScript(file)) throw new UsageError(`--update-known cannot rewrite the script ${file}. Name a YAML file.`);
    fileOutput(file).discard();
  }
}

/** For each implementation, its lists. One that is to be updated must be writable, and need not exist yet. */
export function readKnownLists(files: readonly string[][], { updateKnown }: KnownFlags): Promise<KnownEntry[][][]> {
  if (updateKnown) checkUpdatable(files.map((own) => own.at(-1)));
  const read = async (file: string, index: number, own: string[]): Promise<KnownEntry[]> =>
    updateKnown && index === own.length - 1 && !isFile(file)
      ? []
      : (await import("./known-list.ts")).readKnownList(file);
  return Promise.all(files.map((own) => Promise.all(own.map(read))));
}
