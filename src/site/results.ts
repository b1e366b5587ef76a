import type { JsonObject } from "../base/json.ts";
import type { Verdict } from "../model/result.ts";
import type { Level } from "../model/rule.ts";
import type { Suite } from "../model/suite.ts";
import type { Conformance, Entry, Score } from "./entry.ts";
import { badgePath, pagePath } from "./file-names.ts";
import type { ImplementationHistory } from "./histories.ts";
import type { RequirementResult } from "./requirements.ts";

/** All that a site's files are made from. */
export interface SiteContent {
  /** At the revision whose requirements are shown. */
  suite: Suite;
  required: Level;
  histories: ImplementationHistory[];
  requirements: RequirementResult[];
}

export interface HistoryPoint {
  version?: string;
  created?: string;
  revision?: string;
  /** The suite's parameters that differ from their defaults, where any does. */
  params?: JsonObject;
  olderSuite: boolean;
  conformance: Conformance;
  summary: Score & { levels?: Partial<Record<Level, Score>> };
  verdicts: Verdict[];
}

/** What `results.json` holds. */
export interface SiteResults {
  concordat: 1;
  suite: { name: string; version?: string };
  require: Level;
  implementations: {
    name: string;
    page: string;
    badge: string;
    /** By release, oldest first. The last gives the implementation its standing. */
    history: HistoryPoint[];
    /** Reports of later releases, where there are any. All are for other revisions than the site's. */
    later?: HistoryPoint[];
  }[];
  requirements: { id: string; level: Level; passedBy: string[] }[];
}

function pointOf({
  version,
  created,
  revision,
  params,
  isOlderSuite,
  conformance,
  score,
  levels,
  verdicts,
}: Entry): HistoryPoint {
  const summary = Object.keys(levels).length > 0 ? { ...score, levels } : score;
  const changed = params.length > 0 ? Object.fromEntries(params) : undefined;
  return { version, created, revision, params: changed, olderSuite: isOlderSuite, conformance, summary, verdicts };
}

export function resultsOf({ suite, required, histories, requirements }: SiteContent): SiteResults {
  return {
    concordat: 1,
    suite: { name: suite.name, version: suite.version },
    require: required,
    implementations: histories.map(({ name, stem, entries, later }) => ({
      name,
      page: pagePath(stem),
      badge: badgePath(stem, "svg"),
      history: entries.map(pointOf),
      later: later.length > 0 ? later.map(pointOf) : undefined,
    })),
    requirements: requirements.map(({ id, level, passedBy }) => ({
      id,
      level,
      passedBy: passedBy.map(({ name }) => name),
    })),
  };
}
