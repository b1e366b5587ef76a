import { canonical } from "../base/json.ts";
import { type Adapter, type Call, type Caller, failure, type Reply } from "../model/adapter.ts";

export interface WatchedCall extends Call {
  /** Undefined while the call is open. */
  reply?: Reply;
  /** In a case with steps: the one that made the call, from 0. A step may make none. */
  step?: number;
}

/** The same adapter, with each of its callers passed through `wrap`. */
export function wrapCalls(adapter: Adapter, wrap: (call: Caller) => Caller): Adapter {
  const exclusive = adapter.exclusive?.bind(adapter);
  return {
    claim: () => adapter.claim(),
    call: wrap((...call) => adapter.call(...call)),
    exclusive: exclusive && ((work, needs) => exclusive((call) => work(wrap(call)), needs)),
    close: () => adapter.close(),
  };
}

export function notRecorded(): Reply {
  return failure("not-run", "the recording holds no answer to this call of this case; record the run again");
}

/** Answers the same calls in the same order. An answer may depend on the calls before it, so after any other it has none. */
export function replayCalls(calls: readonly WatchedCall[]): Caller {
  let next = 0;
  return async (operation, input) => {
    const noted = calls[next++];
    const isSame =
      noted?.operation === operation && (noted.input === input || canonical(noted.input) === canonical(input));
    if (!isSame) next = Infinity;
    return (isSame && noted.reply) || notRecorded();
  };
}
