import type { IncomingMessage } from "node:http";
import WebSocket from "ws";
import { messageOf } from "../../../base/errors.ts";
import { NestingError } from "../../../base/parse-json.ts";
import { preview } from "../../../base/text.ts";
import { answer, type ErrorReason, failure, failureFrom, type Reply } from "../../../model/adapter.ts";
import type { AdapterSettings } from "../../../model/implementation.ts";
import { overLimit } from "../../wire.ts";
import { addJson } from "../server/answer.ts";
import { commonHeaders } from "../server/request.ts";
import type { Product, Transport, TransportOptions } from "../transport.ts";
import type { ChannelOwner, Outgoing } from "./channel.ts";
import { headersIn, toFrame, toUpgrade } from "./outgoing.ts";
import { SocketChannel, type SocketEnd } from "./socket-channel.ts";
import { socketPeers } from "./socket-peer.ts";

const NORMAL_CLOSURE = 1000;
/** What a connection that ends with no close frame counts as. */
const ABNORMAL_CLOSURE = 1006;
const SUBPROTOCOL = "sec-websocket-protocol";
/** Every upgrade has these, and they are checked already. */
const UPGRADE_HEADERS = ["upgrade", "connection", "sec-websocket-accept"];

interface WebSocketSettings {
  headers: AdapterSettings["headers"];
  maxBytes: number;
}

/** How far `ws` has read. It has no public way to tell that a message has begun. */
interface Receiver {
  /** 0 between frames. */
  _state: number;
  _bufferedBytes: number;
  /** 0 unless a fragment has come and its last has not. */
  _fragmented: number;
}

function answerTo(response: IncomingMessage): Reply {
  const headers = headersIn(response);
  if (response.statusCode === 101) for (const name of UPGRADE_HEADERS) delete headers[name];
  return answer({ ok: true, result: { status: response.statusCode, headers } });
}

class WebSocketChannel extends SocketChannel {
  readonly #url: URL;
  readonly #settings: WebSocketSettings;
  #webSocket: WebSocket | undefined;
  #isOpen = false;
  #hasClosedOurSide = false;
  /** The reply to the opening call. */
  #opened: Reply | undefined;

  constructor(end: SocketEnd, owner: ChannelOwner, settings: WebSocketSettings) {
    super(end, owner);
    this.#url = new URL(end.url.href.replace(/^ws/, "http"));
    this.#settings = settings;
    this.gone = { kind: "protocol", message: "no WebSocket is open" };
  }

  open(input: unknown): () => Reply | undefined {
    if (this.#webSocket) throw new TypeError("a case opens one WebSocket");
    const { target, headers } = toUpgrade(input, {
      url: this.#url,
      headers: commonHeaders(this.#url, this.#settings.headers),
    });
    const offered = headers
      .flatMap(([name, values]) => (name.toLowerCase() === SUBPROTOCOL ? values.join().split(",") : []))
      .map((name) => name.trim());
    const webSocket = new WebSocket(this.#url.origin, {
      headers: Object.fromEntries(
        headers.filter(([, values]) => values.length > 0).map(([name, values]) => [name, values.join(", ")]),
      ),
      maxPayload: this.#settings.maxBytes,
      perMessageDeflate: false,
      createConnection: () => this.socket,
      // An address would be normalised, and the path must arrive as it was written.
      finishRequest: (request) => Object.assign(request, { path: target }).end(),
    });
    this.#webSocket = webSocket;
    this.gone = undefined;
    let upgraded: Reply | undefined;
    webSocket
      .on("upgrade", (response) => {
        upgraded = answerTo(response);
        // A server may choose none of the subprotocols, which `ws` would refuse. It refuses any that is left here.
        const chosen = response.headers[SUBPROTOCOL];
        if (chosen === undefined || offered.includes(chosen)) delete response.headers[SUBPROTOCOL];
        else
          this.#settle(
            failure("protocol", `the server chose the subprotocol ${preview(chosen)}, which was not offered`),
          );
      })
      .on("open", () => {
        this.#isOpen = true;
        // Our side ends once both close frames have passed. The code is known then, whether or not the server hangs up.
        this.socket.once("finish", () => void this.dropSoon());
        // This follows the listener of `ws`, so a frame that has just ended is no longer `unfinished`.
        this.socket.on("data", this.owner.changed);
        this.#settle(upgraded);
      })
      .on("unexpected-response", (_, response) => {
        this.gone = { kind: "protocol", message: `the server refused the upgrade with ${response.statusCode}` };
        response.on("error", () => {}).resume();
        this.#settle(answerTo(response));
      })
      .on("message", (data: Buffer, isBinary) => this.#onMessage(data, isBinary))
      .on("error", (error) => this.#onError(error))
      .on("close", (code, reason) => this.#onClose(code, reason.toString()));
    return () => this.#opened ?? (this.gone && failureFrom(this.gone));
  }

  override get isClosing(): boolean {
    return super.isClosing || (!this.gone && this.#webSocket?.readyState === WebSocket.CLOSING);
  }

  get unfinished(): string | undefined {
    const receiver = (this.#webSocket as { _receiver?: Receiver } | undefined)?._receiver;
    if (!receiver || this.gone) return undefined;
    if (receiver._fragmented !== 0) return "a message lacks its last fragment";
    return receiver._state !== 0 || receiver._bufferedBytes > 0 ? "a frame has begun and not ended" : undefined;
  }

  write(outgoing: Outgoing): void {
    if (this.#hasClosedOurSide) throw new TypeError("an earlier step closed the WebSocket");
    this.#webSocket?.send("text" in outgoing ? outgoing.text : toFrame(outgoing.message));
  }

  close(): void {
    this.#hasClosedOurSide = true;
    if (this.#isOpen) this.#webSocket?.close(NORMAL_CLOSURE);
    else this.socket.end();
  }

  #settle(reply: Reply | undefined): void {
    this.#opened ??= reply;
    this.owner.changed();
  }

  #break(reason: ErrorReason): void {
    this.owner.inbox.broken ??= reason;
    this.owner.changed();
  }

  #onMessage(data: Buffer, isBinary: boolean): void {
    const { inbox, changed } = this.owner;
    try {
      const text = isBinary ? undefined : data.toString();
      inbox.add(text === undefined ? { base64: data.toString("base64") } : addJson({ text }, text), data.length);
    } catch (error) {
      if (!(error instanceof NestingError)) throw error;
      inbox.broken ??= { kind: "limit", message: `a message is ${error.message}` };
    }
    if (inbox.broken) this.#webSocket?.pause();
    changed();
  }

  /** A lost connection is told by the close that follows. */
  #onError(error: NodeJS.ErrnoException): void {
    if (error.code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH") this.#break(overLimit(this.#settings.maxBytes));
    else if (this.#isOpen) this.#break({ kind: "protocol", message: `a bad frame came: ${messageOf(error)}` });
    else if (error.code !== "ECONNRESET" && error.code !== "EPIPE")
      this.#settle(failure("protocol", `the answer to the upgrade is malformed: ${messageOf(error)}`));
  }

  get isDropped(): boolean {
    return this.closed === ABNORMAL_CLOSURE;
  }

  #onClose(code: number, reason: string): void {
    if (this.gone) return;
    const how =
      code === ABNORMAL_CLOSURE ? "with no close frame" : `with code ${code}${reason && `, ${preview(reason)}`}`;
    this.onClosed(code, `the peer closed the connection ${this.#isOpen ? how : "before it answered the upgrade"}`);
  }
}

/** For `protocol: websocket`. */
export function webSocketPeers(
  product: Product,
  options: TransportOptions,
  headers: AdapterSettings["headers"],
): Transport {
  const settings = { headers, maxBytes: options.maxAnswerBytes };
  return socketPeers(
    { scheme: "ws", channel: (end, owner) => new WebSocketChannel(end, owner, settings) },
    product,
    options,
  );
}
