import type { Socket } from "node:net";
import { setImmediate } from "node:timers";
import { withTimeout } from "../../../base/deadline.ts";
import type { ErrorReason } from "../../../model/adapter.ts";
import { type Child, describeExit } from "../../../process/child.ts";
import { type Channel, type ChannelOwner, type Outgoing, SERVER_SETTLING } from "./channel.ts";
import { FramedStream } from "./framed-stream.ts";
import type { Framing } from "./framing.ts";

/** Dropping a socket at once would reset it, which many a sound server does not expect. */
const HANG_UP_MS = 100;

/** A connection that has just been made. */
export interface SocketEnd {
  socket: Socket;
  url: URL;
  program: Child | undefined;
}

/** What the protocols on a socket share: how it ends. */
export abstract class SocketChannel implements Channel {
  readonly program: Child | undefined;
  gone: ErrorReason | undefined;
  closed: unknown;
  protected readonly socket: Socket;
  protected readonly owner: ChannelOwner;
  readonly #socketClosed: Promise<unknown>;

  constructor({ socket, program }: SocketEnd, owner: ChannelOwner) {
    this.program = program;
    this.socket = socket;
    this.owner = owner;
    this.#socketClosed = new Promise((resolve) => socket.on("close", resolve));
    program?.process.on("close", this.#onExit);
  }

  get isClosing(): boolean {
    return !this.gone && (this.closed !== undefined || this.program?.hasExited === true);
  }

  abstract close(): void;

  async hangUp(): Promise<void> {
    this.program?.process.off("close", this.#onExit);
    this.close();
    await this.dropSoon();
  }

  protected async dropSoon(): Promise<void> {
    if (!this.owner.inbox.broken) await withTimeout(HANG_UP_MS, this.#socketClosed);
    this.socket.destroy();
  }

  /** A crash closes the socket before we hear of the exit, so the server is given a moment to show which this is. */
  protected onClosed(closed: unknown, message: string, unlessCrashed?: () => void): void {
    this.closed = closed;
    const settled = (): void => {
      const exit = this.program?.exit;
      const hasCrashed = exit && !(exit.kind === "code" && exit.code === 0);
      if (!hasCrashed) unlessCrashed?.();
      this.gone = hasCrashed ? describeExit(exit) : { kind: "crash", message, cause: { kind: "connection" } };
      this.owner.changed();
    };
    if (this.program) this.program.onceIdle(SERVER_SETTLING, settled);
    else settled();
  }

  readonly #onExit = (): void => void setImmediate(this.owner.changed);
}

export class TcpChannel extends SocketChannel {
  readonly #stream: FramedStream;

  constructor(end: SocketEnd, owner: ChannelOwner, framing: Framing, maxBytes: number) {
    super(end, owner);
    this.#stream = new FramedStream(framing, owner.inbox, maxBytes);
    end.socket
      .on("data", (chunk: Buffer) => {
        this.#stream.push(chunk);
        if (owner.inbox.broken) end.socket.pause();
        owner.changed();
      })
      .on("close", () => this.onClosed(true, "the peer closed the connection", () => this.#stream.end()));
  }

  get unfinished(): string | undefined {
    return this.#stream.unfinished;
  }

  get hint(): string | undefined {
    return this.#stream.hint;
  }

  write(outgoing: Outgoing): void {
    // A socket ends our side when the other has ended, which no step has done.
    if (!this.socket.readableEnded) this.#stream.write(this.socket, outgoing);
  }

  close(): void {
    this.socket.end();
  }
}
