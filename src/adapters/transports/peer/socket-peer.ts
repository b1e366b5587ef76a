import type { Socket } from "node:net";
import type { Attempt } from "../../../base/attempt.ts";
import { messageOf } from "../../../base/errors.ts";
import { type Call, type ErrorReason, failure, failureFrom, type Reply } from "../../../model/adapter.ts";
import { ReachedServer, type ServerSettings, serverTransportOf } from "../reached-server.ts";
import { unreached } from "../server/exchange.ts";
import { dial } from "../server/sockets.ts";
import type { Connection, ConnectionEvents, Product, Transport, TransportOptions } from "../transport.ts";
import { type ChannelOwner, SERVER_SETTLING } from "./channel.ts";
import { Conversation } from "./conversation.ts";
import { pauseOf } from "./peer-call.ts";
import type { SocketChannel, SocketEnd } from "./socket-channel.ts";

/** What a protocol does with a socket. */
export interface SocketProtocol {
  /** For the address of a command that we start. */
  scheme: string;
  channel(end: SocketEnd, owner: ChannelOwner): SocketChannel;
}

type SocketSettings = ServerSettings & SocketProtocol;

/** A server, and a new connection to it for each case. */
class SocketPeer implements Connection {
  readonly #settings: SocketSettings;
  readonly #events: ConnectionEvents;
  readonly #server: ReachedServer;
  #socket: Socket | undefined;
  #conversation: Conversation<SocketChannel> | undefined;
  /** A call of this case has got an error, which accounts for a crash. */
  #hasErred = false;

  constructor(settings: SocketSettings, events: ConnectionEvents) {
    this.#settings = settings;
    this.#events = events;
    this.#server = new ReachedServer(settings, events);
  }

  handshake(id: number): void {
    this.#server.handshake(id, {
      // The connection that shows the server to be up serves the first case, since some servers accept only one.
      isReadyAt: async (url) => {
        const error = await this.#dial(url);
        if (error) this.#server.noteRefusal(url, error);
        return !error;
      },
      tellsOfExit: () => this.#conversation !== undefined,
    });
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
    const [conversation, child] = [this.#conversation, this.#server.child];
    if (!conversation) return "kept";
    await conversation.channel.hangUp();
    await this.#server.settle(SERVER_SETTLING);
    if (conversation.crash && !this.#hasErred) this.#events.fault(conversation.crash);
    this.#conversation = undefined;
    this.#hasErred = false;
    return child?.exit ? "spent" : "kept";
  }

  mayHaveActed(): boolean {
    return this.#conversation !== undefined;
  }

  evidence(): string {
    return this.#server.child?.tail ?? "";
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    if (!this.#server.url) return this.#server.explainSlowStart(timeout);
    return this.#conversation?.explainSilence(timeout) ?? timeout;
  }

  kill(): Promise<void> {
    this.#conversation?.abandon();
    this.#socket?.destroy();
    return this.#server.stop();
  }

  /** Gives the error, if the port does not accept. Never settles once we have stopped. */
  #dial(url: URL): Promise<NodeJS.ErrnoException | undefined> {
    return new Promise((resolve) => {
      this.#socket = dial(url, () => resolve(undefined)).on("error", resolve);
    });
  }

  async #converse(): Promise<Attempt<Conversation, NodeJS.ErrnoException>> {
    const { channel, maxAnswerBytes } = this.#settings;
    const url = this.#server.url as URL;
    const error = this.#socket?.destroyed ? await this.#dial(url) : undefined;
    if (error) return { ok: false, error };
    const end = { socket: this.#socket as Socket, url, program: this.#server.child };
    this.#conversation = new Conversation((owner) => channel(end, owner), maxAnswerBytes, true);
    return { ok: true, value: this.#conversation };
  }

  async #explainRefusal(error: NodeJS.ErrnoException, done: (reply: Reply) => void): Promise<void> {
    const { kind, reason } = unreached(error);
    if (kind === "failed") return done(failureFrom(reason));
    await this.#server.reportGone(reason);
  }
}

/** A server that is reached over TCP. */
export function socketPeers(protocol: SocketProtocol, product: Product, options: TransportOptions): Transport {
  return serverTransportOf(
    { ...options, product, scheme: protocol.scheme },
    pauseOf,
    (settings, events) => new SocketPeer({ ...settings, ...protocol }, events),
  );
}
