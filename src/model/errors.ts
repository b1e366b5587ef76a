/** A place in a user's file. `file` is relative to the working directory, with forward slashes. */
export interface Source {
  file: string;
  line?: number;
  column?: number;
}

export function formatSource(source: Source): string {
  return [source.file, source.line, source.line && source.column].filter((part) => part !== undefined).join(":");
}

/** Nothing could be judged, for a cause that the user can mend. It is shown without a stack trace, and exits 2. */
export class UsageError extends Error {
  override readonly name: string = "UsageError";
}

export interface FileFault {
  source: Source;
  message: string;
}

/** Everything that is wrong with a suite, or with another of the user's files. */
export class FileError extends UsageError {
  readonly faults: readonly FileFault[];

  constructor(faults: readonly FileFault[]) {
    super(faults.map((fault) => `${formatSource(fault.source)}: ${fault.message}`).join("\n"));
    this.faults = faults;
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
