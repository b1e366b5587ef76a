import { styleText } from "node:util";
import { clip, printable } from "../base/text.ts";
import { standardOutput, withoutCiCommands } from "../files/output.ts";
import type { Output, Stream, Streams } from "../model/reporter.ts";

/** Writes whole lines to standard output at once. They may be styled, so users' text in them must be `printable` already. */
export function print(io: Streams, text: string): void {
  const output = standardOutput(io);
  output.write(text);
  output.commit();
}

/** As `print`, to standard error. */
export function printToStderr(io: Streams, text: string): void {
  io.stderr.write(withoutCiCommands(text));
}

export function printWarning(io: Streams, message: string): void {
  printToStderr(io, `warning: ${printable(message)}\n`);
}

export type StyleName = "bold" | "dim" | "red" | "green" | "yellow";

/** Makes text safe to print, and styles it where the output is a terminal that wants colour. */
export type Styler = (style: StyleName, text: string) => string;

export function stylerFor(output: Pick<Output, "file" | "io">): Styler {
  return output.file === undefined && output.io.stdout.fd === 1
    ? (style, text) => styleText(style, printable(text), { stream: process.stdout })
    : (_, text) => printable(text);
}

const REDRAW_MS = 80;

/** One line on stderr that is rewritten in place, and only on a terminal. */
export class ProgressLine {
  readonly #stream: Stream;
  readonly #isLive: boolean;
  #drawnAt = 0;

  constructor({ stderr }: Streams) {
    this.#stream = stderr;
    this.#isLive = stderr.isTTY === true && process.env.TERM !== "dumb";
  }

  update(text: () => string): void {
    if (!this.#isLive || Date.now() - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = Date.now();
    this.#stream.write(`\r\u001b[2K${clip(printable(text()), (this.#stream.columns || 80) - 1)}`);
  }

  clear(): void {
    if (this.#drawnAt > 0) this.#stream.write("\r\u001b[2K");
    this.#drawnAt = 0;
  }
}

/** Joins items with commas into lines no wider than `width`, each after `margin`. */
export function wrapList(items: readonly string[], margin: string, width = 110): string[] {
  const lines: string[] = [];
  for (const [index, item] of items.entries()) {
    const text = index < items.length - 1 ? `${item},` : item;
    const last = lines.at(-1);
    if (last !== undefined && last.length + text.length < width) lines[lines.length - 1] = `${last} ${text}`;
    else lines.push(margin + text);
  }
  return lines;
}
