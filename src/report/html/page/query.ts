import { withImplied } from "../../../model/claim.ts";
import type { Status } from "../../../model/result.ts";
import { ruleKey } from "../../../model/rule.ts";
import {
  type CaseTexts,
  FACETS,
  type Facet,
  type IndexedRun,
  type Labels,
  type ReportIndex,
  STATUSES,
} from "../data.ts";
import type { PageView } from "./view.ts";

const ZERO = "0".charCodeAt(0);

/** The place of a case's status in `STATUSES`. */
export function statusNumberAt(run: IndexedRun, place: number): number {
  return run.statuses.charCodeAt(place) - ZERO;
}

export function statusAt(run: IndexedRun, place: number): Status {
  return STATUSES[statusNumberAt(run, place)] as Status;
}

/** How the implementations fared on one case. An error counts as failing, and a skip as neither. */
interface Spread {
  passing: number;
  failing: number;
  isUniform: boolean;
}

export interface CaseFilter {
  key: string;
  label: string;
  meaning: string;
  holds(spread: Spread): boolean;
  needsSeveral?: true;
  /** The reader may say which implementation is the one that fails. */
  namesFailing?: true;
}

const COMPARISONS: readonly CaseFilter[] = [
  {
    key: "failing",
    label: "Any failure",
    meaning: "At least one implementation fails or ends in an error",
    holds: ({ failing }) => failing > 0,
    namesFailing: true,
  },
  {
    key: "differ",
    label: "Results differ",
    meaning: "The implementations do not all have the same status",
    holds: ({ isUniform }) => !isUniform,
    needsSeveral: true,
  },
  {
    key: "one-fails",
    label: "Only one fails",
    meaning: "Exactly one fails or ends in an error, and another passes",
    holds: ({ passing, failing }) => failing === 1 && passing > 0,
    namesFailing: true,
    needsSeveral: true,
  },
  {
    key: "none-pass",
    label: "Nobody passes",
    meaning: "Every implementation fails, ends in an error or skips",
    holds: ({ passing }) => passing === 0,
  },
];

function spreadAt(runs: readonly IndexedRun[], place: number): Spread {
  const spread = { passing: 0, failing: 0, isUniform: true };
  let first: Status | undefined;
  for (const run of runs) {
    const status = statusAt(run, place);
    first ??= status;
    if (status === "pass") spread.passing++;
    else if (status !== "skip") spread.failing++;
    if (status !== first) spread.isUniform = false;
  }
  return spread;
}

/** A profile includes those it implies, as it does in a claim's verdict. */
export function keysIncluded(index: ReportIndex, facet: Facet, name: string): string[] {
  return facet === "profile" ? [...withImplied([name], index.requirements)] : rowKeys(facet, name).slice(0, 1);
}

/** The rows in which a label counts. As with `--rule`, a section includes its subsections, however each is spelled. */
export function rowKeys(facet: Facet, name: string): string[] {
  if (facet !== "rule") return [name];
  const key = ruleKey(name);
  return [key, ...Array.from(key.matchAll(/\./g), (dot) => key.slice(0, dot.index))];
}

/** The cause that a view names by number. An implementation's causes of skips are numbered after those of failures. */
export function chosenCause({ runs }: ReportIndex, { impl, cause }: PageView): { title: string; places: number[] } {
  const { causes = [], skips = [] } = runs.find(({ name }) => name === (impl ?? name)) ?? {};
  const all = [...causes, ...skips.map(({ cause: title, places }) => ({ title, places }))];
  return all[Number(cause) - 1] ?? { title: cause ?? "", places: [] };
}

/** A pattern for each word of a search, or for each phrase in double quotes. */
export function searchTerms(search = ""): RegExp[] {
  return [...search.matchAll(/(?<=^|\s)"([^"]+)"(?=\s|$)|\S+/g)].map(
    ([word, phrase]) => new RegExp((phrase ?? word).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i"),
  );
}

function keepLabelled(index: ReportIndex, places: number[], facet: Facet, name: string): number[] {
  const keys = keysIncluded(index, facet, name);
  const fits = index.labels.map((labels) =>
    labels[facet].some((one) => rowKeys(facet, one).some((key) => keys.includes(key))),
  );
  return places.filter((place) => fits[index.cases.labels[place] as number]);
}

function keepFound(
  { cases, labels }: ReportIndex,
  { rows, said }: CaseTexts,
  places: number[],
  term: RegExp,
): number[] {
  const isNamed = (some: Labels): boolean => FACETS.some((facet) => some[facet].some((name) => term.test(name)));
  const named = labels.map(isNamed);
  return places.filter(
    (place) =>
      named[cases.labels[place] as number] ||
      term.test(cases.id[place] as string) ||
      term.test(rows[place] as string) ||
      term.test(said[place] as string),
  );
}

/** The places of the cases that fit everything in a view but its comparison. A search needs `texts`. */
export function findCases(index: ReportIndex, view: PageView, texts?: CaseTexts): number[] {
  let places = view.cause === undefined ? index.cases.id.map((_, place) => place) : chosenCause(index, view).places;
  for (const facet of FACETS) if (view[facet] !== undefined) places = keepLabelled(index, places, facet, view[facet]);
  if (view.status !== undefined) {
    const runs = index.runs.filter(({ name }) => view.impl === undefined || name === view.impl);
    places = places.filter((place) => runs.some((run) => statusAt(run, place) === view.status));
  }
  for (const term of searchTerms(view.q)) places = texts ? keepFound(index, texts, places, term) : [];
  return places;
}

export interface FilteredCases extends CaseFilter {
  places: number[];
}

const holdingByIndex = new WeakMap<ReportIndex, Uint8Array>();

/** For each case, a bit for each comparison that holds. Made once, since every key typed needs it. */
function holding(index: ReportIndex): Uint8Array {
  let bits = holdingByIndex.get(index);
  if (!bits) {
    bits = new Uint8Array(index.cases.id.length);
    for (let place = 0; place < bits.length; place++) {
      const spread = spreadAt(index.runs, place);
      for (let nth = 0; nth < COMPARISONS.length; nth++)
        if (COMPARISONS[nth]?.holds(spread)) (bits[place] as number) |= 1 << nth;
    }
    holdingByIndex.set(index, bits);
  }
  return bits;
}

/** Each comparison that the report allows, with those of `places` for which it holds. With a status, `impl` belongs to that. */
export function compareCases(index: ReportIndex, places: readonly number[], view: PageView = {}): FilteredCases[] {
  const bits = holding(index);
  const named = view.status === undefined ? view.impl : undefined;
  const run = index.runs.find(({ name }) => name === named);
  const fails = (place: number): boolean => run !== undefined && ["fail", "error"].includes(statusAt(run, place));
  return COMPARISONS.map((comparison, nth) => {
    const held = places.filter((place) => (bits[place] as number) & (1 << nth));
    return { ...comparison, places: comparison.namesFailing && named !== undefined ? held.filter(fails) : held };
  }).filter(({ needsSeveral }) => index.runs.length > 1 || !needsSeveral);
}
