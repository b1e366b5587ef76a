import { setTimeout as pause } from "node:timers/promises";
import { withTimeout } from "../../../base/deadline.ts";
import { UsageError } from "../../../base/errors.ts";
import { plural, preview } from "../../../base/text.ts";
import { formatDuration } from "../../../base/units.ts";
import { answer, type Call, type ErrorReason, failureFrom, type Reply } from "../../../model/adapter.ts";
import type { AdapterSettings } from "../../../model/implementation.ts";
import { type Child, describeExit, unstarted } from "../../../process/child.ts";
import { isWorthWaiting, launch } from "../launch.ts";
import type { Connection, ConnectionEvents, Product, Transport, TransportOptions } from "../transport.ts";
import { toAnswer } from "./answer.ts";
import { connectionFailed, type HttpOutcome } from "./exchange.ts";
import { FollowedRequest } from "./redirects.ts";
import { ANY_SITE, commonHeaders, REQUEST_OPERATION, RequestError, type Site, toRequest } from "./request.ts";
import type { ResponseReader } from "./response-reader.ts";
import { knock } from "./sockets.ts";
import { OpenStreams, pauseOf } from "./streams.ts";

const START_MS = 30_000;
/** A server that somebody else starts is mostly up already, or else its address is wrong. */
const RUNNING_SERVER_START_MS = 5000;
const POLL_MS = 20;
/** A process closes its sockets before we hear that it has ended. */
const EXIT_NOTICE_MS = 100;
const STOP_GRACE_MS = 1000;
const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

const SILENCES = {
  nothing: undefined,
  head: "the response's headers did not end",
  body: "the response's body did not end",
  events: "the event stream did not end. To read a part of it, give the request a `take`",
};

interface ServerSettings extends TransportOptions {
  product: Product;
  headers: AdapterSettings["headers"];
  startTimeoutMs: number;
}

function whatIsMissing({ part, take }: ResponseReader): string | undefined {
  if (!take) return SILENCES[part];
  const { events } = take.reader;
  const last = events.length > 0 ? `, ending with ${preview(events.at(-1), 200)}` : "";
  return `of the ${plural(take.count, "event")} that \`take\` waits for, ${events.length} came${last}`;
}

/** One server, and one request to it at a time, so that a fault has one case to blame. */
class ServerConnection implements Connection {
  readonly #settings: ServerSettings;
  readonly #events: ConnectionEvents;
  #child: Child | undefined;
  readonly #stopping = new AbortController();
  #site: Site | undefined;
  #request: FollowedRequest | undefined;
  #streams: OpenStreams | undefined;
  #whyNotReady = "it did not answer";

  constructor(settings: ServerSettings, events: ConnectionEvents) {
    this.#settings = settings;
    this.#events = events;
  }

  handshake(id: number): void {
    this.#start().then(
      () => this.#site && this.#events.reply(id, answer({ ok: true })),
      (error) => this.#events.fault(describeExit(unstarted(error))),
    );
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
    return this.#child?.tail ?? "";
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    const within = formatDuration(this.#settings.startTimeoutMs);
    if (!this.#site) return { ...timeout, message: `it was not ready within ${within}: ${this.#whyNotReady}` };
    const detail = this.#request ? whatIsMissing(this.#request.reader) : this.#streams?.whatIsMissing();
    return detail ? { ...timeout, message: `${timeout.message}: ${detail}` } : timeout;
  }

  async kill(): Promise<void> {
    this.#stopping.abort();
    this.#request?.cancel();
    this.#streams?.close();
    await this.#child?.stop(STOP_GRACE_MS);
  }

  get #isStopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  #ask(site: Site, input: unknown, done: (outcome: HttpOutcome) => void): FollowedRequest {
    this.#request = new FollowedRequest(site, toRequest(input, site), this.#settings.maxAnswerBytes, { done });
    return this.#request;
  }

  async #start(): Promise<void> {
    const { product, headers, origins } = this.#settings;
    const urls = "address" in product ? [new URL(product.address)] : await this.#launch(product.command);
    const candidates = urls.map((url): Site => {
      const aliases = this.#child && LOOPBACK_NAMES.map((name) => `${url.protocol}//${name}:${url.port}`);
      return { url, headers: commonHeaders(url, headers), aliases, origins };
    });
    for (; !this.#isStopped; await pause(POLL_MS)) {
      for (const candidate of candidates) {
        if (this.#isStopped || !(await this.#isReady(candidate))) continue;
        this.#site = candidate;
        this.#request = undefined;
        return;
      }
    }
  }

  async #launch(command: readonly string[]): Promise<URL[]> {
    const launched = await launch(command, "http", this.#settings, () => this.#isStopped);
    if (!launched) return [];
    this.#whyNotReady = launched.whyNotReady;
    this.#child = launched.child;
    void this.#child.ended.then((exit) => this.#isStopped || this.#events.fault(describeExit(exit)));
    return launched.addresses;
  }

  async #isReady(candidate: Site): Promise<boolean> {
    const { ready } = this.#settings;
    const error = await knock(candidate.url, this.#stopping.signal);
    if (error) {
      if (!this.#child) this.#whyNotReady = `nothing listens at ${candidate.url.host}`;
      if (!isWorthWaiting(error, this.#child !== undefined)) this.#events.fault(connectionFailed(error));
      return false;
    }
    if (ready === undefined || this.#isStopped) return !this.#isStopped;
    const outcome = await new Promise<HttpOutcome>((done) => this.#ask(candidate, { path: ready, take: 0 }, done));
    const status = outcome.kind === "response" ? outcome.response.status : undefined;
    this.#whyNotReady = `asked for ${ready}, ${"reason" in outcome ? outcome.reason.message : `it answered ${status}`}`;
    return status !== undefined && status >= 200 && status < 300;
  }

  /** A server that drops one connection and lives on keeps its state. One that has died is reported by its exit. */
  async #explainLoss(id: number, { kind, reason }: Extract<HttpOutcome, { reason: unknown }>): Promise<void> {
    const child = this.#child;
    if (child) await withTimeout(EXIT_NOTICE_MS, child.ended);
    if (this.#isStopped) return;
    if (kind === "unreached" || (child && (await knock((this.#site as Site).url, this.#stopping.signal)))) {
      if (child) await withTimeout(STOP_GRACE_MS, child.ended);
      return this.#events.fault(reason);
    }
    this.#request = undefined;
    this.#events.reply(id, failureFrom(reason));
  }
}

/** For `protocol: http`. With `--jobs`, a command is started that many times. Throws `UsageError` for a bad `ready`. */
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
  const isBorrowed = "address" in product;
  const { startTimeoutMs = isBorrowed && !options.ready ? RUNNING_SERVER_START_MS : START_MS } = options;
  return {
    workers: options.jobs ?? 1,
    depth: 1,
    longLived: true,
    isBorrowed,
    startTimeoutMs,
    pauseOf,
    connect: (events) => new ServerConnection({ ...options, product, headers, startTimeoutMs }, events),
  };
}
