import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { plural, printable } from "../../../base/text.ts";
import { FACETS, type Facet, type IndexedRun, type ReportIndex } from "../data.ts";
import { type Order, useFirst, useSorted } from "./controls.tsx";
import type { Counts } from "./counts.ts";
import { Bar, CountLinks, Pill, VerdictPill } from "./marks.tsx";
import { countByLabels, type MatrixRow, matrixRows } from "./matrix-rows.ts";
import { RuleText } from "./rule-text.tsx";
import { linkToCases } from "./view.ts";

const FIRST_ROWS = 60;
const TITLES: Record<Facet, string> = {
  level: "Levels",
  profile: "Profiles",
  capability: "Capabilities",
  rule: "Rules",
  group: "Groups",
  operation: "Operations",
  tag: "Tags",
};

/** A few columns fit a phone, several fit a desktop, and many scroll sideways anywhere. */
function widthClass(columns: number): string {
  if (columns <= 3) return "few";
  return columns <= 5 ? "several" : "many";
}

function Cell({
  facet,
  name,
  run,
  counts,
}: {
  facet: Facet;
  name: string;
  run: IndexedRun;
  counts: Counts;
}): JSX.Element {
  const isClaimable = facet === "profile" || facet === "capability";
  const verdict = run.verdicts.find((one) => one.kind === facet && one.name === name)?.verdict;
  return (
    <td>
      <div class="spread">
        <CountLinks
          counts={counts}
          linkTo={(status) => linkToCases({ [facet]: name, impl: run.name, status })}
          scopeName={`${run.name}, ${name}`}
        />
        {isClaimable && <VerdictPill verdict={verdict ?? "not claimed"} />}
      </div>
      <Bar counts={counts} />
    </td>
  );
}

function RowName({ facet, row: { name, rule, includes, cases } }: { facet: Facet; row: MatrixRow }): JSX.Element {
  return (
    <th scope="row">
      <a href={linkToCases({ [facet]: name })}>{printable(name)}</a>{" "}
      {cases === 0 && facet === "rule" ? (
        <Pill tone="error" word="no case" />
      ) : (
        <small>
          {plural(cases, "case")}
          {includes.length > 0 && `, with ${printable(includes.join(", "))}`}
        </small>
      )}
      {rule && <RuleText rule={rule} />}
    </th>
  );
}

function failuresIn(counts: readonly Counts[]): number {
  return counts.reduce((sum, { fail, error }) => sum + fail + error, 0);
}

function Table({ facet, rows, runs }: { facet: Facet; rows: MatrixRow[]; runs: IndexedRun[] }): JSX.Element {
  const bySize: Order<MatrixRow> = (a, b) => b.cases - a.cases;
  const byFailures =
    (start: number, end: number): Order<MatrixRow> =>
    (a, b) =>
      failuresIn(b.counts.slice(start, end)) - failuresIn(a.counts.slice(start, end)) || bySize(a, b);
  const orders = [() => 0, bySize, byFailures(0, runs.length), ...runs.map((_, nth) => byFailures(nth, nth + 1))];
  // What a long table hides at first must be what matters least.
  const [sorted, sortButton] = useSorted(rows, orders, rows.length > FIRST_ROWS ? 2 : 0);
  const [shown, more] = useFirst(sorted, FIRST_ROWS);
  return (
    <section class={`card matrix ${widthClass(runs.length)}`}>
      <table aria-label={TITLES[facet]} style={{ "--runs": runs.length }}>
        <thead>
          <tr>
            <th scope="col">
              <h2>{TITLES[facet]}</h2>
              {rows.length > 1 && (
                <small class="orders">
                  by {sortButton(0, "order")} {sortButton(1, "size")} {sortButton(2, "failures")}
                </small>
              )}
            </th>
            {runs.map(({ name }, column) => (
              <th key={name} scope="col">
                {sortButton(column + 3, printable(name))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={row.name}>
              <RowName facet={facet} row={row} />
              {runs.map((run, column) => (
                <Cell key={run.name} facet={facet} name={row.name} run={run} counts={row.counts[column] as Counts} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </section>
  );
}

/** Implementations against each facet that the suite uses. */
export function Matrix({ index }: { index: ReportIndex }): JSX.Element {
  const tables = useMemo(() => {
    const byLabels = countByLabels(index);
    const all = FACETS.map((facet) => ({ facet, rows: matrixRows(index, facet, byLabels) })).filter(
      ({ rows }) => rows.length > 0,
    );
    // Beside another table, a suite's only operation would just repeat the totals.
    return all.filter(({ facet, rows }) => facet !== "operation" || rows.length > 1 || all.length === 1);
  }, [index]);
  return (
    <>
      {tables.map(({ facet, rows }) => (
        <Table key={facet} facet={facet} rows={rows} runs={index.runs} />
      ))}
    </>
  );
}
