import type { JSX } from "preact";
import { clip, formatCount, plural, printable, printableLines } from "../../base/text.ts";
import { Pill } from "../../report/html/page/marks.tsx";
import { fileStem, pagePath } from "../file-names.ts";
import { isAtRisk, type RequirementResult } from "../requirements.ts";
import type { SiteContent } from "../results.ts";
import { CaseIds, Figures, Name, Section, Some } from "./parts.tsx";

const LONGEST_QUOTE = 1000;
const MOST_NAMES = 30;

function Requirement({ of: requirement, among }: { of: RequirementResult; among: number }): JSX.Element {
  const { id, level, text, url, cases, passedBy } = requirement;
  const tone = isAtRisk(requirement) ? "fail" : passedBy.length > 0 ? "pass" : "skip";
  const passes = cases.length > 0 ? `passed by ${formatCount(passedBy.length)} of ${formatCount(among)}` : "no case";
  return (
    <article id={fileStem(id)} class={`answer ${tone}`}>
      <div class="spread">
        <h3>
          {/^https?:\/\//i.test(url ?? "") ? <a href={url}>{printable(id)}</a> : printable(id)}{" "}
          <span class="label">{level.toUpperCase()}</span>
        </h3>{" "}
        <Pill tone={tone} word={passes} />
      </div>
      {text && <blockquote class="message">{printableLines(clip(text, LONGEST_QUOTE))}</blockquote>}
      {passedBy.length > 0 && (
        <p class="case-ids">
          <span class="label">Passed by</span>{" "}
          <Some of={passedBy} most={MOST_NAMES}>
            {({ name, stem }) => (
              <a href={pagePath(stem)}>
                <Name text={name} />
              </a>
            )}
          </Some>
        </p>
      )}
      {cases.length > 0 && (
        <details>
          <summary class="label">{plural(cases.length, "case")}</summary>
          <CaseIds ids={cases} />
        </details>
      )}
    </article>
  );
}

export function RequirementsPage({ content }: { content: SiteContent }): JSX.Element {
  const { requirements, histories } = content;
  const atRisk = requirements.filter(isAtRisk);
  const groups = {
    "MUSTs with fewer than two passes": atRisk,
    [atRisk.length > 0 ? "The other requirements" : "Requirements"]: requirements.filter((one) => !isAtRisk(one)),
  };
  const figures = {
    Requirements: formatCount(requirements.length),
    "MUSTs with fewer than two passes": formatCount(atRisk.length),
    "Without a case": formatCount(requirements.filter(({ cases }) => cases.length === 0).length),
  };
  return requirements.length === 0 ? (
    <p class="card empty">The suite lists no requirements, and none of its cases cites a rule.</p>
  ) : (
    <>
      <Figures figures={figures} />
      <p class="quiet">An implementation passes a requirement when its current release passes every case of it.</p>
      {Object.entries(groups)
        .filter(([, group]) => group.length > 0)
        .map(([title, group]) => (
          <Section key={title} title={title}>
            {group.map((one) => (
              <Requirement key={one.id} of={one} among={histories.length} />
            ))}
          </Section>
        ))}
    </>
  );
}
