import type { JSX } from "preact";
import { groupByEach } from "../../base/collections.ts";
import { formatCount, printable } from "../../base/text.ts";
import { LEVELS } from "../../model/rule.ts";
import { Pill } from "../../report/html/page/marks.tsx";
import type { Conformance, Entry } from "../entry.ts";
import { pagePath, REQUIREMENTS_PAGE } from "../file-names.ts";
import type { ImplementationHistory } from "../histories.ts";
import { isAtRisk } from "../requirements.ts";
import type { SiteContent } from "../results.ts";
import {
  Caveats,
  CONFORMANCE,
  type Column,
  ConformancePill,
  dateOf,
  Figures,
  Name,
  OLDER_SUITE,
  passesOf,
  ScoreBar,
  Section,
  Table,
} from "./parts.tsx";

function shareOf({ score }: Entry): number {
  return score.pass / Math.max(score.total, 1);
}

function columnsOf({ suite, histories, requirements }: SiteContent): Column<ImplementationHistory>[] {
  const met = groupByEach(requirements, ({ passedBy }) => passedBy);
  const levels = LEVELS.filter((level) => histories.some(({ current }) => current.levels[level]));
  return [
    [
      "Implementation",
      ({ name, stem, current }) => (
        <>
          <a href={pagePath(stem)}>
            <Name text={name} />
          </a>{" "}
          <small>
            <Name text={current.version ?? ""} />
          </small>
        </>
      ),
    ],
    [
      "Verdict",
      ({ current }) => (
        <>
          <ConformancePill of={current.conformance} /> <Caveats entry={current} />
        </>
      ),
    ],
    [Boolean(suite.revisions) && "Revision", ({ current }) => printable(current.revision ?? "")],
    ["Cases", ({ current }) => <ScoreBar score={current.score} />],
    ...levels.map(
      (level): Column<ImplementationHistory> => [level.toUpperCase(), ({ current }) => passesOf(current.levels[level])],
    ),
    [
      requirements.length > 0 && "Requirements",
      (history) => passesOf({ pass: met.get(history)?.length ?? 0, total: requirements.length }),
    ],
    ["Reported", ({ current }) => dateOf(current)],
  ];
}

export function FrontPage({ content }: { content: SiteContent }): JSX.Element {
  const { histories, requirements } = content;
  const standings = Object.keys(CONFORMANCE) as Conformance[];
  const placeOf = ({ conformance }: Entry): number => standings.indexOf(conformance);
  const ranked = histories.toSorted(
    ({ current: a }, { current: b }) => placeOf(a) - placeOf(b) || shareOf(b) - shareOf(a),
  );
  const conforming = histories.filter(({ current }) => current.conformance === "conforms");
  const atRisk = <a href={REQUIREMENTS_PAGE}>{formatCount(requirements.filter(isAtRisk).length)}</a>;
  return (
    <>
      <Figures
        figures={{
          "Implementations that conform": passesOf({ pass: conforming.length, total: histories.length }),
          Reports: formatCount(histories.reduce((sum, { entries, later }) => sum + entries.length + later.length, 0)),
          ...(requirements.length > 0 && { "MUSTs with fewer than two passes": atRisk }),
        }}
      />
      <Section title="The current release of each implementation">
        <Table rows={ranked} columns={columnsOf(content)} />
      </Section>
      <section class="legend" aria-label="How to read this page">
        <ul>
          {standings.map((standing) => (
            <li key={standing}>
              <ConformancePill of={standing} /> {CONFORMANCE[standing].meaning}
            </li>
          ))}
          {histories.some(({ current }) => current.isOlderSuite) && (
            <li>
              <Pill tone="error" word="older suite" /> {OLDER_SUITE}
            </li>
          )}
        </ul>
      </section>
    </>
  );
}
