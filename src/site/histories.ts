import { groupBy } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { compareStrings, preview } from "../base/text.ts";
import type { Entry } from "./entry.ts";
import { fileStem } from "./file-names.ts";
import { compareSemVer, parseSemVer, type SemVer } from "./semver.ts";

/** All that the reports say of one implementation. */
export interface ImplementationHistory {
  name: string;
  /** The name of its files. */
  stem: string;
  /** Every report of the releases up to the current one, by release. The one that a release counts by is its last. */
  entries: Entry[];
  /** For each of those releases, the report that it counts by. */
  releases: Entry[];
  /** The last of `releases`, which gives the implementation its standing. */
  current: Entry;
  /** The reports of the releases after the current one. All are for other revisions than the site's. */
  later: Entry[];
}

const naturally = new Intl.Collator("en", { numeric: true }).compare;

function revisionPlace({ suite }: Entry): number {
  return suite.revisions?.findIndex(({ name }) => name === suite.version) ?? 0;
}

/** A report without a date is from before reports had one. */
function byAge(a: Entry, b: Entry): number {
  const timeOf = ({ created }: Entry): number => (created ? Date.parse(created) : -Number.MAX_SAFE_INTEGER);
  return timeOf(a) - timeOf(b) || naturally(a.version ?? "", b.version ?? "");
}

/**
 * The reports of each release, oldest first. Without SemVer a release is as old as its first report, so that to run it
 * again does not move it. Nothing shows that two reports without a version are of one release.
 */
function releasesOf(entries: readonly Entry[]): Entry[][] {
  const releases = Array.from(
    groupBy(entries.toSorted(byAge), (entry) => entry.version ?? entry).values(),
    (reports) => ({
      reports,
      version: parseSemVer(reports[0]?.version ?? ""),
    }),
  );
  if (releases.every(({ version }) => version))
    releases.sort((a, b) => compareSemVer(a.version as SemVer, b.version as SemVer));
  return releases.map(({ reports }) => reports);
}

function historyOf(name: string, entries: readonly Entry[], revision: string | undefined): ImplementationHistory {
  const isForSite = (entry: Entry): boolean => entry.revision === revision;
  const all = releasesOf(entries).map((reports) =>
    reports.sort((a, b) => Number(isForSite(a)) - Number(isForSite(b)) || revisionPlace(a) - revisionPlace(b)),
  );
  const end = all.findLastIndex((reports) => reports.some(isForSite)) + 1 || all.length;
  const releases = all.slice(0, end).map((reports) => reports.at(-1) as Entry);
  return {
    name,
    stem: fileStem(name),
    entries: all.slice(0, end).flat(),
    releases,
    current: releases.at(-1) as Entry,
    later: all.slice(end).flat(),
  };
}

/** Of two builds that make one claim, such as a native one and one for WebAssembly, either would hide the other. */
function twinProblems(entries: readonly Entry[]): string[] {
  const releases = groupBy(entries, ({ version, revision }) => JSON.stringify([version, revision]));
  return [...releases.values()].flatMap((reports) => {
    const first = reports[0] as Entry;
    const twin = reports.find(({ runName }) => runName !== first.runName);
    if (!twin) return [];
    const release = preview([first.name, first.version].join(" ").trimEnd());
    return `${twin.file}: its run ${preview(twin.runName)} claims to be ${release}, and so does the run ${preview(first.runName)} of ${first.file}. If they are two builds, give each its own \`implementation\` in its claim. If they are one, leave a report out, or give both runs one name with --impl NAME=TARGET.`;
  });
}

/** A run's name is by default that of its adapter's file, so it alone does not make two runs one implementation. */
function namesakeProblems([first, ...others]: readonly Entry[]): string[] {
  const whose = ({ isIdentified, target }: Entry): unknown => isIdentified || target;
  const rival = others.find((entry) => whose(entry) !== whose(first as Entry));
  if (!first || !rival) return [];
  const [nameless, other] = first.isIdentified ? [rival, first] : [first, rival];
  return [
    `${nameless.file}: its claim has no \`implementation\`, and its run's name ${preview(first.name)} is taken by ${other.file}. Give it a claim, or run it as --impl NAME=TARGET.`,
  ];
}

/** By name, for a site of that revision. Reports of the same time, version and revision keep the order in which they were given. */
export function historiesOf(entries: readonly Entry[], revision: string | undefined): ImplementationHistory[] {
  const groups = [...groupBy(entries, ({ name }) => name)];
  const problems = groups.flatMap(([, own]) => {
    const namesakes = namesakeProblems(own);
    return namesakes.length > 0 ? namesakes : twinProblems(own);
  });
  if (problems.length > 0) throw new UsageError(problems.join("\n"));
  return groups
    .sort(([a], [b]) => naturally(a, b) || compareStrings(a, b))
    .map(([name, own]) => historyOf(name, own, revision));
}
