import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import { isFolder } from "../base/paths.ts";
import { printable } from "../base/text.ts";
import { DEFAULT_COMPONENT_DIRS } from "../documents/execute.ts";
import { Execution } from "../documents/execution.ts";
import type { JournalEvent, JournalStream } from "../documents/journal/events.ts";
import { FileStream } from "../documents/journal/streams.ts";
import type { Scope } from "../documents/scope.ts";
import { filesUsedBy } from "../documents/sources.ts";
import type { TestingOptions } from "../documents/testing/install.ts";
import { checkDestinations, type Destination } from "../files/destinations.ts";
import { runDocument } from "../formats/document/run-document.ts";
import type { Streams } from "../model/reporter.ts";
import { printToStderr } from "../report/terminal.ts";
import { complain, type Flags, type Io } from "./command.ts";
import { printDocument } from "./document-output.ts";

export const DOCUMENT_KEYS = ["componentDir", "verbose", "raw", "journal", "resume"] as const;

export type DocumentFlags = Flags<(typeof DOCUMENT_KEYS)[number]>;

function describeEvent(event: JournalEvent): string {
  const step = event.type === "close" ? "close" : `${event.description.type} ${event.description.name}`;
  return `[journal] ${printable(step)}: ${event.result.status}\n`;
}

function logged(stream: JournalStream | undefined, io: Streams): JournalStream {
  return {
    name: stream?.name,
    readAll: () => stream?.readAll() ?? [],
    append(event) {
      printToStderr(io, describeEvent(event));
      return stream?.append(event);
    },
  };
}

/** Throws `UsageError` for flags that are wrong, or that would have `outputs` or the journal replace a file in use. */
export function checkDocumentFlags(paths: readonly string[], flags: DocumentFlags, outputs: Destination[] = []): void {
  const { journal, resume, componentDir } = flags;
  const missing = componentDir?.find((folder) => !isFolder(folder));
  if (missing !== undefined) throw new UsageError(`--component-dir: there is no folder ${missing}. Check the path.`);
  if (journal === "") throw new UsageError("--journal is empty. Name a file.");
  if (resume && journal === undefined)
    throw new UsageError("--resume needs the journal to go on from: add --journal FILE.");
  if (journal !== undefined && paths.length > 1)
    throw new UsageError("--journal records one document. Run each by itself, with a journal of its own.");
  const written = journal === undefined ? outputs : [...outputs, { file: journal, option: `--journal ${journal}` }];
  if (written.length > 0)
    checkDestinations(
      written,
      paths.flatMap((path) => [path, ...filesUsedBy(path, componentDir ?? DEFAULT_COMPONENT_DIRS)]),
    );
  if (journal !== undefined && !resume && existsSync(journal))
    throw new UsageError(`--journal: ${journal} already exists. Add --resume to go on from it, or name a new file.`);
}

export function journalFor({ journal, verbose }: DocumentFlags, io: Streams): JournalStream | undefined {
  const stream = journal === undefined ? undefined : new FileStream(journal);
  return verbose ? logged(stream, io) : stream;
}

/** Prints each document, and then the reasons for which any failed. Gives the exit code. */
export async function printDocuments(
  paths: readonly string[],
  flags: DocumentFlags,
  io: Io,
  installTesting: (options: TestingOptions) => unknown,
): Promise<number> {
  checkDocumentFlags(paths, flags);
  const stream = journalFor(flags, io);
  const signal = io.interruptSignal();
  const reasons: string[] = [];
  const install = (scope: Scope): void => {
    installTesting({ scope, verbose: flags.verbose });
    Execution.around(scope, { errorRendered: (message) => void reasons.push(message) });
  };
  const show = (output: AsyncIterable<string>): Promise<void> => printDocument(io, output, flags.raw ?? false);
  for (const docPath of paths) {
    const result = await runDocument({ docPath, componentDirs: flags.componentDir, stream, signal, install, show });
    if (!result.ok) reasons.push(result.error.message);
    if (signal.aborted) break;
  }
  if (reasons.length > 0) complain(io, reasons.join("\n"));
  return Math.min(reasons.length, 1);
}
