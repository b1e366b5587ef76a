import { setImmediate as nextTurn } from "node:timers/promises";
import { Document, isSeq, parseDocument, type YAMLSeq } from "yaml";
import { groupBy } from "../base/collections.ts";
import { extensionOf, isFile } from "../base/paths.ts";
import type { Source } from "../base/problem.ts";
import { isJsonLines } from "../files/data-file.ts";
import { writeFileAtomically } from "../files/output.ts";
import { readText } from "../files/read.ts";
import type { SpecFile } from "./block.ts";
import { IN_ANY_CASE, levelOf } from "./keywords.ts";
import { type NormativeSentence, normativeText } from "./normative.ts";
import { pairEdits } from "./pair-edits.ts";
import { bareText, offsetFinder, quoteFinder } from "./quotes.ts";
import { type Requirement, readRequirements } from "./requirements.ts";

/** The ids of a file's requirements, by what drafting did to them. */
export interface Draft {
  kept: string[];
  reworded: string[];
  added: string[];
  /** The spec no longer holds their quotes. They stay in the file, since cases may cite them. */
  gone: string[];
  /** Where keywords stand in code or in informative text, and so gave no requirement. */
  leftOut: Source[];
}

const DEFAULT_PREFIX = "REQ-";

/** The sentences that no entry quotes yet. An entry may quote a part of a sentence, or several, and a sentence may occur twice. */
function unquoted(sentences: readonly NormativeSentence[], entries: readonly Requirement[]): NormativeSentence[] {
  const byQuote = groupBy(entries, ({ text }) => bareText(text));
  const left = sentences.filter(({ quote }) => !byQuote.get(bareText(quote))?.pop());
  const others = [...byQuote].flatMap(([quote, unused]) => (unused.length > 0 ? quote : []));
  // Bare texts have no line breaks, so nothing is found across two of them.
  const inOthers = offsetFinder(others.join("\n"));
  const texts = left.map(({ quote }) => bareText(quote));
  const inLeft = offsetFinder(texts.join("\n"));
  const partStarts = new Set(others.flatMap((other) => (/[A-Z]{3}/.test(other) ? inLeft(other) : [])));
  let offset = 0;
  return left.filter((_, index) => {
    const text = texts[index] as string;
    let holdsEntry = false;
    for (const end = offset + text.length; offset <= end; offset++) holdsEntry ||= partStarts.has(offset);
    return !holdsEntry && inOthers(text).length === 0;
  });
}

/** New ids go on from the highest of the last entry's family. */
function idMaker(entries: readonly Requirement[]): () => string {
  const prefix = /^(.*\D)\d+$/.exec(entries.at(-1)?.id ?? "")?.[1] ?? DEFAULT_PREFIX;
  let last = entries.reduce(
    (most, { id }) => Math.max(most, (id.startsWith(prefix) && Number(id.slice(prefix.length))) || 0),
    0,
  );
  return () => `${prefix}${++last}`;
}

/** Entries keep their places and their comments. Every scalar is read as text, so that an id such as 1.10 stays. */
function contentsOf(
  path: string,
  entries: readonly Requirement[],
  edits: ReadonlyMap<Requirement, Partial<NormativeSentence>>,
  added: readonly object[],
): string {
  if (isJsonLines(path) || extensionOf(path) === "json") {
    const all = [
      ...entries.map((entry) => ({
        id: entry.id,
        level: entry.level,
        quote: entry.text,
        url: entry.url,
        ...edits.get(entry),
      })),
      ...added,
    ];
    return `${isJsonLines(path) ? all.map((one) => JSON.stringify(one)).join("\n") : JSON.stringify(all, null, 2)}\n`;
  }
  const document: Document = isFile(path) ? parseDocument(readText(path), { schema: "failsafe" }) : new Document([]);
  if (entries.length === 0 || !isSeq(document.contents)) document.contents = document.createNode([]);
  const list = document.contents as YAMLSeq;
  for (const [index, entry] of entries.entries())
    for (const [key, value] of Object.entries(edits.get(entry) ?? {})) list.setIn([index, key], value);
  for (const entry of added) list.add(document.createNode(entry));
  return document.toString({ lineWidth: 120 });
}

/** A level may have been set by hand, so it changes only with the sentence's keyword. */
function rewordedAs(
  entry: Requirement,
  { level, quote }: NormativeSentence,
): [Requirement, Partial<NormativeSentence>] {
  return [entry, levelOf(entry.text, IN_ANY_CASE) === levelOf(quote, IN_ANY_CASE) ? { quote } : { level, quote }];
}

/** Brings the file of requirements at `path` up to the spec's text, and keeps the ids that it has. */
export async function updateRequirements(path: string, files: readonly SpecFile[]): Promise<Draft> {
  const entries = isFile(path) ? await readRequirements(path) : [];
  const holds = quoteFinder(files);
  const byFate = groupBy(entries, ({ text }) => (holds(text) ? "kept" : "stale"));
  const [kept, stale] = [byFate.get("kept") ?? [], byFate.get("stale") ?? []];
  const { sentences, leftOut } = normativeText(files);
  const fresh = unquoted(sentences, kept);
  const pairs = await pairEdits(
    stale.map(({ text }) => text),
    fresh.map(({ quote }) => quote),
  );
  const edits = new Map(
    Array.from(pairs, ([from, to]) => rewordedAs(stale[from] as Requirement, fresh[to] as NormativeSentence)),
  );
  const reworded = new Set(Array.from(pairs, ([, to]) => fresh[to]));
  const nextId = idMaker(entries);
  const added = fresh.flatMap((sentence) => (reworded.has(sentence) ? [] : { id: nextId(), ...sentence }));
  if (added.length + edits.size > 0) {
    const contents = contentsOf(path, entries, edits, added);
    // An interrupt that came during the work above is heard within two turns, and ends the command before it writes.
    await nextTurn().then(nextTurn);
    writeFileAtomically(path, contents);
  }
  const idsOf = (list: readonly { id: string }[]): string[] => list.map(({ id }) => id);
  return {
    kept: idsOf(kept),
    reworded: idsOf([...edits.keys()]),
    added: idsOf(added),
    gone: idsOf(stale.filter((entry) => !edits.has(entry))),
    leftOut,
  };
}
