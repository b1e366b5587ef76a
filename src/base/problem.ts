import type { Path } from "./json.ts";

/** A place in a user's file. `file` is relative to the working directory, with forward slashes. */
export interface Source {
  file: string;
  line?: number;
  column?: number;
}

export function formatSource({ file, line, column }: Source): string {
  if (line === undefined) return file;
  return column === undefined ? `${file}:${line}` : `${file}:${line}:${column}`;
}

/** Something that is wrong. Logic reads `kind`, and only people read `message`. */
export interface Problem<Kind extends string = string> {
  kind: Kind;
  message: string;
  /** Where errors and warnings share one list. */
  level?: "error" | "warning";
  source?: Source;
}

/** A problem that keeps a user's file from being used. */
export type FileProblem = Required<Pick<Problem, "source" | "message">>;

/** A problem inside a value. Whoever read the value turns `path` into a place in its file. */
export interface ValueProblem extends Pick<Problem, "message"> {
  path: Path;
}
