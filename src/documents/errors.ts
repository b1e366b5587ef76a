import { messageOf } from "../base/errors.ts";
import { formatSource } from "../base/problem.ts";

/** Where something is written. Lines and columns count from 1 and the offset from 0, frontmatter included. */
export interface Position {
  /** Undefined for text that was given to `render`. */
  file?: string;
  line: number;
  column: number;
  offset: number;
}

export function locationOf({ file, line, column }: Position): string {
  return file === undefined ? `${line}:${column}` : formatSource({ file, line, column });
}

/** Something went wrong in a document. The message starts with the place, where there is one. */
export class DocumentError extends Error {
  override readonly name: string = "DocumentError";
  readonly position: Position | undefined;
  /** The message without its place. */
  readonly detail: string;
  /** It ends the run, where another error would be rendered as a comment. */
  isFatal = false;
  /** Rendered as the last of the output, if this ends the run. */
  note = "";

  constructor(message: string, position?: Position, options?: ErrorOptions) {
    super(position ? `${locationOf(position)}: ${message}` : message, options);
    this.position = position;
    this.detail = message;
  }
}

export function fatal<T extends DocumentError>(error: T): T {
  error.isFatal = true;
  return error;
}

/** A document may throw anything, even a proxy that refuses to be looked at. */
function isDocumentError(error: unknown): error is DocumentError {
  try {
    return error instanceof DocumentError;
  } catch {
    return false;
  }
}

/** `context` says what was being done, for an error that does not know. */
export function toDocumentError(error: unknown, position?: Position, context = ""): DocumentError {
  if (isDocumentError(error)) return error;
  return new DocumentError(`${context}${messageOf(error)}`, position, { cause: error });
}

/** Why work stops when its scope ends in the ordinary way. */
export class Halted extends DocumentError {
  override readonly name = "Halted";
  override isFatal = true;
}

/** The journal is damaged, cannot be written, or belongs to another run. No test contains this. */
export class JournalError extends DocumentError {
  override readonly name = "JournalError";
  override isFatal = true;
}

/** The error of work that nothing waited for. However late it comes, it is no failure of a cleanup. */
export class UnwaitedError extends DocumentError {}

/** The document ran to its end, and work that was left running failed meanwhile. */
export class LateError extends DocumentError {
  override readonly name = "LateError";
}

/** A block or a test ran out of time. */
export class TimeoutError extends DocumentError {}
