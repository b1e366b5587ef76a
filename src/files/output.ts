import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers";
import { systemCause, UsageError } from "../base/errors.ts";
import type { Output, Stream, Streams } from "../model/reporter.ts";
import { onExit } from "../process/exit.ts";
import { isOpenAs, realDestination } from "./destinations.ts";

export interface OpenOutput extends Output {
  /** Makes all that was written appear. Throws `UsageError` if any of it could not be written. */
  commit(): void;
  /** Leaves an existing file as it was. Harmless after `commit`. */
  discard(): void;
}

const BUFFER_LENGTH = 64 * 1024;
let draftCount = 0;

function buffered(send: (text: string) => void): { write(text: string): void; flush(): void } {
  let pending = "";
  const flush = (): void => {
    const text = pending;
    pending = "";
    if (text) send(text);
  };
  const write = (text: string): void => {
    pending += text;
    if (pending.length >= BUFFER_LENGTH) flush();
  };
  return { write, flush };
}

/**
 * CI services obey a line of the log that starts with `::`, and `##[` or `##vso[` anywhere in one. The escape for the
 * bracket is JSON's, so that JSON keeps its value.
 */
export function withoutCiCommands(lines: string): string {
  return lines.replace(/^([^\S\n]*)::/gm, "$1│ ::").replace(/(##[a-z]{0,16})\[/g, "$1\\u005b");
}

function streamOutput(io: Streams, stream: Stream): OpenOutput {
  const { write, flush } = buffered((text) => stream.write(text));
  let isScheduled = false;
  const writeVerbatim = (text: string): void => {
    write(text);
    if (isScheduled) return;
    isScheduled = true;
    setImmediate(() => {
      isScheduled = false;
      flush();
    });
  };
  return {
    io,
    write: (text) => writeVerbatim(withoutCiCommands(text)),
    writeVerbatim,
    flush,
    commit: flush,
    discard: flush,
  };
}

const standardOutputs = new WeakMap<Stream, OpenOutput>();

/** All its users share one buffer, so that their lines keep their order. */
export function standardOutput(io: Streams): OpenOutput {
  const output = standardOutputs.get(io.stdout) ?? streamOutput(io, io.stdout);
  standardOutputs.set(io.stdout, output);
  return output;
}

function cannotWrite(file: string, error: unknown): UsageError {
  return new UsageError(`Cannot write ${file}: ${systemCause(error)}. Name another file.`);
}

/** A device, a pipe or an inherited descriptor cannot be replaced, and has no draft. */
function open(file: string): { descriptor: number; draft?: { path: string; target: string } } {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing && (!existing.isFile() || file.startsWith("/dev/fd/"))) return { descriptor: openSync(file, "a") };
  const target = realDestination(file);
  mkdirSync(dirname(target), { recursive: true });
  const path = join(dirname(target), `.concordat-${process.pid}-${draftCount++}.tmp`);
  return { descriptor: openSync(path, "w", existing?.mode), draft: { path, target } };
}

/** Written piece by piece to a draft beside the target, which a rename then replaces. A link stays a link. */
export function fileOutput(file: string, io: Streams = process): OpenOutput {
  if (isOpenAs(file, 1)) return { ...standardOutput(io), file };
  if (isOpenAs(file, 2)) return { ...streamOutput(io, io.stderr), file };
  let opened: ReturnType<typeof open>;
  try {
    opened = open(file);
  } catch (error) {
    throw cannotWrite(file, error);
  }
  const { descriptor, draft } = opened;
  let isOpen = true;
  let failure: unknown;
  const { write, flush } = buffered((text) => {
    try {
      if (isOpen && !failure) writeFileSync(descriptor, text);
    } catch (error) {
      failure = error;
    }
  });
  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    closeSync(descriptor);
  };
  const discard = (): void => {
    close();
    cancelCleanup();
    if (draft) rmSync(draft.path, { force: true });
  };
  const cancelCleanup = onExit(discard, draft?.path);
  const commit = (): void => {
    try {
      flush();
      close();
      if (failure) throw failure;
      if (draft) renameSync(draft.path, draft.target);
    } catch (error) {
      throw cannotWrite(file, error);
    } finally {
      discard();
    }
  };
  return { io, file, write, writeVerbatim: write, commit, discard };
}

/** The file, or standard output where there is none. */
export function openOutput(file: string | undefined, io: Streams): OpenOutput {
  return file === undefined ? standardOutput(io) : fileOutput(file, io);
}

export function writeFileAtomically(file: string, text: string): void {
  const output = fileOutput(file);
  output.writeVerbatim(text);
  output.commit();
}
