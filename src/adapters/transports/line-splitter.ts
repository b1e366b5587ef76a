import { isUtf8 } from "node:buffer";

const LF = 10;
const OPEN_BRACE = 123;
const LOG_SAMPLE_BYTES = 4096;

export interface LineEvents {
  /** In a line that is not UTF-8, U+FFFD stands for each bad byte. */
  line(text: string, isUtf8: boolean): void;
  /** A line that could be a reply went past the limit. Nothing follows this. */
  overflow(): void;
}

/** Cuts bytes into lines in bounded memory. Where only `objects` count, only the start of any other long line is kept. */
export class LineSplitter {
  readonly #maxBytes: number;
  readonly #events: LineEvents;
  readonly #counted: "objects" | "all";
  #parts: Buffer[] = [];
  #length = 0;
  #overflowed = false;

  constructor(maxBytes: number, events: LineEvents, counted: "objects" | "all" = "objects") {
    this.#counted = counted;
    this.#maxBytes = maxBytes;
    this.#events = events;
  }

  /** The length of the line that has begun and not ended. */
  get unfinishedBytes(): number {
    return this.#length;
  }

  get unfinishedStart(): string {
    return this.#parts[0]?.toString("utf8", 0, LOG_SAMPLE_BYTES) ?? "";
  }

  push(chunk: Buffer): void {
    let start = 0;
    const last = chunk.lastIndexOf(LF);
    while (start <= last && !this.#overflowed) {
      // Decoding all the whole lines at once is much quicker than one by one.
      if (this.#length === 0 && last - start <= this.#maxBytes && isUtf8(chunk.subarray(start, last))) {
        for (const line of chunk.toString("utf8", start, last).split("\n")) this.#events.line(line, true);
        start = last + 1;
      } else {
        const end = chunk.indexOf(LF, start);
        this.#hold(chunk.subarray(start, end));
        if (this.#length > 0) this.end();
        else this.#events.line("", true);
        start = end + 1;
      }
    }
    this.#hold(chunk.subarray(start));
  }

  /** Hands over a last line that has no line break. */
  end(): void {
    if (this.#length === 0 || this.#overflowed) return;
    const bytes = Buffer.concat(this.#parts);
    this.#parts = [];
    this.#length = 0;
    this.#events.line(bytes.toString(), isUtf8(bytes));
  }

  #hold(part: Buffer): void {
    if (part.length === 0 || this.#overflowed) return;
    const first = this.#parts[0] ?? part;
    const mayBeReply =
      this.#counted === "all" || first[0] === OPEN_BRACE || /^\s*(\{|$)/.test(first.toString("utf8", 0, 64));
    if (mayBeReply || this.#length < LOG_SAMPLE_BYTES) this.#parts.push(part);
    this.#length += part.length;
    if (!mayBeReply || this.#length <= this.#maxBytes) return;
    this.#overflowed = true;
    this.#parts = [];
    this.#events.overflow();
  }
}
