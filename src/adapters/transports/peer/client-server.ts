import { once } from "node:events";
import { createServer, type IncomingMessage, METHODS, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../../base/collections.ts";
import { withTimeout } from "../../../base/deadline.ts";
import { type JsonObject, recordOf } from "../../../base/json.ts";
import { preview } from "../../../base/text.ts";
import type { ErrorReason } from "../../../model/adapter.ts";
import { overLimit } from "../../wire.ts";
import { addBody, unreadable } from "../server/answer.ts";
import { type ChannelOwner, SETTLING } from "./channel.ts";
import { headersIn, toHttpReply } from "./outgoing.ts";

const MOST_CONNECTIONS = 256;
/** A request that waits for its response costs us about this much, however small it is. */
const BYTES_PER_REQUEST = 2048;

const METHOD_OF_REQUEST_LINE = /^[\w!#$%&'*+.^`|~-]+(?= \S+ HTTP\/1\.[01]\r\n)/;

interface ParseError extends NodeJS.ErrnoException {
  reason?: string;
  rawPacket?: Buffer;
}

/** A name that repeats has a list. */
function queryOf(search: string): JsonObject {
  const byName = groupBy(new URLSearchParams(search), ([name]) => name);
  return recordOf<unknown>(
    [...byName].map(([name, pairs]) => [name, pairs.length > 1 ? pairs.map(([, value]) => value) : pairs[0]?.[1]]),
  );
}

function toMessage(request: IncomingMessage, body: Buffer, maxBytes: number): JsonObject {
  const [, path, search = ""] = /^([^?]*)(.*)$/s.exec(request.url ?? "") ?? [];
  const headers = headersIn(request);
  return addBody({ method: request.method, path, query: queryOf(search), headers }, { headers, body }, maxBytes);
}

/** The server that a client talks to in one case. It queues each request, and answers only when a step says how. */
export class ClientServer {
  readonly #server: Server;
  readonly #owner: ChannelOwner;
  readonly #maxBytes: number;
  /** Each open connection, with the bytes that it had sent when its last request ended. */
  readonly #sockets = new Map<Socket, number>();
  readonly #responses = new WeakMap<object, ServerResponse>();
  /** The requests whose bodies are on their way. */
  readonly #arriving = new Set<IncomingMessage>();
  #arrivingBytes = 0;

  constructor(owner: ChannelOwner, maxBytes: number) {
    this.#owner = owner;
    this.#maxBytes = maxBytes;
    // Time is the supervisor's, and whether a request has a `Host` is for the case to judge.
    const options = { requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0, requireHostHeader: false };
    const onRequest = (request: IncomingMessage, response: ServerResponse): void => this.#read(request, response);
    this.#server = createServer(options, onRequest)
      .on("checkExpectation", onRequest)
      .on("connect", () =>
        this.#break({ kind: "protocol", message: "the client sent a CONNECT request, but Concordat is not a proxy" }),
      )
      .on("clientError", (error: ParseError, socket) => {
        socket.destroy();
        this.#onClientError(error);
      })
      .on("connection", (socket) => {
        this.#sockets.set(socket, 0);
        socket.on("close", () => this.#sockets.delete(socket) && owner.changed());
        if (this.#sockets.size > MOST_CONNECTIONS)
          this.#break({ kind: "limit", message: `the client has over ${MOST_CONNECTIONS} connections open` });
      });
  }

  get unfinished(): string | undefined {
    const [request] = this.#arriving;
    if (request) return `the body of ${request.method} ${preview(request.url, 80)} did not end`;
    const hasBegun = [...this.#sockets].some(([socket, bytes]) => socket.bytesRead > bytes);
    return hasBegun ? "the headers of a request did not end" : undefined;
  }

  /** Gives the address. */
  async listen(): Promise<string> {
    if (!this.#server.listening) await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  answer(request: unknown, reply: unknown): void {
    const { status, headers, body } = toHttpReply(reply);
    const response = this.#responses.get(request as object) as ServerResponse;
    response.statusCode = status;
    response.sendDate = false;
    for (const [name, values] of headers) if (values.length > 0) response.appendHeader(name, values);
    // Node leaves out the length along with the body, and a client that sends HEAD mostly asks for just that.
    const isFramed = response.hasHeader("content-length") || response.hasHeader("transfer-encoding");
    if (body && response.req.method === "HEAD" && !isFramed) response.setHeader("Content-Length", body.length);
    response.end(body);
  }

  /** Reads what a client that has ended sent last. A connection may not even have been accepted yet. */
  async drain(): Promise<void> {
    await setImmediate();
    await setImmediate();
    const closings = [...this.#sockets.keys()].map((socket) => new Promise((resolve) => socket.on("close", resolve)));
    await withTimeout(SETTLING.mostMs, Promise.all(closings));
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets.keys()) socket.destroy();
  }

  #break(reason: ErrorReason): void {
    this.#owner.inbox.broken ??= reason;
    this.close();
    this.#owner.changed();
  }

  /** A client may drop a connection whenever it likes. */
  #onClientError({ code = "", reason, rawPacket }: ParseError): void {
    if (!code.startsWith("HPE_") || code === "HPE_INVALID_EOF_STATE") return;
    const packet = rawPacket?.toString("latin1") ?? "";
    const method = code === "HPE_INVALID_METHOD" ? METHOD_OF_REQUEST_LINE.exec(packet)?.[0] : undefined;
    if (method !== undefined && !METHODS.includes(method))
      return void this.#break({
        kind: "limit",
        message: `a request has the method ${preview(method, 80)}, and Concordat reads only those of Node's http.METHODS`,
      });
    this.#break({
      kind: code === "HPE_HEADER_OVERFLOW" ? "limit" : "protocol",
      message: `a request is malformed (${reason}): ${preview(packet, 80)}`,
    });
  }

  #read(request: IncomingMessage, response: ServerResponse): void {
    const parts: Buffer[] = [];
    let bytes = 0;
    const forget = (): void => {
      if (this.#arriving.delete(request)) this.#arrivingBytes -= bytes;
    };
    this.#arriving.add(request);
    request
      .on("data", (part: Buffer) => {
        parts.push(part);
        bytes += part.length;
        this.#arrivingBytes += part.length;
        if (this.#arrivingBytes > this.#maxBytes) this.#break(overLimit(this.#maxBytes));
      })
      .on("end", () => {
        forget();
        if (this.#sockets.has(request.socket)) this.#sockets.set(request.socket, request.socket.bytesRead);
        this.#queue(request, response, Buffer.concat(parts.splice(0)));
      })
      .on("error", () => {
        forget();
        this.#owner.changed();
      });
  }

  #queue(request: IncomingMessage, response: ServerResponse, body: Buffer): void {
    const { inbox, changed } = this.#owner;
    try {
      const message = toMessage(request, body, this.#maxBytes);
      this.#responses.set(message, response);
      inbox.add(message, Math.max(body.length, BYTES_PER_REQUEST));
    } catch (error) {
      const reply = unreadable(error);
      if (reply.kind === "error") inbox.broken ??= reply.reason;
    }
    if (inbox.broken) this.close();
    changed();
  }
}
