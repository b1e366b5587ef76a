import { clip } from "../../base/text.ts";
import { type ErrorReason, failureFrom, type Reply } from "../../model/adapter.ts";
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
    /** A broken request is the one at fault once the server answers a later one. It may have died of another. */
    let broken: { id: number; reason: ErrorReason; lastIdThen: number }[] = [];
    let lastId = 0;
    let hasAnswered = false;
    const blameBroken = (answeredId: number): void => {
      const sure = broken.filter(({ lastIdThen }) => lastIdThen < answeredId);
      broken = broken.filter((one) => !sure.includes(one));
      for (const { id, reason } of sure) events.reply(id, failureFrom(reason));
    };
    const reportBrokenWhenIdle = (): void => {
      const [first, second] = broken;
      if (!first || open.size > 0) return;
      if (second) events.fault(first.reason);
      else blameBroken(Infinity);
    };
    const onOutcome = (id: number, outcome: HttpOutcome): void => {
      open.delete(id);
      if (outcome.kind === "unreached" || (!hasAnswered && outcome.kind !== "response"))
        return events.fault(outcome.reason);
      if (outcome.kind === "broken") broken.push({ id, reason: outcome.reason, lastIdThen: lastId });
      else {
        hasAnswered = true;
        events.reply(id, outcome.kind === "response" ? readReply(outcome.response) : failureFrom(outcome.reason));
        if (outcome.kind === "response") blameBroken(id);
      }
      reportBrokenWhenIdle();
    };
    const cancel = (id: number): void => {
      open.get(id)?.cancel();
      open.delete(id);
      broken = broken.filter((one) => one.id !== id);
    };
    return {
      send(id, call) {
        const body = Buffer.from(encodeRequest(id, call));
        const request = { method: "POST", target: url.pathname + url.search, headers, body };
        lastId = id;
        const done = (outcome: HttpOutcome): void => onOutcome(id, outcome);
        open.set(id, new HttpExchange(url, request, options.maxAnswerBytes, { done }));
      },
      cancel,
      async kill() {
        [...open.keys()].forEach(cancel);
      },
    };
  };
  return { workers: 1, depth: options.jobs ?? DEFAULT_CONCURRENCY, longLived: true, isBorrowed: true, connect };
}
