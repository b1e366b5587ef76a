import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Every file of a checkout, as it was fetched. While its stamp is the same, a file need not be read again. */
export type Manifest = [path: string, stamp: string, hash: string][];

/** No link is followed. */
function* filesIn(root: string, folder = ""): Iterable<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    if (entry.isDirectory()) yield* filesIn(root, `${folder}${entry.name}/`);
    else yield folder + entry.name;
  }
}

/** A program can set a file's time of modification back, but not its time of change. */
function stampOf(path: string): string {
  const { size, ino, ctimeNs } = lstatSync(path, { bigint: true });
  return `${size} ${ino} ${ctimeNs}`;
}

function hashOf(path: string): string {
  if (!lstatSync(path).isFile()) return `link to ${readlinkSync(path)}`;
  return createHash("sha256").update(readFileSync(path)).digest("base64");
}

export function manifestOf(root: string): Manifest {
  return [...filesIn(root)].map((path) => [path, stampOf(join(root, path)), hashOf(join(root, path))]);
}

/** How the files differ from the manifest, as in `tests/a.json was changed`. */
export function changesSince(manifest: Manifest, root: string): string[] {
  const unlisted = new Set(filesIn(root));
  const changes = manifest.flatMap(([path, stamp, hash]) => {
    if (!unlisted.delete(path)) return `${path} was removed`;
    return stampOf(join(root, path)) === stamp || hashOf(join(root, path)) === hash ? [] : `${path} was changed`;
  });
  return [...changes, ...[...unlisted].map((path) => `${path} was added`)];
}
