import { appendFileSync, existsSync, mkdirSync, truncateSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readBytes } from "../../files/read.ts";
import { JournalError } from "../errors.ts";
import type { JournalEvent, JournalStream } from "./events.ts";

const LF = 10;
/** A file that holds no event, nor the start of one, is not a journal, and nothing is cut off it. */
const EVENT_START = '{"type":"';

/** A journal in memory. */
export class InMemoryStream implements JournalStream {
  readonly #events: unknown[];

  constructor(events: readonly unknown[] = []) {
    this.#events = structuredClone([...events]);
  }

  readAll(): JournalEvent[] {
    return structuredClone(this.#events) as JournalEvent[];
  }

  append(event: JournalEvent): void {
    this.#events.push(structuredClone(event));
  }
}

/** A journal in a JSON Lines file, which is made at the first event. Each is written before the run goes on. */
export class FileStream implements JournalStream {
  readonly name: string;
  /** Absolute, since a document may change the working directory. */
  readonly #path: string;
  /** Readies the file for a new line. It waits for the first event, so that only reading changes nothing. */
  #prepare: (() => void) | undefined;

  constructor(path: string) {
    this.name = path;
    this.#path = resolve(path);
    this.#prepare = () => mkdirSync(dirname(this.#path), { recursive: true });
  }

  readAll(): unknown[] {
    if (!existsSync(this.#path)) return [];
    const bytes = readBytes(this.#path);
    const lines = new TextDecoder().decode(bytes).split("\n");
    const events: unknown[] = [];
    if (lines.at(-1) !== "") this.#prepare = () => appendFileSync(this.#path, "\n");
    const last = lines.findLastIndex((line) => line.trim() !== "");
    for (const [index, line] of lines.entries()) {
      try {
        if (line.trim() !== "") events.push(JSON.parse(line));
      } catch {
        if (index < last || !(line.startsWith(EVENT_START) || EVENT_START.startsWith(line) || events.length > 0))
          throw new JournalError(
            `${this.name}:${index + 1}: this line of the journal is not JSON. Start a new journal.`,
          );
        this.#prepare = () => truncateSync(this.#path, startOfLine(bytes, index));
      }
    }
    return events;
  }

  append(event: JournalEvent): void {
    this.#prepare?.();
    this.#prepare = undefined;
    appendFileSync(this.#path, `${JSON.stringify(event)}\n`);
  }
}

function startOfLine(bytes: Buffer, index: number): number {
  let start = 0;
  for (let line = 0; line < index; line++) start = bytes.indexOf(LF, start) + 1;
  return start;
}
