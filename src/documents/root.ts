// The first record of a journal holds the document, and all else that decides what it does. Going on from a journal
// when any of that has changed would give a verdict on something that no longer exists.
import { displayPath, isFolder, isScript } from "../base/paths.ts";
import { readBytes } from "../files/read.ts";
import { DocumentError } from "./errors.ts";
import { Execution } from "./execution.ts";
import type { SourceFile } from "./frame.ts";
import type { Journal } from "./journal/journal.ts";
import type { Scope } from "./scope.ts";
import { IMPORT, readSource } from "./sources.ts";
import { filesUsedBy } from "./used-files.ts";

interface RootDocument {
  docPath: string;
  componentDirs: readonly string[];
  scope: Scope;
}

interface RootExtra {
  isTesting: boolean;
  /** The hash of each, by its path. */
  files: Record<string, string>;
}

const ROOT = { type: IMPORT, name: "__root__" };

function extraOf({ docPath, componentDirs, scope }: RootDocument): RootExtra {
  const { createHash } = process.getBuiltinModule("node:crypto");
  const hashOf = (path: string): string => createHash("sha256").update(readBytes(path)).digest("hex");
  return {
    isTesting: Execution.get(scope, "errorsAbort")(),
    files: Object.fromEntries(filesUsedBy(docPath, componentDirs).map((path) => [displayPath(path), hashOf(path)])),
  };
}

/** A document that has moved is still the same. A journal can be read without its document. */
export function checkSameRun(root: RootDocument, journal: Journal): void {
  const { description, result, extra } = journal.entries[0] ?? {};
  if (description?.name !== ROOT.name || result?.status !== "ok") return;
  const stored = result.value as SourceFile;
  const current = readSource(root.docPath, root.scope);
  const path = displayPath(root.docPath);
  if (stored.path !== path && current?.content !== stored.content)
    journal.diverge(`it was made for ${stored.path}, and this is ${path}`);
  if (current && current.content !== stored.content) journal.diverge(`${path} has changed`);
  if (!extra) return;
  const [before, now] = [extra as RootExtra, extraOf(root)];
  if (before.isTesting !== now.isTesting) journal.diverge(`it was made ${before.isTesting ? "with" : "without"} tests`);
  const changed = current && Object.keys(before.files).find((file) => before.files[file] !== now.files[file]);
  if (changed) journal.diverge(`${changed} has changed, or is no longer used`);
}

export async function loadRoot(root: RootDocument, journal: Journal): Promise<SourceFile> {
  const { docPath, scope } = root;
  const refuse = (problem: string): never => {
    throw new DocumentError(`${displayPath(docPath)}: ${problem}`);
  };
  if (isScript(docPath)) refuse("the root document must be Markdown. Call this component from a document.");
  const stored = journal.take(ROOT)?.result;
  if (stored) return stored.status === "ok" ? (stored.value as SourceFile) : refuse(stored.error.message);
  const source =
    readSource(docPath, scope) ??
    refuse(isFolder(docPath) ? "it is a folder. Name a Markdown file." : "there is no such file. Check the path.");
  if (journal.isKept) await journal.record(ROOT, { status: "ok", value: source }, extraOf(root));
  return source;
}
