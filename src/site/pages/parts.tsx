import type { ComponentChildren, JSX } from "preact";
import { andMore, clip, formatCount, printable } from "../../base/text.ts";
import { paramText } from "../../model/params.ts";
import type { Status } from "../../model/result.ts";
import { Bar, Pill, Sign } from "../../report/html/page/marks.tsx";
import { Revealed } from "../../report/html/page/value.tsx";
import type { Conformance, Entry, Score } from "../entry.ts";

const LONGEST_NAME = 100;
const MOST_PARAMS = 10;

export const CONFORMANCE: Record<Conformance, { tone: Status; word: string; meaning: string }> = {
  conforms: { tone: "pass", word: "conforms", meaning: "it passes every case of the required level" },
  "conforms-in-part": {
    tone: "skip",
    word: "conforms in part",
    meaning: "it passes what it claims, and leaves out a profile or a capability",
  },
  incomplete: { tone: "error", word: "incomplete", meaning: "it declined some cases, or never ran them" },
  "has-problems": { tone: "fail", word: "has problems", meaning: "its run has a problem, such as an invalid claim" },
  "does-not-conform": {
    tone: "fail",
    word: "does not conform",
    meaning: "it fails a case of the required level, known or not, or has an error in any",
  },
};

export const OLDER_SUITE = "the suite has changed since the report, and its new and edited cases count as not run";

/** A stranger's word. What would let it pass for another, such as a space at its end, is made visible. */
export function Name({ text }: { text: string }): JSX.Element {
  const short = printable(clip(text, LONGEST_NAME));
  return (
    <bdi>
      <Revealed text={short.replace(/^ | $|(?<= ) /g, "␣")} />
    </bdi>
  );
}

export function ConformancePill({ of }: { of: Conformance }): JSX.Element {
  return <Pill tone={CONFORMANCE[of].tone} word={CONFORMANCE[of].word} />;
}

export function Caveats({ entry }: { entry: Entry }): JSX.Element {
  return (
    <>
      {entry.isOlderSuite && <Pill tone="error" word="older suite" />}{" "}
      {!entry.isIdentified && <Pill tone="skip" word="unidentified" />}{" "}
      {entry.params.length > 0 && (
        <small class="params">
          with{" "}
          <Some of={entry.params} most={MOST_PARAMS}>
            {([name, value]) => (
              <code>
                <Name text={`${name}=${paramText(value)}`} />
              </code>
            )}
          </Some>
        </small>
      )}
    </>
  );
}

export function dateOf({ created }: Entry): string {
  return created ? new Date(created).toISOString().slice(0, 10) : "undated";
}

export function passesOf(score: Pick<Score, "pass" | "total"> | undefined): string {
  return score ? `${formatCount(score.pass)} of ${formatCount(score.total)}` : "–";
}

export function ScoreBar({ score }: { score: Score }): JSX.Element {
  const counts: [Status, string, number][] = [
    ["pass", "pass", score.pass],
    ["fail", "fail", score.fail],
    ["error", "error", score.error],
    ["skip", "skip", score.skip],
    ["skip", "not run", score.notRun],
  ];
  return (
    <>
      <Bar counts={{ ...score, skip: score.skip + score.notRun }} />
      <div class="counts">
        {counts
          .filter(([, , count]) => count > 0)
          .map(([tone, word, count]) => (
            <span key={word} class={`count ${tone}`}>
              <Sign status={tone} />
              <b>{formatCount(count)}</b> {word}{" "}
            </span>
          ))}
      </div>
    </>
  );
}

/** The first `most` items, and then how many are left out. */
export function Some<T>(props: { of: readonly T[]; most: number; children(item: T): JSX.Element }): JSX.Element {
  const { of: items, most, children: show } = props;
  return (
    <>
      {items.slice(0, most).flatMap((item) => [show(item), " "])}
      {items.length > most && <span class="quiet">{andMore(items.length - most)}</span>}
    </>
  );
}

export function CaseIds({ ids }: { ids: readonly string[] }): JSX.Element {
  return (
    <p class="case-ids">
      <Some of={ids} most={200}>
        {(id) => <code>{printable(clip(id, 300))}</code>}
      </Some>
    </p>
  );
}

export function Figures({ figures }: { figures: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label} class="card">
          <dt class="quiet">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card findings" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** A column without a title is left out. */
export type Column<Row> = [title: string | false, cell: (row: Row) => ComponentChildren];

/** The first column names the row. On a phone each row becomes a block, whose cells carry their titles. */
export function Table<Row>(props: { rows: readonly Row[]; columns: readonly Column<Row>[] }): JSX.Element {
  const columns = props.columns.filter(([title]) => title);
  return (
    <table class="stacking">
      <thead>
        <tr>
          {columns.map(([title]) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.rows.map((row, nth) => (
          <tr key={nth}>
            {columns.map(([title, cell], place) =>
              place === 0 ? (
                <th key={title} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={title} data-title={title}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
