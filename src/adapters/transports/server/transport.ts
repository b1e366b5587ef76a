import { withTimeout } from "../../../base/deadline.ts";
import { UsageError } from "../../../base/errors.ts";
import { plural, preview } from "../../../base/text.ts";
import { type Call, type ErrorReason, failureFrom, type Reply } from "../../../model/adapter.ts";
import type { AdapterSettings } from "../../../model/implementation.ts";
import { SETTLING } from "../peer/channel.ts";
import { ReachedServer, type ServerSettings, serverTransportOf } from "../reached-server.ts";
import type { Connection, ConnectionEvents, Product, Transport, TransportOptions } from "../transport.ts";
import { toAnswer } from "./answer.ts";
import type { HttpOutcome } from "./exchange.ts";
import { FollowedRequest } from "./redirects.ts";
import { ANY_SITE, commonHeaders, REQUEST_OPERATION, RequestError, type Site, toRequest } from "./request.ts";
import type { ResponseReader } from "./response-reader.ts";
import { knock } from "./sockets.ts";
import { OpenStreams, pauseOf } from "./streams.ts";

/** A process closes its sockets before we hear that it has ended. */
const EXIT_NOTICE_MS = 100;
const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

const SILENCES = {
  nothing: undefined,
  head: "the response's headers did not end",
  body: "the response's body did not end",
  events: "the event stream did not end. To read a part of it, give the request a `take`",
};

interface HttpSettings extends ServerSettings {
  headers: AdapterSettings["headers"];
}

function whatIsMissing({ part, take }: ResponseReader): string | undefined {
  if (!take) return SILENCES[part];
  const { events } = take.reader;
  const last = events.length > 0 ? `, ending with ${preview(events.at(-1), 200)}` : "";
  return `of the ${plural(take.count, "event")} that \`take\` waits for, ${events.length} came${last}`;
}

class ServerConnection implements Connection {
  readonly #settings: HttpSettings;
  readonly #events: ConnectionEvents;
  readonly #server: ReachedServer;
  #site: Site | undefined;
  #request: FollowedRequest | undefined;
  #streams: OpenStreams | undefined;

  constructor(settings: HttpSettings, events: ConnectionEvents) {
    this.#settings = settings;
    this.#events = events;
    this.#server = new ReachedServer(settings, events);
  }

  handshake(id: number): void {
    this.#server.handshake(id, { isReadyAt: (url) => this.#isReadyAt(url) });
  }

  send(id: number, { operation, input = {} }: Call): void {
    const reply = (given: Reply): void => {
      this.#request = undefined;
      this.#events.reply(id, given);
    };
    const fail = (outcome: Extract<HttpOutcome, { reason: unknown }>): void =>
      outcome.kind === "failed" ? reply(failureFrom(outcome.reason)) : void this.#explainLoss(id, outcome);
    if (operation !== REQUEST_OPERATION) {
      this.#streams ??= new OpenStreams(this.#site as Site, this.#settings.maxAnswerBytes);
      this.#request = this.#streams.send({ operation, input }, { reply, fail });
      return;
    }
    const request = this.#ask(this.#site as Site, input, (outcome) => {
      if (outcome.kind !== "response") return fail(outcome);
      reply(toAnswer(outcome.response, this.#settings.maxAnswerBytes, request.placeOf(outcome.response)));
    });
  }

  async endCase(): Promise<"kept"> {
    this.#streams?.close();
    this.#streams = undefined;
    return "kept";
  }

  mayHaveActed(): boolean {
    return this.#request?.mayHaveArrived ?? this.#streams !== undefined;
  }

  evidence(): string {
    return this.#server.child?.tail ?? "";
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    if (!this.#server.url) return this.#server.explainSlowStart(timeout);
    const detail = this.#request ? whatIsMissing(this.#request.reader) : this.#streams?.whatIsMissing();
    return detail ? { ...timeout, message: `${timeout.message}: ${detail}` } : timeout;
  }

  /** A server may crash straight after its last response. */
  finish(): Promise<void> {
    return this.#server.settle(SETTLING);
  }

  kill(): Promise<void> {
    this.#request?.cancel();
    this.#streams?.close();
    return this.#server.stop();
  }

  #ask(site: Site, input: unknown, done: (outcome: HttpOutcome) => void): FollowedRequest {
    this.#request = new FollowedRequest(site, toRequest(input, site), this.#settings.maxAnswerBytes, { done });
    return this.#request;
  }

  async #isReadyAt(url: URL): Promise<boolean> {
    const { ready, headers, origins } = this.#settings;
    const { child, stopped } = this.#server;
    const error = await knock(url, stopped);
    if (error) this.#server.noteRefusal(url, error);
    if (error || stopped.aborted) return false;
    const aliases = child && LOOPBACK_NAMES.map((name) => `${url.protocol}//${name}:${url.port}`);
    const site = (this.#site = { url, headers: commonHeaders(url, headers), aliases, origins });
    if (ready === undefined) return true;
    const outcome = await new Promise<HttpOutcome>((done) => this.#ask(site, { path: ready, take: 0 }, done));
    this.#request = undefined;
    const status = outcome.kind === "response" ? outcome.response.status : undefined;
    this.#server.whyNotReady = `asked for ${ready}, ${"reason" in outcome ? outcome.reason.message : `it answered ${status}`}`;
    return status !== undefined && status >= 200 && status < 300;
  }

  /** A server that drops one connection and lives on keeps its state. One that has died is reported by its exit. */
  async #explainLoss(id: number, { kind, reason }: Extract<HttpOutcome, { reason: unknown }>): Promise<void> {
    const { child, stopped } = this.#server;
    if (child) await withTimeout(EXIT_NOTICE_MS, child.ended);
    if (stopped.aborted) return;
    if (kind === "unreached" || (child && (await knock((this.#site as Site).url, stopped))))
      return this.#server.reportGone(reason);
    this.#request = undefined;
    this.#events.reply(id, failureFrom(reason));
  }
}

/** For `protocol: http`. Throws `UsageError` for a bad `ready`. */
export function serverTransport(
  product: Product,
  options: TransportOptions,
  headers: AdapterSettings["headers"],
): Transport {
  try {
    toRequest({ path: options.ready }, ANY_SITE);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    throw new UsageError("The config's `ready` must be a path on the server, such as /health.");
  }
  const transport = serverTransportOf(
    { ...options, product, scheme: "http" },
    pauseOf,
    (settings, events) => new ServerConnection({ ...settings, headers }, events),
  );
  return { ...transport, endsCleanly: true };
}
