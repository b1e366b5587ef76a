import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { formatCount, plural, printable } from "../../../base/text.ts";
import type { ReportIndex } from "../data.ts";
import { CaseDetail } from "./case-detail.tsx";
import { CaseList, focusList } from "./case-list.tsx";
import { useShortcuts } from "./controls.tsx";
import { useTexts } from "./embedded.ts";
import { Filters } from "./filters.tsx";
import { compareCases, findCases } from "./query.ts";
import { linkTo, linkToCases, NO_CASE, type PageView } from "./view.ts";

interface CasesProps {
  index: ReportIndex;
  view: PageView;
  adjust(change: PageView): void;
}

/** An address cannot hold half of a surrogate pair, so such an id arrives with a replacement character. */
function placeOf(ids: readonly string[], wanted: string): number | undefined {
  const exact = ids.indexOf(wanted);
  const place = exact >= 0 ? exact : ids.findIndex((id) => id.replace(/\p{Surrogate}/gu, "\ufffd") === wanted);
  return place >= 0 ? place : undefined;
}

function hasLostFocus(): boolean {
  const focused = document.activeElement ?? document.body;
  return (
    focused === document.body ||
    !(focused as HTMLElement).offsetParent ||
    getComputedStyle(focused).visibility === "hidden"
  );
}

/** The list beside one case. In a narrow window the chosen case covers the list, unless the address has `pane=list`. */
export function Cases({ index, view, adjust }: CasesProps): JSX.Element {
  const pane = useRef<HTMLElement>(null);
  const scope = linkTo({ ...view, ...NO_CASE, show: undefined });
  const texts = useTexts();
  const isSearching = Boolean(view.q) && !texts;
  const found = useMemo(() => findCases(index, view, texts), [scope, isSearching]);
  const comparisons = useMemo(() => compareCases(index, found, view), [found]);
  const places = comparisons.find(({ key }) => key === view.show)?.places ?? found;
  const place = view.case === undefined ? places[0] : placeOf(index.cases.id, view.case);
  const row = place === undefined ? -1 : places.indexOf(place);
  const isOpen = view.case !== undefined && view.pane !== "list";

  const isNarrow = (): boolean => getComputedStyle(pane.current as HTMLElement).position === "absolute";
  const moveTo = (wanted: number, opens = isOpen): void => {
    const next = places[Math.max(0, Math.min(wanted, places.length - 1))];
    if (next !== undefined) adjust({ case: index.cases.id[next], pane: !opens && isNarrow() ? "list" : undefined });
  };
  const backToList = (): void => (isNarrow() ? adjust({ pane: "list" }) : focusList());
  const open = (): void => {
    moveTo(row, true);
    pane.current?.focus();
  };
  useShortcuts({ j: () => moveTo(row + 1), k: () => moveTo(row - 1), Escape: backToList });
  useLayoutEffect(() => {
    const cameByTyping = document.activeElement instanceof HTMLInputElement;
    if (!cameByTyping) focusList();
  }, []);
  useLayoutEffect(() => {
    if (!hasLostFocus()) return;
    if (isOpen && isNarrow()) pane.current?.focus();
    else focusList();
  }, [view]);
  useLayoutEffect(() => void pane.current?.scrollTo(0, 0), [place]);

  return (
    <main class={isOpen ? "cases has-chosen" : "cases"}>
      <Filters {...{ index, view, adjust, comparisons }} total={found.length} />
      <section class="card listing" aria-label="Matching cases">
        <CaseList {...{ index, view, places, row, moveTo, open, texts, isSearching }} />
        <p class="list-foot spread">
          <span role="status">
            {isSearching ? "Searching…" : `${formatCount(places.length)} of ${plural(index.cases.id.length, "case")}`}
          </span>
          {index.runs.some(({ summary }) => summary.known > 0) && <span>* known failure</span>}
          <span class="keys">
            <kbd>/</kbd> search <kbd>j</kbd> next <kbd>k</kbd> previous
          </span>
        </p>
      </section>
      <section class="card detail" aria-label="Case" ref={pane} tabIndex={-1}>
        <div class="stepper">
          <a href={linkToCases({ ...view, pane: "list" })}>← Back to the list</a>
          <button type="button" aria-disabled={row <= 0} onClick={() => moveTo(row - 1)}>
            Previous
          </button>
          <button type="button" aria-disabled={row >= places.length - 1} onClick={() => moveTo(row + 1)}>
            Next
          </button>
        </div>
        {place !== undefined && <CaseDetail key={place} index={index} place={place} focus={view.impl} />}
        {place === undefined && view.case !== undefined && (
          <p class="empty">This report has no case “{printable(view.case)}”.</p>
        )}
      </section>
    </main>
  );
}
