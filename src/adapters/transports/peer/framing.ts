import { isUtf8 } from "node:buffer";
import type { Attempt } from "../../../base/attempt.ts";
import { preview } from "../../../base/text.ts";
import type { ErrorReason } from "../../../model/adapter.ts";
import { decodeText, toLine } from "../../wire.ts";
import { type LineEvents, LineSplitter } from "../line-splitter.ts";
import { toTextLine } from "./outgoing.ts";

export interface FrameEvents extends LineEvents {
  /** Nothing follows this. */
  misframed(what: string): void;
}

export interface FrameReader {
  push(chunk: Buffer): void;
  /** The output has ended as the peer meant it to. */
  end(): void;
  /** Describes a message that has begun and not ended. */
  unfinished(): string | undefined;
}

/** What a message is in a stream of bytes. */
export interface Framing {
  /** The text of a message. Throws where the value can be none. */
  encode(message: unknown): string;
  decode(text: string, isUtf8: boolean): Attempt<unknown, ErrorReason>;
  frame(body: string): string;
  /** Why a peer may wait for more after this raw text. */
  hintFor?(text: string): string | undefined;
  reader(maxBytes: number, events: FrameEvents): FrameReader;
}

const LF = 10;
const LONGEST_HEADER = 8 * 1024;
const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]+):([\t\x20-\x7e]*)\r\n$/;

const AS_JSON = { encode: (message: unknown) => toLine(message).slice(0, -1), decode: decodeText };

function textLines(lineBreak: "\n" | "\r\n"): Framing {
  const malformed = (what: string, line: string): Attempt<never, ErrorReason> => ({
    ok: false,
    error: { kind: "protocol", message: `a line ${what}: ${preview(line, 80)}` },
  });
  return {
    encode: toTextLine,
    decode(line, isText) {
      if (!isText) return malformed("is not UTF-8", line);
      if (lineBreak === "\n") return { ok: true, value: line };
      return line.endsWith("\r") ? { ok: true, value: line.slice(0, -1) } : malformed("ends with LF, not CRLF", line);
    },
    frame: (body) => (body.endsWith("\n") ? body : body + lineBreak),
    hintFor: (text) =>
      lineBreak === "\r\n" && /(?<!\r)\n/.test(text) ? "sendText wrote a line that ends in LF, not CRLF" : undefined,
    reader(maxBytes, events) {
      const lines = new LineSplitter(maxBytes, events, "all");
      return {
        push: (chunk) => lines.push(chunk),
        end() {},
        unfinished: () =>
          lines.unfinishedBytes > 0 ? `a line lacks its line break: ${preview(lines.unfinishedStart, 80)}` : undefined,
      };
    },
  };
}

const jsonLines: Framing = {
  ...AS_JSON,
  frame: (body) => (body.endsWith("\n") ? body : `${body}\n`),
  reader(maxBytes, events) {
    const line: LineEvents["line"] = (text, isText) => void (text.trim() !== "" && events.line(text, isText));
    const lines = new LineSplitter(maxBytes, { ...events, line }, "all");
    return {
      push: (chunk) => lines.push(chunk),
      end: () => lines.end(),
      unfinished: () => (lines.unfinishedBytes > 0 ? "a message lacks its line break" : undefined),
    };
  },
};

/** Each header line is checked as it ends, so that output in another framing is told at once, and not by a timeout. */
class ContentLengthReader implements FrameReader {
  readonly #maxBytes: number;
  readonly #events: FrameEvents;
  #state: "header" | "body" | "broken" = "header";
  #parts: Buffer[] = [];
  #held = 0;
  #headerBytes = 0;
  #length: number | undefined;

  constructor(maxBytes: number, events: FrameEvents) {
    this.#maxBytes = maxBytes;
    this.#events = events;
  }

  push(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0 && this.#state !== "broken"; ) {
      const isBody = this.#state === "body";
      const wanted = isBody ? (this.#length as number) - this.#held : rest.indexOf(LF) + 1 || Infinity;
      const part = rest.subarray(0, wanted);
      rest = rest.subarray(part.length);
      this.#parts.push(part);
      this.#held += part.length;
      if (!isBody) this.#headerBytes += part.length;
      if (this.#headerBytes > LONGEST_HEADER)
        this.#fail(`a header has no end: ${preview(this.#take().toString(), 80)}`);
      else if (part.length === wanted) isBody ? this.#endBody() : this.#endHeaderLine(this.#take().toString());
    }
  }

  end(): void {}

  unfinished(): string | undefined {
    if (this.#state === "body") return `a message has ${this.#held} bytes, and its Content-Length is ${this.#length}`;
    return this.#headerBytes > 0 ? "a header lacks the blank line that ends it" : undefined;
  }

  #take(): Buffer {
    this.#held = 0;
    return Buffer.concat(this.#parts.splice(0));
  }

  #fail(what: string): void {
    this.#state = "broken";
    this.#events.misframed(what);
  }

  #endHeaderLine(line: string): void {
    if (line === "\r\n") return this.#endHeader();
    const [, name, value = ""] = HEADER_LINE.exec(line) ?? [];
    if (name === undefined) return this.#fail(`expected a header line, "Name: value\\r\\n", got ${preview(line, 80)}`);
    if (name.toLowerCase() !== "content-length") return;
    if (!/^\d+$/.test(value.trim()) || (this.#length ?? Number(value)) !== Number(value))
      return this.#fail(`expected one Content-Length, a count of bytes, got ${preview(line, 80)}`);
    this.#length = Number(value);
  }

  #endHeader(): void {
    if (this.#length === undefined) return this.#fail("a header has no Content-Length");
    this.#state = this.#length > this.#maxBytes ? "broken" : "body";
    if (this.#state === "broken") this.#events.overflow();
    else if (this.#length === 0) this.#endBody();
  }

  #endBody(): void {
    const body = this.#take();
    this.#state = "header";
    this.#headerBytes = 0;
    this.#length = undefined;
    this.#events.line(body.toString(), isUtf8(body));
  }
}

const contentLength: Framing = {
  ...AS_JSON,
  frame: (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  reader: (maxBytes, events) => new ContentLengthReader(maxBytes, events),
};

export const FRAMINGS = { jsonLines, contentLength, lines: textLines("\n"), crlfLines: textLines("\r\n") };
