import { getOwn } from "../../base/json.ts";
import { formatSource } from "../../base/problem.ts";
import { formatCount, plural } from "../../base/text.ts";
import type { FindingsItem, FindingsPage, FindingsSection, PlacedNames } from "../../report/html/findings.ts";
import { type Audit, hasFailed } from "../result.ts";
import { percent } from "../words.ts";
import {
  blindSpots,
  byCause,
  CHECK_TITLES,
  describeCoverage,
  describeMutants,
  describeSuite,
  describeVerdict,
} from "./summary.ts";

function caseList({ places }: Audit, ids: Iterable<string>): PlacedNames {
  return { noun: "case", entries: Array.from(new Set(ids), (name) => ({ name, place: getOwn(places, name) })) };
}

function findingsSection(audit: Audit): FindingsSection {
  const items = byCause(audit.findings).map((alike): FindingsItem => {
    const [{ check, level, message, lineToAdd = "" }] = alike;
    // In a title, the line's backticks would turn into markup and be lost to whoever copies it.
    const advice = message.slice(0, message.length - lineToAdd.length).trimEnd();
    const lines = alike.flatMap((finding) => finding.lineToAdd ?? []);
    const entries = alike.map(({ subject = "", source }) => ({ name: subject, place: source && formatSource(source) }));
    const isOne = alike.length === 1;
    const place = isOne ? entries[0]?.place : undefined;
    return {
      level,
      title: `${CHECK_TITLES[check]}: ${isOne ? "" : `${formatCount(alike.length)} of one kind, such as: `}${advice}`,
      values: [
        ...(lines.length > 0 ? [{ label: isOne ? "Line to add" : "Lines to add", value: lines.join("\n") }] : []),
        ...(place === undefined ? [] : [{ label: "at", value: place }]),
      ],
      lists: [
        { noun: "finding", entries: isOne ? [] : entries },
        caseList(
          audit,
          alike.flatMap(({ cases }) => cases),
        ),
      ],
    };
  });
  return { title: "Findings", summary: items.length > 0 ? "Worst first." : "There are none.", items };
}

function notRunSection({ notRun }: Audit): FindingsSection {
  const items = notRun.map(
    ({ check, reason, partly }): FindingsItem => ({
      level: "note",
      title: `${CHECK_TITLES[check]}${partly ? ", in part" : ""}: ${reason}`,
    }),
  );
  return { title: "Not run", items };
}

function mutantsSection(audit: Audit): FindingsSection {
  const items = blindSpots(audit.mutants.survivors).map(
    ({ sentence, operations, cases }): FindingsItem => ({
      level: "note",
      title: sentence,
      values: [{ label: "in", value: operations.join(", ") }],
      lists: [caseList(audit, cases)],
    }),
  );
  return { title: CHECK_TITLES.mutants, summary: describeMutants(audit), items };
}

function stubsSection(audit: Audit): FindingsSection {
  const items = audit.stubs
    .toSorted((a, b) => b.passed - a.passed)
    .map(
      ({ name, passed, total, cases }): FindingsItem => ({
        level: "note",
        title: `${name} passes ${formatCount(passed)} of ${plural(total, "case")}`,
        lists: [caseList(audit, cases)],
      }),
    );
  return { title: CHECK_TITLES.stubs, items };
}

function coverageSection(audit: Audit): FindingsSection {
  const rows = audit.coverage.rules.map(({ id, cases, reason = "" }) => [id, cases.length, reason]);
  return {
    title: CHECK_TITLES.coverage,
    summary: describeCoverage(audit),
    table: { columns: ["Rule", "Cases", "Why it has none"], rows },
  };
}

export function toFindingsPage(audit: Audit, strict: boolean): FindingsPage {
  const { coverage, stubs, mutants, findings, notRun } = audit;
  const passedByStubs = new Set(stubs.flatMap(({ cases }) => cases)).size;
  const sections = [
    findingsSection(audit),
    notRun.length > 0 && notRunSection(audit),
    !mutants.notRun && mutantsSection(audit),
    stubs.length > 0 && stubsSection(audit),
    !coverage.notRun && coverageSection(audit),
  ];
  return {
    title: `Audit of ${audit.suite.name}`,
    subtitle: describeSuite(audit),
    ok: !hasFailed(audit, strict),
    verdict: describeVerdict(audit, strict),
    figures: [
      { label: "Findings", value: formatCount(findings.length) },
      {
        label: "Rules covered",
        value: coverage.notRun ? "not run" : `${formatCount(coverage.covered)} of ${formatCount(coverage.defined)}`,
      },
      { label: "Cases that a stub passes", value: stubs.length > 0 ? formatCount(passedByStubs) : "not run" },
      { label: "Mutants caught", value: mutants.total > 0 ? percent(mutants.caught, mutants.total) : "not run" },
    ],
    sections: sections.filter((section) => section !== false),
  };
}
