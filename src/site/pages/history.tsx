import type { JSX } from "preact";
import { groupBy } from "../../base/collections.ts";
import { clip, formatCount, plural, printable } from "../../base/text.ts";
import type { Status } from "../../model/result.ts";
import { Pill } from "../../report/html/page/marks.tsx";
import { claimFieldChanges } from "../../stored/diff.ts";
import type { CaseOutcome, Entry } from "../entry.ts";
import type { ImplementationHistory } from "../histories.ts";
import { CaseIds, Caveats, ConformancePill, dateOf, Name, ScoreBar, Section, Some, Table } from "./parts.tsx";
import { Plot } from "./plot.tsx";

function Reports({ entries }: { entries: readonly Entry[] }): JSX.Element {
  return (
    <Table
      rows={entries.toReversed()}
      columns={[
        ["Version", ({ version }) => <Name text={version ?? "not stated"} />],
        [
          "Verdict",
          (entry) => (
            <>
              <ConformancePill of={entry.conformance} /> <Caveats entry={entry} />
            </>
          ),
        ],
        [entries.some(({ revision }) => revision) && "Revision", ({ revision = "" }) => printable(revision)],
        ["Cases", ({ score }) => <ScoreBar score={score} />],
        ["Reported", dateOf],
      ]}
    />
  );
}

export function HistorySection({ history }: { history: ImplementationHistory }): JSX.Element {
  const { releases, entries, later } = history;
  const counted = new Set(releases);
  const others = [...entries.filter((entry) => !counted.has(entry)), ...later];
  return (
    <Section title="History">
      {releases.length > 1 && <Plot releases={releases} />}
      <Reports entries={releases} />
      {others.length > 0 && (
        <details open={later.length > 0}>
          <summary class="label">{plural(others.length, "other report")}</summary>
          <p class="quiet">These were replaced by a newer report of their release, or are for another revision.</p>
          <Reports entries={others} />
        </details>
      )}
    </Section>
  );
}

const CHANGE_TONES = {
  "newly failing": "fail",
  "run for the first time and failing": "fail",
  "newly skipped": "error",
  "no longer run": "error",
  "newly passing": "pass",
  "failing in another way": "error",
  "passing, and not run before": "pass",
} satisfies Record<string, Status>;

/** A case that the earlier report never ran did not break, and was not fixed. */
function changeOf(before: CaseOutcome, after: CaseOutcome): keyof typeof CHANGE_TONES | undefined {
  if (before === after) return undefined;
  if (after === "not run") return "no longer run";
  if (after === "skip") return before === "not run" ? undefined : "newly skipped";
  if (after === "pass") return before === "not run" ? "passing, and not run before" : "newly passing";
  if (before === "not run" || before === "skip") return "run for the first time and failing";
  return before === "fail" || before === "error" ? "failing in another way" : "newly failing";
}

export function ChangesSection({ before, after }: { before: Entry; after: Entry }): JSX.Element {
  const outcomeIn = ({ outcomes }: Entry, id: string): CaseOutcome => outcomes.get(id) ?? "not run";
  const changes = groupBy(new Set([...after.outcomes.keys(), ...before.outcomes.keys()]), (id) =>
    changeOf(outcomeIn(before, id), outcomeIn(after, id)),
  );
  changes.delete(undefined);
  return (
    <Section title="Since the release before">
      <p class="quiet">
        Compared with <Name text={before.version ?? "the report before"} /> ({dateOf(before)}),{" "}
        {plural([...changes.values()].flat().length, "case")} changed.
      </p>
      {Object.entries(CHANGE_TONES).map(([change, tone]) => {
        const ids = changes.get(change as keyof typeof CHANGE_TONES);
        return (
          ids && (
            <article key={change} class={`answer ${tone}`}>
              <h3>
                <Pill tone={tone} word={`${formatCount(ids.length)} ${change}`} />
              </h3>
              <CaseIds ids={ids} />
            </article>
          )
        );
      })}
      <Some of={claimFieldChanges(before.claim, after.claim)} most={20}>
        {(line) => (
          <p>
            <span class="label">Claim</span> <code>{printable(clip(line, 500))}</code>
          </p>
        )}
      </Some>
    </Section>
  );
}
