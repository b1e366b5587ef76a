import { standardOutput } from "../files/output.ts";
import { printableLines } from "../model/text.ts";
import { painterFor } from "../report/terminal.ts";

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;

/** Makes a document fit to be read: one blank line at a time outside fences, no control characters, and some colour. */
class Tidier {
  readonly #paint = painterFor({});
  #fence: string | undefined;
  #wasBlank = false;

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
    // CI takes a line that starts with `::` for a command.
    const safe = printableLines(text).replace(/^(\s*)::/, "$1│ ::");
    return (isBlank ? "" : isInFence ? safe : this.#styled(safe)) + line.slice(text.length);
  }

  #styled(text: string): string {
    if (!process.stdout.isTTY) return text;
    if (text.startsWith("> ✓")) return this.#paint("green", text);
    if (text.startsWith("> ✗") || text.includes("<!-- ERROR")) return this.#paint("red", text);
    return /^#{1,6} /.test(text) ? this.#paint("bold", text) : text;
  }
}

/** Writes a document to standard output as it is made. `raw` leaves every character as it is. */
export async function printDocument(chunks: AsyncIterable<string>, raw: boolean): Promise<void> {
  const output = standardOutput();
  const tidier = new Tidier();
  let unfinished = "";
  for await (const chunk of chunks) {
    if (raw) output.write(chunk);
    else {
      for (const part of chunk.split(/(?<=\n)/)) {
        unfinished += part;
        if (!part.endsWith("\n")) continue;
        output.write(tidier.tidy(unfinished));
        unfinished = "";
      }
    }
  }
  if (unfinished) output.write(tidier.tidy(unfinished));
  output.commit();
}
