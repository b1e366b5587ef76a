import { type FileProblem, formatSource } from "./problem.ts";

/** Nothing could be judged, for a cause that the user can fix. It is shown without a stack trace, and exits 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}

/** Everything that is wrong with a suite, or with another of the user's files. */
export class FileError extends UsageError {
  readonly problems: readonly FileProblem[];

  constructor(faults: readonly FileProblem[]) {
    super(faults.map((fault) => `${formatSource(fault.source)}: ${fault.message}`).join("\n"));
    this.problems = faults;
  }
}

/** By name, since a user's TypeScript file may have loaded a second copy of this package. */
export function isUsageError(error: unknown): error is UsageError {
  return error instanceof Error && error.name === "UsageError";
}

export function messageOf(error: unknown): string {
  try {
    return error instanceof Error ? String(error.message) : String(error);
  } catch {
    return "a value that cannot be shown";
  }
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder, not a file",
  ENOTDIR: "a part of its path is not a folder",
  EEXIST: "a part of its path is not a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};

export function systemCause(error: unknown): string {
  return SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}

const SHORTAGES: Readonly<Record<string, string>> = {
  EMFILE: "Concordat has too many files open. Lower --jobs, or raise ulimit -n",
  ENFILE: "the system has too many files open. Lower --jobs",
  EAGAIN: "the system allows no more processes. Lower --jobs, or raise ulimit -u",
  ENOMEM: "the system is out of memory. Lower --jobs",
};

/** What we ran out of, with the way out, where that is what the error says. */
export function shortageIn(error: unknown): string | undefined {
  return SHORTAGES[(error as { code?: string } | undefined)?.code ?? ""];
}
