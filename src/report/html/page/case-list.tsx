import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { groupByEach } from "../../../base/collections.ts";
import { clip, printable } from "../../../base/text.ts";
import { causeLabel } from "../../causes.ts";
import type { CaseTexts, IndexedCause, IndexedRun, IndexedSkip, ReportIndex } from "../data.ts";
import { splitAtDifference } from "./distinct-part.ts";
import { Sign } from "./marks.tsx";
import { statusAt } from "./query.ts";
import { useRowWindow } from "./row-window.ts";
import { linkToCases, type PageView } from "./view.ts";

const LONGEST_LINE = 300;
const LONGEST_ID_ON_ONE_LINE = 44;
const MOST_LEVEL_HEADINGS = 3;
const LIST_ID = "case-list";

export function focusList(): void {
  document.getElementById(LIST_ID)?.focus({ preventScroll: true });
}

interface CaseListProps {
  index: ReportIndex;
  view: PageView;
  /** The cases to list, and the row of the one that is shown, or -1. */
  places: readonly number[];
  row: number;
  moveTo(row: number): void;
  open(): void;
  /** Those of a large page come a moment after the list, and a search waits for them. */
  texts: CaseTexts | undefined;
  isSearching: boolean;
}

/** A long id takes two lines: its folders, and its last part. */
function linesOf(id: string, isTall: boolean): string[] {
  const text = printable(clip(id, LONGEST_LINE));
  const lastPart = text.lastIndexOf("/") + 1;
  return isTall ? [text.slice(0, lastPart), text.slice(lastPart)] : [text];
}

function Id({ id, neighbours, isTall }: { id: string; neighbours: string[]; isTall: boolean }): JSX.Element {
  const lines = linesOf(id, isTall);
  return (
    <b class="id" title={lines.join("")}>
      {lines.map((line, nth) => {
        const others = neighbours.map((other) => linesOf(other, isTall)[nth] as string);
        const [alike, distinct] = splitAtDifference(line, others);
        return (
          <span key={nth} class={nth < lines.length - 1 ? "folders" : undefined}>
            {alike && <span class="id-part alike">{alike}</span>}
            <span class="id-part">{distinct}</span>
          </span>
        );
      })}
    </b>
  );
}

/** Why each of one implementation's cases did not pass. */
interface Reasons {
  causes: Map<number, IndexedCause[]>;
  skips: Map<number, IndexedSkip[]>;
}

function reasonsOf({ causes, skips }: IndexedRun): Reasons {
  return { causes: groupByEach(causes, ({ places }) => places), skips: groupByEach(skips, ({ places }) => places) };
}

function whySkipped(reasons: readonly Reasons[], place: number): string {
  const words = reasons
    .flatMap(({ skips }) => skips.get(place) ?? [])
    .map(({ kind, cause }) => (kind === "profile" || kind === "capability" ? `needs ${kind} ${cause}` : cause));
  return [...new Set(words)].join("; ");
}

function Mark({ run, place, cause }: { run: IndexedRun; place: number; cause: IndexedCause | undefined }): JSX.Element {
  const status = statusAt(run, place);
  const isAdvisory = cause?.standing === "advisory";
  const label = `${printable(run.name)}: ${cause ? causeLabel(cause) : status}`;
  return (
    <span class={`column ${isAdvisory ? "advisory" : status}`} role="img" aria-label={label} title={label}>
      <Sign status={status} />
      <span class="word">{isAdvisory ? cause.level.toUpperCase() : status}</span>
      {cause?.standing === "known" && "*"}
    </span>
  );
}

export function CaseList({ index, view, places, row, moveTo, open, texts, isSearching }: CaseListProps): JSX.Element {
  const { cases, runs } = index;
  const scroller = useRef<HTMLDivElement>(null);
  const reasons = useMemo(() => runs.map(reasonsOf), [runs]);
  const isTall = useMemo(() => cases.id.some((id) => id.length > LONGEST_ID_ON_ONE_LINE && id.includes("/")), [cases]);
  const rowHeight = isTall ? 66 : 48;
  const { first, end, offset, height, pageRows } = useRowWindow(scroller, places, row, rowHeight);
  const neighboursOf = (nth: number): string[] =>
    [nth - 1, nth + 1].flatMap((other) => cases.id[places[other] ?? -1] ?? []);
  const onKeyDown = (event: KeyboardEvent): void => {
    const targets: Record<string, number> = {
      ArrowDown: row + 1,
      ArrowUp: row - 1,
      PageDown: row + pageRows,
      PageUp: row - pageRows,
      Home: 0,
      End: places.length - 1,
    };
    const target = targets[event.key];
    if (target === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (target === undefined) open();
    else moveTo(target);
  };
  return (
    <div class={runs.length > MOST_LEVEL_HEADINGS ? "list crowded" : "list"} style={{ "--runs": runs.length }}>
      <div class="list-head" aria-hidden="true">
        <span class="subject">Case</span>
        {runs.map(({ name }) => (
          <span key={name} class="column" title={printable(name)}>
            <span>{printable(name)}</span>
          </span>
        ))}
      </div>
      {places.length === 0 && !isSearching && (
        <p class="empty">
          No case matches. <a href={linkToCases({})}>Clear the filters</a>
        </p>
      )}
      <div
        id={LIST_ID}
        class="rows"
        ref={scroller}
        role="listbox"
        aria-label="Cases"
        aria-activedescendant={row >= first && row < end ? `row-${row}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        // A row leaves the document when it scrolls away, and would take the focus with it.
        onClick={focusList}
      >
        <div class="all-rows" style={{ height: `${height}px` }}>
          <div style={{ transform: `translateY(${offset}px)` }}>
            {places.slice(first, end).map((place, nth) => (
              <a
                key={place}
                id={`row-${first + nth}`}
                class="row"
                style={{ height: `${rowHeight}px` }}
                href={linkToCases({ ...view, case: cases.id[place], pane: undefined })}
                role="option"
                aria-selected={first + nth === row}
                aria-posinset={first + nth + 1}
                aria-setsize={places.length}
                tabIndex={-1}
              >
                <Id id={cases.id[place] ?? ""} neighbours={neighboursOf(first + nth)} isTall={isTall} />
                <small class="subject">
                  <i>{printable(clip(whySkipped(reasons, place), LONGEST_LINE))}</i>
                  {printable(clip(texts?.rows[place] ?? "", LONGEST_LINE))}
                </small>
                {runs.map((run, column) => (
                  <Mark key={run.name} run={run} place={place} cause={reasons[column]?.causes.get(place)?.[0]} />
                ))}
              </a>
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}
