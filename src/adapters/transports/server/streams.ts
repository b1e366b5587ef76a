import { isNumber } from "../../../base/exact-number.ts";
import { valueAt } from "../../../base/json.ts";
import { unknownName } from "../../../base/suggest.ts";
import { answer, type Call, failure } from "../../../model/adapter.ts";
import { OpenStream, type Outcomes } from "./open-stream.ts";
import type { FollowedRequest } from "./redirects.ts";
import { REQUEST_OPERATION, type Site, toRequest } from "./request.ts";

const OPERATIONS = [REQUEST_OPERATION, "open", "receive", "silence", "close"];

function waitOf({ operation, input }: Call): number | undefined {
  const ms = operation === REQUEST_OPERATION ? undefined : valueAt(input, "ms");
  return isNumber(ms) ? Number(ms) : undefined;
}

/** The time that a call waits on purpose. */
export function pauseOf(call: Call): number {
  return waitOf(call) ?? 0;
}

/** The responses that one case has opened, by the numbers that its script gave them. */
export class OpenStreams {
  readonly #site: Site;
  readonly #maxBytes: number;
  readonly #streams = new Map<unknown, OpenStream>();
  #lastUsed: OpenStream | undefined;

  constructor(site: Site, maxBytes: number) {
    this.#site = site;
    this.#maxBytes = maxBytes;
  }

  /** Gives the request that `open` makes. Throws for a call that cannot be made. */
  send(call: Call, outcomes: Outcomes): FollowedRequest | undefined {
    const { operation, input } = call;
    if (!OPERATIONS.includes(operation)) throw new TypeError(unknownName("operation", operation, OPERATIONS));
    const [number, where] = [valueAt(input, "stream"), valueAt(input, "where")];
    const stream = this.#streams.get(number);
    this.#lastUsed = stream;
    if (operation === "open" || operation === "close") {
      stream?.close();
      this.#streams.delete(number);
    }
    if (operation === "open") {
      const request = toRequest(valueAt(input, "request"), this.#site);
      const opened = new OpenStream(this.#site, request, this.#maxBytes, outcomes);
      this.#streams.set(number, opened);
      return opened.request;
    }
    if (stream && operation === "receive") stream.receive(where, waitOf(call), outcomes);
    else if (stream && operation === "silence") stream.silence(where, pauseOf(call), outcomes);
    else {
      const reply = operation === "close" ? answer({ ok: true }) : failure("crash", "the stream is no longer open");
      queueMicrotask(() => outcomes.reply(reply));
    }
    return undefined;
  }

  whatIsMissing(): string | undefined {
    return this.#lastUsed?.whatIsMissing();
  }

  close(): void {
    for (const stream of this.#streams.values()) stream.close();
  }
}
