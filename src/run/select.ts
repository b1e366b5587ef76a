import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { IdPatterns } from "../base/id-patterns.ts";
import { nearest, unknownName } from "../base/suggest.ts";
import { plural, shellWord } from "../base/text.ts";
import { wildcard } from "../base/wildcard.ts";
import type { Case, CaseInfo } from "../model/case.ts";
import { withImplied } from "../model/claim.ts";
import type { SelectionOptions } from "../model/config.ts";
import { type CaseRecord, type Selection, type SelectionFlag, type Shard, selectionFlags } from "../model/report.ts";
import type { Suite } from "../model/suite.ts";

/** A live case, or a stored one. */
type SelectableCase = CaseInfo & Pick<CaseRecord, "sequence"> & Pick<Case, "shortId">;

type Test = (testCase: SelectableCase) => boolean;

/** What selection needs of a suite. A stored report has as much. */
type Selectable = Pick<Suite, "profiles"> & {
  cases: readonly SelectableCase[];
  /** Its cases were found by running it, so `list` cannot show them. */
  isDiscovered?: boolean;
};

/** Looking for the nearest spelling is slow, and a hint is not worth a wait. */
const MOST_SEARCHED = 20_000;

function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(text.trim()) ?? []).map(Number);
  if (index < 1 || index > count)
    throw new UsageError(`--shard takes I/N with I from 1 to N, such as 1/4, and not "${text}".`);
  return { index, count };
}

export function toSelection({ filter, exclude, rule, profile, tag, shard }: SelectionOptions): Selection {
  const selection: Selection = { filters: listOf(filter), shard: shard === undefined ? null : parseShard(shard) };
  if (listOf(exclude).length > 0) selection.excludes = listOf(exclude);
  if (listOf(rule).length > 0) selection.rules = listOf(rule);
  if (listOf(profile).length > 0) selection.profiles = listOf(profile);
  if (listOf(tag).length > 0) selection.tags = listOf(tag);
  return selection;
}

/** FNV-1a with a final mix. Stored shard reports depend on it, so it must never change. */
export function shardOf(id: string, count: number): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < id.length; index++) hash = Math.imul(hash ^ id.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (((hash ^ (hash >>> 13)) >>> 0) % count) + 1;
}

/** The steps of a case with `separate` run together, so they share a shard. */
export function isInShard({ id, sequence }: SelectableCase, shard: Shard | null): boolean {
  return !shard || shardOf(sequence?.id ?? id, shard.count) === shard.index;
}

/** What a pattern for ids can name: a case, by either of its ids, or all the steps of one with `separate`. */
function* namedIn(cases: readonly SelectableCase[]): Iterable<{ id: string }> {
  for (const testCase of cases) {
    yield testCase;
    if (testCase.sequence) yield testCase.sequence;
    if (testCase.shortId !== undefined) yield { id: testCase.shortId };
  }
}

function byId(patterns: readonly string[], cases: readonly SelectableCase[], isWanted: boolean): Test {
  const ids = new IdPatterns(patterns, namedIn(cases));
  const covers = (id: string | undefined): boolean => id !== undefined && ids.covers(id);
  return ({ id, sequence, shortId }) => (covers(id) || covers(sequence?.id) || covers(shortId)) === isWanted;
}

/** A section includes its subsections, and its `§` may be left out. */
function byRule(rules: readonly string[]): Test {
  const bare = (rule: string): string => rule.replace(/^§\s*/, "");
  const patterns = rules.map(bare).flatMap((rule) => [wildcard(rule), wildcard(`${rule}.*`)]);
  return ({ gates }) => gates.rules?.some((rule) => patterns.some((matches) => matches(bare(rule)))) ?? false;
}

function byProfile(names: readonly string[], suite: Selectable): Test {
  const known = new Set(
    suite.profiles ? Object.keys(suite.profiles) : suite.cases.flatMap(({ gates }) => gates.profile ?? []),
  );
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined && (suite.profiles || suite.cases.length > 0))
    throw new UsageError(`--profile: ${unknownName("profile", unknown, known)}`);
  const wanted = withImplied(names, suite);
  return ({ gates }) => gates.profile?.some((name) => wanted.has(name)) ?? false;
}

/** Any one tag will do, but `key:value` tags narrow by each key in turn. */
function byTag(tags: readonly string[]): Test {
  const keyOf = (tag: string): string => tag.slice(0, tag.indexOf(":") + 1);
  const groups = [...new Set(tags.map(keyOf))].map((key) => tags.filter((tag) => keyOf(tag) === key));
  return (testCase) => groups.every((group) => group.some((tag) => testCase.tags?.includes(tag)));
}

/** Everything but the shard. */
export function selector({ filters, excludes, rules, profiles, tags }: Selection, suite: Selectable): Test {
  const tests = [
    filters.length > 0 && byId(filters, suite.cases, true),
    excludes && byId(excludes, suite.cases, false),
    rules && byRule(rules),
    profiles && byProfile(profiles, suite),
    tags && byTag(tags),
  ].filter((test) => !!test);
  return (testCase) => tests.every((test) => test(testCase));
}

function suggestion(flag: SelectionFlag, value: string, cases: readonly CaseInfo[]): string | undefined {
  const isById = flag === "filter" || flag === "exclude";
  const namesIn = ({ id, gates, tags }: CaseInfo): string | readonly string[] =>
    isById ? id : ({ rule: gates.rules, profile: gates.profile, tag: tags }[flag] ?? []);
  const names = new Set(cases.slice(0, MOST_SEARCHED).flatMap(namesIn));
  return isById && [...names].some((id) => id.includes(value)) ? `*${value}*` : nearest(value, names);
}

function noneMatched(
  flags: readonly [SelectionFlag, string][],
  { cases, isDiscovered }: Selectable,
  guess?: string,
): UsageError {
  const words = flags.map(([flag, value]) => `--${flag} ${shellWord(value)}`).join(" ");
  const whereToLook = isDiscovered ? "A whole run with --reporter tap shows them." : "`concordat list` shows them.";
  const hint = guess === undefined ? whereToLook : `Did you mean ${shellWord(guess)}?`;
  return new UsageError(`no cases matched ${words}, of ${plural(cases.length, "case")} in the suite. ${hint}`);
}

/** YAML reads `tags: a, b` as one tag, so --tag would leave that case out. */
function refuseJoinedTags(tag: string, cases: readonly SelectableCase[]): void {
  const holdsTag = (one: string): boolean => one.includes(",") && one.split(/, */).includes(tag);
  const joined = cases.find(({ tags }) => !tags?.includes(tag) && tags?.some(holdsTag));
  if (!joined) return;
  const written = joined.tags?.find(holdsTag);
  throw new UsageError(
    `--tag ${shellWord(tag)} would leave out the case "${joined.id}", whose one tag is "${written}". Write \`tags: [${written}]\`, or choose with --filter.`,
  );
}

/** Beside a value that matches, a mistyped one would otherwise go unseen. */
function requireEachToMatch(suite: Selectable, selection: Selection): void {
  const { cases } = suite;
  const { filters, excludes = [] } = selection;
  const unmatchedIds = new Set(new IdPatterns([...filters, ...excludes], namedIn(cases)).unmatched(namedIn(cases)));
  for (const [flag, value] of selectionFlags(selection)) {
    const matchesSome =
      flag === "filter" || flag === "exclude"
        ? !unmatchedIds.has(value)
        : cases.some({ rule: byRule, profile: byProfile, tag: byTag }[flag]([value], suite));
    if (!matchesSome) throw noneMatched([[flag, value]], suite, suggestion(flag, value, cases));
    if (flag === "tag") refuseJoinedTags(value, cases);
  }
}

/** The places in the suite of the selected cases. Only a shard may be empty. */
export function selectCases(suite: Selectable, selection: Selection): number[] {
  requireEachToMatch(suite, selection);
  const isSelected = selector(selection, suite);
  const indexes: number[] = [];
  suite.cases.forEach((testCase, index) => void (isSelected(testCase) && indexes.push(index)));
  if (indexes.length === 0) throw noneMatched(selectionFlags(selection), suite);
  const { shard } = selection;
  return shard ? indexes.filter((index) => isInShard(suite.cases[index] as SelectableCase, shard)) : indexes;
}
