import type { Problem } from "../base/problem.ts";
import { formatCount, plural } from "../base/text.ts";
import type { SourceResults } from "./source-results.ts";

interface Demands {
  implementations: readonly string[];
  /** The sources of which this shard got nothing. */
  empty: ReadonlySet<string>;
  minCompared?: number;
}

/** Too little was compared for the lack of a disagreement to mean anything. */
export function shortfalls(
  sources: readonly SourceResults[],
  { implementations, empty, minCompared = 0 }: Demands,
): Problem[] {
  const compared = sources.reduce((sum, { counts }) => sum + counts.compared, 0);
  const idleSources = sources
    .filter(
      ({ source, counts }) => counts.compared === 0 && !empty.has(source) && (source !== "suite" || compared === 0),
    )
    .map(({ source }) => `${source}: nothing was compared, since no input was answered by two implementations.`);
  const silent = implementations
    .filter((name) => compared > 0 && !sources.some(({ participants }) => participants.has(name)))
    .map(
      (name) =>
        `${name} was compared on nothing, since no other implementation answered any input that it answered. Check its claim, or leave it out.`,
    );
  const problems = [...idleSources, ...silent].map((message) => ({ kind: "nothing-compared", message }));
  if (compared >= minCompared) return problems;
  const message = `only ${plural(compared, "input")} could be compared, and --min-compared asks for ${formatCount(minCompared)}.`;
  return [...problems, { kind: "min-compared", message }];
}
