import { type BigIntStats, fstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { deadLinkTarget, displayPath } from "../base/paths.ts";
import { withImports } from "./imports.ts";
import { isToolFile } from "./own-files.ts";

/** A file that a command is going to write. */
export interface Destination {
  file: string;
  /** How the user asked for it, such as `--record calls.jsonl`. */
  option: string;
}

const MOST_LINKS = 40;
const SOURCE_OR_VARIABLES = /^\.env(\.|$)|\.([cm]?[jt]s|py|rb|go|rs|java|kt|cs|swift|php|sh|[ch](pp)?)$/i;
const IGNORES_CASE = process.platform === "win32" || process.platform === "darwin";

function statOf(file: string | number): BigIntStats | undefined {
  try {
    return typeof file === "number" ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Where a write to `file` lands once every link is followed, whether or not anything is there yet. */
export function realDestination(file: string, linksLeft = MOST_LINKS): string {
  const path = resolve(file);
  if (statOf(path) || dirname(path) === path) return realpathSync(path);
  const folder = realDestination(dirname(path), linksLeft);
  const target = linksLeft > 0 ? deadLinkTarget(path) : undefined;
  return target === undefined ? join(folder, basename(path)) : realDestination(resolve(folder, target), linksLeft - 1);
}

/** Equal for all the names of one file. A device or a pipe has none, since a write to it replaces nothing. */
function identityOf(file: string): string | undefined {
  const stats = statOf(file);
  if (stats) return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  return IGNORES_CASE ? realDestination(file).toLowerCase() : realDestination(file);
}

/** Whether `file` is what this process already has open under that descriptor. */
export function isOpenAs(file: string, descriptor: number): boolean {
  const [named, open] = [statOf(file), statOf(descriptor)];
  return named !== undefined && named.ino !== 0n && named.ino === open?.ino && named.dev === open.dev;
}

/** A terminal or /dev/null may stand behind several streams at once, so only its name tells which is meant. */
export function isStandardOutput(file: string): boolean {
  return ["-", "/dev/stdout", "/dev/fd/1"].includes(file) || (statOf(file)?.isFile() === true && isOpenAs(file, 1));
}

/** Refuses an output that is a folder, an input, a file that an input imports, source code or another output, under whatever name or link. */
export function checkDestinations(outputs: readonly Destination[], inputs: Iterable<string> = []): void {
  const taken = new Map<string | undefined, Destination>();
  for (const output of outputs) {
    if (statOf(output.file)?.isDirectory())
      throw new UsageError(`${output.option}: cannot write ${output.file}: it is a folder, not a file. Name a file.`);
    const identity = identityOf(output.file);
    const rival = taken.get(identity);
    if (rival)
      throw new UsageError(
        `${rival.option} and ${output.option} would write to one file. Give each a file of its own.`,
      );
    if (identity !== undefined) taken.set(identity, output);
  }
  if (taken.size === 0) return;
  const replacesAny = outputs.some(({ file }) => statOf(file)?.isFile());
  for (const input of replacesAny ? withImports(inputs) : inputs) {
    const output = taken.get(identityOf(input));
    if (output)
      throw new UsageError(
        `${output.option} would replace ${displayPath(input)}, which this command reads. Name another file.`,
      );
  }
  // Which files a program in another language reads cannot be told, and no output of ours has such a name.
  for (const { file, option } of taken.values())
    if (statOf(file)?.size && (SOURCE_OR_VARIABLES.test(basename(file)) || isToolFile(file)))
      throw new UsageError(`${option} would replace ${file}, which is source code or settings. Name another file.`);
}
