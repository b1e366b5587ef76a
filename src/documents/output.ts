import { checkLength } from "./frame.ts";

/** A document's text as it is made. It keeps its history, so that it does not matter when a reader arrives. */
export class OutputHistory implements AsyncIterable<string> {
  readonly #chunks: string[] = [];
  #length = 0;
  #isClosed = false;
  #waiting: (() => void)[] = [];

  get text(): string {
    return this.#chunks.join("");
  }

  write(chunk: string): void {
    if (this.#isClosed || chunk === "") return;
    checkLength(this.#length + chunk.length);
    this.#length += chunk.length;
    this.#chunks.push(chunk);
    this.#wake();
  }

  /** `last` is exempt from the limit on length, since it may tell of that very limit. */
  close(last = ""): void {
    if (last && !this.#isClosed) this.#chunks.push(last);
    this.#isClosed = true;
    this.#wake();
  }

  #wake(): void {
    for (const resume of this.#waiting.splice(0)) resume();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string, string> {
    for (let read = 0; read < this.#chunks.length || !this.#isClosed; ) {
      if (read < this.#chunks.length) yield this.#chunks[read++] as string;
      else await new Promise<void>((resume) => this.#waiting.push(resume));
    }
    return this.text;
  }
}
