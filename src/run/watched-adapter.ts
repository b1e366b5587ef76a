import type { Adapter, Call, Caller, Reply } from "../model/adapter.ts";

export interface WatchedCall extends Call {
  /** Undefined while the call is open. */
  reply?: Reply;
}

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
    const exclusive = adapter.exclusive?.bind(adapter);
    this.claim = () => adapter.claim();
    this.call = this.#watch((...call) => adapter.call(...call));
    this.exclusive = exclusive && ((work) => exclusive((call) => work(this.#watch(call))));
    this.close = () => adapter.close();
  }

  /** Hands over a case's calls, and forgets them. */
  take(caseId: string): WatchedCall[] {
    const calls = this.#calls.get(caseId) ?? [];
    this.#calls.delete(caseId);
    return calls;
  }

  #watch(send: Caller): Caller {
    return async (operation, input, caseId) => {
      this.callCount++;
      const watched: WatchedCall = { operation, input };
      if (caseId !== undefined && !this.#calls.get(caseId)?.push(watched)) this.#calls.set(caseId, [watched]);
      watched.reply = await send(operation, input, caseId);
      return watched.reply;
    };
  }
}
