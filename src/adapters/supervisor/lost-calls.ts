import type { ErrorReason } from "../../model/adapter.ts";

export type LostCall = [id: number, reason: ErrorReason];

/** Open calls whose own channels broke. Each may have caused that, or the server may have died of another call. */
export class LostCalls {
  readonly #calls = new Map<number, { reason: ErrorReason; lastIdThen: number }>();

  get size(): number {
    return this.#calls.size;
  }

  add(id: number, reason: ErrorReason, lastIdThen: number): void {
    this.#calls.set(id, { reason, lastIdThen });
  }

  delete(id: number): void {
    this.#calls.delete(id);
  }

  /** Those that were lost before this call was sent. Its answer shows that the server outlived them. */
  takeBefore(answeredId: number): LostCall[] {
    const taken = [...this.#calls].filter(([, { lastIdThen }]) => lastIdThen < answeredId);
    for (const [id] of taken) this.#calls.delete(id);
    return taken.map(([id, { reason }]) => [id, reason]);
  }
}
