import { withoutByteOrderMark } from "../../../base/utf8.ts";

const [LF, CR] = [10, 13];

export interface StreamEvent {
  event: string;
  data: string;
  /** The last that the stream gave, in this event or before it. */
  id?: string;
  retry?: number;
}

export function isEventStream(contentType: unknown): boolean {
  return typeof contentType === "string" && /^text\/event-stream\s*(;|$)/i.test(contentType);
}

/** Reads server-sent events as the HTML standard says: a block with no data, or with no blank line after it, is none. */
export class EventReader {
  readonly events: StreamEvent[] = [];
  /** How much of the body has been read. */
  offset = 0;
  /** The last reconnection time that the stream gave. */
  retry: number | undefined;
  #lineStart = 0;
  #fields: Partial<StreamEvent> = {};

  /** `body` is all that has come so far. Stops right after event number `most`, and tells whether it got there. */
  read(body: Buffer, most = Infinity): boolean {
    while (this.offset < body.length && this.events.length < most) {
      const at = this.offset++;
      if (body[at] !== LF && body[at] !== CR) continue;
      const line = body.toString("utf8", this.#lineStart, at);
      const isRestOfLineBreak = body[at] === LF && body[at - 1] === CR;
      if (!isRestOfLineBreak) this.#readLine(this.#lineStart === 0 ? withoutByteOrderMark(line) : line);
      if (body[at] === CR && body[at + 1] === LF) this.offset++;
      this.#lineStart = this.offset;
    }
    return this.events.length >= most;
  }

  #readLine(line: string): void {
    const fields = this.#fields;
    const [, name, value = ""] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
    if (line === "") {
      const { event, data, ...rest } = fields;
      if (data !== undefined) this.events.push({ event: event || "message", data, ...rest });
      this.#fields = data === undefined ? rest : rest.id ? { id: rest.id } : {};
    } else if (name === "data") fields.data = fields.data === undefined ? value : `${fields.data}\n${value}`;
    else if (name === "event" || (name === "id" && !value.includes("\0"))) fields[name] = value;
    else if (name === "retry" && /^\d{1,15}$/.test(value)) fields.retry = this.retry = Number(value);
  }
}
