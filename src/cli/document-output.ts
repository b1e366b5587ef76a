import { printableLines } from "../base/text.ts";
import { standardOutput } from "../files/output.ts";
import type { Streams } from "../model/reporter.ts";
import { type Styler, stylerFor } from "../report/terminal.ts";

const LINE = /[^\n]*\n|[^\n]+/g;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;

/** Makes a document fit to be read: one blank line at a time outside fences, no control characters, and some colour. */
class Tidier {
  readonly #styled: Styler;
  readonly #isTerminal: boolean;
  #fence: string | undefined;
  #wasBlank = false;

  constructor(io: Streams) {
    this.#styled = stylerFor({ io });
    this.#isTerminal = io.stdout.isTTY === true;
  }

  /** `line` comes with its line end, if it has one. */
  tidy(line: string): string {
    const text = line.replace(/\r?\n$/, "");
    const isInFence = this.#fence !== undefined;
    if (this.#fence === undefined) this.#fence = FENCE.exec(text)?.[1];
    else if (text.trim().startsWith(this.#fence) && /^[`~]+$/.test(text.trim())) this.#fence = undefined;
    const isBlank = !isInFence && text.trim() === "";
    const isRepeat = isBlank && this.#wasBlank;
    this.#wasBlank = isBlank;
    if (isRepeat) return "";
    const safe = printableLines(text);
    return (isBlank ? "" : isInFence ? safe : this.#coloured(safe)) + line.slice(text.length);
  }

  #coloured(text: string): string {
    if (!this.#isTerminal) return text;
    if (text.startsWith("> ✓")) return this.#styled("green", text);
    if (text.startsWith("> ✗") || text.includes("<!-- ERROR")) return this.#styled("red", text);
    return /^#{1,6} /.test(text) ? this.#styled("bold", text) : text;
  }
}

/** Writes a document to standard output as it is made, in whole lines, through `hide`. `raw` changes nothing else. */
export function documentPrinter(
  io: Streams,
  raw: boolean,
  hide: (text: string) => string,
): { write(chunk: string): void; end(): void } {
  const tidier = new Tidier(io);
  const output = standardOutput(io);
  const print = (lines: string): void =>
    raw ? output.writeVerbatim(hide(lines)) : output.write(hide(lines).replace(LINE, (line) => tidier.tidy(line)));
  let unfinished = "";
  return {
    write(chunk) {
      // A secret may have several lines, so a chunk is not cut.
      unfinished += chunk;
      if (!chunk.endsWith("\n")) return;
      print(unfinished);
      unfinished = "";
    },
    end() {
      print(unfinished);
      output.commit();
    },
  };
}
