import type { Socket } from "node:net";
import { startDeadline } from "../../../base/deadline.ts";
import { preview } from "../../../base/text.ts";
import type { ErrorReason } from "../../../model/adapter.ts";
import { encodeHttp, type HttpRequest } from "./request.ts";
import { BadResponse, type HttpResponse, ResponseReader } from "./response-reader.ts";
import { openSocket, type SocketListener } from "./sockets.ts";

// Node's own client adds headers, changes the method's case, and drops bytes that follow a response.

/** We are out of descriptors, or of local ports. */
const SHORTAGES = ["EMFILE", "ENFILE", "EADDRNOTAVAIL", "EADDRINUSE", "ENOBUFS"];
const LONGEST_END_MS = 50;

export type HttpOutcome =
  | { kind: "response"; response: HttpResponse }
  /** The server cannot have seen the request. */
  | { kind: "unreached"; reason: ErrorReason }
  /** The connection ended before the response did. */
  | { kind: "broken"; reason: ErrorReason }
  /** The response is malformed or too large, or we lacked the means to ask. */
  | { kind: "failed"; reason: ErrorReason };

function lostConnection(what: string): ErrorReason {
  return { kind: "crash", message: `the connection ${what}`, cause: { kind: "connection" } };
}

export function connectionFailed(error?: NodeJS.ErrnoException): ErrorReason {
  return lostConnection(`failed: ${error?.message.trim() || error?.code || "it was closed"}`);
}

export function unreached(error?: NodeJS.ErrnoException): Exclude<HttpOutcome, { kind: "response" }> {
  const reason = connectionFailed(error);
  if (!SHORTAGES.includes(error?.code ?? "")) return { kind: "unreached", reason };
  return {
    kind: "failed",
    reason: { kind: "not-run", message: `${reason.message}. Lower --jobs`, cause: { kind: "unstarted" } },
  };
}

export interface ExchangeListener {
  /** More of the response has come. */
  progress?(reader: ResponseReader): void;
  done(outcome: HttpOutcome): void;
}

/** One request and its response, on a connection of their own, so that no request meets a socket that is being closed. */
export class HttpExchange implements SocketListener {
  readonly reader: ResponseReader;
  mayHaveArrived = false;
  readonly #socket: Socket;
  readonly #listener: ExchangeListener;
  #response: HttpResponse | undefined;
  #cancelWait: (() => void) | undefined;
  #isOver = false;

  constructor(url: URL, request: HttpRequest, maxBytes: number, listener: ExchangeListener) {
    this.reader = new ResponseReader(request, maxBytes);
    this.#listener = listener;
    this.#socket = openSocket(url, this);
    this.#socket.write(encodeHttp(request));
  }

  cancel(): void {
    this.#isOver = true;
    this.#cancelWait?.();
    this.#socket.destroy();
  }

  connected(): void {
    this.mayHaveArrived = true;
  }

  data(chunk: Buffer): void {
    if (this.#response) this.#refuseSurplus(chunk);
    else this.#read(chunk);
  }

  closed(error?: NodeJS.ErrnoException): void {
    if (this.#response) return this.#end({ kind: "response", response: this.#response });
    if (!this.mayHaveArrived) return this.#end(unreached(error));
    if (!error) this.#read();
    const when = this.reader.part === "nothing" ? "with no response" : "in the middle of the response";
    this.#end({ kind: "broken", reason: lostConnection(`${error ? `failed (${error.code})` : "was closed"} ${when}`) });
  }

  #read(chunk?: Buffer): void {
    let response: HttpResponse | undefined;
    try {
      response = this.reader.push(chunk);
      if (!this.#isOver) this.#listener.progress?.(this.reader);
    } catch (error) {
      if (!(error instanceof BadResponse)) throw error;
      return this.#end({ kind: "failed", reason: error.reason });
    }
    if (!response || this.#isOver) return;
    if (chunk && !response.isCutShort) this.#awaitEnd(response);
    else this.#end({ kind: "response", response });
  }

  /** The socket is read to its end, so that surplus bytes are found however they were written. */
  #awaitEnd(response: HttpResponse): void {
    if (this.reader.unread.length > 0) return this.#refuseSurplus(this.reader.unread);
    this.#response = response;
    this.#cancelWait = startDeadline(LONGEST_END_MS, () => this.closed());
    this.#socket.end();
  }

  #refuseSurplus(bytes: Buffer): void {
    const message = `more bytes came after the end of the response: ${preview(bytes.toString("latin1"), 80)}`;
    this.#end({ kind: "failed", reason: { kind: "protocol", message } });
  }

  #end(outcome: HttpOutcome): void {
    if (this.#isOver) return;
    this.cancel();
    this.#listener.done(outcome);
  }
}
