import { clip } from "../../base/text.ts";
import { failureFrom, type Reply } from "../../model/adapter.ts";
import { decodeBody, encodeRequest } from "../wire.ts";
import { HttpExchange, type HttpOutcome } from "./server/exchange.ts";
import { commonHeaders } from "./server/request.ts";
import type { HttpResponse } from "./server/response-reader.ts";
import type { Connection, ConnectionEvents, Transport, TransportOptions } from "./transport.ts";

const DEFAULT_CONCURRENCY = 4;
const LONGEST_ERROR_PAGE = 2000;

function readReply({ status, body = Buffer.alloc(0) }: HttpResponse): Reply {
  if (status >= 200 && status < 300) return decodeBody(body);
  return failureFrom(
    {
      kind: "protocol",
      message: `the server answered with HTTP status ${status}`,
      cause: { kind: "http-status", status },
    },
    clip(body.toString(), LONGEST_ERROR_PAGE),
  );
}

/** For an adapter behind HTTP: each call is posted to one address. */
export function httpTransport(
  address: string,
  given: Readonly<Record<string, string>>,
  options: TransportOptions,
): Transport {
  const url = new URL(address);
  const headers = commonHeaders(url, { "content-type": "application/json", accept: "application/json", ...given });
  const connect = (events: ConnectionEvents): Connection => {
    const open = new Map<number, HttpExchange>();
    let hasAnswered = false;
    let isUnreached = false;
    const onOutcome = (id: number, outcome: HttpOutcome): void => {
      open.delete(id);
      isUnreached = outcome.kind === "unreached" && open.size === 0;
      hasAnswered ||= outcome.kind === "response";
      if (outcome.kind === "response") events.reply(id, readReply(outcome.response));
      else if (outcome.kind === "unreached" || !hasAnswered) events.fault(outcome.reason);
      else if (outcome.kind === "broken") events.lost(id, outcome.reason);
      else events.reply(id, failureFrom(outcome.reason));
    };
    const cancel = (id: number): void => {
      open.get(id)?.cancel();
      open.delete(id);
    };
    return {
      send(id, call) {
        const body = Buffer.from(encodeRequest(id, call));
        const request = { method: "POST", target: url.pathname + url.search, headers, body };
        const done = (outcome: HttpOutcome): void => onOutcome(id, outcome);
        open.set(id, new HttpExchange(url, request, options.maxAnswerBytes, { done }));
      },
      cancel,
      mayHaveActed: () => (isUnreached ? false : undefined),
      async kill() {
        [...open.keys()].forEach(cancel);
      },
    };
  };
  return { workers: 1, depth: options.jobs ?? DEFAULT_CONCURRENCY, longLived: true, isBorrowed: true, connect };
}
