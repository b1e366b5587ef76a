import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import { isFolder } from "../base/paths.ts";
import { parseDuration } from "../base/units.ts";
import { DEFAULT_COMPONENT_DIRS } from "../documents/limits.ts";
import { filesUsedBy } from "../documents/used-files.ts";
import { checkDestinations, type Destination } from "../files/destinations.ts";
import type { DocumentRequest } from "../formats/document/messages.ts";
import type { Flags } from "./command.ts";

export const DOCUMENT_KEYS = ["componentDir", "verbose", "raw", "journal", "resume"] as const;
export const TEST_KEYS = [...DOCUMENT_KEYS, "filter", "testTimeout"] as const;

export type DocumentFlags = Flags<(typeof TEST_KEYS)[number]>;

export interface Documents {
  paths: readonly string[];
  idsBeginWithFile: boolean;
  /** What the flags ask of each. */
  request: Omit<DocumentRequest, "docPath">;
}

function checkJournal({ journal, resume, filter }: DocumentFlags, paths: readonly string[]): void {
  if (journal === "") throw new UsageError("--journal is empty. Name a file.");
  if (resume && journal === undefined)
    throw new UsageError("--resume needs a journal to continue from: add --journal FILE.");
  if (journal !== undefined && paths.length > 1)
    throw new UsageError("--journal records one document. Run each by itself, with a journal of its own.");
  if (journal !== undefined && filter)
    throw new UsageError(
      "--journal records a whole run, and a filtered one is partial. Leave out --journal or --filter.",
    );
}

/** Throws `UsageError` for flags that are wrong, or that would have `outputs` or the journal replace a file in use. */
export async function documentsFor(
  operands: readonly string[],
  flags: DocumentFlags,
  { isTesting, outputs = [] }: { isTesting: boolean; outputs?: Destination[] },
): Promise<Documents> {
  const { journal, resume, componentDir, verbose, testTimeout } = flags;
  const missing = componentDir?.find((folder) => !isFolder(folder));
  if (missing !== undefined) throw new UsageError(`--component-dir: there is no folder ${missing}. Check the path.`);
  const componentDirs = componentDir ?? DEFAULT_COMPONENT_DIRS;
  const idsBeginWithFile = isTesting && operands.some(isFolder);
  const paths = idsBeginWithFile
    ? await (await import("../formats/document/find-documents.ts")).findDocuments(operands, componentDirs)
    : operands;
  checkJournal(flags, paths);
  const written = journal === undefined ? outputs : [...outputs, { file: journal, option: `--journal ${journal}` }];
  if (written.length > 0)
    checkDestinations(
      written,
      paths.flatMap((path) => [path, ...filesUsedBy(path, componentDirs)]),
    );
  if (journal !== undefined && !resume && existsSync(journal))
    throw new UsageError(`--journal: ${journal} already exists. Add --resume to continue from it, or name a new file.`);
  const timeoutMs = testTimeout === undefined ? undefined : parseDuration(testTimeout);
  return { paths, idsBeginWithFile, request: { componentDirs, isTesting, verbose, journal, timeoutMs } };
}
