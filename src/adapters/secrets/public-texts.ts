import { readFileSync } from "node:fs";
import { isFile } from "../../base/paths.ts";

const WORD = /[\w-]+/g;

/** What is written out in a suite's files. They are read only once a secret turns up somewhere. */
export class PublicTexts {
  readonly #files: () => Iterable<string>;
  readonly #answers = new Map<string, boolean>();
  #written: { text: string; words: ReadonlySet<string> } | undefined;

  constructor(files: () => Iterable<string>) {
    this.#files = files;
  }

  /** A part of a longer word is not written out. */
  has(text: string): boolean {
    if (!this.#answers.has(text)) this.#answers.set(text, this.#search(text));
    return this.#answers.get(text) as boolean;
  }

  #search(text: string): boolean {
    if (!this.#written) {
      const all = [...new Set(this.#files())]
        .filter(isFile)
        .map((file) => readFileSync(file, "utf8"))
        .join("\n");
      this.#written = { text: all, words: new Set(all.match(WORD)) };
    }
    const { text: all, words } = this.#written;
    return words.has(text) || ((text.match(WORD) ?? []).every((word) => words.has(word)) && all.includes(text));
  }
}
