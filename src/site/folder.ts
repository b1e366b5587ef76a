import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../base/errors.ts";
import { displayPath, isFile, isFolder } from "../base/paths.ts";
import { realDestination } from "../files/destinations.ts";
import { writeFileAtomically } from "../files/output.ts";
import { readBytes, readText } from "../files/read.ts";

/** The hash and the path of each file that was written, a line each. */
const LIST_FILE = ".concordat-site";
const LISTED_PATH = /^[\da-f]{64} {2}((?:implementations\/|badges\/)?[a-z\d][\w.-]*)$/;

function listLine(path: string, content: string | Buffer): string {
  return `${createHash("sha256").update(content).digest("hex")}  ${path}`;
}

/**
 * Makes the folder hold these files, and no other that an earlier site had. A file is ours while it holds exactly what we
 * wrote. Where any other is in the way, nothing is written.
 */
export function writeSiteFolder(out: string, files: ReadonlyMap<string, string>): void {
  if (existsSync(out) && !isFolder(out)) throw new UsageError(`--out: ${out} is a file. Name a folder.`);
  const root = realDestination(out);
  const at = (path: string): string => join(root, path);
  const isLinked = (path: string): boolean => realDestination(at(path)) !== at(path);
  const earlier = new Set(isFile(at(LIST_FILE)) ? readText(at(LIST_FILE)).match(/.+/g) : []);
  const lines = Array.from(files, ([path, text]) => listLine(path, text));
  const known = new Set([...earlier, ...lines]);
  const isOurs = (path: string): boolean =>
    !isLinked(path) && isFile(at(path)) && known.has(listLine(path, readBytes(at(path))));

  const obstacles = [LIST_FILE, ...files.keys()].flatMap((path) => {
    const name = displayPath(join(out, path));
    if (isLinked(path)) return `${name} is reached through a symbolic link`;
    const isFree =
      !existsSync(at(path)) ||
      (path === LIST_FILE ? isFile(at(path)) && [...earlier].every((line) => LISTED_PATH.test(line)) : isOurs(path));
    return isFree ? [] : `${name} was not written by \`site\`, or has been changed since`;
  });
  if (obstacles.length > 0)
    throw new UsageError(
      `No site was written, since it replaces only its own files. Move these away, or name another --out.\n${obstacles.join("\n")}`,
    );

  // Both sets are listed meanwhile, so that the next build can take over from one that was stopped halfway.
  writeFileAtomically(at(LIST_FILE), `${[...known].join("\n")}\n`);
  for (const [path, text] of files) writeFileAtomically(at(path), text);
  for (const line of earlier) {
    const path = LISTED_PATH.exec(line)?.[1] as string;
    if (!files.has(path) && isOurs(path)) rmSync(at(path));
  }
  writeFileAtomically(at(LIST_FILE), `${lines.join("\n")}\n`);
}
