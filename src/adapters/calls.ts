import { canonical } from "../base/json.ts";
import { type Adapter, type Call, type Caller, failure, type Reply } from "../model/adapter.ts";
import type { CaseInfo } from "../model/case.ts";
import type { Result } from "../model/result.ts";

export interface WatchedCall extends Call {
  /** Undefined while the call is open. */
  reply?: Reply;
  /** In a case with steps: the one that made the call, from 0. A step may make none. */
  step?: number;
}

export interface ReplayableAdapter extends Adapter {
  /**
   * A recording's result for a case that cannot be judged from its calls, since secrets were hidden in them. For some
   * cases that shows only in what judging them gave.
   */
  keptResult?(testCase: CaseInfo, judged?: Result): Result | undefined;
}

/** The same adapter, with each of its callers passed through `wrap`. */
export function wrapCalls(adapter: ReplayableAdapter, wrap: (call: Caller) => Caller): ReplayableAdapter {
  const exclusive = adapter.exclusive?.bind(adapter);
  return {
    claim: () => adapter.claim(),
    call: wrap(adapter.call.bind(adapter)),
    exclusive: exclusive && ((work, needs) => exclusive((call) => work(wrap(call)), needs)),
    keptResult: adapter.keptResult?.bind(adapter),
    close: () => adapter.close(),
  };
}

export function notRecorded(): Reply {
  return failure("not-run", "the recording holds no answer to this call of this case; record the run again");
}

function hasInput(noted: Call, input: unknown): boolean {
  return noted.input === input || canonical(noted.input) === canonical(input);
}

/** Answers the same calls in the same order. An answer may depend on the calls before it, so after any other it has none. */
export function replayCalls<Noted extends WatchedCall>(
  calls: readonly Noted[],
  isFor: (noted: Noted, input: unknown) => boolean = hasInput,
): Caller {
  let next = 0;
  return async (operation, input) => {
    const noted = calls[next++];
    const isSame = noted?.operation === operation && isFor(noted, input);
    if (!isSame) next = Infinity;
    return (isSame && noted.reply) || notRecorded();
  };
}
