import type { Call, Caller, Reply } from "../model/adapter.ts";
import { callsReplacedBy, isOwnCall } from "../model/own-calls.ts";
import type { Result, TranscriptEntry } from "../model/result.ts";

const MOST_ENTRIES = 50;

function outcomeOf(reply: Reply): Pick<TranscriptEntry, "answer" | "unanswered"> {
  if (reply.kind === "answer") return { answer: reply.envelope };
  return { unanswered: reply.kind === "unavailable" ? reply.message : reply.reason?.message };
}

/** Notes the last calls that go through `call`. */
export class Transcript {
  readonly call: Caller;
  readonly #entries: TranscriptEntry[] = [];

  constructor(send: Caller) {
    let count = 0;
    this.call = async (operation, input, ...rest) => {
      if (isOwnCall(operation))
        return send(operation, input, ...rest).then((reply) => this.#forget({ operation, input }, reply));
      const number = ++count;
      const reply = await send(operation, input, ...rest);
      if (this.#entries.push({ number, operation, input, ...outcomeOf(reply) }) > MOST_ENTRIES) this.#entries.shift();
      return reply;
    };
  }

  /** The earlier attempts of a poll would crowd out the calls that led to it. */
  #forget(own: Call, reply: Reply): Reply {
    this.#entries.length = Math.max(0, this.#entries.length - callsReplacedBy(own, reply));
    return reply;
  }

  /** A pass needs no evidence. */
  attachTo(result: Result): Result {
    return result.status === "pass" ? result : { ...result, transcript: [...this.#entries] };
  }
}
