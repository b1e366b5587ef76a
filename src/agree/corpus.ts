import { posix } from "node:path";
import { findFiles } from "../files/find.ts";
import { displayPath, isFolder } from "../files/paths.ts";
import { readText } from "../files/read.ts";
import type { Texts } from "../model/agreement-traits.ts";
import type { Gates } from "../model/case.ts";
import { FileError, messageOf, UsageError } from "../model/errors.ts";
import { mapValues, own } from "../model/json.ts";
import type { Suite } from "../model/suite.ts";
import { byText, shellWord } from "../model/text.ts";
import type { Intake } from "./intake.ts";
import { frameOfTexts, type Specimen } from "./specimen.ts";

const LARGEST_FILE_BYTES = 16 * 1024 * 1024;

/** A file, or a folder and its files. */
export interface CorpusEntry {
  name: string;
  /** Where each text is, by its name in the input. */
  files: Record<string, string>;
}

/** What every case of the operation demands of a claim. */
function gatesOfOperation(suite: Suite, operation: string): Gates {
  const all = suite.cases.filter((testCase) => testCase.operation === operation).map(({ gates }) => gates);
  const shared = (all[0]?.capabilities ?? []).filter((name) =>
    all.every((gates) => gates.capabilities?.includes(name)),
  );
  return {
    profile: all.every(({ profile }) => profile?.length)
      ? [...new Set(all.flatMap(({ profile = [] }) => profile))]
      : [],
    capabilities: [...new Set([...shared, ...(own(suite.operations, operation) ?? [])])],
  };
}

async function matchingFolders(globs: readonly string[]): Promise<string[]> {
  const { globSync } = await import("tinyglobby");
  const named = globs.filter(isFolder);
  const patterns = globs.filter((glob) => !named.includes(glob));
  const found = globSync(patterns, { onlyDirectories: true, expandDirectories: false, caseSensitiveMatch: false });
  return [...named, ...found].map(displayPath);
}

/** A file belongs to the outermost matching folder above it, or else to the folder that it is in. */
function asProjects(files: readonly string[], folders: readonly string[], intake: Intake): CorpusEntry[] {
  const outermostFirst = folders.toSorted((a, b) => a.length - b.length);
  const projects = new Map<string, CorpusEntry>();
  for (const file of files) {
    const name =
      outermostFirst.find((folder) => folder === "." || file.startsWith(`${folder}/`)) ?? posix.dirname(file);
    const inside = posix.relative(name, file);
    if (intake.takes?.(inside) === false) continue;
    projects.set(name, { name, files: { ...projects.get(name)?.files, [inside]: file } });
  }
  return [...projects.values()].sort((a, b) => byText(a.name, b.name));
}

export async function findCorpus(globs: readonly string[], intake: Intake): Promise<CorpusEntry[]> {
  const exclusions = globs.filter((glob) => glob.startsWith("!"));
  const entries = new Map<string, CorpusEntry>();
  for (const glob of globs.filter((one) => !one.startsWith("!"))) {
    const files = (await findFiles([glob, ...exclusions], ".")).map(displayPath);
    const found =
      intake.unit === "folder"
        ? asProjects(files, await matchingFolders([glob, ...exclusions]), intake)
        : files.map((file) => ({ name: file, files: { input: file } }));
    if (found.length === 0)
      throw new UsageError(
        `--corpus ${shellWord(glob)} matches no ${intake.unit === "folder" ? "folder with files that this format reads" : "file"}. Globs start from the working directory.`,
      );
    for (const { name, files: more } of found)
      entries.set(name, { name, files: { ...entries.get(name)?.files, ...more } });
  }
  if (entries.size === 0) throw new UsageError("--corpus only leaves files out. Add a glob without `!`.");
  return [...entries.values()];
}

/** Reads each entry when its turn comes. One that cannot be read or made into a call goes to `onUnreadable`. */
export function* readCorpus(
  entries: readonly CorpusEntry[],
  intake: Intake,
  suite: Suite,
  onUnreadable: (why: string) => void,
): Generator<Specimen> {
  const gatesByOperation = new Map<string, Gates>();
  for (const { name, files } of entries) {
    let texts: Texts;
    let operation: string;
    try {
      texts = mapValues(files, (path) => readText(path, LARGEST_FILE_BYTES));
      ({ operation } = intake.toCall(texts));
    } catch (error) {
      onUnreadable(error instanceof FileError ? error.message : `${name}: ${messageOf(error)}`);
      continue;
    }
    const gates = gatesByOperation.get(operation) ?? gatesOfOperation(suite, operation);
    gatesByOperation.set(operation, gates);
    yield { value: texts, frame: frameOfTexts(intake, texts), gates, origin: name, model: intake.model };
  }
}
