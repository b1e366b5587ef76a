import type { ErrorReason } from "../../model/adapter.ts";

const QUOTED_LINES = 12;

export type FaultKind = "crash" | "timeout" | "start";

/** So many faults of one kind with no answer between them, and the run gives up. */
const MOST_IN_A_ROW: Readonly<Record<FaultKind, number>> = { crash: 20, timeout: 5, start: 3 };

export class FaultsInARow {
  readonly #counts = new Map<FaultKind, number>();

  /** Tells whether that was one too many. */
  add(kind: FaultKind): boolean {
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    return count >= MOST_IN_A_ROW[kind];
  }

  end(): void {
    if (this.#counts.size > 0) this.#counts.clear();
  }
}

interface Quitter {
  isProduct: boolean;
  /** We did not start it, so we cannot start it again. */
  isBorrowed: boolean;
}

/** `why` is the reason of each case that is left, and `problem` that of the run. */
export function describeGivingUp(
  kind: FaultKind,
  last: ErrorReason,
  { isProduct, isBorrowed }: Quitter,
): { why: string; problem: string } {
  const who = isProduct ? "the implementation" : "the adapter";
  const [why, advice] =
    kind !== "start"
      ? [`${who} kept failing`, "Fix that, or leave out the cases that break it with --exclude."]
      : isBorrowed
        ? ["the server stopped answering", "See why it went down, start it, and run again."]
        : [`${who} would not start again`, "Look for what its last process left behind, such as a lock."];
  const text = `${why} (last: ${last.message}), so the remaining cases were not run. ${advice}`;
  const printed = last.stderr?.split(/\r?\n/).filter(Boolean).slice(-QUOTED_LINES).join(" │ ");
  return { why, problem: printed ? `${text} It printed: ${printed}` : text };
}
