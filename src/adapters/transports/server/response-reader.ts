import { formatBytes } from "../../../base/limits.ts";
import { preview } from "../../../base/text.ts";
import type { ErrorReason } from "../../../model/adapter.ts";
import { overLimit } from "../../wire.ts";
import { EventReader, isEventStream } from "./event-stream.ts";
import type { HttpRequest } from "./request.ts";

const [LF, CR] = [10, 13];
const LONGEST_HEAD = 1024 * 1024;
const STATUS_LINE = /^HTTP\/1\.[01] ([1-9]\d\d)(?: [^\n]*)?\r?\n/;
const HEADER_LINE = /([\w!#$%&'*+.^`|~-]+):[ \t]*(?![ \t])((?:[^\0\r\n]*[^\0\r\n \t])?)[ \t]*\r?\n/y;
const BLANK_LINE = /(?:^|\n)\r?\n/;
const NOTHING: Buffer = Buffer.alloc(0);

type Fields = Record<string, string | string[] | undefined>;

export interface ResponseHead {
  status: number;
  /** By name, in lower case. Repeats are joined with commas, except in `set-cookie`, which is a list. */
  headers: Fields;
}

export interface HttpResponse extends ResponseHead {
  /** Undefined where `take: 0` left it unread. */
  body: Buffer | undefined;
  trailers?: Fields;
  /** More may follow that we do not want. After any other response, a further byte is a fault. */
  isCutShort: boolean;
}

/** The bytes are no HTTP response, or are more than we take. */
export class BadResponse {
  readonly reason: ErrorReason;

  constructor(reason: ErrorReason) {
    this.reason = reason;
  }
}

function malformed(what: string, text: string): BadResponse {
  return new BadResponse({ kind: "protocol", message: `the response ${what}: ${preview(text, 80)}` });
}

/** `lines` end with a blank one. A line that begins with a space continues the one before it. */
function parseFields(lines: string, kind: "header" | "trailer"): Fields {
  const text = /\n[ \t]/.test(lines) ? lines.replace(/\r?\n[ \t]+/g, " ") : lines;
  const headers: Fields = Object.create(null);
  for (let at = 0; text.length - at > "\r\n".length; at = HEADER_LINE.lastIndex) {
    HEADER_LINE.lastIndex = at;
    const found = HEADER_LINE.exec(text);
    if (!found) throw malformed(`has a line that is not a ${kind}`, text.slice(at));
    const name = (found[1] as string).toLowerCase();
    const value = found[2] as string;
    const earlier = headers[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else headers[name] = name === "set-cookie" ? [value] : earlier === undefined ? value : `${earlier}, ${value}`;
  }
  return headers;
}

/** Throws `BadResponse` where an event stream cannot be read as it comes. */
export function refuseCompressedEvents({ headers }: ResponseHead): void {
  if (/^(identity)?$/i.test(String(headers["content-encoding"] ?? ""))) return;
  const message = "a compressed event stream can only be read whole. Ask for it with Accept-Encoding: identity";
  throw new BadResponse({ kind: "limit", message });
}

/** Each yield waits for more bytes. */
type Reading<T> = Generator<void, T>;

/** Reads one HTTP/1.1 response, framed as RFC 9112 says, from bytes that come in any pieces. */
export class ResponseReader {
  /** What has come and is not part of the response so far. */
  unread = NOTHING;
  /** How far it has got. */
  part: "nothing" | "head" | "body" | "events" = "nothing";
  /** That of the final response, once it is whole. */
  head: ResponseHead | undefined;
  /** The events so far, where the request has a `take`. */
  take: { reader: EventReader; count: number } | undefined;
  readonly #reading: Reading<HttpResponse>;
  readonly #maxBytes: number;
  #at = 0;
  #isEnded = false;
  #body = NOTHING;
  #size = 0;

  constructor(request: HttpRequest, maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#reading = this.#response(request);
  }

  /** As much of the body as has come. */
  get body(): Buffer {
    return this.#size === this.#body.length ? this.#body : this.#body.subarray(0, this.#size);
  }

  /** Gives the response once it is whole. No `chunk` means the end of the input. Throws `BadResponse`. */
  push(chunk?: Buffer): HttpResponse | undefined {
    if (!chunk) this.#isEnded = true;
    else this.unread = this.unread.length === 0 ? chunk : Buffer.concat([this.unread, chunk]);
    if (chunk && this.part === "nothing") this.part = "head";
    const response = this.#reading.next().value ?? undefined;
    this.unread = this.#at === this.unread.length ? NOTHING : this.unread.subarray(this.#at);
    this.#at = 0;
    return response;
  }

  *#response({ method, take }: HttpRequest): Reading<HttpResponse> {
    let head = yield* this.#head();
    while (head.status < 200 && head.status !== 101) head = yield* this.#head();
    this.head = head;
    const { status, headers } = head;
    const { "content-length": length, "transfer-encoding": coding } = headers;
    const isTunnel = status === 101 || (method === "CONNECT" && status < 300);
    if (isTunnel || method === "HEAD" || status === 204 || status === 304)
      return { status, headers, body: NOTHING, isCutShort: isTunnel };
    this.part = isEventStream(headers["content-type"]) ? "events" : "body";
    if (coding && length) throw malformed("has a Content-Length beside its Transfer-Encoding", String(coding));
    if (take === 0 && this.part === "body" && length === undefined)
      return { status, headers, body: undefined, isCutShort: true };
    if (this.part === "events" && take !== undefined) {
      if (take > 0) refuseCompressedEvents(head);
      this.take = { reader: new EventReader(), count: take };
    }
    let trailers: Fields | undefined;
    if (coding && /(^|[ ,])chunked$/i.test(String(coding))) trailers = yield* this.#chunks();
    else yield* this.#bytes(length === undefined ? Infinity : this.#lengthIn(String(length)));
    const isCutShort = this.#hasEnough();
    const body = isCutShort ? this.body.subarray(0, this.take?.reader.offset) : this.body;
    return { status, headers, body, trailers, isCutShort };
  }

  #lengthIn(value: string): number {
    const [, digits] = /^(\d+)(?:, *\1)*$/.exec(value) ?? [];
    if (digits === undefined) throw malformed("has a Content-Length that is not one number", value);
    return Number(digits);
  }

  *#head(): Reading<ResponseHead> {
    // Some other protocol may never send a blank line.
    const text = yield* this.#block((start) => !"HTTP/1.".startsWith(start.slice(0, "HTTP/1.".length)));
    const [line, status] = STATUS_LINE.exec(text) ?? [];
    if (!line) throw malformed("does not begin with an HTTP/1.1 status line", text);
    return { status: Number(status), headers: parseFields(text.slice(line.length), "header") };
  }

  /** The lines through the next blank one, or all that has come if that is hopeless already. */
  *#block(isHopeless?: (start: string) => boolean): Reading<string> {
    for (; ; yield) {
      const text = this.unread.toString("latin1", this.#at);
      const blank = BLANK_LINE.exec(text);
      const length = blank ? blank.index + blank[0].length : text.length;
      this.#limitHead(length);
      if (!blank && !isHopeless?.(text)) continue;
      this.#at += length;
      return text.slice(0, length);
    }
  }

  *#line(): Reading<string> {
    let end: number;
    while ((end = this.unread.indexOf(LF, this.#at)) < 0) {
      this.#limitHead(this.unread.length - this.#at);
      yield;
    }
    const line = this.unread.toString("latin1", this.#at, this.unread[end - 1] === CR ? end - 1 : end);
    this.#at = end + 1;
    return line;
  }

  #limitHead(size: number): void {
    if (size <= LONGEST_HEAD) return;
    const message = `the response's headers are over the limit of ${formatBytes(LONGEST_HEAD)}`;
    throw new BadResponse({ kind: "limit", message });
  }

  /** Gives the trailers, if there are any. */
  *#chunks(): Reading<Fields | undefined> {
    while (!this.#hasEnough()) {
      const line = yield* this.#line();
      if (!/^[\da-f]+[ \t]*(;|$)/i.test(line)) throw malformed("has a chunk with no size", line);
      const size = Number.parseInt(line, 16);
      if (size === 0) {
        const lines = yield* this.#block();
        return lines.length > "\r\n".length ? parseFields(lines, "trailer") : undefined;
      }
      yield* this.#bytes(size);
      const rest = this.#hasEnough() ? "" : yield* this.#line();
      if (rest !== "") throw malformed("has a chunk that is longer than its size", rest);
    }
    return undefined;
  }

  /** `Infinity` reads to the end of the input. */
  *#bytes(count: number): Reading<void> {
    for (let left = count; ; yield) {
      const end = Math.min(this.unread.length, this.#at + left);
      this.#append(this.unread.subarray(this.#at, end));
      left -= end - this.#at;
      this.#at = end;
      if (this.#hasEnough() || left === 0 || (left === Infinity && this.#isEnded)) return;
    }
  }

  /** One buffer that doubles, since a list of an endless body's tiny chunks would outgrow the body many times. */
  #append(piece: Buffer): void {
    const size = this.#size + piece.length;
    if (size > this.#maxBytes) throw new BadResponse(overLimit(this.#maxBytes));
    if (this.#size === 0) this.#body = piece;
    else {
      if (size > this.#body.length) this.#body = Buffer.concat([this.#body], Math.min(2 * size, this.#maxBytes));
      piece.copy(this.#body, this.#size);
    }
    this.#size = size;
  }

  #hasEnough(): boolean {
    return this.take?.reader.read(this.body, this.take.count) ?? false;
  }
}
