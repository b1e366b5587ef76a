import { groupBy, groupByEach, listOf } from "../base/collections.ts";
import { clip, plural } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import type { Result } from "../model/result.ts";
import type { Level } from "../model/rule.ts";
import { sharedPieces, titleOf, type Wording, wordingKey, wordingOf } from "./cause-wording.ts";
import { failingCall, missedLevel } from "./describe-report.ts";
import { STANDINGS, type Standing, standingOf } from "./standing.ts";

// The one grouping of failures, for the terminal, the page and the Markdown report. It must run in a browser too.

/** Failures that look alike, with the first of them as the example. */
export interface Cause {
  /** A few words, which tell it from the other causes. */
  title: string;
  /** What such a failure means, in plain words. */
  sentence: string;
  status: Result["status"];
  standing: Standing;
  /** Of its cases. An error counts at any level, and so does a skip under `--no-skip`, so theirs is `must`. */
  level: Level;
  count: number;
  /** The first few. */
  ids: string[];
  example: { result: Result; testCase: CaseInfo };
}

/** A cause, and the places of all its cases in the list that was given. */
export interface PlacedCause extends Cause {
  places: number[];
}

/** The failures of one wording in one part of the suite. */
interface Cluster extends Pick<Cause, "standing" | "count" | "example"> {
  /** The names of that part, from the widest. */
  part: string[];
  /** The first few, each with its turn among all the failures. */
  first: { id: string; turn: number }[];
}

/** The failures of one wording. */
interface Likeness extends Pick<Cause, "status" | "standing" | "level"> {
  wording: Wording;
  clusters: Map<string, Cluster>;
}

const MOST_IDS = 6;
/** Messages and ids can differ without end, and memory must not grow with them. */
const MOST_CAUSES = 2000;
const MOST_CLUSTERS = 4000;
/** A part of the suite is named where it holds this much of a vague cause. One fault that shows everywhere stays one cause. */
const LEAST_OF_A_PART = { cases: 3, share: 1 / 5 };

/** The first two folders of a case's id, or else the first rule that it cites, or else its file. */
function partOf({ id, gates, source }: CaseInfo): string[] {
  const folders = id.split("/", 3).slice(0, -1);
  return folders.length > 0 ? folders : [gates.rules?.[0] ?? source.file];
}

function countOf(clusters: readonly Cluster[]): number {
  return clusters.reduce((sum, { count }) => sum + count, 0);
}

/** The clusters of one wording as causes, each with the words that end its title. */
function splitByPart(clusters: Cluster[]): [ending: string, clusters: Cluster[]][] {
  const depth = clusters.every(({ part }) => part[0] === clusters[0]?.part[0]) ? 2 : 1;
  const parts = groupBy(clusters, ({ part }) => (part.length < depth ? "" : part.slice(0, depth).join("/")));
  const least = Math.max(LEAST_OF_A_PART.cases, countOf(clusters) * LEAST_OF_A_PART.share);
  const large = new Map([...parts].filter(([name, own]) => name !== "" && countOf(own) >= least));
  if (parts.size === 1 || large.size === 0) return [["", clusters]];
  const named = new Set([...large.values()].flat());
  const rest = clusters.filter((cluster) => !named.has(cluster));
  const causes = Array.from(large, ([name, own]): [string, Cluster[]] => [` in ${clip(name, 80)}`, own]);
  return rest.length > 0 ? [...causes, [" elsewhere", rest]] : causes;
}

function causeOf({ wording, status, standing, level }: Likeness, ending: string, clusters: readonly Cluster[]): Cause {
  const first = clusters.flatMap((cluster) => cluster.first).sort((a, b) => a.turn - b.turn);
  return {
    title: titleOf(wording) + ending,
    sentence: wording.sentence,
    status,
    standing,
    level,
    count: countOf(clusters),
    ids: first.slice(0, MOST_IDS).map(({ id }) => id),
    example: (clusters[0] as Cluster).example,
  };
}

/** By standing, and then the largest first. Cases that never ran are an effect and not a cause, so they come after. */
function byRank(a: Cause, b: Cause): number {
  const weight = ({ example, count }: Cause): number => (example.result.reason?.kind === "not-run" ? 0 : count);
  return STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || weight(b) - weight(a);
}

/** The causes of one implementation's failures and errors. */
export class Causes {
  readonly #byKey = new Map<string, Likeness>();
  readonly #required: Level | undefined;
  #clusterCount = 0;
  #turn = 0;

  constructor(required?: Level) {
    this.#required = required;
  }

  /** For results that are all at hand, each in the place of its case. */
  static placed(results: readonly Result[], cases: readonly CaseInfo[], required?: Level): PlacedCause[] {
    const causes = new Causes(required);
    const places = groupByEach(results.keys(), (place) =>
      listOf(causes.add(results[place] as Result, cases[place] as CaseInfo)),
    );
    const placesOf = (clusters: Cluster[]): number[] =>
      clusters.flatMap((cluster) => places.get(cluster) ?? []).sort((a, b) => a - b);
    return Array.from(causes.#split(), ([cause, clusters]) => ({ ...cause, places: placesOf(clusters) })).sort(byRank);
  }

  /** Takes any result. A pass or a skip gives nothing. */
  add(result: Result, testCase: CaseInfo): Pick<Cause, "standing"> | undefined {
    const standing = standingOf(result, testCase, this.#required);
    if (!standing) return undefined;
    const { clusters, wording } = this.#likenessOf(result, testCase, standing);
    let part = wording.isVague ? partOf(testCase) : [];
    if (this.#clusterCount >= MOST_CLUSTERS && !clusters.has(part.join("/"))) part = [];
    let cluster = clusters.get(part.join("/"));
    if (!cluster) {
      cluster = { part, standing, count: 0, first: [], example: { result, testCase } };
      clusters.set(part.join("/"), cluster);
      this.#clusterCount++;
    }
    if (++cluster.count <= MOST_IDS) cluster.first.push({ id: result.id, turn: this.#turn++ });
    return cluster;
  }

  ranked(): Cause[] {
    return Array.from(this.#split(), ([cause]) => cause).sort(byRank);
  }

  #likenessOf(result: Result, testCase: CaseInfo, standing: Standing): Likeness {
    const { status } = result;
    const level = (missedLevel(result, testCase) && testCase.level) || "must";
    const keyOf = (wording: Wording): string => `${standing} ${level} ${wordingKey(wording)}`;
    let wording = wordingOf(result, failingCall(result, testCase).operation);
    if (this.#byKey.size >= MOST_CAUSES && !this.#byKey.has(keyOf(wording)))
      wording = {
        lead: `other causes (${status})`,
        message: [],
        sentence: "There are too many causes to tell these apart.",
      };
    const key = keyOf(wording);
    let likeness = this.#byKey.get(key);
    if (likeness) likeness.wording.message = sharedPieces(likeness.wording.message, wording.message);
    else this.#byKey.set(key, (likeness = { wording, status, standing, level, clusters: new Map() }));
    return likeness;
  }

  *#split(): Generator<[Cause, Cluster[]]> {
    for (const likeness of this.#byKey.values())
      for (const [ending, clusters] of splitByPart([...likeness.clusters.values()]))
        yield [causeOf(likeness, ending, clusters), clusters];
  }
}

/** What goes after the count: `fail`, `error`, `fail (SHOULD)`, `known fail`. */
export function causeLabel({ standing, status, level }: Pick<Cause, "standing" | "status" | "level">): string {
  return `${standing === "known" ? "known " : ""}${status}${level === "must" ? "" : ` (${level.toUpperCase()})`}`;
}

/** Stands for the causes that an output has no room for. Undefined when there are none. */
export function describeOtherCauses(rest: readonly Cause[]): string | undefined {
  const cases = rest.reduce((sum, { count }) => sum + count, 0);
  return cases > 0 ? `… and ${plural(rest.length, "more cause")} with ${plural(cases, "case")}.` : undefined;
}
