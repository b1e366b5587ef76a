import { formatDuration } from "../../base/units.ts";
import type { Attempted, ContractProblem } from "../problem.ts";
import type { WriteStep } from "../writer.ts";

export type WriterMethod = "open" | "write" | "facts" | "holds" | "close";

/** `lacking` says that the writer does not have this optional method. */
export type Returned = Attempted<unknown> & { lacking?: string };

/** Calls a writer's methods, wherever it runs. */
export interface WriterDriver {
  /** What messages call the method `open`. */
  readonly openName: string;
  /** Its process has ended by a fault, so it must be opened again. */
  readonly isLost?: boolean;
  /** Members of the writer that look like a misspelled method. */
  readonly hints: readonly string[];
  /** Begins what the next `open` needs, so that it overlaps other work. */
  prepare?(): void;
  /** Gives JSON that the writer can no longer change. Rejects only when the run is interrupted. */
  call(method: WriterMethod, step?: WriteStep): Promise<Returned>;
}

export function nameOf({ openName }: WriterDriver, method: WriterMethod): string {
  return method === "open" ? openName : `${method}()`;
}

export function timedOut(subject: string, timeoutMs: number): ContractProblem {
  return { kind: "timeout", message: `${subject} timed out after ${formatDuration(timeoutMs)}` };
}
