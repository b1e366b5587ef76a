import { type WatchedCall, wrapCalls } from "../adapters/calls.ts";
import { appendTo } from "../base/collections.ts";
import { type Adapter, type Caller, END_OPERATION } from "../model/adapter.ts";
import { countedCalls, isOwnCall } from "../model/own-calls.ts";

export type { WatchedCall };

/** An adapter that notes each case's calls, in the order in which they were made. */
export class WatchedAdapter implements Adapter {
  readonly claim: Adapter["claim"];
  readonly call: Caller;
  readonly exclusive: Adapter["exclusive"];
  readonly close: Adapter["close"];
  /** Every call so far, those outside any case too. */
  callCount = 0;
  readonly #calls = new Map<string, WatchedCall[]>();

  constructor(adapter: Adapter) {
    const watched = wrapCalls(adapter, (send) => async (operation, input, caseId, timeoutMs, step) => {
      if (operation === END_OPERATION) return send(operation, input, caseId, timeoutMs);
      if (!isOwnCall(operation)) this.callCount++;
      const noted: WatchedCall = { operation, input, step };
      if (caseId !== undefined) appendTo(this.#calls, caseId, noted);
      noted.reply = await send(operation, input, caseId, timeoutMs, step);
      return noted.reply;
    });
    this.claim = watched.claim;
    this.call = watched.call;
    this.exclusive = watched.exclusive;
    this.close = watched.close;
  }

  /** Hands over those of a case's calls whose answers were judged, and forgets them all. */
  take(caseId: string): WatchedCall[] {
    return countedCalls(this.takeAll(caseId));
  }

  takeAll(caseId: string): WatchedCall[] {
    const calls = this.#calls.get(caseId) ?? [];
    this.#calls.delete(caseId);
    return calls;
  }
}
