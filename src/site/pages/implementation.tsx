import type { JSX } from "preact";
import { keysOf } from "../../base/json.ts";
import { andMore, clip, formatCount, plural, preview, printable } from "../../base/text.ts";
import { badgeText } from "../../report/badge.ts";
import { causeLabel } from "../../report/causes.ts";
import { Pill, VerdictPill } from "../../report/html/page/marks.tsx";
import type { Deviation, Entry } from "../entry.ts";
import { badgePath, fileStem, REQUIREMENTS_PAGE } from "../file-names.ts";
import type { ImplementationHistory } from "../histories.ts";
import type { SiteContent } from "../results.ts";
import { ChangesSection, HistorySection } from "./history.tsx";
import {
  CaseIds,
  Caveats,
  CONFORMANCE,
  ConformancePill,
  dateOf,
  Figures,
  Name,
  OLDER_SUITE,
  passesOf,
  ScoreBar,
  Section,
  Some,
  Table,
} from "./parts.tsx";

const MOST_ITEMS = 100;
const LONGEST_LINE = 500;
/** Up to this many cases of a cause are in sight from the start. */
const FEW_CASES = 10;

function Overview({ entry }: { entry: Entry }): JSX.Element {
  const { name, version, revision, conformance, score, problems } = entry;
  return (
    <section class="card run" aria-label="Current release">
      <div class="spread">
        <h2>
          <Name text={name} />{" "}
          <span class="quiet">
            <Name text={version ?? ""} />
          </span>
        </h2>
        <span>
          <Caveats entry={entry} /> <ConformancePill of={conformance} />
        </span>
      </div>
      <p class="quiet">
        By the report of its current release ({revision && `revision ${printable(revision)}, `}
        {dateOf(entry)}), {CONFORMANCE[conformance].meaning}.
      </p>
      <ScoreBar score={score} />
      {entry.isOlderSuite && <p class="notice">Older suite: {OLDER_SUITE}.</p>}
      <Some of={problems.flatMap(({ title, messages }) => messages.map((one) => `${title}: ${one}`))} most={20}>
        {(problem) => <p class="notice">{printable(clip(problem, LONGEST_LINE))}</p>}
      </Some>
    </section>
  );
}

function ClaimSection({ entry: { claim, verdicts } }: { entry: Entry }): JSX.Element {
  return (
    <Section title="Claim">
      {keysOf(claim).length === 0 && <p class="quiet">It makes no claim.</p>}
      <div>
        <Some of={keysOf(claim)} most={MOST_ITEMS}>
          {(field) => (
            <p>
              <span class="label">
                <Name text={field} />
              </span>{" "}
              <code>{preview(claim[field], LONGEST_LINE)}</code>
            </p>
          )}
        </Some>
      </div>
      {verdicts.length > 0 && (
        <p class="chips">
          <Some of={verdicts} most={MOST_ITEMS}>
            {({ kind, name, verdict }) => (
              <span class="chip">
                {kind} <Name text={name} /> <VerdictPill verdict={verdict} />
              </span>
            )}
          </Some>
        </p>
      )}
    </Section>
  );
}

function DeviationItem({ of: deviation }: { of: Deviation }): JSX.Element {
  const { title, sentence, status, standing, count, cases } = deviation;
  const tone = standing === "advisory" ? "error" : status;
  return (
    <article class={`answer ${tone}`}>
      <h3 class="finding">
        <Pill tone={tone} word={`${formatCount(count)} ${causeLabel(deviation)}`} /> {printable(title)}
      </h3>
      <p class="quiet">{printable(sentence)}</p>
      <details open={count <= FEW_CASES}>
        <summary class="label">{plural(count, "case")}</summary>
        <Table
          rows={cases}
          columns={[
            ["Case", ({ id }) => <code>{printable(clip(id, LONGEST_LINE))}</code>],
            [standing === "known" && "Reason given", ({ known = "" }) => printable(known)],
            ["Difference", ({ what }) => <code>{printable(what)}</code>],
          ]}
        />
        {count > cases.length && <p class="quiet">{andMore(count - cases.length)}</p>}
      </details>
    </article>
  );
}

function DeviationsSection({ entry: { deviations, skips, outcomes } }: { entry: Entry }): JSX.Element {
  const notRun = [...outcomes.keys()].filter((id) => outcomes.get(id) === "not run");
  return (
    <Section title="Deviations">
      {deviations.length === 0 && <p class="quiet">No case that it ran fails or ends in an error.</p>}
      <Some of={deviations} most={MOST_ITEMS}>
        {(deviation) => <DeviationItem of={deviation} />}
      </Some>
      <Some of={skips} most={MOST_ITEMS}>
        {({ sentence }) => <p class="answer skip">{printable(clip(sentence, LONGEST_LINE))}</p>}
      </Some>
      {notRun.length > 0 && (
        <article class="answer skip">
          <h3>{plural(notRun.length, "case")} not run</h3>
          <CaseIds ids={notRun} />
        </article>
      )}
    </Section>
  );
}

export function ImplementationPage({
  history,
  content,
}: {
  history: ImplementationHistory;
  content: SiteContent;
}): JSX.Element {
  const { stem, releases, current } = history;
  const { badge } = current;
  const before = releases.at(-2);
  const missed = content.requirements.filter(({ cases, passedBy }) => cases.length > 0 && !passedBy.includes(history));
  const levels = Object.entries(current.levels).map(([level, score]) => [
    `${level.toUpperCase()} cases passed`,
    passesOf(score),
  ]);
  return (
    <>
      <Overview entry={current} />
      <Figures figures={Object.fromEntries(levels)} />
      <ClaimSection entry={current} />
      <DeviationsSection entry={current} />
      {missed.length > 0 && (
        <Section title="Requirements that it does not pass">
          <p class="chips">
            <Some of={missed} most={MOST_ITEMS}>
              {({ id, level }) => (
                <a class="chip" href={`../${REQUIREMENTS_PAGE}#${fileStem(id)}`}>
                  {printable(id)} <span class="label">{level.toUpperCase()}</span>
                </a>
              )}
            </Some>
          </p>
        </Section>
      )}
      {before && <ChangesSection before={before} after={current} />}
      <HistorySection history={history} />
      <Section title="Badge">
        <img
          src={`data:image/svg+xml,${encodeURIComponent(badgeText(badge, badgePath(stem, "svg")))}`}
          alt={`${badge.label}: ${badge.message}`}
        />
        <p>
          As <a href={`../${badgePath(stem, "svg")}`}>an image</a>, and as{" "}
          <a href={`../${badgePath(stem, "json")}`}>an endpoint for shields.io</a>. Their addresses never change.
        </p>
      </Section>
    </>
  );
}
