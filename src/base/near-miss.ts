import { nearest } from "./suggest.ts";

// Every measure of likeness that refuses something is here, and architecture.md lists where each is used. Call one only where
// the mistake would otherwise pass, and name the way out. For a mere hint, `nearest` will do.

const SHORTEST_MISSPELLED = 4;
const SHORTEST_LONG_DIRECTIVE = "$regex".length;

export function withoutCaseOrDashes(name: string): string {
  return name.toLowerCase().replace(/(?<!\d)[-_\s]|[-_\s](?!\d)/g, "");
}

/** For names that users choose: one edit apart, case, punctuation and a plural aside, and never with other numbers, as `utf8` is to `utf7`. */
export function misspellingOf(word: string, names: Iterable<string>): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_.\s]/g, "");
  const singular = (name: string): string => plain(name).replace(/ies$/, "y");
  const digits = (name: string): string => name.replace(/\D/g, "");
  const mostEdits = word.length < SHORTEST_MISSPELLED ? 0 : 1;
  const isNear = (name: string): boolean =>
    nearest(plain(word), [plain(name), singular(name)], mostEdits) !== undefined;
  return [...names].find((name) => name !== word && isNear(name) && digits(name) === digits(word));
}

/** For the few fixed words of a format, and for a file that is missing beside one that nothing uses: up to `mostEdits` apart. */
export function nearMissOf(word: string, words: Iterable<string>, mostEdits?: number): string | undefined {
  return nearest(word, words, mostEdits);
}

const FOREIGN_SYNTAX: readonly [RegExp, string][] = [
  [/[\b]/, String.raw`a backspace, as "\b" is in double quotes. Write \\b, or \x08 for a backspace`],
  [/^\/(?:\^.*\/[a-z]*|.*\/i)$/s, String.raw`slashes around it, which are matched as text. Remove them, or write \/`],
  [/\[:[a-z]+:\]/, String.raw`a POSIX class, which JavaScript lacks. Write a class such as \s or [a-z]`],
  [
    /(?<!\\)(?:\\\\)*\\(?:[AZz]|[pP]\{)/,
    String.raw`\A, \Z, \z or \p, which match only that letter here. Write ^, $ or a class`,
  ],
];

/** What a regex has that JavaScript reads without complaint, and not as its author's language would. */
export function foreignSyntaxIn(regex: string): string | undefined {
  return FOREIGN_SYNTAX.find(([syntax]) => syntax.test(regex))?.[1];
}

/** A short directive is within two letters of ordinary keys, as `$ref` is of `$defs`, so only its own letters stand for it. */
export function misspelledDirective(key: string, directives: readonly string[]): string | undefined {
  const letters = (word: string): string => [...word.toLowerCase()].sort().join("");
  const guess = nearest(key, directives);
  return guess && (guess.length >= SHORTEST_LONG_DIRECTIVE || letters(guess) === letters(key)) ? guess : undefined;
}
