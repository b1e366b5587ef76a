import { existsSync } from "node:fs";
import { basename, dirname, extname, join, posix, resolve } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { nearMissOf } from "../../base/near-miss.ts";
import { displayPath } from "../../base/paths.ts";
import type { Problem } from "../../base/problem.ts";
import { firstOf } from "../../base/text.ts";
import { isExclusion, surveyFiles } from "../../files/find.ts";
import { isToolFile } from "../../files/own-files.ts";
import type { LoadContext } from "../../model/format.ts";
import { isSuiteFileName } from "../suite-file.ts";
import type { CaseReader } from "./case-reader.ts";

const MOST_NAMED = 5;

/** How a mapped file and a neighbour that its cases use are named: `*.in` and `*.out`, or `input.txt` and `output.txt`. */
type Pairing = [mapped: string, neighbour: string];

const stemOf = (path: string): string => basename(path, extname(path));
const named = (pattern: string, like: string): string => pattern.replace("*", () => stemOf(like));

function pairingsOf(readers: readonly CaseReader[]): Pairing[] {
  const pairings = new Map<string, Pairing>();
  for (const { path, neighbours } of readers)
    for (const other of neighbours.filter((one) => one !== path && dirname(one) === dirname(path))) {
      const nameOf = (file: string): string => (stemOf(other) === stemOf(path) ? `*${extname(file)}` : basename(file));
      const pairing: Pairing = [nameOf(path), nameOf(other)];
      pairings.set(pairing.join("/"), pairing);
    }
  // A file that many cases of one folder share, such as a schema, pairs with none of them.
  const byNeighbour = groupBy([...pairings.values()], ([, neighbour]) => neighbour);
  return [...byNeighbour.values()].flatMap((group) => (group.length === 1 ? group : []));
}

/**
 * A test is not run when the globs miss its file, and the other file of the pair gives that away. It is refused where the missing
 * file is there under a misspelled name. Otherwise there is no case to run, which gives a warning.
 */
export async function checkPairs(
  globs: readonly string[],
  readers: readonly CaseReader[],
  { path: root, files, fault }: LoadContext,
): Promise<Problem[]> {
  const pairings = pairingsOf(readers);
  if (pairings.length === 0) return [];
  const everyFile = globs.map((glob) => (isExclusion(glob) ? glob : posix.join(posix.dirname(glob), "*")));
  const unused = (await surveyFiles(everyFile, root))
    .map((name) => resolve(root, name))
    .filter((path) => !files.has(path) && !isToolFile(path) && !isSuiteFileName(basename(path)));
  const alone = new Set<string>();
  for (const [mapped, neighbour] of pairings) {
    const wantedBeside = (path: string): string => join(dirname(path), named(mapped, path));
    for (const [wanted, paths] of groupBy(unused, wantedBeside)) {
      const half = paths.find((path) => basename(path) === named(neighbour, path));
      if (half === undefined || existsSync(wanted)) continue;
      const others = paths.filter((path) => path !== half);
      const misspelled = others.find((path) => nearMissOf(basename(wanted), [basename(path)], 1));
      if (misspelled === undefined) alone.add(displayPath(half));
      else
        fault(
          { file: displayPath(misspelled) },
          `is not run, since \`cases.files\` looks for ${basename(wanted)}. Rename it, widen the globs, or leave it out there with "!PATH".`,
        );
    }
  }
  const message = `No case uses ${firstOf([...alone], MOST_NAMED).join(", ")}: each needs a file beside it that \`cases.files\` matches. Add that file, or leave these out of the globs with "!PATH".`;
  return alone.size > 0 ? [{ kind: "unpaired", message }] : [];
}
