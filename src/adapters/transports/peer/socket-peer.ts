import { connect, isIP, type Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import type { Attempt } from "../../../base/attempt.ts";
import { withTimeout } from "../../../base/deadline.ts";
import { messageOf } from "../../../base/errors.ts";
import { formatDuration } from "../../../base/units.ts";
import { answer, type Call, type ErrorReason, failure, failureFrom, type Reply } from "../../../model/adapter.ts";
import { type Child, describeExit, unstarted } from "../../../process/child.ts";
import { isWorthWaiting, launch } from "../launch.ts";
import { connectionFailed, unreached } from "../server/exchange.ts";
import type { Connection, ConnectionEvents, Product, Transport, TransportOptions } from "../transport.ts";
import { type ChannelOwner, SERVER_SETTLING } from "./channel.ts";
import { Conversation } from "./conversation.ts";
import { pauseOf } from "./peer-call.ts";
import type { SocketChannel, SocketEnd } from "./socket-channel.ts";

const START_MS = 30_000;
/** A server that somebody else starts is mostly up already, or else its address is wrong. */
const RUNNING_SERVER_START_MS = 5000;
const POLL_MS = 10;
const STOP_GRACE_MS = 1000;

/** What a protocol does with a socket. */
export interface SocketProtocol {
  /** For the address of a command that we start. */
  scheme: string;
  channel(end: SocketEnd, owner: ChannelOwner): SocketChannel;
}

interface SocketSettings extends TransportOptions, SocketProtocol {
  product: Product;
  startTimeoutMs: number;
}

/** A server, and a new connection to it for each case. It serves one case at a time, so that a crash has one to blame. */
class SocketPeer implements Connection {
  readonly #settings: SocketSettings;
  readonly #events: ConnectionEvents;
  #child: Child | undefined;
  #url: URL | undefined;
  #socket: Socket | undefined;
  #conversation: Conversation<SocketChannel> | undefined;
  /** A call of this case has got an error, which accounts for a crash. */
  #hasErred = false;
  #whyNotReady = "it did not answer";
  #isStopped = false;

  constructor(settings: SocketSettings, events: ConnectionEvents) {
    this.#settings = settings;
    this.#events = events;
  }

  handshake(id: number): void {
    this.#start().then(
      () => this.#url && this.#events.reply(id, answer({ ok: true })),
      (error) => this.#events.fault(describeExit(unstarted(error))),
    );
  }

  send(id: number, call: Call): void {
    const done = (reply: Reply): void => {
      this.#hasErred ||= reply.kind === "error";
      this.#events.reply(id, reply);
    };
    if (this.#conversation) return this.#conversation.take(call, done);
    this.#converse()
      .then((opened) => (opened.ok ? opened.value.take(call, done) : this.#explainRefusal(opened.error, done)))
      .catch((error) => done(failure("protocol", `the call could not be sent: ${messageOf(error)}`)));
  }

  /** Some servers end with their one connection, so we wait to see whether this one does. */
  async endCase(): Promise<"kept" | "spent"> {
    const [conversation, child] = [this.#conversation, this.#child];
    if (!conversation) return "kept";
    await conversation.channel.hangUp();
    if (child) await new Promise<void>((resolve) => child.onceIdle(SERVER_SETTLING, resolve));
    if (child?.hasExited) await child.ended;
    if (conversation.crash && !this.#hasErred) this.#events.fault(conversation.crash);
    this.#conversation = undefined;
    this.#hasErred = false;
    return child?.exit ? "spent" : "kept";
  }

  mayHaveActed(): boolean {
    return this.#conversation !== undefined;
  }

  evidence(): string {
    return this.#child?.tail ?? "";
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    if (this.#url) return this.#conversation?.explainSilence(timeout) ?? timeout;
    const within = formatDuration(this.#settings.startTimeoutMs);
    return { ...timeout, message: `it was not ready within ${within}: ${this.#whyNotReady}` };
  }

  async kill(): Promise<void> {
    this.#isStopped = true;
    this.#conversation?.abandon();
    this.#socket?.destroy();
    await this.#child?.stop(STOP_GRACE_MS);
  }

  /** Gives the error, if the port does not accept. Never settles once we have stopped. */
  #dial(url: URL): Promise<NodeJS.ErrnoException | undefined> {
    const isSecure = url.protocol === "wss:";
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const options = { host, port: Number(url.port || (isSecure ? 443 : 80)) };
    const socket: Socket = isSecure
      ? process.getBuiltinModule("node:tls").connect({ ...options, servername: isIP(host) ? undefined : host })
      : connect(options);
    this.#socket = socket;
    return new Promise((resolve) =>
      socket
        .setNoDelay()
        .on(isSecure ? "secureConnect" : "connect", () => resolve(undefined))
        .on("error", resolve),
    );
  }

  /** The connection that shows the server to be up serves the first case, since some servers accept only one. */
  async #start(): Promise<void> {
    const { product } = this.#settings;
    const urls = "address" in product ? [new URL(product.address)] : await this.#launch(product.command);
    for (; !this.#isStopped; await pause(POLL_MS)) {
      for (const url of urls) {
        if (this.#isStopped) return;
        const error = await this.#dial(url);
        if (!error) return void (this.#url = url);
        if (!this.#child) this.#whyNotReady = `nothing listens at ${url.host}`;
        if (!isWorthWaiting(error, this.#child !== undefined)) this.#events.fault(connectionFailed(error));
      }
    }
  }

  async #launch(command: readonly string[]): Promise<URL[]> {
    const launched = await launch(command, this.#settings.scheme, this.#settings, () => this.#isStopped);
    if (!launched) return [];
    this.#whyNotReady = launched.whyNotReady;
    this.#child = launched.child;
    // During a case, its steps tell of the exit.
    void launched.child.ended.then((exit) => {
      if (!this.#isStopped && !this.#conversation) this.#events.fault(describeExit(exit));
    });
    return launched.addresses;
  }

  async #converse(): Promise<Attempt<Conversation, NodeJS.ErrnoException>> {
    const { channel, maxAnswerBytes } = this.#settings;
    const url = this.#url as URL;
    const error = this.#socket?.destroyed ? await this.#dial(url) : undefined;
    if (error) return { ok: false, error };
    const end = { socket: this.#socket as Socket, url, program: this.#child };
    this.#conversation = new Conversation((owner) => channel(end, owner), maxAnswerBytes, true);
    return { ok: true, value: this.#conversation };
  }

  /** A server that has died is reported by its exit. */
  async #explainRefusal(error: NodeJS.ErrnoException, done: (reply: Reply) => void): Promise<void> {
    const { kind, reason } = unreached(error);
    if (kind === "failed") return done(failureFrom(reason));
    if (this.#child) await withTimeout(STOP_GRACE_MS, this.#child.ended);
    if (!this.#isStopped) this.#events.fault(reason);
  }
}

/** A server that is reached over TCP. With `--jobs`, a command is started that many times. */
export function socketPeers(protocol: SocketProtocol, product: Product, options: TransportOptions): Transport {
  const isBorrowed = "address" in product;
  const { startTimeoutMs = isBorrowed ? RUNNING_SERVER_START_MS : START_MS } = options;
  return {
    workers: options.jobs ?? 1,
    depth: 1,
    longLived: true,
    isBorrowed,
    startTimeoutMs,
    pauseOf,
    connect: (events) => new SocketPeer({ ...options, ...protocol, product, startTimeoutMs }, events),
  };
}
