import { groupByEach } from "../base/collections.ts";
import { isNumber } from "../base/exact-number.ts";
import { canonical, isRecord, mapScalars } from "../base/json.ts";
import { matchExactly } from "../match/match.ts";
import { type Differing, signatureOf } from "./compare.ts";
import type { Implementations } from "./implementations.ts";
import { callOf, type Input, sizeOf } from "./inputs/input.ts";
import type { Disagreement } from "./result.ts";
import { type Disagreeing, hangs, type Reported } from "./shrink-disagreements.ts";

/** A longer input is taken for a cause of its own. */
const LONGEST_INPUT = 120;
const MOST_OF_THE_SUITE = 500;

/** With fewer, each character may well have a fault of its own, as a sign and a space before a number have. */
const LEAST_OF_A_FAMILY = 3;

/** Each ASCII sign is a kind of its own, since each has its own meaning in a syntax. */
function kindOf(character: string): string {
  if (/\s/.test(character)) return "space";
  if (/\p{Cc}/u.test(character)) return "control";
  if (/\P{ASCII}/u.test(character)) return "non-ASCII";
  if (/\d/.test(character)) return "digit";
  return /[a-z]/.test(character) ? "letter" : /[A-Z]/.test(character) ? "capital" : character;
}

/** Digits count by how long their number is, since a leading zero and an overflow are different faults. */
function classOf(characters: readonly string[], at: number): string {
  const kind = kindOf(characters[at] as string);
  if (kind !== "digit") return kind;
  const [before, after] = [characters.slice(0, at).join(""), characters.slice(at).join("")];
  const length = (/\d*$/.exec(before)?.[0].length ?? 0) + (/^\d*/.exec(after)?.[0].length ?? 0);
  return length > 8 ? "long number" : "digit";
}

/** For each character of a short input's texts: its class, and the input with another text in its place. */
function* replacements(input: Input, replacement: string): Generator<{ replaced: string; value: unknown }> {
  const { value, shape } = input;
  for (const [key, text] of isRecord(value) && sizeOf(input) <= LONGEST_INPUT ? Object.entries(value) : []) {
    const characters = typeof text === "string" && !shape.fixed.has(key) ? [...text] : [];
    for (const at of characters.keys())
      yield {
        replaced: classOf(characters, at),
        value: { ...(value as object), [key]: characters.toSpliced(at, 1, replacement).join("") },
      };
  }
}

/** What kind of text or number it is. */
function outline(scalar: unknown): unknown {
  if (typeof scalar === "string") return Array.from(scalar, kindOf).filter((kind, at, all) => kind !== all[at - 1]);
  if (!isNumber(scalar)) return scalar;
  const number = Number(scalar);
  return number % 1 ? "fraction" : Number.isSafeInteger(number) ? Math.sign(number) : "huge";
}

/** What the implementations threw, without the values that such messages quote. */
function thrownIn({ errorGroups }: Differing): string[] {
  return errorGroups
    .flat()
    .flatMap(({ reason }) => (reason.kind === "threw" ? reason.message.replace(/(['"`]).?\1|-?\d[\d.]*/gu, "") : []));
}

/** Where two groups both accept, the operation and the places at which their answers differ. */
function placeOf(input: Input, { groups }: Differing): unknown {
  const [first, second] = groups.map(([member]) => [...(member?.exchanges.values() ?? [])][0]?.envelope);
  if (!first?.ok || !second?.ok) return undefined;
  const paths = matchExactly(first, second).map(({ path }) => path.replace(/\[\d+\]/g, ""));
  return [callOf(input).operation, [...new Set(paths)]];
}

/** How an input divides the implementations. */
function splitOf({ input, differing }: Disagreeing): string {
  return canonical([signatureOf(differing), placeOf(input, differing)]);
}

/** The kinds of character without which all accept and agree, or else the input's outline. */
async function triggerOf(input: Input, implementations: Implementations): Promise<unknown> {
  const triggers = new Set<string>();
  for (const { replaced, value } of replacements(input, "")) {
    const comparison = triggers.has(replaced) ? undefined : await implementations.compareOn({ ...input, value });
    if (comparison?.kind === "agreed" && [...(comparison.answered[0]?.exchanges.values() ?? [])][0]?.envelope.ok)
      triggers.add(replaced);
  }
  return triggers.size > 0 ? [...triggers].sort() : mapScalars(input.value, outline);
}

/** By input, the families that it is in: inputs that are the same but for one character, of which many kinds will do. */
function familiesOf(all: readonly Reported[]): Map<Reported, string[]> {
  const places = all.flatMap((one) =>
    Array.from(replacements(one.input, "\0"), ({ replaced, value }) => ({
      one,
      replaced,
      family: splitOf(one) + canonical(value),
    })),
  );
  const families = new Map(all.map((one): [Reported, string[]] => [one, []]));
  for (const [family, members] of groupByEach(places, (place) => [place.family]))
    if (new Set(members.map(({ replaced }) => replaced)).size >= LEAST_OF_A_FAMILY)
      for (const { one } of members) families.get(one)?.push(family);
  return families;
}

/**
 * Gives `like` to each found disagreement whose likely cause the suite, or an earlier one, already shows: it divides the
 * implementations alike, and has the same trigger, exception or family. This is a guess, so it never excuses anything.
 */
export async function markRepeatedCauses(
  ofSuite: readonly { disagreement: Disagreement; input: Input }[],
  found: readonly Reported[],
  implementations: Implementations,
): Promise<void> {
  const all: Reported[] = [];
  for (const { disagreement, input } of found.length > 0 ? ofSuite.slice(0, MOST_OF_THE_SUITE) : []) {
    if (disagreement.groups.some(({ error }) => error?.kind === "timeout")) continue;
    const differing = await implementations.compareOn(input);
    if (differing?.kind === "differing") all.push({ disagreement, input, differing });
  }
  const families = familiesOf(all.concat(found).filter(({ differing }) => !hangs(differing)));
  const firstWith = new Map<string, string>();
  for (const [one, ofFamily] of families) {
    const thrown = thrownIn(one.differing);
    const cause = thrown.length > 0 ? { thrown } : { trigger: await triggerOf(one.input, implementations) };
    const signs = [splitOf(one) + canonical(cause), ...ofFamily];
    const first = signs.map((sign) => firstWith.get(sign)).find((id) => id !== undefined);
    for (const sign of signs) if (!firstWith.has(sign)) firstWith.set(sign, first ?? one.disagreement.id);
    if (one.disagreement.source !== "suite") one.disagreement.like = first;
  }
}
