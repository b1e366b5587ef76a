import type { Writable } from "node:stream";
import { overLimit } from "../../wire.ts";
import type { Outgoing } from "./channel.ts";
import type { FrameReader, Framing } from "./framing.ts";
import type { Inbox } from "./inbox.ts";

/** Turns a stream's bytes into messages, and messages into its bytes. */
export class FramedStream {
  hint: string | undefined;
  readonly #framing: Framing;
  readonly #inbox: Inbox;
  readonly #reader: FrameReader;

  constructor(framing: Framing, inbox: Inbox, maxBytes: number) {
    this.#framing = framing;
    this.#inbox = inbox;
    this.#reader = framing.reader(maxBytes, {
      line(text, isUtf8) {
        const decoded = framing.decode(text, isUtf8);
        if (decoded.ok) inbox.add(decoded.value, Buffer.byteLength(text));
        else inbox.broken ??= decoded.error;
      },
      overflow: () => (inbox.broken ??= overLimit(maxBytes)),
      misframed: (message) => (inbox.broken ??= { kind: "protocol", message }),
    });
  }

  get unfinished(): string | undefined {
    return this.#reader.unfinished();
  }

  push(chunk: Buffer): void {
    if (!this.#inbox.broken) this.#reader.push(chunk);
  }

  /** The stream has ended as the peer meant it to. A message that is cut off by a crash is that crash. */
  end(): void {
    this.#reader.end();
    const message = this.unfinished;
    if (message !== undefined) this.#inbox.broken ??= { kind: "protocol", message };
  }

  write(stream: Writable | null | undefined, outgoing: Outgoing): void {
    if (stream?.writableEnded) throw new TypeError("an earlier step closed the peer's input");
    if ("text" in outgoing) this.hint ??= this.#framing.hintFor?.(outgoing.text);
    stream?.write(this.#framing.frame("text" in outgoing ? outgoing.text : this.#framing.encode(outgoing.message)));
  }
}
